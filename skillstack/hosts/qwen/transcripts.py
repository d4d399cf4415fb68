"""Qwen Code's transcripts: one file for each conversation, and one for each subagent."""

import html
import os
import re
from pathlib import Path

from skillstack import files, locations
from skillstack.files import Json, items, table
from skillstack.host_specs import SPECS
from skillstack.hosts.exchange import SKILL_BODY, Conversation, Exchange, skill_of_body
from skillstack.hosts.shared.skill_files import FILE_MARKS
from skillstack.hosts.transcripts import LineTranscripts, Transcript, found_in, inside, of_type, seconds, texts_of

_SPEC = SPECS["qwen"]
_CONTEXT = "<qwen:user-prompt-submit-context>"
_MARKS = (*FILE_MARKS, SKILL_BODY.encode(), b'"chat_compression"')
_USER = re.compile(rb'"type": ?"user"')


class QwenTranscripts(LineTranscripts):
    """The reader for the `chats` and `subagents` folders of each project."""

    known = of_type("user|assistant|tool_result|system")

    def find(self) -> list[Transcript]:
        home = locations.host_home(_SPEC)
        configured = table(files.peek_settings(Path(home, "settings.json")), "advanced").get("runtimeOutputDir")
        folders = [home, os.environ.get("QWEN_RUNTIME_DIR"), configured]
        found = []
        for folder in dict.fromkeys(os.path.expanduser(str(folder)) for folder in folders if folder):
            found += found_in(Path(folder, "projects"), "*/chats/**/*.jsonl*", "*/subagents/**/*.jsonl*")
        return found

    def matters(self, line: bytes) -> bool:
        return any(mark in line for mark in _MARKS) or bool(_USER.search(line))

    def note(self, conversation: Conversation, record: Json) -> None:
        key, time = str(record.get("uuid")), seconds(record.get("timestamp"))
        conversation.cwd = str(record.get("cwd") or conversation.cwd)
        conversation.is_subagent = bool(record.get("isSidechain"))
        if record.get("subtype") == "chat_compression":
            conversation.is_compacted = True
        elif record.get("type") == "user":
            _note_message(conversation, record, key, time)
        elif record.get("type") in ("assistant", "tool_result"):
            for part in items(table(record, "message").get("parts")):
                _note_tool(conversation.current(key, time), table(part))


def _note_message(conversation: Conversation, record: Json, key: str, time: float) -> None:
    """Start an exchange, with a prompt if the user typed the message, and add its hints."""
    texts = texts_of(table(record, "message").get("parts"))
    first = texts[0] if texts else ""
    typed = str(table(record, "systemPayload").get("displayText") or first)
    called = skill_of_body(first) if first.startswith(SKILL_BODY) else None
    if called:
        typed = f"/{Path(called.path).parent.name} {inside('skill-args', first)}".strip()
    is_typed = record.get("subtype") in (None, "mid_turn_user_message")
    is_human = record.get("provenance", "real_user") == "real_user"
    exchange = conversation.begin(key, time, typed if is_typed and is_human else "")
    if called:
        exchange.loads.append((called, "user"))
    for text in texts:
        if text.startswith(_CONTEXT):
            exchange.note_context(html.unescape(text))


def _note_tool(exchange: Exchange, part: Json) -> None:
    """Add a tool's call or result to the exchange."""
    if call := table(part, "functionCall"):
        exchange.note_call(call.get("id"), call.get("name"), table(call, "args"))
    result = table(part, "functionResponse")
    response = table(result, "response")
    if "error" in response:
        exchange.note_failure(result.get("id"))
    elif result.get("name") == _SPEC.skill_tool and (skill := skill_of_body(str(response.get("output")))):
        exchange.loads.append((skill, "model"))


TRANSCRIPTS = QwenTranscripts()
