"""The hook's own records: its last error, and an optional log. They never hold a prompt's text."""

import json
import os
import time
from typing import TYPE_CHECKING

from skillstack import locations
from skillstack.errors import SkillstackError
from skillstack.store import cache_files

if TYPE_CHECKING:
    from skillstack.routing.decision import Decision

LOG_BYTES = 1_000_000


def cause_of(error: BaseException) -> str:
    """Return a sentence about an error. An unexpected exception's text is left out, as it might quote the prompt."""
    import traceback

    if isinstance(error, SkillstackError):
        return error.message
    frames = traceback.extract_tb(error.__traceback__)
    if not frames:
        return f"{type(error).__name__}."
    return f"{type(error).__name__} in {frames[-1].name}, line {frames[-1].lineno}."


def record_error(error: BaseException, host: str, cwd: str) -> None:
    """Save an error as the hook's last one, for `doctor` to show."""
    from skillstack.store import writing

    note = {"time": time.time(), "host": host, "cwd": cwd, "message": cause_of(error)}
    writing.write_note(cache_files.last_error(), note)


def log_decision(host: str, decision: "Decision", seconds: float) -> None:
    """Append a decision to the log, unless logging is switched off. A full log is renamed first."""
    if locations.switched_off("SKILL_ROUTER_LOG"):
        return
    given = os.path.expanduser(os.environ.get("SKILL_ROUTER_LOG", ""))
    path = given if os.path.isabs(given) else cache_files.log()
    if os.path.isfile(path) and os.path.getsize(path) > LOG_BYTES:
        os.replace(path, path + ".1")
    entry = {
        "time": round(time.time()),
        "host": host,
        "decision": decision.outcome,
        "skills": [pick.skill.name for pick in decision.picks],
        "ms": round(1000 * seconds, 1),
    }
    with open(path, "a", encoding="ascii") as log:
        log.write(json.dumps(entry) + "\n")
