"""The check that starts a background refresh when one is due. It runs on every prompt, so it imports little."""

import os
import sys
import time

from skillstack import locations
from skillstack.store import cache_files, quick_json, watch

CHECK_SECONDS = 60.0
CLAIM_SECONDS = 60.0  # After a refresh dies, the next one waits this long.
BACK_OFF_SECONDS = 600.0  # After a refresh cannot write the cache, the next one waits this much longer.


def _is_due(host: str) -> bool:
    """Return True if the last check is too old, or if the host's roots or settings have changed since."""
    milliseconds = os.environ.get("SKILL_ROUTER_DEEP_CHECK_MS", "")
    interval = int(milliseconds) / 1000 if milliseconds.isdecimal() else CHECK_SECONDS
    try:
        with open(cache_files.checked(), "rb") as file:
            age = time.time() - os.fstat(file.fileno()).st_mtime
            if not -1 < age < interval:
                return True
            watches = quick_json.loads(file.read().decode())
            return watch.has_changed(watches[host])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return True


def _claim() -> bool:
    """Try to claim the next refresh. If several hooks try at once, only one gets True."""
    path = cache_files.refresh_claim()
    try:
        os.makedirs(locations.cache(), mode=0o700, exist_ok=True)
        if os.path.exists(path):
            age = time.time() - os.path.getmtime(path)  # This is negative after `back_off`.
            if not -BACK_OFF_SECONDS - 5 < age < CLAIM_SECONDS:
                os.unlink(path)
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError:
        return False
    return True


def back_off() -> None:
    """Delay the next refresh by dating the claim file in the future. This works even on a full disk."""
    until = time.time() + BACK_OFF_SECONDS
    os.utime(cache_files.refresh_claim(), (until, until))


def cache_fault() -> str:
    """Return a message if the cache seems unwritable, or else "". The check itself writes nothing."""
    folder, claim = locations.cache(), cache_files.refresh_claim()
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    is_backing_off = os.path.exists(claim) and os.path.getmtime(claim) > time.time() + 5
    if is_backing_off or not os.path.isdir(folder) or not os.access(folder, os.W_OK | os.X_OK):
        return f"Cannot write the cache in {locations.cache()}, which hints need."
    return ""


def last_failure() -> str:
    """Return why the last refresh failed, or "". A failed refresh leaves the cause in the claim file."""
    try:
        with open(cache_files.refresh_claim(), encoding="utf-8", errors="replace") as claim:
            return claim.read(1000)
    except OSError:
        return ""


def note_failure(cause: str) -> None:
    with open(cache_files.refresh_claim(), "w", encoding="utf-8", errors="replace") as claim:
        claim.write(cause)


def resume() -> None:
    """End the delay that `back_off` started."""
    path = cache_files.refresh_claim()
    if os.path.lexists(path) and os.path.getmtime(path) > time.time():
        os.unlink(path)


def refresh_if_due(host: str, cwd: str, force: bool) -> None:
    """Start a background refresh if one is due or forced, unless another process has claimed it."""
    last_check = locations.stamp(cache_files.checked())
    if not (force or _is_due(host)) or not _claim():
        return
    if locations.stamp(cache_files.checked()) != last_check:  # Another refresh ended while we looked.
        os.unlink(cache_files.refresh_claim())
        return
    import subprocess

    # The child keeps our working directory, because environment variables may hold relative paths.
    # It must not inherit the host's pipes, or the host would wait for it.
    subprocess.Popen(
        [sys.executable, "-E", "-P", "-m", "skillstack.hook.refresh", host, cwd],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
