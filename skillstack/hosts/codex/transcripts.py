"""Codex's transcripts, which it calls rollouts: one file for each conversation, fork and subagent."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from skillstack import files
from skillstack.files import Json, items, table
from skillstack.hosts.codex import settings
from skillstack.hosts.transcripts import Exchange, SkillRef, Transcripts, seconds, text_of

_CALLED = re.compile(r"<skill>\s*<name>(.*?)</name>\s*<path>(.*?)</path>")
_PATCHED = re.compile(r"\*\*\* (?:Update|Add|Delete) File: (.*?SKILL\.md)")
_MARKS = (b"SKILL.md", b"[skillstack]", b'"UserMessage"', b'"session_meta"', b'"compacted"')
_META = "internal_chat_message_metadata_passthrough"


class CodexTranscripts(Transcripts):
    """The reader for Codex's current and archived rollouts."""

    known_types = (
        r"session_meta|response_item|event_msg|turn_context|compacted|world_state|token_usage\w*|inter_agent\w*"
    )

    def files(self) -> list[Path]:
        folders = (settings.home() / name for name in ("sessions", "archived_sessions"))
        paths = [path for folder in folders for path in files.matching(folder, "**/rollout-*.jsonl*")]
        return sorted(paths, key=lambda path: path.name)

    def matters(self, line: bytes) -> bool:
        return any(mark in line for mark in _MARKS)

    def exchanges(self, records: Iterator[Json]) -> Iterator[Exchange]:
        session: Json = {}
        current, is_compacted = None, False
        for number, record in enumerate(records):
            kind, payload = record.get("type"), table(record, "payload")
            item = table(payload, "item")
            if kind == "session_meta":
                session = session or payload
            elif kind == "compacted":
                is_compacted = True
            elif kind in ("response_item", "event_msg"):
                is_prompt = item.get("type") == "UserMessage"
                turn = _turn_id(payload)
                opens_turn = bool(turn) and (not current or turn != current.turn)
                if not current or opens_turn or (is_prompt and current.prompt is not None):
                    if current:
                        yield current
                    key = str(turn) if opens_turn else f"{turn or session.get('id')} {number}"
                    current = Exchange(key, str(turn or key), seconds(record.get("timestamp")), str(session.get("cwd")))
                    current.follows_compaction, is_compacted = is_compacted, False
                if is_prompt and session.get("thread_source") != "subagent":
                    current.prompt = text_of(item.get("content"))
                _note_record(current, payload, item)
        if current:
            yield current
        elif session:
            yield Exchange("", "", 0.0, str(session.get("cwd")))


def _turn_id(payload: Json) -> object:
    """Return the id of the record's turn, which Codex stores in one of three places."""
    return payload.get("turn_id") or table(payload, _META).get("turn_id") or table(payload, "meta").get("turn_id")


def _note_record(exchange: Exchange, payload: Json, item: Json) -> None:
    """Add the record's hints, skill loads, reads and edits to the exchange."""

    def full_path(path: object) -> str:
        folder = str(item.get("cwd") or exchange.cwd).removeprefix("file://")
        return os.path.join(folder, os.path.expanduser(str(path)))

    text = text_of(payload.get("content"))
    if payload.get("role") == "developer":
        exchange.note_context(text)
    elif payload.get("role") == "user" and (called := _CALLED.match(text)):
        exchange.loads.append((SkillRef(called[1], called[2]), "user"))
    elif item.get("type") == "CommandExecution" and item.get("status", "completed") == "completed":
        for part in map(table, items(item.get("parsed_cmd"))):
            if part.get("type") == "read" and str(part.get("path")).endswith("SKILL.md"):
                exchange.reads.append(("", full_path(part["path"])))
    elif item.get("type") == "FileChange":
        exchange.edits.update(map(full_path, table(item, "changes")))
    else:
        tool_input = str(payload.get("input") or payload.get("arguments"))
        exchange.edits.update(map(full_path, _PATCHED.findall(tool_input)))
