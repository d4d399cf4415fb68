"""The reader for catalogs.

A catalog is a base file and, after small changes, a patch file. The patch holds the skills that the base lacks, and
says which of the base's documents are gone. Its rows and document ids continue after the base's.
"""

from __future__ import annotations

from bisect import bisect_left

from skillstack.store import cache_files, quick_json
from skillstack.store.database import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any

    from skillstack.routing.library import Postings, Signals

    Json = dict[str, Any]

TEXT_FIELDS = ("name", "description", "opening", "body")
NUMBER_BYTES = 4  # The size of a stored id, and of a stored impact.


class Catalog(Database):
    """A database of the skills in some roots, with the postings that rank them."""

    save_fault = ""  # If the catalog could not be saved, this says why.

    @property
    def base(self) -> Catalog:
        return self

    @property
    def size(self) -> int:
        """Return the number of documents. Identical copies of a skill share one."""
        return int(self.meta["size"])

    @property
    def id_limit(self) -> int:
        """Return a number above every document's id. The ids of removed documents stay unused."""
        return int(self.meta["id_limit"])

    @property
    def digest(self) -> str:
        """Return the digest of the files that the catalog was made from."""
        return str(self.meta["digest"])

    @property
    def numbering(self) -> str:
        """Return a text that is the same for two catalogs only if they give the same ids to the same documents."""
        return self.base.digest + self.digest

    def postings(self, term: str) -> list[Postings]:
        return self.rows("SELECT field, ids, impacts FROM postings WHERE term = ?", [term], unpacked)

    def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
        """Return the vocabulary entries for those keys that have any."""
        query = "SELECT key, entries FROM vocabulary WHERE key IN"
        return dict(self.base.rows_among(query, keys, lambda key, text: (key, quick_json.loads(text))))

    def document(self, number: int) -> tuple[str, str, str, Signals]:
        """Return a document's name, description and body as terms, and its author's signals."""
        query = "SELECT signals, name, description, body FROM documents WHERE id = ?"
        found: list[tuple[str, str, str, Signals]] = self._with_document(number).rows(
            query, [number], lambda signals, *texts: (*texts, quick_json.loads(signals))
        )
        return found[0]

    def whole_document(self, number: int) -> tuple[str, dict[str, str], Json, Json | None]:
        """Return a document's key, fields, signals and corpus."""

        def read(key: str, signals: str, corpus: str, *texts: str) -> tuple[Any, ...]:
            return key, dict(zip(TEXT_FIELDS, texts, strict=True)), quick_json.loads(signals), quick_json.loads(corpus)

        query = f"SELECT key, signals, corpus, {', '.join(TEXT_FIELDS)} FROM documents WHERE id = ?"
        return self._with_document(number).rows(query, [number], read)[0]  # type: ignore[no-any-return]

    def places(self) -> list[tuple[int, int, int]]:
        """Return each skill's row, root number and document id, in the order in which the skills were found."""
        (numbers,) = self.rows("SELECT numbers FROM places", (), lambda data: memoryview(data).cast("I").tolist())
        return list(zip(numbers[0::3], numbers[1::3], numbers[2::3], strict=True))

    def values(self, table: str) -> list[Any]:
        """Return every row of the table `outlines` or `records`, indexed by row. Some may be of removed skills."""
        # Parsing one large text is much faster than parsing many small ones.
        query = f"SELECT '[' || coalesce(group_concat(json), '') || ']' FROM {table}"
        return self.rows(query, (), quick_json.loads)[0]  # type: ignore[no-any-return]

    def text(self, table: str, row: int) -> bytes:
        """Return one row of the table `outlines`, `records` or `exports`, as JSON in UTF-8."""
        holder = self.base if row < self.base.meta["row_limit"] else self
        return holder.rows(f"SELECT CAST(json AS BLOB) FROM {table} WHERE id = ?", [row], bytes)[0]  # type: ignore[no-any-return]

    def _with_document(self, number: int) -> Catalog:
        return self.base if number < self.base.id_limit else self


class PatchedCatalog(Catalog):
    """A patch, read together with its base."""

    patched: Catalog

    @property
    def base(self) -> Catalog:
        return self.patched

    def postings(self, term: str) -> list[Postings]:
        """Return the base's postings without the removed documents, followed by the patch's."""
        query = "SELECT field, ids, impacts FROM postings WHERE term = ?"
        fields = {field: (ids, impacts) for field, ids, impacts in self.base.rows(query, [term])}
        for field, removed in self.rows("SELECT field, ids FROM removed WHERE term = ?", [term]):
            fields[field] = _without(*fields[field], removed)
        for field, ids, impacts in self.rows(query, [term]):
            earlier_ids, earlier_impacts = fields.get(field, (b"", b""))
            fields[field] = earlier_ids + ids, earlier_impacts + impacts
        return [unpacked(field, *fields[field]) for field in sorted(fields) if fields[field][0]]

    def values(self, table: str) -> list[Any]:
        return self.base.values(table) + super().values(table)


def open_catalog(path: str) -> Catalog | None:
    """Return the saved catalog with its patch, or None if there is none. A patch of another base is ignored."""
    base = Catalog.open(path)
    patch = PatchedCatalog.open(cache_files.patch(path)) if base else None
    if not base or not patch or patch.meta["base"] != base.digest:
        return base
    patch.patched = base
    return patch


def _without(ids: bytes, impacts: bytes, removed: bytes) -> tuple[bytearray, bytearray]:
    """Return stored postings without the documents in `removed`."""
    numbers, kept_ids, kept_impacts = memoryview(ids).cast("I"), bytearray(ids), bytearray(impacts)
    for number in reversed(memoryview(removed).cast("I")):
        at = NUMBER_BYTES * bisect_left(numbers, number)
        del kept_ids[at : at + NUMBER_BYTES], kept_impacts[at : at + NUMBER_BYTES]
    return kept_ids, kept_impacts


def unpacked(field: str, ids: bytes, impacts: bytes) -> Postings:
    """Return stored postings with their bytes read as integer ids and float impacts."""
    return field, memoryview(ids).cast("I"), memoryview(impacts).cast("f")
