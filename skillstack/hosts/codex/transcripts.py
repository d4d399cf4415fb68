"""Codex's transcripts, which it calls rollouts: one file for each conversation, fork and subagent.

Up to about version 0.148, a prompt is a `user_message` event and a read shows only as a `function_call`. Later versions
write an `item_completed` event for each.
"""

import re
from collections import Counter

from skillstack.files import Json, items, table
from skillstack.hosts.codex import settings
from skillstack.hosts.exchange import Conversation, Exchange, SkillRef
from skillstack.hosts.shared.skill_files import FILE_MARKS
from skillstack.hosts.transcripts import (
    LineTranscripts,
    Transcript,
    found_in,
    of_type,
    parsed_or_counted,
    seconds,
    text_of,
)

_CALLED = re.compile(r"<skill>\s*<name>([^<]*)</name>\s*<path>(.*?)</path>")
_FAILED = re.compile(r'(?:exited with code |Exit code: |"exit_code": ?)[1-9]')
_MARKS = (*FILE_MARKS, b"[skillstack]", b'"UserMessage"', b'"user_message"', b'"session_meta"', b'"compacted"')
_META = "internal_chat_message_metadata_passthrough"


class CodexTranscripts(LineTranscripts):
    """The reader for Codex's current and archived rollouts."""

    known = of_type(
        r"session_meta|response_item|event_msg|turn_context|compacted|world_state|token_usage\w*|inter_agent\w*"
    )

    def find(self) -> list[Transcript]:
        folders = (settings.home() / name for name in ("sessions", "archived_sessions"))
        found = [transcript for folder in folders for transcript in found_in(folder, "**/rollout-*.jsonl*")]
        return sorted(found, key=lambda transcript: transcript.path.name)

    def matters(self, line: bytes) -> bool:
        return any(mark in line for mark in _MARKS)

    def note(self, conversation: Conversation, record: Json) -> None:
        kind, payload = record.get("type"), table(record, "payload")
        if kind == "session_meta" and not conversation.id:
            conversation.id, conversation.cwd = str(payload.get("id")), str(payload.get("cwd"))
            source = table(payload, "source")
            conversation.is_subagent = payload.get("thread_source") == "subagent" or "subagent" in source
        elif kind == "compacted":
            conversation.is_compacted = True
        elif kind in ("response_item", "event_msg"):
            _note_skills(_exchange_of(conversation, payload, record.get("timestamp")), payload)


def _exchange_of(conversation: Conversation, payload: Json, stamp: object) -> Exchange:
    """Return the exchange that a record belongs to. A new turn or a further prompt starts one."""
    prompt, turn = _prompt(payload), _turn_id(payload)
    last = conversation.last if conversation.exchanges else None
    if turn and (not last or turn != last.turn):
        conversation.begin(str(turn), seconds(stamp))
    elif not last or (prompt is not None and last.prompt is not None):
        conversation.begin(f"{turn or conversation.id} {conversation.begun}", seconds(stamp), turn=turn)
    if prompt is not None and not conversation.is_subagent:
        conversation.last.prompt = prompt
    return conversation.last


def _prompt(payload: Json) -> str | None:
    """Return the prompt that a record holds, or None."""
    if payload.get("type") == "user_message":
        return text_of(payload.get("message"))
    item = table(payload, "item")
    return text_of(item.get("content")) if item.get("type") == "UserMessage" else None


def _turn_id(payload: Json) -> object:
    """Return the id of the record's turn, which Codex stores in one of three places."""
    return payload.get("turn_id") or table(payload, _META).get("turn_id") or table(payload, "meta").get("turn_id")


def _note_skills(exchange: Exchange, payload: Json) -> None:
    """Add the record's hints, skill loads, reads and edits to the exchange."""
    text, item, call = text_of(payload.get("content")), table(payload, "item"), payload.get("call_id")
    if payload.get("role") == "developer":
        exchange.note_context(text)
    elif payload.get("role") == "user" and (called := _CALLED.match(text)):
        exchange.loads.append((SkillRef(called[1], called[2]), "user"))
    elif item:
        _note_item(exchange, item)
    elif payload.get("type") == "function_call":
        for arguments in parsed_or_counted(str(payload.get("arguments")).encode(), Counter()):
            exchange.note_call(call, payload.get("name"), arguments)
    elif payload.get("type") == "custom_tool_call":
        exchange.note_call(call, payload.get("name"), payload)
    elif _FAILED.search(text_of(payload.get("output"))):
        exchange.note_failure(call)


def _note_item(exchange: Exchange, item: Json) -> None:
    """Add the reads of a finished command, or the edits of a patch."""
    cwd = str(item.get("cwd") or "").removeprefix("file://")
    for path in table(item, "changes"):
        exchange.note_call("item", "write", {"path": path}, cwd)
    if item.get("type") != "CommandExecution":
        return
    exchange.note_call("item", "shell", {"command": item.get("command")}, cwd)
    if item.get("status", "completed") != "completed":
        exchange.note_failure("item")
        return
    for part in map(table, items(item.get("parsed_cmd"))):
        if part.get("type") == "read":
            exchange.note_call("item", "read", part, cwd)


TRANSCRIPTS = CodexTranscripts()
