"""The few facts about a stored skill that are enough to find changes, to count, and to write the index file."""

from typing import NamedTuple

from skillstack.index.skill import Record, Root, spellings
from skillstack.store.catalog import Catalog


class Outline(NamedTuple):
    """A stored skill in brief. Reading all outlines is much faster than reading all records."""

    stamp: str  # It changes whenever the skill's root, path or files do.
    overlay_stamp: str
    key: str  # The key of its document.
    has_corpus: bool
    id: str
    path: str
    real_path: str
    name: str
    folder: str
    plugin: str
    has_issues: bool
    references: dict[str, str]

    @property
    def spellings(self) -> list[str]:
        return spellings(self.name, self.folder, self.plugin)


class Stored(NamedTuple):
    """A skill in a catalog."""

    row: int
    root: Root
    document: int
    outline: Outline


def stored_skills(catalog: Catalog | None) -> list[Stored]:
    """Return the catalog's skills in brief, in the order in which they were found."""
    if not catalog:
        return []
    roots, outlines = _roots(catalog), catalog.values("outlines")
    return [
        Stored(row, roots[root], document, Outline._make(outlines[row])) for row, root, document in catalog.places()
    ]


def records(catalog: Catalog, first_id: int = 0) -> list[Record]:
    """Return the catalog's records, with `first_id` added to each document id."""
    roots, stored = _roots(catalog), catalog.values("records")
    return [Record.from_json(stored[row], roots[root], first_id + document) for row, root, document in catalog.places()]


def _roots(catalog: Catalog) -> list[Root]:
    return [Root(**root) for root in catalog.meta["roots"]]
