"""Write the cache. It is disposable, so a folder that cannot be written costs time and nothing else."""

import json
import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from skillstack import places
from skillstack.changes.atomic import replacing
from skillstack.files import Json
from skillstack.index.catalog import ALGORITHM, Database

KEPT_VIEWS = 100
_ABANDONED_SECONDS = 3600


def new_database(tables: str) -> sqlite3.Connection:
    connection = sqlite3.connect("")  # In memory, spilling to a temporary file when large.
    connection.executescript(f"PRAGMA cache_size = -64000; CREATE TABLE meta (json TEXT); {tables}")
    return connection


def finish(connection: sqlite3.Connection, meta: Json, path: str, *, save: bool) -> Database:
    sealed = int(time.time()) // 2 * 2 - 10  # Even and past, for file systems with coarse clocks.
    connection.execute("INSERT INTO meta VALUES (?)", [json.dumps({**meta, "algorithm": ALGORITHM, "sealed": sealed})])
    connection.commit()
    if save:
        with suppress(OSError, sqlite3.Error):
            make_folder()
            with replacing(Path(path)) as temporary:
                with closing(sqlite3.connect(temporary)) as copy:
                    copy.execute("PRAGMA journal_mode = OFF")
                    connection.backup(copy)
                os.utime(temporary, (sealed, sealed))
    return Database(connection, path)


def make_folder() -> None:
    os.makedirs(places.cache(), mode=0o700, exist_ok=True)


def write_note(path: str, content: Json) -> None:
    with suppress(OSError):
        make_folder()
        with replacing(Path(path)) as temporary:
            temporary.write_bytes(json.dumps(content).encode())


@contextmanager
def build_lock(path: str) -> Iterator[None]:
    """Let one process build a catalog while the others wait for its result."""
    from filelock import FileLock

    with ExitStack() as stack:
        with suppress(OSError):  # Timeout included: the lock only saves work.
            make_folder()
            stack.enter_context(FileLock(path + ".lock", timeout=120))
        yield


def tidy() -> None:
    folder = Path(places.cache())
    with suppress(OSError):
        views = sorted(folder.glob("view-*"), key=os.path.getmtime, reverse=True)
        abandoned = [p for p in folder.glob(".*.tmp") if time.time() - os.path.getmtime(p) > _ABANDONED_SECONDS]
        for path in views[KEPT_VIEWS:] + abandoned:
            path.unlink()


def discard() -> None:
    for kind in ("library", "project", "view"):
        for path in Path(places.cache()).glob(f"{kind}-" + "?" * 16):
            with suppress(OSError):
                path.unlink()
