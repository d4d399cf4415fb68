"""OpenCode's skills, hooks and controls."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import documents, undo
from skillstack.files import Json, table
from skillstack.host_specs import SPECS
from skillstack.hosts.base import FOCUS, Host, Keys, Scope, usual_events
from skillstack.hosts.opencode.transcripts import OpenCodeTranscripts
from skillstack.hosts.shared.folder_skills import NEVER_LOADS, FolderSkills
from skillstack.hosts.shared.hiding_controls import HidingControls
from skillstack.hosts.shared.script_hooks import ScriptHooks
from skillstack.hosts.switches import Switch
from skillstack.index.skill import Installed
from skillstack.project import Project

SPEC = SPECS["opencode"]
_SCHEMA = "https://opencode.ai/config.json"  # OpenCode adds this to a config file that lacks it.


def _config_files(project: Project | None) -> list[Path]:
    """Return OpenCode's config files. Later files override earlier ones."""
    own = list(reversed(project.folders)) if project else []
    folders = [Path(locations.host_home(SPEC)), *own, *(folder / ".opencode" for folder in own)]
    return [folder / name for folder in folders for name in ("opencode.json", "opencode.jsonc")]


def _focus_file(project: Project) -> Path:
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
        found: dict[Path, Keys] = {path: [("permission", "skill")] for path in _config_files(project)}
        if project:
            found[undo.record_path(_focus_file(project), FOCUS)] = []
        return found

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, Path]:
        contents = {path: files.peek_settings(path) for path in _config_files(project)}
        focus_file = _focus_file(project)
        if record := undo.load(focus_file, FOCUS):  # The rules that focus added are not the user's.
            contents[focus_file] = documents.parsed(record.before, focus_file)
        rules: dict[str, tuple[object, Path]] = {}
        for path, content in contents.items():
            for pattern, action in _rules(content).items():
                rules[pattern] = (action, path)
        return _denied(rules, skills)

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        path = _focus_file(project)
        rules = _rules(files.peek_settings(path)) if undo.load(path, FOCUS) else {}
        return set(_denied({pattern: (action, path) for pattern, action in rules.items()}, skills))


class OpenCodeHooks(ScriptHooks):
    """The hook as an OpenCode plugin."""

    spec = SPEC
    events = usual_events(SPEC)

    def folder(self, scope: Scope, project: Project) -> Path:
        if scope == "user":
            return Path(locations.host_home(SPEC), "plugins")
        return project.require_root() / ".opencode" / "plugins"


class OpenCodeControls(HidingControls):
    """Controls that hide skills with `deny` rules in `permission.skill`."""

    def focus_file(self, project: Project) -> Path:
        return _focus_file(project)

    def hide(self, content: Json, path: Path, kept: list[Installed], others: list[Installed]) -> None:
        content.setdefault("$schema", _SCHEMA)
        rules = documents.child(documents.child(content, "permission", {}, path), "skill", {}, path)
        # Deny each skill by name, because a "*" rule would replace the user's own "*" rule.
        rules.update(dict.fromkeys(sorted(skill.name for skill in others), "deny"))


class OpenCodeSwitch(Switch):
    """The `deny` rules in `permission.skill`."""

    def user_file(self) -> Path:
        plain, commented = _config_files(None)
        return commented if os.path.exists(commented) else plain

    def file(self, skill: Installed, project: Project, here: bool) -> Path | None:
        if "*" in skill.name or "?" in skill.name:  # As a rule, such a name would match other skills too.
            return None
        return _focus_file(project) if here else self.user_file()

    def with_off(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        def deny(content: Json) -> None:
            content.setdefault("$schema", _SCHEMA)
            rules = content
            for name in ("permission", "skill"):
                if isinstance(rules.get(name), str):  # This is the short form of one rule for everything.
                    rules[name] = {"*": rules[name]}
                rules = documents.child(rules, name, {}, path)
            for key in keys:
                rules.pop(key, None)  # The last rule that matches decides, so ours must go to the end.
                rules[key] = "deny"

        return documents.edited(text, path, deny)

    def with_on(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        def allow(content: Json) -> None:
            rules = table(content, "permission", "skill")
            for key in keys:
                if rules.get(key) == "deny":
                    del rules[key]

        return documents.edited(text, path, allow)


_SKILLS = OpenCodeSkills()
HOST = Host(_SKILLS, OpenCodeHooks(), OpenCodeControls(_SKILLS), OpenCodeTranscripts(), switch=OpenCodeSwitch())
