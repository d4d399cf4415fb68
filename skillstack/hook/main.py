"""Answer one event. Whatever happens: exit 0, within the deadline, with one valid hint or nothing."""

from __future__ import annotations

import _signal  # type: ignore[import-not-found]
import _thread
import os
import sys
import time

from skillstack import limits, locations
from skillstack.errors import SkillstackError
from skillstack.hook import freshness
from skillstack.host_specs import SPECS, HostSpec
from skillstack.hosts import hook_events
from skillstack.store import quick_json
from skillstack.store.memory import Memory

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


_GRACE_SECONDS = 0.3  # Before the deadline, to say that time ran out.


class _Run:
    def __init__(self, spec: HostSpec) -> None:
        self.spec = spec
        self.started = time.monotonic()
        self.cwd = ""
        self.event: hook_events.Event | None = None
        self.memory = Memory()
        self.needs_refresh = self.has_answered = False
        self.ending = _thread.allocate_lock()
        self.allow(limits.PROMPT_SECONDS)

    def allow(self, seconds: float) -> None:
        """Set the deadline, counted from the start. The kernel enforces it, since C code can starve any thread."""
        self.deadline = self.started + seconds
        if hasattr(_signal, "setitimer"):
            _signal.signal(_signal.SIGALRM, _signal.SIG_DFL)
            _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGALRM])
            _signal.setitimer(_signal.ITIMER_REAL, max(0.001, self.deadline - time.monotonic()))

    def watch_deadline(self) -> None:
        while (left := self.deadline - _GRACE_SECONDS - time.monotonic()) > 0:
            time.sleep(left)
        self.ending.acquire()
        self.needs_refresh = True  # What was too slow for a prompt is finished in the background.
        self.end(SkillstackError("timeout", "The hook ran out of time."))

    def answer(self) -> None:
        event = hook_events.Event(self.spec, _read_event())
        if not event.cwd:
            return
        self.event, self.cwd = event, event.cwd
        self.memory = Memory.of(self.spec.name, event.session)
        if event.prompt and not locations.switched_off(locations.HINTS_VARIABLE):
            self.hint(event)
        elif event.starts or event.compacts:
            if not event.is_subagent and not event.continues:
                self.memory.forget(owes_start=event.compacts)
            if event.starts:
                # Without the cache, no prompt can remember having said this.
                fault = "" if event.is_subagent else freshness.cache_fault()
                self.say(hook_events.reply(self.spec, event.name, self.start(event), fault=fault))

    def start(self, event: hook_events.Event) -> str:
        self.allow(limits.SESSION_SECONDS)
        from skillstack.hook.session import session_context

        return session_context(self.spec, event)

    def hint(self, event: hook_events.Event) -> None:
        from skillstack.hook.prompt import Answer

        answer = Answer(self.spec, event, self.memory)
        context = "\n\n".join(filter(None, [self.start(event) if self.memory.owes_start else "", answer.text]))
        fault = self.news(answer.fault)
        self.say(hook_events.reply(self.spec, event.name, context, answer.notice, answer.listed, fault))
        self.needs_refresh = answer.needs_refresh
        answer.record()

    def news(self, fault: str) -> str:
        """Return the fault, unless this conversation has heard of it."""
        return fault if fault and self.memory.is_news(fault) else ""

    def say(self, reply: dict[str, Any]) -> None:
        with self.ending:
            self.write(reply)

    def write(self, reply: dict[str, Any]) -> None:
        if reply and not self.has_answered:
            self.has_answered = True
            sys.stdout.buffer.write(quick_json.dumps(reply).encode() + b"\n")
            sys.stdout.buffer.flush()

    def report(self, error: BaseException) -> None:
        """Tell the user of an error, and keep it for `doctor`."""
        from skillstack.hook import journal

        if getattr(error, "code", "") == "cache_damaged":  # The file is gone now, and a refresh makes a new one.
            self.needs_refresh = True
        elif self.event and self.event.prompt and not self.has_answered:
            fault = self.news(f"No hint was given. {journal.cause_of(error)}")
            self.write(hook_events.reply(self.spec, self.event.name, "", fault=fault))
        journal.record_error(error, self.spec.name, self.cwd)

    def end(self, error: BaseException | None) -> NoReturn:
        try:
            if self.cwd:
                if error:
                    self.report(error)
                freshness.refresh_if_due(self.spec.name, self.cwd, self.needs_refresh)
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
        event = quick_json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return event if isinstance(event, dict) else {}


def _host(arguments: list[str]) -> str:
    words = " ".join(arguments).replace("=", " ").split()
    given = words[words.index("--host") + 1 :][:1] if "--host" in words else []
    return "".join(given) or os.environ.get("SKILL_ROUTER_HOST", "")


def main() -> NoReturn:
    if not (spec := SPECS.get(_host(sys.argv[1:]))):
        os._exit(0)
    run, failure = _Run(spec), None
    try:
        _thread.start_new_thread(run.watch_deadline, ())
        run.answer()
    except BaseException as error:
        failure = error
    run.ending.acquire()
    run.end(failure)
