"""Start a refresh in the background when one is due. On the hook's path."""

import os
import sys
import time

from skillstack import places, quick_json
from skillstack.store import names, watch

CHECK_SECONDS = 60.0
# A refresh that died, or failed, holds the next one off for this long.
CLAIM_SECONDS = 60.0


def _is_due(host: str) -> bool:
    milliseconds = os.environ.get("SKILL_ROUTER_DEEP_CHECK_MS", "")
    interval = int(milliseconds) / 1000 if milliseconds.isdecimal() else CHECK_SECONDS
    try:
        with open(names.checked(), "rb") as file:
            age = time.time() - os.fstat(file.fileno()).st_mtime
            return not -1 < age < interval or watch.has_changed(quick_json.loads(file.read().decode())[host])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return True


def _claim() -> bool:
    """True for one of any number of hooks that ask at once."""
    path = names.refresh_claim()
    try:
        os.makedirs(places.cache(), mode=0o700, exist_ok=True)
        if os.path.exists(path) and abs(time.time() - os.path.getmtime(path)) > CLAIM_SECONDS:
            os.unlink(path)
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError:
        return False
    return True


def refresh_if_due(host: str, cwd: str, force: bool) -> None:
    last_check = places.stamp(names.checked())
    if not (force or _is_due(host)) or not _claim():
        return
    if places.stamp(names.checked()) != last_check:  # Another refresh ended while we looked.
        os.unlink(names.refresh_claim())
        return
    import subprocess

    # With no pipe of the host's open, or the host would wait for it.
    subprocess.Popen(
        [sys.executable, "-E", "-P", "-m", "skillstack.hook.refresh", host, cwd],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=places.cache(),
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
