"""Pi's parts. Under focus our extension filters its list, which needs neither its settings nor its trust."""

from fnmatch import fnmatchcase
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import undo
from skillstack.files import Json, items
from skillstack.host_specs import SPECS
from skillstack.hosts import base
from skillstack.hosts.base import FOCUS, Handler, Host, Keys, Scope, usual_events
from skillstack.hosts.shared.folder_skills import NEEDS_FRONTMATTER, NEEDS_STRICT_YAML, NEVER_LOADS, FolderSkills
from skillstack.hosts.shared.hiding_controls import HidingControls
from skillstack.hosts.shared.script_hooks import ScriptHooks
from skillstack.index.skill import Installed, Issue, Record
from skillstack.project import Project

SPEC = SPECS["pi"]


def _own(name: str) -> Path:
    return Path(locations.host_home(SPEC), name)


def _focus_file(project: Project) -> Path:
    return project.root / ".pi" / "skillstack.json"


def _distrust(project: Project) -> Issue | None:
    decisions = files.peek_settings(_own("trust.json"))
    saved = (decisions.get(str(folder)) for folder in (project.cwd, *project.cwd.parents))
    default = files.peek_settings(_own("settings.json")).get("defaultProjectTrust") == "always"
    if next((decision for decision in saved if decision is not None), default) is True:
        return None
    message = f"Pi does not trust {project.root}, so it ignores the project's skills and extensions."
    return Issue("project_untrusted", message, "Type /trust in Pi.")


class PiSkills(FolderSkills):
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
        return _distrust(project)

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        found: dict[Path, Keys] = {_own("settings.json"): [("skills",), ("defaultProjectTrust",)]}
        if project:
            found |= {
                path: [] for path in (_own("trust.json"), _focus_file(project), project.cwd / ".pi/settings.json")
            }
        return found

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, Path]:
        found = {}
        for path in [_own("settings.json"), *([] if _distrust(project) else [project.cwd / ".pi/settings.json"])]:
            entries = list(map(str, items(files.peek_settings(path).get("skills"))))
            patterns = [entry[1:] for entry in entries if entry.startswith("!") and path == _own("settings.json")]
            for skill in skills:
                if f"-{skill.record.path}" in entries or any(fnmatchcase(skill.record.folder, p) for p in patterns):
                    found[skill.name] = path
        return found

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        path = _focus_file(project)
        listed = files.peek_settings(path).get("listed") if undo.load(path, FOCUS) else None
        return {skill.name for skill in skills if skill.name not in items(listed)} if listed else set()


class PiHooks(ScriptHooks):
    spec = SPEC
    events = usual_events(SPEC)

    def folder(self, scope: Scope, project: Project) -> Path:
        return _own("extensions") if scope == "user" else project.require_root() / ".pi" / "extensions"

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        return _distrust(project) if handler.scope == "project" else None


class PiControls(HidingControls):
    filters_by_hook = True

    def focus_file(self, project: Project) -> Path:
        return _focus_file(project)

    def hide(self, content: Json, path: Path, kept: list[Installed], others: list[Installed]) -> None:
        content.update(version=1, listed=[skill.name for skill in kept])


HOST = Host(skills := PiSkills(), PiHooks(), PiControls(skills))
