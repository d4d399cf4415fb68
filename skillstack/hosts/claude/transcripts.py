"""Claude Code's transcripts: one file for each conversation, and one for each subagent."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from skillstack import files
from skillstack.files import Json, items, table
from skillstack.hosts.claude import settings
from skillstack.hosts.transcripts import Exchange, How, SkillRef, Transcripts, seconds, text_of

_BODY = "Base directory for this skill: "
# This matches a shell command that reads or writes files, and its arguments. Group 1 is set only if it reads.
_SHELL_USE = re.compile(r"(?:\b(cat|head|less|bat|sed -n)\b|\bsed -i|\btee\b|>)([^|;&>]*)")
# The user did not type a message that starts with one of these.
_NOT_TYPED = ("<local-command-", "<task-notification", "<bash-", "[Request inter")
_SKILL_FILE = re.compile(r"""["]([^"]*SKILL\.md)"|(?<![^\s'"])([^\s'"]*SKILL\.md)""")
_MARKS = (b"SKILL.md", b"[skillstack]", b"commandName", b"compact_boundary", b'"is_error":true', b'"is_error": true')


class ClaudeTranscripts(Transcripts):
    """The reader for the transcripts in Claude Code's `projects` folder."""

    known_types = (
        r"user|assistant|attachment|system|summary|progress|queue-operation|last-prompt|api-request[\w-]*"
        r"|file-history[\w-]*|[\w-]*-(?:title|mode|name|state|latch)|mode|tag|pr-link|call-started|tools-used"
    )

    def files(self) -> list[Path]:
        found = files.matching(settings.home() / "projects", "*/**/*.jsonl*")
        return sorted(path for path in found if path.suffix != ".record")

    def matters(self, line: bytes) -> bool:
        is_user_message = (b'"type":"user"' in line or b'"type": "user"' in line) and b'"tool_result"' not in line
        return is_user_message or any(mark in line for mark in _MARKS)

    def exchanges(self, records: Iterator[Json]) -> Iterator[Exchange]:
        current, is_compacted = None, False
        for record in records:
            kind, content = record.get("type"), table(record, "message").get("content")
            if kind == "system":
                if record.get("subtype") == "compact_boundary":
                    is_compacted = True
            elif kind in ("user", "assistant", "attachment"):
                text = text_of(content) if kind == "user" else ""
                is_prompt = text and not (record.get("isMeta") or record.get("isCompactSummary") or _BODY in text[:40])
                if is_prompt or not current:
                    if current:
                        yield current
                    current = _new_exchange(record, text if is_prompt else "", is_compacted)
                    is_compacted = False
                _note_record(current, record, text)
        if current:
            yield current


def _new_exchange(record: Json, text: str, is_compacted: bool) -> Exchange:
    """Return the exchange that this record starts. It has a prompt only if the user typed one."""
    key = str(record.get("uuid") or f"{record.get('sessionId')} {record.get('timestamp')} {record.get('promptId')}")
    exchange = Exchange(
        key, str(record.get("promptId") or key), seconds(record.get("timestamp")), str(record.get("cwd"))
    )
    exchange.follows_compaction = is_compacted
    is_human = table(record, "origin").get("kind", "human") == "human" and not record.get("isSidechain")
    command = _inside("command-name", text).removeprefix("/") if text.startswith("<command-") else ""
    if command:
        exchange.loads.append((SkillRef("/" + command), "user"))  # This may be a built-in command and not a skill.
        exchange.prompt = f"/{command} {_inside('command-args', text)}".strip()
    elif is_human and text and not text.startswith(_NOT_TYPED):
        exchange.prompt = text
    return exchange


def _inside(tag: str, text: str) -> str:
    """Return the content of the first element with this tag, or an empty string."""
    content, closing, _ = text.partition(f"<{tag}>")[2].partition(f"</{tag}>")
    return content if closing else ""


def _note_record(exchange: Exchange, record: Json, text: str) -> None:
    """Add the record's hints, skill loads, reads and edits to the exchange."""
    attachment, result = table(record, "attachment"), table(record, "toolUseResult")
    if attachment.get("type") == "hook_additional_context":
        exchange.note_context(text_of(attachment.get("content")))
    elif result.get("success") and result.get("commandName"):
        exchange.loads.append((SkillRef(str(result["commandName"])), "model"))
    elif text.startswith(_BODY):
        path = os.path.join(text[len(_BODY) :].partition("\n")[0], "SKILL.md")
        how: How = "model" if record.get("sourceToolUseID") else "user"
        name = ""
        if exchange.loads:
            last_skill, last_how = exchange.loads[-1]
            if last_how == how and not last_skill.path:
                # This body belongs to the call before it. Merge the call's name and the body's path into one load.
                exchange.loads.pop()
                name = last_skill.name.lstrip("/")
        exchange.loads.append((SkillRef(name, path), how))
    _note_tool_calls(exchange, record)


def _note_tool_calls(exchange: Exchange, record: Json) -> None:
    """Add the SKILL.md files that the record's tool calls read or edit, and remove the reads that failed."""
    for block in map(table, items(table(record, "message").get("content"))):
        tool_input = table(block, "input")
        if block.get("is_error"):
            exchange.reads = [read for read in exchange.reads if read[0] != block.get("tool_use_id")]
        elif block.get("type") == "tool_use":
            for is_read, path in _skill_files(block.get("name"), tool_input):
                path = os.path.join(exchange.cwd, os.path.expanduser(path))
                if is_read:
                    exchange.reads.append((str(block.get("id")), path))
                else:
                    exchange.edits.add(path)


def _skill_files(tool: object, tool_input: Json) -> Iterator[tuple[bool, str]]:
    """Yield (is_read, path) for each SKILL.md that a tool call reads or writes."""
    path = str(tool_input.get("file_path", ""))
    if path.endswith("SKILL.md"):
        yield tool == "Read", path
    command = str(tool_input.get("command", ""))[:2000]
    for reader, arguments in _SHELL_USE.findall(command):
        for quoted_path, bare_path in _SKILL_FILE.findall(arguments):
            yield bool(reader), quoted_path or bare_path
