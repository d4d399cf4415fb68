"""OpenCode's parts."""

from fnmatch import fnmatchcase
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import documents, undo
from skillstack.files import Json, table
from skillstack.host_specs import SPECS
from skillstack.hosts.base import FOCUS, Host, Keys, Scope, usual_events
from skillstack.hosts.shared.folder_skills import NEVER_LOADS, FolderSkills
from skillstack.hosts.shared.hiding_controls import HidingControls
from skillstack.hosts.shared.script_hooks import ScriptHooks
from skillstack.index.skill import Installed
from skillstack.project import Project

SPEC = SPECS["opencode"]


def _config_files(project: Project | None) -> list[Path]:
    """Weakest first."""
    own = list(reversed(project.folders)) if project else []
    folders = [Path(locations.host_home(SPEC)), *own, *(folder / ".opencode" for folder in own)]
    return [folder / name for folder in folders for name in ("opencode.json", "opencode.jsonc")]


def _focus_file(project: Project) -> Path:
    """Not the opencode.json beside it, which teams commit."""
    return project.root / ".opencode" / "opencode.json"


def _rules(content: Json) -> Json:
    rules = table(content, "permission").get("skill", {})
    return {"*": rules} if isinstance(rules, str) else table(rules)


def _denied(rules: dict[str, tuple[object, Path]], skills: list[Installed]) -> dict[str, Path]:
    """The last rule that matches a name decides."""
    found = {}
    for skill in skills:
        matching = [rule for pattern, rule in rules.items() if fnmatchcase(skill.name, pattern)]
        if matching and matching[-1][0] == "deny":
            found[skill.name] = matching[-1][1]
    return found


class OpenCodeSkills(FolderSkills):
    spec = SPEC
    user_folders = ("~/skills", "~/skill", ".opencode/skills", ".agents/skills", ".claude/skills")
    project_skill_folders = (".opencode/skills", ".opencode/skill", ".agents/skills", ".claude/skills")
    drops = NEVER_LOADS | {
        "no_frontmatter", "late_frontmatter", "missing_name", "missing_description", "invalid_yaml", "duplicate_key"
    }  # fmt: skip
    finds_inner_skills = True
    obeys_manual_only = False
    entry_chars, fixed_chars = 96, 600

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        found: dict[Path, Keys] = {path: [("permission", "skill")] for path in _config_files(project)}
        return found | ({undo.record_path(_focus_file(project), FOCUS): []} if project else {})

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, Path]:
        contents = {path: files.peek_settings(path) for path in _config_files(project)}
        if record := undo.load(path := _focus_file(project), FOCUS):
            contents[path] = documents.parsed(record.before, path)
        rules = {pattern: (action, path) for path, held in contents.items() for pattern, action in _rules(held).items()}
        return _denied(rules, skills)

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        path = _focus_file(project)
        rules = _rules(files.peek_settings(path)) if undo.load(path, FOCUS) else {}
        return set(_denied({pattern: (action, path) for pattern, action in rules.items()}, skills))


class OpenCodeHooks(ScriptHooks):
    spec = SPEC
    events = usual_events(SPEC)

    def folder(self, scope: Scope, project: Project) -> Path:
        return (
            Path(locations.host_home(SPEC)) if scope == "user" else project.require_root() / ".opencode"
        ) / "plugins"


class OpenCodeControls(HidingControls):
    def focus_file(self, project: Project) -> Path:
        return _focus_file(project)

    def hide(self, content: Json, path: Path, kept: list[Installed], others: list[Installed]) -> None:
        content.setdefault("$schema", "https://opencode.ai/config.json")  # Or OpenCode writes it in itself.
        rules = documents.child(documents.child(content, "permission", {}, path), "skill", {}, path)
        # Name by name, since a "*" would take the place of the user's own among their rules.
        rules.update(dict.fromkeys(sorted(skill.name for skill in others), "deny"))


HOST = Host(skills := OpenCodeSkills(), OpenCodeHooks(), OpenCodeControls(skills))
