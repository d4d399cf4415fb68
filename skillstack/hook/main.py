"""The hook, which answers one event. It always exits 0 within the deadline, with one valid hint or nothing."""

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


_GRACE_SECONDS = 0.3  # The hook stops this long before the deadline, so that it can report the timeout.


class _Run:
    """The state of one run of the hook, shared by the main thread and the thread that watches the deadline."""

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
        """Set the deadline, counted from the start. The kernel enforces it, because C code can block all threads."""
        self.deadline = self.started + seconds
        if hasattr(_signal, "setitimer"):
            _signal.signal(_signal.SIGALRM, _signal.SIG_DFL)
            _signal.pthread_sigmask(_signal.SIG_UNBLOCK, [_signal.SIGALRM])
            _signal.setitimer(_signal.ITIMER_REAL, max(0.001, self.deadline - time.monotonic()))

    def watch_deadline(self) -> None:
        """Sleep until shortly before the deadline, and then end the run with a timeout error."""
        while (left := self.deadline - _GRACE_SECONDS - time.monotonic()) > 0:
            time.sleep(left)
        self.ending.acquire()
        self.needs_refresh = True  # The background refresh finishes the work that was too slow.
        self.end(SkillstackError("timeout", "The hook ran out of time."))

    def answer(self) -> None:
        """Read the event from standard input and answer it."""
        event = hook_events.Event(self.spec, _read_event())
        if not event.cwd or event.is_borrowed:
            return
        self.event, self.cwd = event, event.cwd
        self.memory = Memory.of(self.spec.name, event.session)
        if event.prompt and not locations.switched_off(locations.HINTS_VARIABLE):
            self.hint(event)
        elif event.delegation:
            self.say(hook_events.extended_delegation(event, self.start(event)))
        elif event.starts or event.compacts:
            if not event.is_subagent and not event.continues:
                self.memory.forget(owes_start=event.compacts)
            if event.starts:
                # This is reported at the start, because without a cache every prompt would repeat it.
                fault = "" if event.is_subagent else freshness.cache_fault()
                self.say(hook_events.reply(self.spec, event.name, self.start(event), fault=fault))

    def start(self, event: hook_events.Event) -> str:
        """Return the text for the start of a session, and extend the deadline to allow for it."""
        self.allow(limits.SESSION_SECONDS)
        if event.starts and not event.is_subagent:
            from skillstack.hook.check import is_due

            if is_due(self.spec.name, event.cwd):
                freshness.catch_up(self.spec.name, event.cwd)
        from skillstack.hook.session import session_context

        return session_context(self.spec, event)

    def hint(self, event: hook_events.Event) -> None:
        """Answer a prompt."""
        from skillstack.hook.prompt import Answer

        answer = Answer(self.spec, event, self.memory)
        start_text = self.start(event) if self.memory.owes_start else ""
        context = "\n\n".join(text for text in (start_text, answer.text) if text)
        fault = self.news(answer.fault)
        self.say(hook_events.reply(self.spec, event.name, context, answer.notice, fault) | answer.list_filter)
        self.needs_refresh = answer.view is None
        answer.record()

    def news(self, fault: str) -> str:
        """Return the fault, or "" if this conversation was already told about it."""
        return fault if fault and self.memory.is_news(fault) else ""

    def say(self, reply: dict[str, Any]) -> None:
        """Write the reply while holding the lock, so that a timeout cannot interrupt it."""
        with self.ending:
            self.write(reply)

    def write(self, reply: dict[str, Any]) -> None:
        """Write the reply, unless it is empty or one was already written. The caller must hold `ending`."""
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
        """Report any error, start the background check, and exit with status 0."""
        try:
            if self.cwd:
                if error:
                    self.report(error)
                freshness.start_check(self.spec.name, self.cwd, force=self.needs_refresh)
        finally:
            os._exit(0)  # This also skips the interpreter's clean-up, which takes 10% of the run.


def _read_event() -> dict[str, Any]:
    """Return the event on standard input, or an empty dict if it is invalid or too large.

    Reading stops at the end of a whole JSON object, because a host may never close the pipe.
    """
    data = bytearray()
    while len(data) < limits.EVENT_BYTES:
        chunk = os.read(0, 1 << 20)
        if not chunk:
            return _parse(data)
        data += chunk
        if chunk.rstrip().endswith(b"}"):
            event = _parse(data)
            if event:
                return event
    return {}


def _parse(data: bytearray) -> dict[str, Any]:
    try:
        event = quick_json.loads(data.decode("utf-8-sig", "replace"))
    except (ValueError, RecursionError):
        return {}
    return event if isinstance(event, dict) else {}


def _host(arguments: list[str]) -> str:
    """Return the host's name from `--host`, or else from SKILL_ROUTER_HOST."""
    words = " ".join(arguments).replace("=", " ").split()
    if "--host" in words[:-1]:
        return words[words.index("--host") + 1]
    return os.environ.get("SKILL_ROUTER_HOST", "")


def main() -> NoReturn:
    spec = SPECS.get(_host(sys.argv[1:]))
    if not spec:
        os._exit(0)
    run, failure = _Run(spec), None
    try:
        _thread.start_new_thread(run.watch_deadline, ())
        run.answer()
    except BaseException as error:
        failure = error
    run.ending.acquire()
    run.end(failure)
