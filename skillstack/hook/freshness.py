"""Start the background check, and tell how the last one went. This runs on every prompt, so it imports little."""

import os
import sys
import time

from skillstack import locations
from skillstack.store import cache_files

CATCH_UP_SECONDS = 4.0  # The start of a conversation waits this long for a refresh.
CLAIM_SECONDS = 60.0  # After a refresh fails, the next one waits this long.
BACK_OFF_SECONDS = 600.0  # After a refresh cannot write the cache, the next one waits this much longer.


def _claim() -> bool:
    """Try to claim the next refresh. If several hooks try at once, only one gets True."""
    path = cache_files.refresh_claim()
    try:
        os.makedirs(locations.cache(), mode=0o700, exist_ok=True)
        if os.path.exists(path):
            age = time.time() - os.path.getmtime(path)  # This is negative after `back_off`.
            if not -BACK_OFF_SECONDS - 5 < age < CLAIM_SECONDS or _was_killed():
                os.unlink(path)
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except OSError:
        return False
    return True


def note_process() -> None:
    """Write this process's id into the claim, so that a hook can tell if it was killed."""
    with open(cache_files.refresh_claim(), "w", encoding="utf-8") as claim:
        claim.write(str(os.getpid()))


def _was_killed() -> bool:
    """Return True if the claim names a process that has ended. Only POSIX can tell."""
    process = _claim_text()
    try:
        return process.isdecimal() and locations.has_ended(int(process))
    except OverflowError:  # No process has so large an id.
        return True


def back_off() -> None:
    """Delay the next refresh by dating the claim file in the future. This works even on a full disk."""
    until = time.time() + BACK_OFF_SECONDS
    os.truncate(cache_files.refresh_claim(), 0)  # With a process id in it, the claim would look abandoned.
    os.utime(cache_files.refresh_claim(), (until, until))


def cache_fault() -> str:
    """Return a message if the cache seems unwritable, or else "". The check itself writes nothing."""
    folder, claim = locations.cache(), cache_files.refresh_claim()
    while not os.path.exists(folder):
        folder = os.path.dirname(folder)
    try:
        is_backing_off = os.path.getmtime(claim) > time.time() + 5
    except OSError:
        is_backing_off = False
    if is_backing_off or not os.path.isdir(folder) or not os.access(folder, os.W_OK | os.X_OK):
        return f"Cannot write the cache in {locations.cache()}, which hints need."
    return ""


def last_failure() -> str:
    """Return why the last refresh failed, or "". A failed refresh leaves the cause in the claim file."""
    text = _claim_text()
    return "" if text.isdecimal() else text


def _claim_text() -> str:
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


def start_check(host: str, cwd: str, *, force: bool = False) -> None:
    """Start the background check, unless one is running. With `force`, it refreshes whatever it finds."""
    if force and os.path.exists(cache_files.checked(host, cwd)):
        os.unlink(cache_files.checked(host, cwd))
    if _claim():
        detach([sys.executable, "-E", "-P", "-m", "skillstack.hook.check", host, cwd])


def catch_up(host: str, cwd: str) -> None:
    """Start the background check, and wait a short while for it to end or to fail."""
    start_check(host, cwd)
    until = time.monotonic() + CATCH_UP_SECONDS
    while os.path.exists(cache_files.refresh_claim()) and time.monotonic() < until:
        if last_failure() or cache_fault():
            return
        time.sleep(0.01)


def detach(command: list[str]) -> None:
    """Start a process that outlives this one. It gets none of the host's pipes, or the host would wait for it.

    It keeps our working directory, because environment variables may hold relative paths.
    """
    if sys.platform == "win32":
        import subprocess

        null = subprocess.DEVNULL
        subprocess.Popen(command, stdin=null, stdout=null, stderr=null, creationflags=subprocess.DETACHED_PROCESS)
    else:  # Importing `subprocess` would add a fifth to the time of every prompt.
        streams = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in range(3)]
        os.posix_spawn(command[0], command, os.environ, file_actions=streams, setsid=True)
