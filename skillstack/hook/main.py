"""Answer one event. Whatever happens: exit 0, within the deadline, with one valid hint or nothing."""

from __future__ import annotations

import _thread
import json
import os
import sys
import time

from skillstack import limits, places
from skillstack.hook import freshness

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn

PROMPT_EVENT = "UserPromptSubmit"
SESSION_EVENT = "SessionStart"
_HOSTS = ("codex", "claude")


class _Run:
    def __init__(self, host: str) -> None:
        self.host = host
        self.started = time.monotonic()
        self.seconds = limits.PROMPT_SECONDS
        self.cwd = ""
        self.needs_refresh = False
        self.ending = _thread.allocate_lock()

    def watch_deadline(self) -> None:
        while (left := self.started + self.seconds - time.monotonic()) > 0:
            time.sleep(left)
        self.ending.acquire()
        if self.cwd:
            # What was too slow for a prompt is finished in the background.
            self.needs_refresh = True
            self.report(TimeoutError())
        self.end()

    def answer(self) -> None:
        event = _read_event()
        name, prompt = event.get("hook_event_name", PROMPT_EVENT), event.get("prompt", event.get("user_message"))
        cwd = event["cwd"] if "cwd" in event else os.environ.get("SKILL_ROUTER_CWD", ".")
        if not isinstance(cwd, str) or not os.path.isdir(cwd):
            return
        self.cwd = os.path.realpath(cwd)
        if name == SESSION_EVENT and self.host == "codex":
            from skillstack.hook.session import session_context

            self.seconds = limits.SESSION_SECONDS
            self.say(SESSION_EVENT, session_context(self.cwd, event.get("source")))
        elif name == PROMPT_EVENT and isinstance(prompt, str) and not places.switched_off("OMICS_SKILLS_AUTOROUTE"):
            self.hint(prompt)

    def hint(self, prompt: str) -> None:
        from skillstack.workspace.view import current_view

        view = current_view(self.host, self.cwd)
        if not view:
            from skillstack.hook.refresh import rebuild_view

            view = rebuild_view(self.host, self.cwd)
        if not view:
            self.needs_refresh = True
            return
        decision = view.decide(prompt)
        self.say(PROMPT_EVENT, view.hint(decision))
        if view.database.meta["log"] or os.environ.get("SKILL_ROUTER_LOG"):
            from skillstack.hook.journal import log_decision

            log_decision(view, decision, time.monotonic() - self.started)

    def say(self, event: str, context: str) -> None:
        if context:
            reply = json.dumps({"hookSpecificOutput": {"hookEventName": event, "additionalContext": context}})
            with self.ending:
                sys.stdout.buffer.write(reply.encode() + b"\n")
                sys.stdout.buffer.flush()

    def report(self, error: BaseException) -> None:
        try:
            from skillstack.hook.journal import record_error

            self.needs_refresh |= record_error(error, self.host, self.cwd)
        except BaseException:
            pass

    def end(self) -> NoReturn:
        try:
            if self.cwd:
                freshness.refresh_if_due(self.host, self.cwd, self.needs_refresh)
        finally:
            os._exit(0)  # Also skips the interpreter's clean-up, a tenth of the run.


def _read_event() -> dict[str, Any]:
    """Stop at the end of a whole JSON object, in case the host never closes its end of the pipe."""
    data = bytearray()
    while len(data) < limits.EVENT_BYTES and (chunk := os.read(0, 1 << 20)):
        data += chunk
        if chunk.rstrip().endswith(b"}") and (event := _parse(data)):
            return event
    return _parse(data) if len(data) < limits.EVENT_BYTES else {}


def _parse(data: bytearray) -> dict[str, Any]:
    try:
        event = json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return event if isinstance(event, dict) else {}


def _host(arguments: list[str]) -> str:
    words = " ".join(arguments).replace("=", " ").split()
    given = words[words.index("--host") + 1 :][:1] if "--host" in words else []
    return "".join(given) or os.environ.get("SKILL_ROUTER_HOST", "")


def main() -> NoReturn:
    run = _Run(_host(sys.argv[1:]))
    try:
        if run.host in _HOSTS:
            _thread.start_new_thread(run.watch_deadline, ())
            run.answer()
    except BaseException as error:
        run.report(error)
    run.ending.acquire()
    run.end()
