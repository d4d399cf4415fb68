"""Gemini CLI's transcripts: one file for each conversation and subagent, in a folder for each project."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from pathlib import Path

from skillstack import files, limits, locations
from skillstack.errors import SkillstackError
from skillstack.files import Json, items, table
from skillstack.host_specs import SPECS
from skillstack.hosts.exchange import Conversation, SkillRef
from skillstack.hosts.shared.skill_files import FILE_MARKS
from skillstack.hosts.transcripts import LineTranscripts, Transcript, found_in, parsed, seconds, texts_of

_SPEC = SPECS["gemini"]
_CONTEXT, _CONTEXT_END = "<hook_context>", "</hook_context>"
_NOT_TYPED = ("<session_context>", "System: ", "I ran the following shell command")
_COMMAND = re.compile(r"/[\w:.-]+(?=\s|$)")
_USER = re.compile(rb'"type": ?"user"')


class GeminiTranscripts(LineTranscripts):
    """The reader for the `chats` folders. A message is written again each time that it changes."""

    known = re.compile(rb'"(?:\$set|\$patch|\$rewindTo|projectHash)"|"type": ?"(?:user|gemini|info|error|warning)"')

    def find(self) -> list[Transcript]:
        found = found_in(Path(locations.host_home(_SPEC), "tmp"), "*/chats/session-*.json*", "*/chats/*/*.json*")
        project_root = cache(_project_root)  # One folder holds many transcripts.
        return [replace(transcript, folder=project_root(_above_chats(transcript.path))) for transcript in found]

    def folder_of(self, transcript: Transcript) -> str:
        return transcript.folder

    def matters(self, line: bytes) -> bool:
        if line.startswith(b'{"$'):
            return False
        if b'"toolCalls"' in line:
            return any(mark in line for mark in (*FILE_MARKS, b'"activate_skill"'))
        return b'"functionResponse"' not in line and (b'"projectHash"' in line or bool(_USER.search(line)))

    def records(self, transcript: Transcript, skipped: Counter[str]) -> Iterator[Json]:
        if transcript.path.suffix != ".json":
            yield from super().records(transcript, skipped)
            return
        # Older versions keep the whole conversation in one JSON object.
        try:
            whole = parsed(files.read_bytes(transcript.path, limits.SETTINGS_BYTES))
            messages = list(whole["messages"])
        except (SkillstackError, ValueError, TypeError, KeyError, RecursionError) as error:
            raise OSError from error
        yield whole
        yield from map(table, messages)

    def note(self, conversation: Conversation, record: Json) -> None:
        key, time = str(record.get("id")), seconds(record.get("timestamp"))
        if "projectHash" in record:
            conversation.id = str(record.get("sessionId"))
            conversation.is_subagent = record.get("kind") == "subagent"
        elif record.get("type") == "user":
            _note_message(conversation, record, key, time)
        for call in map(table, items(record.get("toolCalls"))):
            if call.get("status") != "success":
                continue
            exchange, arguments = conversation.current(key, time), table(call, "args")
            if call.get("name") == _SPEC.skill_tool:
                exchange.loads.append((SkillRef(str(arguments.get("name", ""))), "model"))
            else:
                exchange.note_call(call.get("id"), call.get("name"), arguments)


def _above_chats(path: Path) -> Path:
    """Return the folder that holds the `chats` folder around this path, or else the path itself."""
    return next((above.parent for above in path.parents if above.name == "chats"), path)


def _project_root(folder: Path) -> str:
    """Return the project that a folder of Gemini CLI belongs to, or an empty string."""
    try:
        return files.read_text(folder / ".project_root", limits.FILE_BYTES).strip().replace("\0", "")
    except (SkillstackError, OSError):
        return ""


def _note_message(conversation: Conversation, record: Json, key: str, time: float) -> None:
    """Start an exchange if the user typed this message, and add its hints."""
    texts = texts_of(record.get("content"))
    # `displayContent` is the message before files and commands were expanded in it.
    typed = next(iter(texts_of(record.get("displayContent")) or texts), "")
    if typed.startswith(_CONTEXT):
        typed = typed.partition(_CONTEXT_END)[2].lstrip()
    # Compaction writes its summary, and then the messages that it keeps once more, with new ids.
    is_copy = conversation.is_compacted and hash(tuple(texts)) in conversation.seen
    conversation.seen.add(hash(tuple(texts)))
    if "<state_snapshot>" in typed:
        conversation.is_compacted = True
    elif typed and not is_copy and not typed.startswith(_NOT_TYPED):
        exchange = conversation.begin(key, time, typed)
        if command := _COMMAND.match(typed):
            exchange.loads.append((SkillRef(command[0]), "user"))  # This may be a built-in command and not a skill.
        for text in texts[1:]:
            if text.startswith(_CONTEXT):
                exchange.note_context(html.unescape(text.removesuffix(_CONTEXT_END)))


TRANSCRIPTS = GeminiTranscripts()
