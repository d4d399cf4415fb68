"""The text that starts a conversation: the brief and, under focus, the skills that the host no longer lists."""

import os
from pathlib import Path

from skillstack import files
from skillstack.hook.brief import brief
from skillstack.hook.journal import record_error
from skillstack.hook.refresh import workspace_as_indexed
from skillstack.host_specs import HostSpec
from skillstack.hosts import session_list
from skillstack.hosts.base import Host
from skillstack.hosts.hook_events import Event
from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.store import cache_files, writing
from skillstack.workspace.workspace import Workspace


def session_context(spec: HostSpec, event: Event) -> str:
    """Return the text for the start of a conversation, or "" if there is no profile and no focus to describe."""
    host, project = HOSTS[spec.name], Project.at(event.cwd)
    mode = host.focus_mode(project) if host.controls and host.controls.supplies else None
    # Changing the model's own words to a subagent is worth it only if the subagent would miss skills.
    if not mode and (event.delegation or not project.profile_path):
        return ""
    last_text = cache_files.session_list(host.name, event.cwd)
    try:
        text = _context(host, workspace_as_indexed(event.cwd) or Workspace(project, forgiving=True), mode)
    except Exception as error:
        if not mode:
            raise
        # Focus has cut the host's own list, so an old list or a list of folders is better than nothing.
        record_error(error, host.name, event.cwd)
        folders = ", ".join(root.path for root in host.skills.library_roots() if os.path.isdir(root.path))
        pointer = f"The installed skills are in {folders}. When a task fits one, read its SKILL.md first and follow it."
        return str(files.peek_settings(Path(last_text)).get("text", pointer))
    if mode:
        writing.write_note(last_text, {"text": text})
    return text


def _context(host: Host, workspace: Workspace, mode: str | None) -> str:
    """Return the brief, followed by the lists of skills that the focus mode needs."""
    parts = [brief(workspace, host)]
    if mode:
        inventory, controls = workspace.inventory(host), host.require_controls()
        kept = inventory.candidates_among(workspace.profile.skills if workspace.profile else [])
        if kept and controls.supplies == "all":
            parts.append(session_list.described(sorted(kept, key=lambda skill: skill.name))[0])
        others = controls.unhidden(inventory.skills) if mode == "hide" else []
        if mode != "hide" or not kept:
            others += controls.unnamed(inventory.skills, workspace.project)
        parts.append(session_list.named(others, kept))
    return "\n\n".join(filter(None, parts))
