"""The writer for catalogs."""

import json
import os
from array import array
from collections.abc import Iterable
from contextlib import suppress

from skillstack.files import Json
from skillstack.store import cache_files, writing
from skillstack.store.catalog import TEXT_FIELDS, Catalog, PatchedCatalog

_TABLES = """
    CREATE TABLE places (numbers BLOB);
    CREATE TABLE outlines (id INTEGER PRIMARY KEY, json TEXT);
    CREATE TABLE records (id INTEGER PRIMARY KEY, json TEXT);
    CREATE TABLE exports (id INTEGER PRIMARY KEY, json TEXT);
    CREATE TABLE documents (id INTEGER PRIMARY KEY, key TEXT, signals TEXT, corpus TEXT,
                            name TEXT, description TEXT, opening TEXT, body TEXT);
    CREATE TABLE postings (term TEXT, field TEXT, ids BLOB, impacts BLOB);
    CREATE TABLE removed (term TEXT, field TEXT, ids BLOB, PRIMARY KEY (term, field)) WITHOUT ROWID;
    CREATE TABLE vocabulary (key TEXT PRIMARY KEY, entries TEXT) WITHOUT ROWID;
"""
StoredPostings = Iterable[tuple[str, str, bytes, bytes]]  # A term, a field, the ids and the impacts.


class CatalogWriter:
    """A new catalog that is being filled, or a patch if `base` is given. `finish` makes it readable."""

    def __init__(self, base: Catalog | None = None) -> None:
        self._connection = writing.new_database(_TABLES)
        self._base = base
        self._next_row: int = base.meta["row_limit"] if base else 0
        self._next_id = base.id_limit if base else 0

    def add_skill(self, outline: object, record: str, export: str) -> int:
        """Add a skill and return its row. `record` and `export` are JSON."""
        for table, text in (("outlines", json.dumps(outline)), ("records", record), ("exports", export)):
            self._connection.execute(f"INSERT INTO {table} VALUES (?, ?)", [self._next_row, text])
        self._next_row += 1
        return self._next_row - 1

    def add_document(self, key: str, fields: dict[str, str], signals: Json, corpus: Json | None) -> int:
        """Add a document and return its id."""
        row = (self._next_id, key, json.dumps(signals), json.dumps(corpus), *(fields[name] for name in TEXT_FIELDS))
        self._connection.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
        self._next_id += 1
        return self._next_id - 1

    def add_postings(self, postings: StoredPostings) -> None:
        self._connection.executemany("INSERT INTO postings VALUES (?, ?, ?, ?)", postings)

    def remove_postings(self, postings: StoredPostings) -> None:
        """Record that these postings of the base no longer count."""
        self._connection.executemany("INSERT INTO removed VALUES (?, ?, ?)", (row[:3] for row in postings))

    def add_vocabulary(self, tables: dict[str, str]) -> None:
        """Add the entries of JSON objects. `tables` maps the prefix for an object's keys to its text."""
        query = "INSERT INTO vocabulary SELECT ? || key, json_quote(value) FROM json_each(?)"
        self._connection.executemany(query, tables.items())

    def finish(self, places: list[tuple[int, int, int]], meta: Json, path: str, *, save: bool) -> Catalog:
        """Return the finished catalog. With `save`, also try to write it to `path`, or beside that if it is a patch."""
        numbers = array("I", [number for place in places for number in place])
        self._connection.execute("INSERT INTO places VALUES (?)", [numbers.tobytes()])
        self._connection.execute("CREATE INDEX by_term ON postings (term, field)")
        meta = meta | {"row_limit": self._next_row, "id_limit": self._next_id}
        patch_path = cache_files.patch(path)
        catalog: Catalog
        if self._base:
            fault = writing.seal(self._connection, meta | {"base": self._base.digest}, patch_path if save else None)
            catalog = PatchedCatalog(self._connection, patch_path)
            catalog.patched = self._base
        else:
            fault = writing.seal(self._connection, meta, path if save else None)
            catalog = Catalog(self._connection, path)
            if save and not fault:
                with suppress(OSError):
                    os.unlink(patch_path)
        catalog.save_fault = fault
        return catalog
