"""Pi's skills, hooks and controls.

While focus is on, skillstack's extension filters Pi's list of skills. That needs no change to Pi's settings, and works
even if Pi does not trust the project.
"""

import os
import shutil
from fnmatch import fnmatchcase
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import undo
from skillstack.files import Json, items
from skillstack.host_specs import SPECS
from skillstack.hosts import base
from skillstack.hosts.base import FOCUS, Handler, Host, Keys, Scope, usual_events
from skillstack.hosts.pi.transcripts import PiTranscripts
from skillstack.hosts.shared.folder_skills import NEEDS_FRONTMATTER, NEEDS_STRICT_YAML, NEVER_LOADS, FolderSkills
from skillstack.hosts.shared.hiding_controls import HidingControls
from skillstack.hosts.shared.script_hooks import ScriptHooks
from skillstack.hosts.switches import ListSwitch
from skillstack.index.skill import Installed, Issue, Record
from skillstack.project import Project

SPEC = SPECS["pi"]


def _in_home(name: str) -> Path:
    return Path(locations.host_home(SPEC), name)


def _focus_file(project: Project) -> Path:
    return project.root / ".pi" / "skillstack.json"


def _trusts(project: Project) -> bool:
    """Return True if Pi trusts the project. The saved decision for the nearest folder overrides the default."""
    decisions = files.peek_settings(_in_home("trust.json"))
    trusts_by_default = files.peek_settings(_in_home("settings.json")).get("defaultProjectTrust") == "always"
    for folder in (project.cwd, *project.cwd.parents):
        decision = decisions.get(str(folder))
        if decision is not None:
            return decision is True
    return trusts_by_default


def _distrust(project: Project) -> Issue | None:
    """Return the issue to report if Pi does not trust the project, or None."""
    if _trusts(project):
        return None
    message = f"Pi does not trust {project.root}, so it ignores the project's skills and extensions."
    return Issue("project_untrusted", message, "Type /trust in Pi.")


class PiSkills(FolderSkills):
    """Pi's rules for loading and listing skills."""

    spec = SPEC
    user_folders = ("~/skills", ".agents/skills")
    project_skill_folders = (".pi/skills", ".agents/skills")
    drops = (NEVER_LOADS | NEEDS_FRONTMATTER | NEEDS_STRICT_YAML) - {"wrong_file_name"}
    entry_chars, fixed_chars = 96, 0

    def loading(self, record: Record, name: str) -> Installed:
        skill = super().loading(record, name)
        if "node_modules" in Path(record.path).relative_to(record.root.path).parts:
            base.refuse(skill, "dropped", "Pi does not look in node_modules.", "Move it out.")
        return skill

    def searched(self, project: Project, name: str) -> list[Path]:
        return project.folders if name.startswith(".agents") else super().searched(project, name)

    def distrusts(self, project: Project) -> Issue | None:
        # Where Pi is not installed, as in CI, nobody can have answered its question, so assume that they will.
        is_installed = os.path.isdir(locations.host_home(SPEC)) or shutil.which(SPEC.name)
        return _distrust(project) if is_installed else None

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        found: dict[Path, Keys] = {_in_home("settings.json"): [("skills",), ("defaultProjectTrust",)]}
        if project:
            for path in (_in_home("trust.json"), _focus_file(project), project.cwd / ".pi/settings.json"):
                found[path] = []
        return found

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, Path]:
        """Map each skill that a `-path` entry or a user's `!pattern` entry switches off to that settings file."""
        user_file = _in_home("settings.json")
        paths = [user_file]
        if _trusts(project):
            paths.append(project.cwd / ".pi/settings.json")
        found = {}
        for path in paths:
            entries = list(map(str, items(files.peek_settings(path).get("skills"))))
            patterns = [entry[1:] for entry in entries if entry.startswith("!") and path == user_file]
            for skill in skills:
                if f"-{skill.record.path}" in entries or any(fnmatchcase(skill.record.folder, p) for p in patterns):
                    found[skill.name] = path
        return found

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        path = _focus_file(project)
        listed = files.peek_settings(path).get("listed") if undo.load(path, FOCUS) else None
        return {skill.name for skill in skills if skill.name not in items(listed)} if listed else set()


class PiHooks(ScriptHooks):
    """The hook as a Pi extension."""

    spec = SPEC
    events = usual_events(SPEC)

    def folder(self, scope: Scope, project: Project) -> Path:
        return _in_home("extensions") if scope == "user" else project.require_root() / ".pi" / "extensions"

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        return _distrust(project) if handler.scope == "project" else None


class PiControls(HidingControls):
    """Controls that write the kept skills' names to a file, from which the hook filters Pi's list."""

    filters_by_hook = True

    def focus_file(self, project: Project) -> Path:
        return _focus_file(project)

    def hide(self, content: Json, path: Path, kept: list[Installed], others: list[Installed]) -> None:
        content.update(version=1, listed=[skill.name for skill in kept])


class PiSwitch(ListSwitch):
    """The `-path` entries in the list `skills`."""

    list_at = ("skills",)

    def user_file(self) -> Path:
        return _in_home("settings.json")

    def file(self, skill: Installed, project: Project, here: bool) -> Path | None:
        if not here and not skill.record.root.project:
            return self.user_file()
        return project.cwd / ".pi/settings.json" if _trusts(project) else None

    def key(self, skill: Installed) -> str:
        return skill.record.path

    def entries(self, key: str, path: Path) -> list[str]:
        # A project can switch off one of the user's skills only after it has named that skill itself.
        return [f"-{key}"] if path == self.user_file() else [key, f"-{key}"]


_SKILLS = PiSkills()
HOST = Host(_SKILLS, PiHooks(), PiControls(_SKILLS), PiTranscripts(), switch=PiSwitch())
