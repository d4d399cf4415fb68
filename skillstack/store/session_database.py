"""Read a host's own database of conversations, which has the tables `session`, `message` and `part`.

It is opened read-only, and every failure is raised as OSError.
"""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import NamedTuple


class Session(NamedTuple):
    id: str
    folder: str
    updated: object


class Message(NamedTuple):
    """One message. `data` and each of the `parts` are JSON that is not yet parsed."""

    time: object
    data: bytes
    parts: list[bytes]
    has_parent: bool  # True if another session started this message's session.


@contextmanager
def _opened(path: Path) -> Iterator[sqlite3.Connection]:
    if not os.path.isfile(path):
        raise OSError
    # While the host runs, its newest rows are in the log. With no log, even a read-only connection would create one.
    mode = "mode=ro" if os.path.exists(f"{os.path.realpath(path)}-wal") else "mode=ro&immutable=1"
    try:
        with closing(sqlite3.connect(f"{path.absolute().as_uri()}?{mode}", uri=True)) as connection:
            yield connection
    except (sqlite3.Error, ValueError) as error:
        raise OSError(str(error)) from error


def sessions(path: Path) -> list[Session]:
    """Return all sessions, oldest first."""
    with _opened(path) as connection:
        rows = connection.execute("SELECT id, directory, time_updated FROM session ORDER BY time_created")
        return [Session(str(session), str(folder).replace("\0", ""), updated) for session, folder, updated in rows]


def messages(path: Path, session: str) -> Iterator[Message]:
    """Yield a session's messages in order."""
    with _opened(path) as connection:
        rows = connection.execute(
            "SELECT message.id, message.time_created, CAST(message.data AS BLOB), session.parent_id"
            " FROM message JOIN session ON session.id = message.session_id"
            " WHERE message.session_id = ? ORDER BY message.time_created, message.id",
            [session],
        )
        is_empty = True
        for message, time, data, parent in rows:
            is_empty = False
            parts = connection.execute(
                "SELECT CAST(data AS BLOB) FROM part WHERE message_id = ? ORDER BY id", [message]
            )
            yield Message(time, data or b"", [part or b"" for (part,) in parts], bool(parent))
        if is_empty and _is_in_newer_table(connection, session):
            raise OSError("its messages are in a table that is not known")


def _is_in_newer_table(connection: sqlite3.Connection, session: str) -> bool:
    """Return True if the session has rows in the table that the host has prepared for its next format."""
    if not connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'session_message'").fetchone():
        return False
    return bool(connection.execute("SELECT 1 FROM session_message WHERE session_id = ?", [session]).fetchone())
