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
from skillstack.store import memory
from skillstack.store.catalog import Catalog
from skillstack.store.version import code_digest

KEPT = {"library": 4, "project": 200, "view": 100, "stack": 200, "session": 100, "conversation": 500}
_ABANDONED_SECONDS = 3600


def new_database(tables: str) -> sqlite3.Connection:
    connection = sqlite3.connect("")  # In memory, spilling to a temporary file when large.
    connection.executescript(f"PRAGMA cache_size = -64000; CREATE TABLE meta (json TEXT); {tables}")
    return connection


def seal(connection: sqlite3.Connection, meta: Json, path: str | None) -> None:
    """Finish a database, and save it if a path is given."""
    sealed = int(time.time()) // 2 * 2 - 10  # Even and past, for file systems with coarse clocks.
    stored = json.dumps({**meta, "code": code_digest(), "sealed": sealed})
    connection.execute("INSERT INTO meta VALUES (?)", [stored])
    connection.commit()
    if path:
        with suppress(OSError, sqlite3.Error):
            make_folder()
            with replacing(Path(path)) as temporary:
                with closing(sqlite3.connect(temporary)) as copy:
                    copy.execute("PRAGMA journal_mode = OFF")
                    connection.backup(copy)
                os.utime(temporary, (sealed, sealed))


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


def project_catalogs() -> Iterator[Catalog]:
    """Those of every project that still has its roots."""
    for path in _files_of("project"):
        catalog = Catalog.open(str(path))
        if catalog and catalog.meta.get("code") == code_digest():
            if all(os.path.isdir(root["path"]) for root in catalog.meta["roots"]):
                yield catalog
            else:
                with suppress(OSError):
                    path.unlink()


def prune(in_use: list[str]) -> None:
    with suppress(OSError):
        temporary = Path(places.cache()).glob(".*.tmp")
        old = [path for path in temporary if time.time() - os.path.getmtime(path) > _ABANDONED_SECONDS]
        for kind, kept in KEPT.items():
            old += sorted(_files_of(kind), key=os.path.getmtime, reverse=True)[kept:]
        old += [path for path in _files_of("conversation") if time.time() - os.path.getmtime(path) > memory.SECONDS]
        for path in old:
            if str(path) not in in_use:
                path.unlink(missing_ok=True)


def _files_of(kind: str) -> list[Path]:
    return list(Path(places.cache()).glob(f"{kind}-" + "[0-9a-f]" * 16))
