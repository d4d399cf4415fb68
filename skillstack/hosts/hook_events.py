"""Each host's event as one shape, and our answer in the shape that it reads."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from skillstack.host_specs import HostSpec

SUBAGENT_EVENT = "SubagentStart"
_PASS_ON = "[skillstack] Skill hints have a fault here. Tell the user, who can run `skillstack doctor`."
_CONTEXT_END, _SKILL_START = "</hook_context>", '<skill name="'


class Event:
    """With a `prompt` it is a prompt. Otherwise it `starts` something, `compacts`, or is none of our business."""

    def __init__(self, spec: HostSpec, payload: dict[str, Any]) -> None:
        self.name = _name(spec, payload)
        session = payload.get("session_id", payload.get("sessionId"))
        self.session = session if isinstance(session, str) else ""
        cwd = payload["cwd"] if "cwd" in payload else os.environ.get("SKILL_ROUTER_CWD", ".")
        self.cwd = os.path.realpath(cwd) if isinstance(cwd, str) and os.path.isdir(cwd) else ""
        self.is_subagent = self.name == SUBAGENT_EVENT
        self.continues = payload.get("source") in ("resume", "fork")
        self.starts = self.is_subagent or (
            self.name == spec.session_event and not (self.continues and spec.keeps_start)
        )
        self.compacts = self.name == spec.compaction_event and payload.get("trigger") in spec.compaction_triggers
        prompt = payload.get("submitted_prompt") or payload.get("prompt", payload.get("user_message"))
        self.prompt = _as_typed(prompt) if self.name == spec.prompt_event and isinstance(prompt, str) else ""


def _name(spec: HostSpec, payload: dict[str, Any]) -> object:
    if spec.dialect == "flat" and "prompt" not in payload:  # Such a host does not name its events.
        return spec.session_event if "source" in payload else spec.compaction_event
    return spec.prompt_event if spec.dialect == "flat" else payload.get("hook_event_name", spec.prompt_event)


def _as_typed(prompt: str) -> str:
    """Without what a host has put in front of it, or in place of a skill's call."""
    if prompt.startswith("<hook_context>"):
        prompt = prompt.partition(_CONTEXT_END)[2].lstrip()
    if prompt.startswith(_SKILL_START):
        return "/" + prompt[len(_SKILL_START) : 200].partition('"')[0]
    return prompt if prompt.strip() else ""


def reply(
    spec: HostSpec, event_name: object, context: str, notice: str = "", listed: str = "", fault: str = ""
) -> dict[str, Any]:
    """Return the answer for a host. `notice` and `fault` are for the user's eyes, and `context` is for the model.

    `listed` names, a line each, the only skills that a script may leave listed.
    """
    if spec.dialect == "flat":  # Such a host shows the user nothing, so the model passes the word on.
        context = f"{context} {_PASS_ON}".strip() if fault else context
        return {"additionalContext": context} if context else {}
    if fault:
        shown = "".join(filter(str.isprintable, fault))
        notice = f"{notice}\nskillstack: {shown} See `skillstack doctor`.".strip()
    answer: dict[str, Any] = {"systemMessage": notice} if notice else {}
    if context:
        answer["hookSpecificOutput"] = {"hookEventName": event_name, "additionalContext": context}
    return answer | ({"listed": listed} if listed else {})


def context_of(answer: dict[str, Any]) -> str:
    return str(answer.get("hookSpecificOutput", answer).get("additionalContext", ""))
