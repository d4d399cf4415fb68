"""The hook's answer to a prompt."""

from __future__ import annotations

import os
import time

from skillstack.hook import freshness
from skillstack.routing.decide import decide
from skillstack.routing.decision import Turn
from skillstack.routing.hint import hint_text
from skillstack.store.view import current_view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.files import Json
    from skillstack.host_specs import HostSpec
    from skillstack.hosts.hook_events import Event
    from skillstack.routing.decision import Decision
    from skillstack.store.memory import Memory
    from skillstack.store.view import View


class Answer:
    """The routing decision for one prompt, and the texts that the hook sends for it."""

    def __init__(self, spec: HostSpec, event: Event, memory: Memory) -> None:
        self.spec = spec
        self.started = time.monotonic()
        self.memory = memory
        try:
            view = current_view(spec, event.cwd)
            decision = self._decide(event, view) if view else None
        except Exception:  # Rebuilding fixes anything that is wrong with a saved view.
            view = decision = None
        if not view:
            from skillstack.hook.refresh import rebuild_view

            view = rebuild_view(spec, event.cwd)
            decision = self._decide(event, view) if view else None
        self.view, self.decision = view, decision
        self.text = hint_text(decision.picks, spec, view.guidance["has_profile"]) if view and decision else ""

    def _decide(self, event: Event, view: View) -> Decision:
        denied = view.meta["denied_in_modes"].get(event.mode, ())
        return decide(Turn(event.prompt, self.memory.known, event.cwd, denied), view, view.guidance)

    @property
    def notice(self) -> str:
        """Return the line that tells the user which skills were hinted, or "" if there is none to show."""
        if not (self.text and self.decision and self.view and self.view.meta["announce"]):
            return ""
        return "skillstack: " + ", ".join(pick.skill.name for pick in self.decision.picks)

    @property
    def fault(self) -> str:
        """Return a message about a broken file, a changed pinned skill or a failed refresh, or else ""."""
        if self.view and self.view.meta["fault"]:
            return str(self.view.meta["fault"])
        return freshness.last_failure()

    @property
    def list_filter(self) -> Json:
        """Return the keys of the reply by which a host's script filters its list of skills under focus."""
        return self.view.meta["list_filter"] if self.view else {}

    def record(self) -> None:
        """Remember and log the decision. Call this after sending the hint, so that an unsent hint is not remembered."""
        if not self.view or not self.decision:
            return
        if self.decision.bypass_reason != "host_message":
            self.memory.note_prompt(self.decision.told)
        if self.view.meta["log"] or os.environ.get("SKILL_ROUTER_LOG"):
            from skillstack.hook.journal import log_decision

            log_decision(self.spec.name, self.decision, time.monotonic() - self.started)
