"""Where Copilot CLI's settings are, and whether it obeys those of a project."""

from pathlib import Path

from skillstack import files, locations
from skillstack.files import items
from skillstack.host_specs import SPECS
from skillstack.project import Project

SPEC = SPECS["copilot"]
# Later files override earlier ones. Copilot CLI also obeys the switches for plugins in Claude Code's files.
OWN_FILES = (".github/copilot/settings.json", ".github/copilot/settings.local.json")
_ALL_FILES = (".claude/settings.json", ".claude/settings.local.json", *OWN_FILES)


def in_home(name: str) -> Path:
    return Path(locations.host_home(SPEC), name)


def trusts(project: Project) -> bool:
    trusted = map(str, items(files.peek_settings(in_home("config.json")).get("trustedFolders")))
    return any(map(project.cwd.is_relative_to, trusted))


def project_files(project: Project | None) -> list[Path]:
    """Return the project's settings files that Copilot CLI obeys: those at the root of a project that it trusts."""
    if project and project.root in project.ancestors and trusts(project):
        return [project.root / name for name in _ALL_FILES]
    return []
