"""Which skills Pi loads, and how it lists them."""

import os
import shutil
from fnmatch import fnmatchcase
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import undo
from skillstack.files import items
from skillstack.host_specs import SPECS
from skillstack.hosts import base
from skillstack.hosts.base import FOCUS, Keys
from skillstack.hosts.shared.folder_skills import NEEDS_FRONTMATTER, NEEDS_STRICT_YAML, NEVER_LOADS, FolderSkills
from skillstack.index.skill import Installed, Issue, Record
from skillstack.project import Project

SPEC = SPECS["pi"]


def in_home(name: str) -> Path:
    return Path(locations.host_home(SPEC), name)


def focus_file_of(project: Project) -> Path:
    return project.root / ".pi" / "skillstack.json"


def trusts(project: Project) -> bool:
    """Return True if Pi trusts the project. The saved decision for the nearest folder overrides the default."""
    decisions = files.peek_settings(in_home("trust.json"))
    trusts_by_default = files.peek_settings(in_home("settings.json")).get("defaultProjectTrust") == "always"
    for folder in (project.cwd, *project.cwd.parents):
        decision = decisions.get(str(folder))
        if decision is not None:
            return decision is True
    return trusts_by_default


def distrust(project: Project) -> Issue | None:
    """Return the issue to report if Pi does not trust the project, or None."""
    if trusts(project):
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
        return distrust(project) if is_installed else None

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        found: dict[Path, Keys] = {in_home("settings.json"): [("skills",), ("defaultProjectTrust",)]}
        if project:
            for path in (in_home("trust.json"), focus_file_of(project), project.cwd / ".pi/settings.json"):
                found[path] = []
        return found

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, Path]:
        """Map each skill that a `-path` entry or a user's `!pattern` entry switches off to that settings file."""
        user_file = in_home("settings.json")
        paths = [user_file]
        if trusts(project):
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
        path = focus_file_of(project)
        listed = files.peek_settings(path).get("listed") if undo.load(path, FOCUS) else None
        return {skill.name for skill in skills if skill.name not in items(listed)} if listed else set()
