"""The background check after each prompt. It looks at file times only, and refreshes the index if one has changed."""

import os
import sys
import time
from contextlib import suppress

from skillstack.hook import freshness
from skillstack.store import cache_files, quick_json, watch

FULL_CHECK_SECONDS = 600.0  # This often it refreshes anyway, for changes that no watched file shows.
_MOST_ROUNDS = 3


def is_due(host: str, cwd: str) -> bool:
    """Return True if a file that the last refresh read has changed, or if that refresh is missing or too old."""
    milliseconds = os.environ.get("SKILL_ROUTER_DEEP_CHECK_MS", "")
    interval = int(milliseconds) / 1000 if milliseconds.isdecimal() else FULL_CHECK_SECONDS
    try:
        if not -1 < time.time() - os.path.getmtime(cache_files.checked(host, cwd)) < interval:
            return True
    except OSError:
        return True
    return _has_changed(host, cwd)


def _has_changed(host: str, cwd: str) -> bool:
    """Return True if a file that the last refresh read has changed, or if its notes cannot be read."""
    try:
        for path in (cache_files.checked(host, cwd), cache_files.checked()):
            with open(path, encoding="utf-8") as note:
                if watch.has_changed(quick_json.loads(note.read())):
                    return True
    except (OSError, ValueError, TypeError, AttributeError):
        return True
    return False


def check(host: str, cwd: str) -> None:
    """Refresh if that is due, and release the claim. After a failure, the claim stays and holds the cause."""
    with suppress(OSError):
        freshness.note_process()
    if is_due(host, cwd):
        from skillstack.hook.refresh import refresh

        # Prompts start no check while this one runs, so it must also catch what changes meanwhile.
        for _ in range(_MOST_ROUNDS):
            if not refresh(host, cwd):
                return
            if not _has_changed(host, cwd):
                break
    with suppress(FileNotFoundError):
        os.unlink(cache_files.refresh_claim())


if __name__ == "__main__":
    if os.name == "posix":
        os.closerange(3, 1024)  # The host may wait for any pipe that it gave to the hook.
        os.nice(5)
    check(*sys.argv[1:])
