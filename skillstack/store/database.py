"""Read one of the cache's SQLite files. Each is written once and renamed into place, so readers take no lock."""

from __future__ import annotations

import os
from _sqlite3 import DatabaseError, connect  # The wrapper around it loads `datetime`, a twentieth of a prompt's time.

from skillstack.errors import SkillstackError
from skillstack.store import quick_json

__all__ = ["DamagedError", "Database", "DatabaseError"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from sqlite3 import Connection
    from typing import Any, Self

# SQLite's codes for busy, locked, out of memory, disk full and cannot open. They say nothing about the file.
_PASSING_FAULTS = (5, 6, 7, 13, 14)
_VARIABLES_PER_QUERY = 900


class DamagedError(SkillstackError):
    def __init__(self, path: str) -> None:
        super().__init__("cache_damaged", f"The cache file {path} was damaged.", "Run `skillstack index build`.")


class Database:
    def __init__(self, connection: Connection, path: str) -> None:
        self.connection = connection
        self.path = path
        self.remake: Callable[[], Self] | None = None  # With this, damage is mended without the reader noticing.
        self.meta: dict[str, Any] = quick_json.loads(connection.execute("SELECT json FROM meta").fetchone()[0])

    def __del__(self) -> None:
        self.connection.close()

    @classmethod
    def open(cls, path: str) -> Self | None:
        """None if the file is missing or is not as it was written."""
        escaped = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        try:
            if not os.path.isfile(path):
                return None
            written = os.path.getmtime(path)
            database = cls(connect(f"file:{escaped}?mode=ro&immutable=1", uri=True), path)
            # Saving sets the file's time to the one stored in it, so any later write shows.
            return database if database.meta["sealed"] == written else None
        except (OSError, DatabaseError, ValueError, LookupError, TypeError):
            return None

    def rows(self, query: str, values: Sequence[object] = (), read: Callable[..., Any] | None = None) -> list[Any]:
        """All of a query's rows, each passed through `read`."""
        try:
            found = self.connection.execute(query, values).fetchall()
            return [read(*row) for row in found] if read else found
        except (DatabaseError, ValueError, LookupError, TypeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _PASSING_FAULTS:
                raise SkillstackError("cache_busy", f"Cannot read {self.path}: {error}.", "Try again.") from error
            self._mend(error)
        return self.rows(query, values, read)

    def rows_among(self, query: str, keys: Iterable[str], read: Callable[..., Any] | None = None) -> list[Any]:
        """For a query that ends in IN."""
        wanted = [key for key in keys if key.isprintable()]
        batches = (wanted[at : at + _VARIABLES_PER_QUERY] for at in range(0, len(wanted), _VARIABLES_PER_QUERY))
        return [row for some in batches for row in self.rows(f"{query} ({','.join('?' * len(some))})", some, read)]

    def _mend(self, error: Exception) -> None:
        from contextlib import suppress

        with suppress(OSError):
            os.unlink(self.path)
        remake, self.remake = self.remake, None
        if not remake:
            raise DamagedError(self.path) from error
        fresh = remake()
        self.connection, fresh.connection, self.meta = fresh.connection, self.connection, fresh.meta
