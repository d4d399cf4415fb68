"""Claude Code's transcripts: one file for each conversation, and one for each subagent."""

from skillstack.files import Json, items, table
from skillstack.hosts.claude import settings
from skillstack.hosts.exchange import SKILL_BODY, Conversation, Exchange, How, SkillRef, skill_of_body
from skillstack.hosts.shared.skill_files import FILE_MARKS
from skillstack.hosts.transcripts import (
    LineTranscripts,
    Transcript,
    found_in,
    inside,
    of_type,
    seconds,
    text_of,
    texts_of,
)

# The user did not type a message that starts with one of these.
_NOT_TYPED = ("<local-command-", "<task-notification", "<bash-", "[Request inter")
# An editor or the host puts a block that starts with one of these beside what the user typed.
_ADDED = ("<ide_", "<terminal", "<browser", "<system-reminder>")
_MARKS = (
    *FILE_MARKS,
    b"[skillstack]",
    b"commandName",
    b"compact_boundary",
    b"queued_command",
    b'"is_error":true',
    b'"is_error": true',
)


class ClaudeTranscripts(LineTranscripts):
    """The reader for the transcripts in Claude Code's `projects` folder."""

    known = of_type(
        r"user|assistant|attachment|system|summary|progress|queue-operation|last-prompt|api-request[\w-]*"
        r"|file-history[\w-]*|[\w-]*-(?:title|mode|name|state|latch)|mode|tag|pr-link|call-started|tools-used"
    )

    def find(self) -> list[Transcript]:
        found = found_in(settings.home() / "projects", "*/**/*.jsonl*")
        return [transcript for transcript in found if transcript.path.suffix != ".record"]

    def matters(self, line: bytes) -> bool:
        is_user_message = (b'"type":"user"' in line or b'"type": "user"' in line) and b'"tool_result"' not in line
        may_use_command = b'"tool_use"' in line and b"commands" in line and b".md" in line
        return is_user_message or may_use_command or any(mark in line for mark in _MARKS)

    def note(self, conversation: Conversation, record: Json) -> None:
        kind, attachment = record.get("type"), table(record, "attachment")
        if kind == "system" and record.get("subtype") == "compact_boundary":
            conversation.is_compacted = True
        if kind not in ("user", "assistant", "attachment"):
            return
        texts = texts_of(table(record, "message").get("content")) if kind == "user" else []
        body = next((text for text in texts if text.startswith(SKILL_BODY)), "")
        if attachment.get("type") == "queued_command" and attachment.get("commandMode", "prompt") == "prompt":
            # This was typed while the agent worked, so it joins the running turn.
            running = {"promptId": conversation.last.turn} if conversation.exchanges else {}
            if not attachment.get("isMeta"):
                _begin(conversation, attachment | running | record, text_of(attachment.get("prompt")))
        elif any(texts) and not (body or record.get("isMeta") or record.get("isCompactSummary")):
            typed = [text for text in texts if not text.startswith(_ADDED)]
            _begin(conversation, record, "\n".join(typed or texts))
        if not conversation.exchanges:
            _begin(conversation, record, "")
        _note_skills(conversation.last, record, body)


def _begin(conversation: Conversation, record: Json, text: str) -> None:
    """Start the exchange of this record. It has a prompt only if the user typed one."""
    key = str(record.get("uuid") or f"{record.get('sessionId')} {record.get('timestamp')} {record.get('promptId')}")
    conversation.cwd = str(record.get("cwd") or conversation.cwd)
    exchange = conversation.begin(key, seconds(record.get("timestamp")), turn=record.get("promptId"))
    is_human = table(record, "origin").get("kind", "human") == "human" and not record.get("isSidechain")
    command = inside("command-name", text).removeprefix("/") if text.startswith("<command-") else ""
    if command:
        exchange.loads.append((SkillRef("/" + command), "user"))  # This may be a built-in command and not a skill.
        exchange.prompt = f"/{command} {inside('command-args', text)}".strip()
    elif is_human and text and not text.startswith(_NOT_TYPED):
        exchange.prompt = text


def _note_skills(exchange: Exchange, record: Json, body: str) -> None:
    """Add the record's hints, skill loads, reads and edits to the exchange."""
    attachment, result = table(record, "attachment"), table(record, "toolUseResult")
    if attachment.get("type") == "hook_additional_context":
        exchange.note_context(text_of(attachment.get("content")))
    elif result.get("success") and result.get("commandName"):
        exchange.loads.append((SkillRef(str(result["commandName"])), "model"))
    elif skill := skill_of_body(body):
        # A subagent's preloaded skill has no call, and nobody typed it.
        how: How = "model" if record.get("sourceToolUseID") or record.get("isSidechain") else "user"
        name = ""
        if exchange.loads:
            last_skill, last_how = exchange.loads[-1]
            if last_how == how and not last_skill.path:
                # This body belongs to the call before it. Merge the call's name and the body's path into one load.
                exchange.loads.pop()
                name = last_skill.name.lstrip("/")
        exchange.loads.append((SkillRef(name, skill.path), how))
    for block in map(table, items(table(record, "message").get("content"))):
        if block.get("is_error"):
            exchange.note_failure(block.get("tool_use_id"))
        elif block.get("type") == "tool_use":
            exchange.note_call(block.get("id"), block.get("name"), table(block, "input"), record.get("cwd"))


TRANSCRIPTS = ClaudeTranscripts()
