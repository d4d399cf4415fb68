"""OpenCode's transcripts: a SQLite database with all conversations. A subagent has a conversation of its own."""

import os
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from skillstack import files, limits, locations
from skillstack.files import Json, table
from skillstack.hosts.exchange import Conversation, Exchange, SkillRef, skill_of_body
from skillstack.hosts.shared.skill_files import FILE_MARKS
from skillstack.hosts.transcripts import Transcript, Transcripts, parsed_or_counted, seconds, text_of
from skillstack.store import session_database

_USER = re.compile(rb'"role": ?"user"')
_SKILL_TOOL = re.compile(rb'"tool": ?"skill"')
_QUOTED = re.compile(r'"(.*)"\s*', re.DOTALL)
_AFTER_BODY = "are relative to this base directory."


class OpenCodeTranscripts(Transcripts):
    """The reader for OpenCode's databases. Each release channel has its own."""

    def find(self) -> list[Transcript]:
        data = Path(locations.folder_from("XDG_DATA_HOME", os.path.join(locations.home(), ".local/share")), "opencode")
        if closed := files.closed_folder(data):
            return [Transcript.unreadable(closed)]
        paths = files.matching(data, "opencode*.db")
        chosen = data / os.environ.get("OPENCODE_DB", "")
        if os.path.isfile(chosen) and chosen not in paths:
            paths.append(chosen)
        return [transcript for path in paths for transcript in _conversations(path)]

    def records(self, transcript: Transcript, skipped: Counter[str]) -> Iterator[Json]:
        if not transcript.session:
            raise OSError
        for message in session_database.messages(transcript.path, transcript.session):
            is_users = bool(_USER.search(message.data))
            parts = []
            for part in message.parts:
                if len(part) > limits.TRANSCRIPT_LINE_BYTES:
                    skipped["long_lines"] += 1
                elif is_users or any(mark in part for mark in FILE_MARKS) or _SKILL_TOOL.search(part):
                    parts += parsed_or_counted(part, skipped)
            if parts:
                yield {"is_users": is_users, "is_subagents": message.has_parent, "time": message.time, "parts": parts}
        yield {"session": transcript.session}

    def note(self, conversation: Conversation, record: Json) -> None:
        if "session" in record:
            conversation.id = record["session"]
            return
        conversation.is_subagent = record["is_subagents"]
        if record["is_users"]:
            _note_message(conversation, record["parts"], seconds(record["time"]))
            return
        exchange = conversation.current(str(record["time"]), seconds(record["time"]))
        for part in record["parts"]:
            _note_tool(exchange, part)


def _conversations(path: Path) -> list[Transcript]:
    """Return the conversations in a database. If it cannot be read, return the file, so that it counts as unread."""
    whole = Transcript.of_file(path)
    try:
        sessions = session_database.sessions(path)
    except OSError:
        return [whole]
    return [
        Transcript(path, seconds(each.updated) or whole.changed, whole.size // len(sessions), each.id, each.folder)
        for each in sessions
    ]


def _note_message(conversation: Conversation, parts: list[Json], time: float) -> None:
    """Start an exchange if the user typed this message, and add its hints."""
    if any(part.get("type") == "compaction" for part in parts):
        conversation.is_compacted = True
    texts = [part for part in parts if part.get("type") == "text"]
    typed = text_of([part for part in texts if not part.get("synthetic")])
    if not typed:
        return
    called = skill_of_body(typed)
    if called:
        # A skill that is called as a command is pasted in front of its arguments.
        typed = f"/{Path(called.path).parent.name} {typed.partition(_AFTER_BODY)[2].strip()}".strip()
    elif quoted := _QUOTED.fullmatch(typed):
        typed = quoted[1].replace('\\"', '"')  # `opencode run` puts quotes around a prompt.
    # A fork's messages get new ids, but keep their times.
    exchange = conversation.begin(f"{time} {hash(typed)}", time, typed)
    if called:
        exchange.loads.append((called, "user"))
    exchange.note_context(text_of([part for part in texts if part.get("synthetic")]))


def _note_tool(exchange: Exchange, part: Json) -> None:
    """Add the load, reads or edits of a tool call that succeeded."""
    state = table(part, "state")
    if state.get("status") != "completed":
        return
    if part.get("tool") == "skill":
        folder = text_of(table(state, "metadata").get("dir"))
        path = os.path.join(folder, "SKILL.md") if folder else ""
        exchange.loads.append((SkillRef(text_of(table(state, "input").get("name")), path), "model"))
    else:
        exchange.note_call(part.get("callID"), part.get("tool"), table(state, "input"))


TRANSCRIPTS = OpenCodeTranscripts()
