"""The conversion of each host's hook event to one shape, and of the hook's answer to the host's shape."""

from __future__ import annotations

import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from skillstack.host_specs import HostSpec

SUBAGENT_EVENT = "SubagentStart"
# Gemini CLI has no event for a subagent's start. It has one for the tool call that starts the subagent.
TOOL_EVENT, DELEGATING_TOOL = "BeforeTool", "invoke_agent"
# Its built-in subagent that uses skills. One of another name may run on a remote server, and must not get our paths.
_LOCAL_SUBAGENT = "generalist"
_PASS_ON = "[skillstack] Skill hints have a fault here. Tell the user, who can run `skillstack doctor`."
_CONTEXT_END, _SKILL_START = "</hook_context>", '<skill name="'


class Event:
    """One hook event, in the same shape for every host.

    If `prompt` is set, the user sent a prompt. If `starts` is true, a conversation or subagent needs the session start
    text. If `compacts` is true, the conversation is being compacted. If `delegation` is set, it is the input of a
    tool call that starts a subagent. The hook ignores all other events.
    """

    def __init__(self, spec: HostSpec, payload: dict[str, Any]) -> None:
        self.name = _event_name(spec, payload)
        session = payload.get("session_id", payload.get("sessionId"))
        self.session = session if isinstance(session, str) else ""
        cwd = payload["cwd"] if "cwd" in payload else os.environ.get("SKILL_ROUTER_CWD", ".")
        self.cwd = os.path.realpath(cwd) if isinstance(cwd, str) and os.path.isdir(cwd) else ""
        # Another host may run this host's hook and drop its answer. Its events name no transcript.
        self.is_borrowed = spec.borrower_variable in os.environ and "transcript_path" not in payload
        self.delegation = _delegation(payload) if self.name == TOOL_EVENT else {}
        self.mode = str(payload.get("mode") or "")  # OpenCode's plugin sends its agent's name, such as "plan".
        self.is_subagent = self.name == SUBAGENT_EVENT
        self.continues = payload.get("source") in ("resume", "fork")
        still_has_start_text = self.continues and spec.keeps_start
        self.starts = self.is_subagent or (self.name == spec.session_event and not still_has_start_text)
        self.compacts = self.name == spec.compaction_event and payload.get("trigger") in spec.compaction_triggers
        prompt = payload.get("submitted_prompt") or payload.get("prompt", payload.get("user_message"))
        self.prompt = _as_typed(prompt) if self.name == spec.prompt_event and isinstance(prompt, str) else ""


def _event_name(spec: HostSpec, payload: dict[str, Any]) -> object:
    """Return the event's name. A "flat" host does not send one, so infer it from the payload's keys."""
    if spec.dialect != "flat":
        return payload.get("hook_event_name", spec.prompt_event)
    if "prompt" in payload:
        return spec.prompt_event
    return spec.session_event if "source" in payload else spec.compaction_event


def _delegation(payload: dict[str, Any]) -> dict[str, Any]:
    """Return the input of a tool call if it starts a subagent that uses skills, or else {}."""
    given = payload.get("tool_input")
    if payload.get("tool_name") != DELEGATING_TOOL or not isinstance(given, dict):
        return {}
    is_plain = "prompt" in given and all(isinstance(value, str) for value in given.values())
    return given if is_plain and given.get("agent_name") == _LOCAL_SUBAGENT else {}


def _as_typed(prompt: str) -> str:
    """Return what the user typed: strip hook context, and turn an expanded skill back into `/name`."""
    if prompt.startswith("<hook_context>"):
        prompt = prompt.partition(_CONTEXT_END)[2].lstrip()
    if prompt.startswith(_SKILL_START):
        return "/" + prompt[len(_SKILL_START) : 200].partition('"')[0]
    return prompt if prompt.strip() else ""


def reply(spec: HostSpec, event_name: object, context: str, notice: str = "", fault: str = "") -> dict[str, Any]:
    """Return the answer for a host. `notice` and `fault` are for the user, and `context` is for the model."""
    if spec.dialect == "flat":
        if fault:  # Such a host shows no notices, so ask the model to tell the user.
            context = f"{context} {_PASS_ON}".strip()
        return {"additionalContext": context} if context else {}
    if fault:
        shown = "".join(filter(str.isprintable, fault))
        notice = f"{notice}\nskillstack: {shown} See `skillstack doctor`.".strip()
    answer: dict[str, Any] = {"systemMessage": notice} if notice else {}
    if context:
        answer["hookSpecificOutput"] = {"hookEventName": event_name, "additionalContext": context}
    return answer


def extended_delegation(event: Event, context: str) -> dict[str, Any]:
    """Return the answer that adds `context` to the task that a subagent is about to get."""
    if not context:
        return {}
    tool_input = {**event.delegation, "prompt": f"{event.delegation['prompt']}\n\n{context}"}
    return {"hookSpecificOutput": {"hookEventName": event.name, "tool_input": tool_input}}


def context_of(answer: dict[str, Any]) -> str:
    """Return the text for the model from an answer that `reply` built."""
    return str(answer.get("hookSpecificOutput", answer).get("additionalContext", ""))
