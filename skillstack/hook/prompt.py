"""Answer a prompt."""

from __future__ import annotations

import os
import time

from skillstack.hook import freshness
from skillstack.routing.decide import decide
from skillstack.routing.decision import Turn
from skillstack.routing.hint import hint_text
from skillstack.store import watch
from skillstack.store.view import current_view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.host_specs import HostSpec
    from skillstack.hosts.hook_events import Event
    from skillstack.store.memory import Memory


class Answer:
    def __init__(self, spec: HostSpec, event: Event, memory: Memory) -> None:
        self.spec = spec
        self.started = time.monotonic()
        self.memory = memory
        turn = Turn(event.prompt, self.memory.known, event.cwd)
        try:
            view = current_view(spec, event.cwd)
            decision = view and decide(turn, view, view.guidance)
        except Exception:  # Whatever is wrong with a saved view, a new one does not have it.
            view = decision = None
        if not view:
            from skillstack.hook.refresh import rebuild_view

            view = rebuild_view(spec, event.cwd)
            decision = view and decide(turn, view, view.guidance)
        self.view, self.decision = view, decision
        self.text = hint_text(decision.picks, spec, view.guidance["has_profile"]) if view and decision else ""

    @property
    def notice(self) -> str:
        """The one line that the user sees."""
        if not (self.text and self.decision and self.view and self.view.meta["announce"]):
            return ""
        return "skillstack: " + ", ".join(pick.skill.name for pick in self.decision.picks)

    @property
    def fault(self) -> str:
        """What is broken, if routing had to do without it."""
        return str((self.view and self.view.meta["fault"]) or freshness.last_failure())

    @property
    def listed(self) -> str:
        return "\n".join(self.view.meta["listed"]) if self.view else ""

    @property
    def needs_refresh(self) -> bool:
        """With no catalog, or with a stack that is unread or out of date."""
        manifests = self.view.meta["manifests"] if self.view else None
        return manifests is None or watch.has_changed(manifests)

    def record(self) -> None:
        """Only once the hint is out, so that none is remembered that never arrived."""
        if not self.view or not self.decision:
            return
        if self.decision.bypass_reason != "host_message":
            self.memory.note_prompt(self.decision.told)
        if self.view.meta["log"] or os.environ.get("SKILL_ROUTER_LOG"):
            from skillstack.hook.journal import log_decision

            log_decision(self.spec.name, self.decision, time.monotonic() - self.started)
