"""Pi's hooks and controls.

While focus is on, skillstack's extension filters Pi's list of skills. That needs no change to Pi's settings, and works
even if Pi does not trust the project.
"""

from pathlib import Path

from skillstack.files import Json
from skillstack.hosts.base import Handler, Host, Scope, usual_events
from skillstack.hosts.pi.skills import SPEC, PiSkills, distrust, focus_file_of, in_home
from skillstack.hosts.pi.switch import PiSwitch
from skillstack.hosts.shared.hiding_controls import HidingControls
from skillstack.hosts.shared.script_hooks import ScriptHooks
from skillstack.index.skill import Installed, Issue
from skillstack.project import Project


class PiHooks(ScriptHooks):
    """The hook as a Pi extension."""

    spec = SPEC
    events = usual_events(SPEC)

    def folder(self, scope: Scope, project: Project) -> Path:
        return in_home("extensions") if scope == "user" else project.require_root() / ".pi" / "extensions"

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        return distrust(project) if handler.scope == "project" else None


class PiControls(HidingControls):
    """Controls that write the kept skills' names to a file, from which the hook filters Pi's list."""

    filters_by_hook = True

    def focus_file(self, project: Project) -> Path:
        return focus_file_of(project)

    def hide(self, content: Json, project: Project, kept: list[Installed], others: list[Installed]) -> None:
        content.update(version=1, listed=[skill.name for skill in kept])


_SKILLS = PiSkills()
HOST = Host(_SKILLS, PiHooks(), PiControls(_SKILLS), switch=PiSwitch())
