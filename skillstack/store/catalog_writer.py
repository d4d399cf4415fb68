"""The writer for catalogs."""

import json
from collections.abc import Iterable

from skillstack.files import Json
from skillstack.store import writing
from skillstack.store.catalog import TEXT_FIELDS, Catalog

_TABLES = """
    CREATE TABLE skills (root INT, document INT, identity TEXT, record TEXT, listing TEXT);
    CREATE TABLE documents (id INTEGER PRIMARY KEY, key TEXT, signals TEXT, corpus TEXT,
                            name TEXT, description TEXT, opening TEXT, body TEXT);
    CREATE TABLE postings (term TEXT, field TEXT, ids BLOB, impacts BLOB);
    CREATE TABLE vocabulary (key TEXT PRIMARY KEY, entries TEXT) WITHOUT ROWID;
"""


class CatalogWriter:
    """A new catalog that is being filled. `finish` makes it readable."""

    def __init__(self) -> None:
        self._connection = writing.new_database(_TABLES)

    def add_skill(self, root: int, document: int, identity: list[str], record: Json, listing: Json) -> None:
        row = (root, document, *map(json.dumps, (identity, record, listing)))
        self._connection.execute("INSERT INTO skills VALUES (?, ?, ?, ?, ?)", row)

    def add_document(self, number: int, key: str, fields: dict[str, str], signals: Json, corpus: Json | None) -> None:
        row = (number, key, json.dumps(signals), json.dumps(corpus), *(fields[name] for name in TEXT_FIELDS))
        self._connection.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def set_signals(self, number: int, signals: Json) -> None:
        self._connection.execute("UPDATE documents SET signals = ? WHERE id = ?", [json.dumps(signals), number])

    def texts(self, field: str) -> list[str]:
        """Return one text field of every document, in the order of their ids."""
        return [text for (text,) in self._connection.execute(f"SELECT {field} FROM documents ORDER BY id")]

    def add_postings(self, field: str, postings: Iterable[tuple[str, bytes, bytes]]) -> None:
        rows = ((term, field, ids, impacts) for term, ids, impacts in postings)
        self._connection.executemany("INSERT INTO postings VALUES (?, ?, ?, ?)", rows)

    def add_vocabulary(self, rows: list[tuple[str, str]]) -> None:
        self._connection.executemany("INSERT INTO vocabulary VALUES (?, ?)", rows)

    def finish(self, meta: Json, path: str, *, save: bool) -> Catalog:
        """Return the finished catalog. With `save`, also try to write it to `path`."""
        self._connection.execute("CREATE INDEX by_term ON postings (term)")
        fault = writing.seal(self._connection, meta, path if save else None)
        catalog = Catalog(self._connection, path)
        catalog.save_fault = fault
        return catalog
