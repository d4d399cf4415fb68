"""Which skills OpenCode loads, and how it lists them."""

from fnmatch import fnmatchcase
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import documents, undo
from skillstack.files import Json, table
from skillstack.host_specs import SPECS
from skillstack.hosts.base import FOCUS, Keys
from skillstack.hosts.shared.folder_skills import NEVER_LOADS, FolderSkills
from skillstack.index.skill import Installed
from skillstack.project import Project

SPEC = SPECS["opencode"]


def config_files(project: Project | None) -> list[Path]:
    """Return OpenCode's config files. Later files override earlier ones."""
    own = list(reversed(project.folders)) if project else []
    folders = [Path(locations.host_home(SPEC)), *own, *(folder / ".opencode" for folder in own)]
    return [folder / name for folder in folders for name in ("opencode.json", "opencode.jsonc")]


def focus_file_of(project: Project) -> Path:
    """Return the config file in .opencode. Focus avoids the opencode.json in the project's root, which teams commit."""
    return project.root / ".opencode" / "opencode.json"


def _rules(content: Json) -> Json:
    """Return `permission.skill` as a map from name pattern to action."""
    rules = table(content, "permission").get("skill", {})
    return {"*": rules} if isinstance(rules, str) else table(rules)


def _denied(rules: dict[str, tuple[object, Path]], skills: list[Installed]) -> dict[str, Path]:
    """Map each denied skill's name to the file that denies it. The last rule that matches a name decides."""
    found = {}
    for skill in skills:
        matching = [rule for pattern, rule in rules.items() if fnmatchcase(skill.name, pattern)]
        if matching:
            action, path = matching[-1]
            if action == "deny":
                found[skill.name] = path
    return found


class OpenCodeSkills(FolderSkills):
    """OpenCode's rules for loading and listing skills."""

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
        found: dict[Path, Keys] = {path: [("permission", "skill")] for path in config_files(project)}
        if project:
            found[undo.record_path(focus_file_of(project), FOCUS)] = []
        return found

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, Path]:
        contents = {path: files.peek_settings(path) for path in config_files(project)}
        focus_file = focus_file_of(project)
        if record := undo.load(focus_file, FOCUS):  # The rules that focus added are not the user's.
            contents[focus_file] = documents.parsed(record.before, focus_file)
        rules: dict[str, tuple[object, Path]] = {}
        for path, content in contents.items():
            for pattern, action in _rules(content).items():
                rules[pattern] = (action, path)
        return _denied(rules, skills)

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        path = focus_file_of(project)
        rules = _rules(files.peek_settings(path)) if undo.load(path, FOCUS) else {}
        return set(_denied({pattern: (action, path) for pattern, action in rules.items()}, skills))
