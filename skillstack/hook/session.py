"""Under focus, give Codex the profile's skills at the start of a session."""

from pathlib import Path

from skillstack import files, places
from skillstack.errors import SkillstackError
from skillstack.hook.journal import record_error
from skillstack.hook.refresh import workspace_as_indexed
from skillstack.hosts import HOSTS
from skillstack.hosts.codex_controls import session_list
from skillstack.index import cache
from skillstack.project import Project
from skillstack.workspace import export
from skillstack.workspace.workspace import Workspace

CODEX = HOSTS["codex"]


def session_context(cwd: str, source: object) -> str:
    project = Project.at(cwd)
    # A resumed session still has its copy of the list.
    if source == "resume" or not CODEX.controls.focus_mode(project):
        return ""
    last_list = places.cache_file("session", cwd)
    try:
        text = _current_list(project)
    except Exception as error:  # Codex's own list is off, so anything is better than silence.
        record_error(error, CODEX.name, cwd)
        pointer = (
            f"The installed skills are listed one to a line in {export.default_path()}. "
            "When a task fits one, read the SKILL.md at its `path` first and follow it."
        )
        return str(files.peek_settings(Path(last_list)).get("text", pointer))
    cache.write_note(last_list, {"text": text})
    return text


def _current_list(project: Project) -> str:
    workspace = workspace_as_indexed(str(project.cwd)) or Workspace(project)
    inventory = workspace.inventory(CODEX)
    try:
        names = workspace.require_profile().skills
    except SkillstackError as error:
        record_error(error, CODEX.name, str(project.cwd))
        names = []
    return session_list(inventory.candidates_among(names) or inventory.candidates)[0]
