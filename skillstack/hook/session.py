"""Under focus, give Codex the profile's skills at the start of a session."""

from skillstack.errors import SkillstackError
from skillstack.hook.journal import record_error
from skillstack.hook.refresh import workspace_as_indexed
from skillstack.hosts import HOSTS
from skillstack.hosts.codex_controls import session_list
from skillstack.project import Project
from skillstack.workspace.workspace import Workspace


def session_context(cwd: str, source: object) -> str:
    host, project = HOSTS["codex"], Project.at(cwd)
    # A resumed session still has its copy of the list.
    if source == "resume" or not host.controls.focus_mode(project):
        return ""
    inventory = (workspace_as_indexed(cwd) or Workspace(project)).inventory(host)
    try:
        names = Workspace(project).require_profile().skills
    except SkillstackError as error:
        record_error(error, host.name, cwd)
        names = []
    # With Codex's own list off, as many skills as fit are better than none.
    return session_list(inventory.candidates_among(names) or inventory.candidates)[0]
