"""Under focus, give the profile's skills to a host whose own list is off."""

from pathlib import Path

from skillstack import files, places
from skillstack.dialects import Event
from skillstack.errors import SkillstackError
from skillstack.hook.journal import record_error
from skillstack.hook.refresh import workspace_as_indexed
from skillstack.host_specs import HostSpec
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.store import names, writing
from skillstack.workspace.workspace import Workspace


def session_context(spec: HostSpec, event: Event) -> str:
    host, cwd, project = HOSTS[spec.name], event.cwd, Project.at(event.cwd)
    # A resumed session still has its copy of the list.
    if event.source == "resume" or not (host.controls and host.controls.lists_by_hook and host.focus_mode(project)):
        return ""
    last_list = names.session_list(host.name, cwd)
    try:
        text = _current_list(host, project)
    except Exception as error:  # The host's own list is off, so anything is better than silence.
        record_error(error, host.name, cwd)
        pointer = (
            f"The installed skills are listed one to a line in {places.index_path()}. "
            "When a task fits one, read the SKILL.md at its `path` first and follow it."
        )
        return str(files.peek_settings(Path(last_list)).get("text", pointer))
    writing.write_note(last_list, {"text": text})
    return text


def _current_list(host: Host, project: Project) -> str:
    workspace = workspace_as_indexed(str(project.cwd)) or Workspace(project)
    inventory = workspace.inventory(host)
    try:
        wanted = workspace.require_profile().skills
    except SkillstackError as error:
        record_error(error, host.name, str(project.cwd))
        wanted = []
    return host.require_controls().session_list(inventory.candidates_among(wanted) or inventory.candidates)
