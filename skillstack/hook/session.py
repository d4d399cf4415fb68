"""What a conversation starts with: the brief, and under focus the skills that the host no longer lists."""

from pathlib import Path

from skillstack import files, places
from skillstack.dialects import Event
from skillstack.errors import SkillstackError
from skillstack.hook.journal import record_error
from skillstack.hook.refresh import workspace_as_indexed
from skillstack.host_specs import HostSpec
from skillstack.hosts import session_list
from skillstack.hosts.base import Host, Share
from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.store import names, writing
from skillstack.workspace.brief import brief
from skillstack.workspace.workspace import Workspace


def session_context(spec: HostSpec, event: Event, arguments: list[str]) -> str:
    host, project = HOSTS[spec.name], Project.at(event.cwd)
    mode = host.focus_mode(project) if host.controls and host.controls.supplies else None
    if not mode and not project.profile_path:
        return ""
    share = host.require_hooks().share(str(event.name), arguments, project)
    last_text = names.session_list(host.name, event.cwd, repr(share))
    try:
        text = _context(host, workspace_as_indexed(event.cwd) or Workspace(project), mode, share)
    except Exception as error:
        if not mode:
            raise
        # The host's own list is off, so anything is better than silence.
        record_error(error, host.name, event.cwd)
        pointer = (
            f"The installed skills are listed one to a line in {places.index_path()}. "
            "When a task fits one, read the SKILL.md at its `path` first and follow it."
        )
        return str(files.peek_settings(Path(last_text)).get("text", pointer * share.has_profile))
    if mode:
        writing.write_note(last_text, {"text": text})
    return text


def _context(host: Host, workspace: Workspace, mode: str | None, share: Share) -> str:
    if not mode:
        return brief(workspace, host) if share.has_profile else ""
    inventory = workspace.inventory(host)
    try:
        opening, kept = brief(workspace, host), inventory.candidates_among(workspace.require_profile().skills)
    except SkillstackError as error:
        record_error(error, host.name, str(workspace.project.cwd))
        opening, kept = "", []
    parts = [opening] if share.has_profile else []
    room = share.room - len(opening.encode(errors="replace")) - 10
    if share.has_profile and kept and host.require_controls().supplies == "all":
        parts.append(session_list.described(kept, room)[0])
        room -= len(parts[-1].encode(errors="replace"))
    if share.has_names and (mode != "hide" or not kept):
        parts.append(session_list.named(inventory.candidates, kept, room))
    return "\n\n".join(filter(None, parts))
