"""Writers of made-up conversations, in the transcript formats of Claude Code and Codex."""

import json
import time
import uuid
from datetime import UTC, datetime
from pathlib import Path

from skillstack.routing.hint import ONE


class Conversation:
    """A made-up conversation. Each call appends records to its transcript file."""

    def __init__(self, home: Path, project: Path, days_ago: float = 0) -> None:
        self.home, self.project, self.days_ago = home, project, days_ago
        self.id = self.turn = str(uuid.uuid4())

    def _append(self, path: Path, record: dict) -> None:
        moment = datetime.fromtimestamp(time.time() - self.days_ago * 86400, UTC).isoformat()
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8") as file:
            file.write(json.dumps({"timestamp": moment, **record}, separators=(",", ":")) + "\n")


class Claude(Conversation):
    """A conversation in Claude Code's format."""

    @property
    def path(self) -> Path:
        return self.home / ".claude/projects" / str(self.project).replace("/", "-") / f"{self.id}.jsonl"

    def record(self, kind: str, content: object = None, **more: object) -> None:
        common = {"type": kind, "uuid": str(uuid.uuid4()), "sessionId": self.id, "cwd": str(self.project)}
        message = {"message": {"content": content}} if content else {}
        self._append(self.path, common | message | more)

    def prompt(self, text: str) -> None:
        self.turn = str(uuid.uuid4())
        self.record("user", text, promptId=self.turn, origin={"kind": "human"})

    def context(self, text: str) -> None:
        self.record("attachment", attachment={"type": "hook_additional_context", "content": [text]})

    def hint(self, skill: Path) -> None:
        self.context(f"{ONE}\n- /{skill.parent.name}: {skill}")

    def tool(self, name: str, given: dict, output: str = "", **more: object) -> None:
        call = str(uuid.uuid4())
        self.record("assistant", [{"type": "tool_use", "id": call, "name": name, "input": given}])
        self.record("user", [{"type": "tool_result", "tool_use_id": call, "content": output}], **more)

    def load(self, skill: Path) -> None:
        name = skill.parent.name
        self.tool("Skill", {"skill": name}, toolUseResult={"success": True, "commandName": name})
        body = [{"type": "text", "text": f"Base directory for this skill: {skill.parent}\n\nText"}]
        self.record("user", body, isMeta=True, sourceToolUseID="call")

    def edit(self, skill: Path) -> None:
        self.tool("Read", {"file_path": str(skill)})
        self.tool("Edit", {"file_path": str(skill)})

    def work(self, output: str) -> None:
        self.tool("Bash", {"command": "make"}, output)

    def compact(self) -> None:
        self.record("system", subtype="compact_boundary")
        self.record("user", "This session is being continued", isCompactSummary=True)


class Codex(Conversation):
    """A conversation in Codex's format."""

    @property
    def path(self) -> Path:
        return self.home / ".codex/sessions/2026/01/01" / f"rollout-2026-01-01T00-00-00-{self.id}.jsonl"

    def record(self, kind: str, **payload: object) -> None:
        if not self.path.exists():
            self._append(self.path, {"type": "session_meta", "payload": {"id": self.id, "cwd": str(self.project)}})
        self._append(self.path, {"type": kind, "payload": payload})

    def _item(self, **item: object) -> None:
        self.record("event_msg", type="item_completed", turn_id=self.turn, item=item)

    def _message(self, role: str, text: str) -> None:
        meta = {"internal_chat_message_metadata_passthrough": {"turn_id": self.turn}}
        self.record("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}], **meta)

    def prompt(self, text: str) -> None:
        self.turn = str(uuid.uuid4())
        self._message("user", text)
        self._item(type="UserMessage", content=[{"type": "text", "text": text}])

    def context(self, text: str) -> None:
        self._message("developer", text)

    def hint(self, skill: Path) -> None:
        self.context(f"{ONE}\n- ${skill.parent.name}: {skill}")

    def load(self, skill: Path) -> None:
        self._item(type="CommandExecution", parsed_cmd=[{"type": "read", "path": str(skill)}], status="completed")

    def edit(self, skill: Path) -> None:
        self.load(skill)
        self._item(type="FileChange", changes={str(skill): {}})

    def work(self, output: str) -> None:
        self.record("response_item", type="function_call_output", output=output)

    def compact(self) -> None:
        self.record("compacted", message="A summary")
