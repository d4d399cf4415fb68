"""Open the cache's SQLite files. On the hook's path.

A file is written once and renamed into place, so readers take no lock and wait for none.
"""

from __future__ import annotations

import json
import os
import sqlite3

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

# Raise this when tokens, fields, records or the tables change. It forces a rebuild.
ALGORITHM = 1


class Database:
    def __init__(self, connection: sqlite3.Connection, path: str) -> None:
        self.connection = connection
        self.path = path
        self.meta: dict[str, Any] = json.loads(connection.execute("SELECT json FROM meta").fetchone()[0])

    def __del__(self) -> None:
        self.connection.close()


def open_database(path: str) -> Database | None:
    """None if the file is missing, damaged, or from another version."""
    escaped = path.replace("%", "%25").replace("?", "%3f").replace("#", "%23")
    try:
        if not os.path.isfile(path):
            return None
        written = os.path.getmtime(path)
        database = Database(sqlite3.connect(f"file:{escaped}?mode=ro&immutable=1", uri=True), path)
        # Saving sets the file's time to the one stored in it, so any later write shows.
        return database if (database.meta["algorithm"], database.meta["sealed"]) == (ALGORITHM, written) else None
    except (OSError, sqlite3.Error, ValueError, LookupError, TypeError):
        return None
