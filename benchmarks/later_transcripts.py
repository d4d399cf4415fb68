"""Writers of made-up conversations in the formats of Gemini CLI, Qwen Code, Copilot CLI, OpenCode and Pi."""

import json
import sqlite3
import time
import uuid
from contextlib import closing

from generated_transcripts import Conversation

from skillstack.routing.hint import ONE


class Later(Conversation):
    """Each writer has `prompt`, `call` (a skill that the user calls), `load`, `tool` and `compact`."""

    READ, EDIT, SHELL, PATH = "read", "edit", "bash", "path"

    def read(self, skill, fails=False):
        self.tool(self.READ, {self.PATH: str(skill)}, fails)

    def edit(self, skill):
        self.read(skill)
        self.tool(self.EDIT, {self.PATH: str(skill)})

    def shell(self, command):
        self.tool(self.SHELL, {"command": command})

    def work(self, output):
        self.tool(self.SHELL, {"command": "make"}, output=output)


def new_id():
    return str(uuid.uuid4())


def hint_for(skill):
    return f"{ONE}\n- {skill.parent.name}: {skill}" if skill else ""


class Gemini(Later):
    READ, EDIT, SHELL, PATH = "read_file", "replace", "run_shell_command", "file_path"

    @property
    def path(self):
        return self.home / ".gemini/tmp" / self.project.name / f"chats/session-{self.id}.jsonl"

    def record(self, kind, **more):
        if not self.path.exists():
            self._append(self.path, {"sessionId": self.id, "projectHash": "0", "kind": "main"})
            (self.path.parents[1] / ".project_root").write_text(str(self.project))
            self.record("user", content=[{"text": "<session_context>\nToday"}])
        self._append(self.path, {"id": new_id(), "type": kind, **more})
        self._append(self.path, {"$set": {"lastUpdated": "now"}})

    def prompt(self, text, hint=None):
        texts = [f"<hook_context>A brief</hook_context>\n\n{text}", f"<hook_context>{hint_for(hint)}</hook_context>"]
        self.record("user", content=[{"text": each} for each in texts])

    def call(self, skill):
        self.prompt(f"/{skill.parent.name} now")

    def tool(self, name, given, fails=False, output=""):
        for status in ("scheduled", "error" if fails else "success"):
            self.record("gemini", toolCalls=[{"id": "c", "name": name, "args": given, "status": status}])
        self.record("user", content=[{"functionResponse": {"id": "c", "response": {"output": output}}}])

    def load(self, skill):
        self.tool("activate_skill", {"name": skill.parent.name})

    def compact(self):
        self.record("user", content=[{"text": "<state_snapshot>A summary</state_snapshot>"}])


class Qwen(Later):
    READ, SHELL, PATH = "read_file", "run_shell_command", "file_path"

    @property
    def path(self):
        return self.home / ".qwen/projects" / self.project.name / f"chats/{self.id}.jsonl"

    def record(self, kind, *parts, **more):
        common = {"uuid": new_id(), "type": kind, "cwd": str(self.project)}
        self._append(self.path, common | {"message": {"parts": parts}} | more)

    def prompt(self, text, hint=None):
        context = f"<qwen:user-prompt-submit-context>\n{hint_for(hint)}\n</qwen:user-prompt-submit-context>"
        self.record("user", {"text": text}, {"text": context}, provenance="real_user")

    def call(self, skill):
        self.prompt(f"Base directory for this skill: {skill.parent}\nText\n<skill-args>now</skill-args>")

    def tool(self, name, given, fails=False, output=""):
        self.record("assistant", {"functionCall": {"id": "c", "name": name, "args": given}})
        response = {"error": f"Cannot use {given}"} if fails else {"output": output}
        self.record("tool_result", {"functionResponse": {"id": "c", "name": name, "response": response}})

    def load(self, skill):
        self.tool("skill", {"skill": skill.parent.name}, output=f"Base directory for this skill: {skill.parent}\nText")

    def compact(self):
        self.record("system", subtype="chat_compression")


class Copilot(Later):
    READ = "view"

    @property
    def path(self):
        return self.home / ".copilot/session-state" / self.id / "events.jsonl"

    def record(self, kind, **data):
        if not self.path.exists():
            start = {"context": {"cwd": str(self.project)}}
            self._append(self.path, {"type": "session.start", "data": start, "id": new_id()})
        self._append(self.path, {"type": kind, "data": data, "id": new_id()})

    def prompt(self, text, hint=None):
        sent = f"{text}\n\n<system_reminder>\n{hint_for(hint)}\n</system_reminder>"
        self.record("user.message", content=text, transformedContent=sent)

    def call(self, skill):
        self.prompt(f"/{skill.parent.name} now")
        self.load(skill, "user-invoked")

    def tool(self, name, given, fails=False, output=""):
        self.record("tool.execution_start", toolCallId="c", toolName=name, arguments=given)
        self.record("tool.execution_complete", toolCallId="c", success=not fails, result={"content": output})

    def load(self, skill, trigger="agent-invoked"):
        self.record("skill.invoked", name=skill.parent.name, path=str(skill), trigger=trigger)
        self.record("user.message", content="The body", source=f"skill-{skill.parent.name}")

    def compact(self):
        self.record("session.compaction_complete", success=True)


class Pi(Later):
    @property
    def path(self):
        return self.home / ".pi/agent/sessions" / self.project.name / f"2026_{self.id}.jsonl"

    def record(self, kind, **more):
        if not self.path.exists():
            self._append(self.path, {"type": "session", "id": self.id, "cwd": str(self.project)})
        self._append(self.path, {"type": kind, "id": new_id()[:8], **more})

    def prompt(self, text, hint=None):
        self.record("message", message={"role": "user", "content": [{"type": "text", "text": text}]})
        self.record("custom_message", customType="skillstack", content=hint_for(hint))

    def call(self, skill):
        self.prompt(f'<skill name="{skill.parent.name}" location="{skill}">\nText\n</skill>\n\nnow')

    def tool(self, name, given, fails=False, output=""):
        call = {"type": "toolCall", "id": "c", "name": name, "arguments": given}
        self.record("message", message={"role": "assistant", "content": [call]})
        self.record("message", message={"role": "toolResult", "toolCallId": "c", "content": output, "isError": fails})

    def load(self, skill):
        self.read(skill)

    def compact(self):
        self.record("compaction", summary="A summary")


class OpenCode(Later):
    PATH = "filePath"
    SCHEMA = """
        PRAGMA journal_mode = WAL;
        CREATE TABLE IF NOT EXISTS session (id PRIMARY KEY, parent_id, directory, time_created, time_updated);
        CREATE TABLE IF NOT EXISTS message (id INTEGER PRIMARY KEY, session_id, time_created, data);
        CREATE TABLE IF NOT EXISTS part (id INTEGER PRIMARY KEY, message_id, data);
        CREATE INDEX IF NOT EXISTS by_session ON message (session_id, time_created, id);
        CREATE INDEX IF NOT EXISTS by_message ON part (message_id, id);
    """

    @property
    def path(self):
        return self.home / ".local/share/opencode/opencode.db"

    def record(self, role, *parts):
        now = int((time.time() - self.days_ago * 86400) * 1000)
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.path)) as database, database:
            database.executescript("PRAGMA synchronous = OFF;" + self.SCHEMA)
            database.execute("REPLACE INTO session VALUES (?, NULL, ?, ?, ?)", [self.id, str(self.project), now, now])
            row = [self.id, now, json.dumps({"role": role})]
            message = database.execute("INSERT INTO message VALUES (NULL, ?, ?, ?)", row).lastrowid
            database.executemany("INSERT INTO part VALUES (NULL, ?, ?)", [(message, json.dumps(p)) for p in parts])

    def prompt(self, text, hint=None):
        self.record("user", {"type": "text", "text": text}, {"type": "text", "text": hint_for(hint), "synthetic": True})

    def call(self, skill):
        footer = f"Base directory for this skill: {skill.parent}\nPaths are relative to this base directory."
        self.prompt(f"Text\n\n{footer}\n\nnow")

    def tool(self, name, given, fails=False, output=""):
        state = {"status": "error" if fails else "completed", "input": given, "output": output}
        self.record("assistant", {"type": "tool", "tool": name, "callID": "c", "state": state})

    def load(self, skill):
        self.tool("skill", {"name": skill.parent.name})

    def compact(self):
        self.record("user", {"type": "compaction"})


LATER = [Gemini, Qwen, Copilot, OpenCode, Pi]
