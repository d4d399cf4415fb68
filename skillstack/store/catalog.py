"""The reader for catalogs."""

from __future__ import annotations

from skillstack.store import quick_json
from skillstack.store.database import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from skillstack.routing.library import Postings, Signals

    Json = dict[str, Any]

TEXT_FIELDS = ("name", "description", "opening", "body")


class Catalog(Database):
    """A database of the skills in some roots, with the postings that rank them."""

    save_fault = ""  # If the catalog could not be saved, this says why.

    @property
    def size(self) -> int:
        """Return the number of documents. Identical copies of a skill share one."""
        return int(self.meta["size"])

    @property
    def digest(self) -> str:
        return str(self.meta["digest"])

    def postings(self, term: str) -> list[Postings]:
        return self.rows("SELECT field, ids, impacts FROM postings WHERE term = ?", [term], unpacked)

    def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
        """Return the vocabulary entries for those keys that have any."""
        query = "SELECT key, entries FROM vocabulary WHERE key IN"
        return dict(self.rows_among(query, keys, lambda key, text: (key, quick_json.loads(text))))

    def document(self, number: int) -> tuple[str, str, str, Signals]:
        """Return a document's name, description and body as terms, and its author's signals."""
        query = "SELECT signals, name, description, body FROM documents WHERE id = ?"
        found: list[tuple[str, str, str, Signals]] = self.rows(
            query, [number], lambda signals, *texts: (*texts, quick_json.loads(signals))
        )
        return found[0]

    def records(self) -> list[tuple[int, int, Json]]:
        """Return each skill's root number, document number and record."""
        return self.rows(
            "SELECT root, document, record FROM skills",
            (),
            lambda root, document, text: (root, document, quick_json.loads(text)),
        )

    def listings(self) -> list[Json]:
        """Return each skill's listing, in the same order as `records`."""
        return self.rows("SELECT listing FROM skills", (), quick_json.loads)

    def outlines(self) -> list[tuple[str, str, str, int]]:
        """Return each skill's root, real path, name and number of issues. This is much faster than `records`."""
        columns = "root, json_extract(record, '$.real_path', '$.name'), json_array_length(record, '$.issues')"
        roots = self.meta["roots"]
        return self.rows(
            f"SELECT {columns} FROM skills",
            (),
            lambda root, path_and_name, issues: (roots[root]["path"], *quick_json.loads(path_and_name), issues),
        )

    def identities(self) -> list[tuple[int, list[str]]]:
        """Return each skill's row number, and the values that show whether the skill has changed."""
        return self.rows("SELECT rowid, identity FROM skills", (), lambda row, text: (row, quick_json.loads(text)))

    def entry(self, row: int) -> tuple[Json, Json, str, dict[str, str], Json, Json | None]:
        """Return a skill's record and listing, and its document's key, fields, signals and corpus."""

        def read(record: str, listing: str, key: str, signals: str, corpus: str, *texts: str) -> tuple[Any, ...]:
            fields = dict(zip(TEXT_FIELDS, texts, strict=True))
            return (
                quick_json.loads(record),
                quick_json.loads(listing),
                key,
                fields,
                quick_json.loads(signals),
                quick_json.loads(corpus),
            )

        columns = f"record, listing, key, signals, corpus, {', '.join(TEXT_FIELDS)}"
        query = f"SELECT {columns} FROM skills JOIN documents ON id = document WHERE skills.rowid = ?"
        return self.rows(query, [row], read)[0]  # type: ignore[no-any-return]


def unpacked(field: str, ids: bytes, impacts: bytes) -> Postings:
    """Return stored postings with their bytes read as integer ids and float impacts."""
    return field, memoryview(ids).cast("I"), memoryview(impacts).cast("f")
