"""The few facts about a stored skill that are enough to find changes, to count, and to write the index file."""

import json
from pathlib import Path
from typing import NamedTuple

from skillstack.index.discovery import SKILL_FILE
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

    catalog: Catalog
    row: int
    root: Root
    document: int
    outline: Outline

    def record(self) -> Record:
        return Record.from_json(json.loads(self.catalog.text("records", self.row)), self.root, self.document)


def stored_skills(catalog: Catalog | None, first_id: int = 0) -> list[Stored]:
    """Return the catalog's skills in brief, in the order in which they were found. `first_id` shifts their ids."""
    if not catalog:
        return []
    roots, outlines = _roots(catalog), list(map(Outline._make, catalog.values("outlines")))
    return [
        Stored(catalog, row, roots[root], first_id + document, outlines[row])
        for row, root, document in catalog.places()
    ]


def with_rivals(skills: list[Stored], documents: set[int]) -> list[Stored]:
    """Return the skills of these documents, and all that share a name or a file with one, or hold one in a folder."""
    marks: set[str] = set()
    for skill in skills:
        if skill.document in documents:
            own = skill.outline
            marks.update([own.name.lower(), own.folder.lower(), own.real_path])
            marks.update(str(folder / SKILL_FILE) for folder in Path(own.path).parents)
    return [
        skill
        for skill in skills
        if not marks.isdisjoint(
            (skill.outline.name.lower(), skill.outline.folder.lower(), skill.outline.real_path, skill.outline.path)
        )
    ]


def records(catalog: Catalog, first_id: int = 0) -> list[Record]:
    """Return the catalog's records, with `first_id` added to each document id."""
    roots, stored = _roots(catalog), catalog.values("records")
    return [Record.from_json(stored[row], roots[root], first_id + document) for row, root, document in catalog.places()]


def _roots(catalog: Catalog) -> list[Root]:
    return [Root(**root) for root in catalog.meta["roots"]]
