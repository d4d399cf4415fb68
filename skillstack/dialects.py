"""Each host's event as one shape, and our answer in the shape that it reads."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from skillstack.host_specs import HostSpec


class Event:
    def __init__(self, spec: HostSpec, payload: dict[str, Any]) -> None:
        self.name = payload.get("hook_event_name", spec.prompt_event)
        self.starts_session = self.name == spec.session_event
        self.session = session if isinstance(session := payload.get("session_id"), str) else ""
        self.source = payload.get("source")
        cwd = payload["cwd"] if "cwd" in payload else os.environ.get("SKILL_ROUTER_CWD", ".")
        self.cwd = os.path.realpath(cwd) if isinstance(cwd, str) and os.path.isdir(cwd) else ""
        prompt = payload.get("prompt", payload.get("user_message"))
        self.prompt = prompt if self.name == spec.prompt_event and isinstance(prompt, str) else None


def reply(spec: HostSpec, event: Event, context: str) -> dict[str, Any]:
    return {"hookSpecificOutput": {"hookEventName": event.name, "additionalContext": context}}


def context_of(spec: HostSpec, answer: dict[str, Any]) -> str:
    return str(answer["hookSpecificOutput"]["additionalContext"])
