"""The reader for the cache's SQLite files. Each is written once and renamed into place, so readers need no lock."""

from __future__ import annotations

import os
from _sqlite3 import DatabaseError, connect  # `sqlite3` imports `datetime`, which takes 5% of a prompt's time.

from skillstack.errors import SkillstackError
from skillstack.store import quick_json

__all__ = ["DamagedError", "Database", "DatabaseError"]

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from sqlite3 import Connection
    from typing import Any, Self

# These SQLite codes mean busy, locked, out of memory, disk full and cannot open. They do not mean a damaged file.
_TEMPORARY_ERRORS = (5, 6, 7, 13, 14)
_VARIABLES_PER_QUERY = 900


class DamagedError(SkillstackError):
    """The error for a damaged cache file that could not be rebuilt at once."""

    def __init__(self, path: str) -> None:
        super().__init__("cache_damaged", f"The cache file {path} was damaged.", "Run `skillstack index build`.")


class Database:
    """An open cache file and its metadata."""

    def __init__(self, connection: Connection, path: str) -> None:
        self.connection = connection
        self.path = path
        self.remake: Callable[[], Self] | None = None  # If set, this rebuilds a damaged file during a query.
        self.meta: dict[str, Any] = quick_json.loads(connection.execute("SELECT json FROM meta").fetchone()[0])

    def __del__(self) -> None:
        self.connection.close()

    @classmethod
    def open(cls, path: str) -> Self | None:
        """Open a cache file. Return None if it is missing, damaged, or was changed after it was saved."""
        escaped = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
        try:
            if not os.path.isfile(path):
                return None
            written = os.path.getmtime(path)
            database = cls(connect(f"file:{escaped}?mode=ro&immutable=1", uri=True), path)
            # Saving sets the file's time to the one stored in it, so a later write makes them differ.
            return database if database.meta["sealed"] == written else None
        except (OSError, DatabaseError, ValueError, LookupError, TypeError):
            return None

    def rows(self, query: str, values: Sequence[object] = (), read: Callable[..., Any] | None = None) -> list[Any]:
        """Return all rows of a query, each passed through `read`."""
        try:
            found = self.connection.execute(query, values).fetchall()
            return [read(*row) for row in found] if read else found
        except (DatabaseError, ValueError, LookupError, TypeError) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _TEMPORARY_ERRORS:
                raise SkillstackError("cache_busy", f"Cannot read {self.path}: {error}.", "Try again.") from error
            self._replace_damaged(error)
        return self.rows(query, values, read)

    def rows_among(self, query: str, keys: Iterable[str], read: Callable[..., Any] | None = None) -> list[Any]:
        """Return the rows of a query that ends in IN, with `keys` as the list after it."""
        wanted = [key for key in keys if key.isprintable()]
        found = []
        for start in range(0, len(wanted), _VARIABLES_PER_QUERY):
            batch = wanted[start : start + _VARIABLES_PER_QUERY]
            placeholders = ",".join("?" * len(batch))
            found += self.rows(f"{query} ({placeholders})", batch, read)
        return found

    def _replace_damaged(self, error: Exception) -> None:
        """Delete the damaged file and switch to a rebuilt one. Raise DamagedError if it cannot be rebuilt."""
        from contextlib import suppress

        with suppress(OSError):
            os.unlink(self.path)
        remake, self.remake = self.remake, None
        if not remake:
            raise DamagedError(self.path) from error
        fresh = remake()
        # After the swap, `fresh` closes the old connection when it is deleted.
        self.connection, fresh.connection = fresh.connection, self.connection
        self.meta = fresh.meta
