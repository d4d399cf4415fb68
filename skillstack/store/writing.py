"""Functions that write the cache. Commands work without the cache, but the hook does not."""

import json
import os
import re
import sqlite3
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from skillstack import locations
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.files.atomic import replacing, sweep
from skillstack.store import memory
from skillstack.store.database import Database
from skillstack.store.version import code_digest

KEPT = {
    "library": 4,
    "project": 100,
    "patch": 104,
    "names": 4,
    "checked": 100,
    "exported": 50,
    "view": 100,
    "stack": 100,
    "session": 100,
    "conversation": 500,
}
LOCK_SECONDS = 120
_BLOCK = 1 << 16


def new_database(tables: str) -> sqlite3.Connection:
    """Return a temporary database with these tables and a `meta` table."""
    connection = sqlite3.connect("")  # SQLite keeps this in memory, and uses a temporary file when it grows large.
    connection.executescript("PRAGMA page_size = 8192; PRAGMA journal_mode = OFF; PRAGMA cache_size = -64000")
    connection.executescript(f"CREATE TABLE meta (json TEXT); {tables}")
    return connection


def seal(connection: sqlite3.Connection, meta: Json, path: str | None) -> str:
    """Finish a database, and save it if a path is given. Return why it could not be saved, or ""."""
    sealed = int(time.time()) // 2 * 2 - 10  # An even second in the past also works on file systems with coarse times.
    stored = json.dumps({**meta, "code": code_digest(), "sealed": sealed})
    connection.execute("INSERT INTO meta VALUES (?)", [stored])
    connection.commit()
    try:
        if path:
            make_folder()
            with replacing(Path(path)) as temporary:
                temporary.touch()  # If this fails, the system's error is clearer than SQLite's.
                with closing(sqlite3.connect(temporary)) as copy:
                    copy.execute("PRAGMA journal_mode = OFF")
                    connection.backup(copy)
                os.utime(temporary, (sealed, sealed))
    except (OSError, sqlite3.Error) as error:
        return str(getattr(error, "strerror", None) or error)
    return ""


def unwritable(cause: str) -> SkillstackError:
    """Return the error for a cache that cannot be written."""
    message = f"Cannot write the cache in {locations.cache()}: {cause}. Hints need it."
    return SkillstackError(
        "cache_unwritable", message, "Free some space or fix its permissions, or set SKILLSTACK_CACHE."
    )


def require_room(size: int) -> None:
    """Raise an error unless `size` bytes can be written to the cache folder."""
    try:
        make_folder()
        with tempfile.TemporaryFile(dir=locations.cache(), buffering=0) as file:
            for _ in range(size // _BLOCK + 2):
                file.write(bytes(_BLOCK))
    except OSError as error:
        raise unwritable(error.strerror or str(error)) from error


def make_folder() -> None:
    os.makedirs(locations.cache(), mode=0o700, exist_ok=True)


def write_note(path: str, content: Json) -> None:
    """Write a small JSON file to the cache. A failed write is ignored."""
    with suppress(OSError):
        make_folder()
        with replacing(Path(path)) as temporary:
            temporary.write_bytes(json.dumps(content).encode())


@contextmanager
def build_lock(path: str) -> Iterator[None]:
    """Let one process build a catalog while the others wait for its result."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):  # This includes a timeout. The lock only avoids duplicate work.
            make_folder()
            stack.enter_context(FileLock(path + ".lock", timeout=LOCK_SECONDS))
        yield


def prune(in_use: list[str]) -> None:
    """Delete old cache files, except those in `in_use`.

    The user may keep other things in the same folder, so a file is deleted only if skillstack clearly wrote it.
    """
    with suppress(OSError):
        sweep(Path(locations.cache()))
        ours = _files_by_kind()
        old = [path for path in ours["conversation"] if time.time() - os.path.getmtime(path) > memory.SECONDS]
        for kind, kept in KEPT.items():
            old += sorted(ours[kind], key=os.path.getmtime, reverse=True)[kept:]
        for path in old:
            is_database = path.name.startswith(("library", "project", "patch", "view"))
            if str(path) not in in_use and os.path.isfile(path) and (not is_database or Database.open(str(path))):
                path.unlink(missing_ok=True)
        for lock in ours["lock"]:
            is_idle = time.time() - os.path.getmtime(lock) > LOCK_SECONDS and not os.path.exists(lock.with_suffix(""))
            if is_idle and not lock.stat().st_size:
                lock.unlink()


def _files_by_kind() -> dict[str, list[Path]]:
    """Return the files that are named like ours, by their kind. Their lock files are under "lock"."""
    found: dict[str, list[Path]] = {kind: [] for kind in [*KEPT, "lock"]}
    for name in sorted(os.listdir(locations.cache())):
        named = re.fullmatch(r"([a-z]+)-[0-9a-f]{16}(\.lock)?", name)
        if named and named[1] in KEPT:
            found["lock" if named[2] else named[1]].append(Path(locations.cache(), name))
    return found
