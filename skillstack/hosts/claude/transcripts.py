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
_SHELL_USE = re.compile(r"(?:\b(cat|head|less|bat|sed -n)\b|\bsed -i|\btee\b|>)([^|;&>]*)")  # A reader, or a writer.
_SKILL_FILE = re.compile(r"""["]([^"]*SKILL\.md)"|(?<![^\s'"])([^\s'"]*SKILL\.md)""")
_MARKS = (b"SKILL.md", b"[skillstack]", b"commandName", b"compact_boundary", b'"is_error":true', b'"is_error": true')


class ClaudeTranscripts(Transcripts):
    known_types = (
        r"user|assistant|attachment|system|summary|progress|queue-operation|last-prompt|api-request[\w-]*"
        r"|file-history[\w-]*|[\w-]*-(?:title|mode|name|state|latch)|mode|tag|pr-link|call-started|tools-used"
    )

    def files(self) -> list[Path]:
        found = files.matching(settings.home() / "projects", "*/**/*.jsonl*")
        return sorted(path for path in found if path.suffix != ".record")

    def matters(self, line: bytes) -> bool:
        is_users = (b'"type":"user"' in line or b'"type": "user"' in line) and b'"tool_result"' not in line
        return is_users or any(mark in line for mark in _MARKS)

    def exchanges(self, records: Iterator[Json]) -> Iterator[Exchange]:
        current, is_compacted = None, False
        for record in records:
            kind, content = record.get("type"), table(record, "message").get("content")
            if kind == "system":
                is_compacted |= record.get("subtype") == "compact_boundary"
            elif kind in ("user", "assistant", "attachment"):
                text = text_of(content) if kind == "user" else ""
                is_prompt = text and not (record.get("isMeta") or record.get("isCompactSummary") or _BODY in text[:40])
                if is_prompt or not current:
                    if current:
                        yield current
                    current, is_compacted = _opened(record, text if is_prompt else "", is_compacted), False
                _note(current, record, text)
        if current:
            yield current


def _opened(record: Json, text: str, is_compacted: bool) -> Exchange:
    key = str(record.get("uuid") or f"{record.get('sessionId')} {record.get('timestamp')} {record.get('promptId')}")
    exchange = Exchange(
        key, str(record.get("promptId") or key), seconds(record.get("timestamp")), str(record.get("cwd"))
    )
    exchange.follows_compaction = is_compacted
    is_human = table(record, "origin").get("kind", "human") == "human" and not record.get("isSidechain")
    if text.startswith("<command-") and (command := _inside("command-name", text).removeprefix("/")):
        exchange.loads.append((SkillRef("/" + command), "user"))  # It may as well be a built-in command.
        exchange.prompt = f"/{command} {_inside('command-args', text)}".strip()
    elif (
        is_human and text and not text.startswith(("<local-command-", "<task-notification", "<bash-", "[Request inter"))
    ):
        exchange.prompt = text
    return exchange


def _inside(tag: str, text: str) -> str:
    """Return the content of the first element with this tag, or nothing."""
    content, closing, _ = text.partition(f"<{tag}>")[2].partition(f"</{tag}>")
    return content if closing else ""


def _note(exchange: Exchange, record: Json, text: str) -> None:
    attachment, result = table(record, "attachment"), table(record, "toolUseResult")
    if attachment.get("type") == "hook_additional_context":
        exchange.note_context(text_of(attachment.get("content")))
    elif result.get("success") and result.get("commandName"):
        exchange.loads.append((SkillRef(str(result["commandName"])), "model"))
    elif text.startswith(_BODY):
        path = os.path.join(text[len(_BODY) :].partition("\n")[0], "SKILL.md")
        how: How = "model" if record.get("sourceToolUseID") else "user"
        # The body follows the call, which gave the name.
        was_called = exchange.loads and exchange.loads[-1][1] == how and not exchange.loads[-1][0].path
        name = exchange.loads.pop()[0].name.lstrip("/") if was_called else ""
        exchange.loads.append((SkillRef(name, path), how))
    for block in map(table, items(table(record, "message").get("content"))):
        given = table(block, "input")
        if block.get("is_error"):
            exchange.reads = [read for read in exchange.reads if read[0] != block.get("tool_use_id")]
        elif block.get("type") == "tool_use":
            for is_read, path in _skill_files(block.get("name"), given):
                path = os.path.join(exchange.cwd, os.path.expanduser(path))
                if is_read:
                    exchange.reads.append((str(block.get("id")), path))
                else:
                    exchange.edits.add(path)


def _skill_files(tool: object, given: Json) -> Iterator[tuple[bool, str]]:
    """Each one that a call touches, and whether it only reads it."""
    if (path := str(given.get("file_path", ""))).endswith("SKILL.md"):
        yield tool == "Read", path
    for reader, arguments in _SHELL_USE.findall(str(given.get("command", ""))[:2000]):
        yield from ((bool(reader), "".join(groups)) for groups in _SKILL_FILE.findall(arguments))
