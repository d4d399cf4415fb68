"""Start a refresh in the background when one is due. On the hook's path."""

import os
import sys
import time

from skillstack import locations
from skillstack.store import cache_files, quick_json, watch

CHECK_SECONDS = 60.0
CLAIM_SECONDS = 60.0  # A refresh that died holds the next one off for this long...
BACK_OFF_SECONDS = 600.0  # ...and one that failed for this much longer.


def _is_due(host: str) -> bool:
    milliseconds = os.environ.get("SKILL_ROUTER_DEEP_CHECK_MS", "")
    interval = int(milliseconds) / 1000 if milliseconds.isdecimal() else CHECK_SECONDS
    try:
        with open(cache_files.checked(), "rb") as file:
            age = time.time() - os.fstat(file.fileno()).st_mtime
            return not -1 < age < interval or watch.has_changed(quick_json.loads(file.read().decode())[host])
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return True


def _claim() -> bool:
    """True for one of any number of hooks that ask at once."""
    path = cache_files.refresh_claim()
    try:
        os.makedirs(locations.cache(), mode=0o700, exist_ok=True)
        if os.path.exists(path) and not -BACK_OFF_SECONDS - 5 < time.time() - os.path.getmtime(path) < CLAIM_SECONDS:
            os.unlink(path)
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError:
        return False
    return True


def back_off() -> None:
    """Only the claim's time is set, which a full disk still allows."""
    os.utime(cache_files.refresh_claim(), (time.time() + BACK_OFF_SECONDS,) * 2)


def cache_fault() -> str:
    """Return a sentence if the cache cannot be written, as far as that shows without writing."""
    folder, claim = locations.cache(), cache_files.refresh_claim()
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    is_backing_off = os.path.exists(claim) and os.path.getmtime(claim) > time.time() + 5
    if is_backing_off or not os.path.isdir(folder) or not os.access(folder, os.W_OK | os.X_OK):
        return f"Cannot write the cache in {locations.cache()}, which hints need."
    return ""


def last_failure() -> str:
    """Return why the last refresh failed, if it did. It leaves the cause in its claim."""
    try:
        with open(cache_files.refresh_claim(), encoding="utf-8", errors="replace") as claim:
            return claim.read(1000)
    except OSError:
        return ""


def note_failure(cause: str) -> None:
    with open(cache_files.refresh_claim(), "w", encoding="utf-8", errors="replace") as claim:
        claim.write(cause)


def resume() -> None:
    if os.path.lexists(path := cache_files.refresh_claim()) and os.path.getmtime(path) > time.time():
        os.unlink(path)


def refresh_if_due(host: str, cwd: str, force: bool) -> None:
    last_check = locations.stamp(cache_files.checked())
    if not (force or _is_due(host)) or not _claim():
        return
    if locations.stamp(cache_files.checked()) != last_check:  # Another refresh ended while we looked.
        os.unlink(cache_files.refresh_claim())
        return
    import subprocess

    # It stays in this folder, against which a relative variable was read.
    # It holds no pipe of the host's, or the host would wait for it.
    subprocess.Popen(
        [sys.executable, "-E", "-P", "-m", "skillstack.hook.refresh", host, cwd],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
