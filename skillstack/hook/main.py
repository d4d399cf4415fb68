"""Answer one event. Whatever happens: exit 0, within the deadline, with one valid hint or nothing."""

from __future__ import annotations

import _thread
import os
import sys
import time

from skillstack import dialects, limits, places, quick_json
from skillstack.hook import freshness
from skillstack.host_specs import SPECS, HostSpec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, NoReturn


class _Run:
    def __init__(self, spec: HostSpec) -> None:
        self.spec = spec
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
        event = dialects.Event(self.spec, _read_event())
        self.cwd = event.cwd
        if not event.cwd:
            return
        if event.prompt and not places.switched_off("OMICS_SKILLS_AUTOROUTE"):
            self.hint(event)
        elif event.starts or event.compacts:
            from skillstack.store.memory import Memory

            if not event.is_subagent and not event.continues:
                Memory.of(self.spec.name, event.session).forget(owes_start=event.compacts)
            self.say(dialects.reply(self.spec, event, self.start(event) if event.starts else ""))

    def start(self, event: dialects.Event) -> str:
        from skillstack.hook.session import session_context

        self.seconds = limits.SESSION_SECONDS
        return session_context(self.spec, event, sys.argv[1:])

    def hint(self, event: dialects.Event) -> None:
        from skillstack.hook.prompt import Answer

        answer = Answer(self.spec, event)
        texts = [self.start(event) if answer.memory.owes_start else "", answer.text]
        self.say(dialects.reply(self.spec, event, "\n\n".join(filter(None, texts)), answer.notice, answer.listed))
        self.needs_refresh = answer.needs_refresh
        answer.record()

    def say(self, reply: dict[str, Any]) -> None:
        if reply:
            with self.ending:
                sys.stdout.buffer.write(quick_json.dumps(reply).encode() + b"\n")
                sys.stdout.buffer.flush()

    def report(self, error: BaseException) -> None:
        try:
            from skillstack.hook.journal import record_error

            self.needs_refresh |= record_error(error, self.spec.name, self.cwd)
        except BaseException:
            pass

    def end(self) -> NoReturn:
        try:
            if self.cwd:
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
    run = _Run(spec)
    try:
        _thread.start_new_thread(run.watch_deadline, ())
        run.answer()
    except BaseException as error:
        run.report(error)
    run.ending.acquire()
    run.end()
