"""Pi's transcripts: one file for each conversation. Pi has no skill tool, so its model reads the file."""

import os
import re
from pathlib import Path

from skillstack import files, locations
from skillstack.files import Json, items, table
from skillstack.host_specs import SPECS
from skillstack.hosts.exchange import Conversation, SkillRef
from skillstack.hosts.transcripts import LineTranscripts, Transcript, found_in, of_type, seconds, text_of

_CALLED = re.compile(r'<skill name="([^"]*)" location="([^"]*)">')
_WANTED = re.compile(rb'"(?:role": ?"user"|isError": ?true|type": ?"(?:session|compaction|custom_message)")')


class PiTranscripts(LineTranscripts):
    """The reader for Pi's `sessions` folder, and for the folder that the user chose in its place."""

    known = of_type(r"session\w*|message|custom\w*|compaction|branch_summary|\w+_change|context_edit|label|usage")

    def find(self) -> list[Transcript]:
        home = Path(locations.host_home(SPECS["pi"]))
        configured = files.peek_settings(home / "settings.json").get("sessionDir")
        folders = [home / "sessions", os.environ.get("PI_CODING_AGENT_SESSION_DIR"), configured]
        found = []
        for folder in filter(None, folders):
            # Pi starts each name with the time. A folder of the user's choice may hold other files.
            found += found_in(Path(os.path.expanduser(str(folder))), "**/*_*.jsonl*")
        return list({transcript.path: transcript for transcript in found}.values())

    def matters(self, line: bytes) -> bool:
        return (b'"toolCall"' in line and b".md" in line) or bool(_WANTED.search(line))

    def note(self, conversation: Conversation, record: Json) -> None:
        kind, message = record.get("type"), table(record, "message")
        # An id has only eight digits, and is not unique across conversations.
        key, time = f"{record.get('id')} {record.get('timestamp')}", seconds(record.get("timestamp"))
        if kind == "session":
            conversation.id, conversation.cwd = key, str(record.get("cwd"))
        elif kind == "compaction":
            conversation.is_compacted = True
        elif kind == "custom_message":
            conversation.current(key, time).note_context(text_of(record.get("content")))
        elif message.get("role") == "user":
            _note_prompt(conversation, text_of(message.get("content")), key, time)
        elif message.get("isError"):
            conversation.current(key, time).note_failure(message.get("toolCallId"))
        elif message.get("role") == "assistant":
            for block in map(table, items(message.get("content"))):
                if block.get("type") == "toolCall":
                    exchange = conversation.current(key, time)
                    exchange.note_call(block.get("id"), block.get("name"), table(block, "arguments"))


def _note_prompt(conversation: Conversation, text: str, key: str, time: float) -> None:
    """Start an exchange. Pi pastes a called skill's body into the prompt, so turn that back into `/name`."""
    called = _CALLED.match(text)
    if not called:
        conversation.begin(key, time, text)
        return
    typed = f"/{called[1]} {text.rpartition('</skill>')[2].strip()}".strip()
    conversation.begin(key, time, typed).loads.append((SkillRef(called[1], called[2]), "user"))


TRANSCRIPTS = PiTranscripts()
