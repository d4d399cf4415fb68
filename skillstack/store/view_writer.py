"""The writer for views."""

import os
from array import array
from typing import NamedTuple

from skillstack.files import Json
from skillstack.store import writing
from skillstack.store.catalog import Catalog
from skillstack.store.database import Database
from skillstack.store.view import View

_TABLES = """
    CREATE TABLE candidates (ids BLOB);
    CREATE TABLE cards (id INTEGER PRIMARY KEY, name BLOB, path BLOB, by_path INT);
    CREATE TABLE names (spelling TEXT PRIMARY KEY, id INT) WITHOUT ROWID;
"""


class Card(NamedTuple):
    """What a hint says about a skill. With `by_path`, the host can load it only by reading its file."""

    name: str
    path: str
    by_path: bool


def write_view(
    catalogs: list[Catalog], cards: dict[int, Card], names: dict[str, int], meta: Json, path: str | None = None
) -> View:
    """Return a new view. If `path` is given, also try to save it there."""
    connection = writing.new_database(_TABLES)
    connection.execute("INSERT INTO candidates VALUES (?)", [array("I", cards).tobytes()])
    connection.executemany(
        "INSERT INTO cards VALUES (?, ?, ?, ?)",
        ((number, os.fsencode(card.name), os.fsencode(card.path), card.by_path) for number, card in cards.items()),
    )
    connection.executemany("INSERT INTO names VALUES (?, ?)", names.items())
    made_from = [(catalog.base.path, catalog.numbering) for catalog in catalogs]
    writing.seal(connection, meta | {"catalogs": made_from}, path)
    return View(Database(connection, path or ""), catalogs)
