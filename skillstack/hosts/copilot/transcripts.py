"""Copilot CLI's transcripts: one file of events for each conversation, which also holds its subagents."""

import re
from pathlib import Path

from skillstack import locations
from skillstack.files import Json, table
from skillstack.host_specs import SPECS
from skillstack.hosts.exchange import Conversation, How, SkillRef
from skillstack.hosts.shared.skill_files import FILE_MARKS
from skillstack.hosts.transcripts import LineTranscripts, Transcript, found_in, of_type, seconds, text_of

_WANTED = of_type(r"user\.message|skill\.invoked\w*|session\.(?:start|resume|context_changed|compaction_complete)")
_TOOL_START = b'"tool.execution_start"'
_FAILED = re.compile(rb'"success": ?false')


class CopilotTranscripts(LineTranscripts):
    """The reader for the files in the `session-state` folder."""

    known = of_type(r"abort|\w+\.[\w.]+")

    def find(self) -> list[Transcript]:
        folder = Path(locations.host_home(SPECS["copilot"]), "session-state")
        # Older versions have no folder for each conversation.
        return found_in(folder, "*/events.jsonl*", "*.jsonl*")

    def matters(self, line: bytes) -> bool:
        if _TOOL_START in line:
            return any(mark in line for mark in FILE_MARKS)
        return bool(_WANTED.search(line) or _FAILED.search(line))

    def note(self, conversation: Conversation, record: Json) -> None:
        kind, data = record.get("type"), table(record, "data")
        key, time = str(record.get("id")), seconds(record.get("timestamp"))
        if kind in ("session.start", "session.resume", "session.context_changed"):
            conversation.id = conversation.id or key
            conversation.cwd = str(table(data, "context").get("cwd") or data.get("cwd") or conversation.cwd)
        elif kind == "session.compaction_complete":
            conversation.is_compacted |= data.get("success") is not False and not record.get("agentId")
        elif kind == "user.message" and _is_typed(record, data):
            typed = text_of(data.get("content"))
            exchange = conversation.begin(key, time, typed)
            # The user may have pasted a hint, so read only what Copilot CLI added.
            exchange.note_context(text_of(data.get("transformedContent")).replace(typed, "", 1))
        elif kind in ("skill.invoked", "skill.invoked_ref"):
            how: How = "user" if data.get("trigger") == "user-invoked" else "model"
            skill = SkillRef(text_of(data.get("name")), text_of(data.get("path")))
            conversation.current(key, time).loads.append((skill, how))
        elif kind == "tool.execution_start":
            # The tool that applies a patch takes plain text.
            arguments = table(data, "arguments") or {"patch": data.get("arguments")}
            conversation.current(key, time).note_call(data.get("toolCallId"), data.get("toolName"), arguments)
        elif kind == "tool.execution_complete" and data.get("success") is False:
            conversation.current(key, time).note_failure(data.get("toolCallId"))


def _is_typed(record: Json, data: Json) -> bool:
    """Return True unless the message comes from a subagent, a skill or the autopilot."""
    return (
        data.get("source") in (None, "user") and not record.get("agentId") and not data.get("isAutopilotContinuation")
    )


TRANSCRIPTS = CopilotTranscripts()
