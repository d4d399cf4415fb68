"""Bring one catalog up to date with its roots, reading only the skills that changed."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property

from skillstack import limits
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.index.corpus import Overlays
from skillstack.index.discovery import Found, Walk
from skillstack.index.document import EXAMPLE_SIGNALS, Document, examples_text
from skillstack.index.skill import Record, Root, spellings
from skillstack.store import writing
from skillstack.store.catalog import TEXT_FIELDS, Catalog
from skillstack.store.catalog_writer import CatalogWriter
from skillstack.store.database import DamagedError

Progress = Callable[[list[Found]], Iterable[Found]]


@dataclass
class Changes:
    """The paths of the skills that were added, changed or removed since a catalog was built."""

    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


class Survey:
    """The skills that are on disk now, found by listing folders and calling `stat`. No skill file is read."""

    def __init__(self, roots: list[Root], overlays: Overlays) -> None:
        self.roots = roots
        self.overlays = overlays
        walks = [Walk(root) for root in roots]
        self.folders = {walk.root: walk.folders for walk in walks}
        self.found = [found for walk in walks for found in walk.found]
        if len(self.found) > limits.SKILLS:
            message = f"Found {len(self.found):,} skills; the limit is {limits.SKILLS:,}."
            raise SkillstackError("too_many_skills", message, "Remove a root with `index build --forget-root DIR`.")
        self.stamps = [found.stamp for found in self.found]

    @cached_property
    def digest(self) -> str:
        """Return a hash that changes whenever a root, an overlay or a skill's file changes."""
        paths = [found.path for found in self.found]
        described = json.dumps([list(map(vars, self.roots)), self.overlays.stamp, paths, self.stamps])
        return hashlib.sha256(described.encode()).hexdigest()

    def changes_since(self, catalog: Catalog | None) -> Changes:
        before = {path: stamp for (path, _), (stamp, _, _) in _stored(catalog).items()}
        now = {found.path: stamp for found, stamp in zip(self.found, self.stamps, strict=True)}
        return Changes(
            new=[path for path in now if path not in before],
            changed=[path for path in now if path in before and before[path] != now[path]],
            missing=[path for path in before if path not in now],
        )


@dataclass
class Refreshed:
    """An up-to-date catalog, and how many skills had to be parsed and calibrated for it."""

    catalog: Catalog
    parsed: int = 0
    calibrated: int = 0


def refresh(path: str, survey: Survey, *, save: bool, progress: Progress = iter) -> Refreshed:
    """Return the catalog at `path`, first rebuilding it if it is damaged or does not match the survey."""

    def from_nothing() -> Refreshed:
        return _Build(survey, None).run(path, save, progress)

    def current() -> Refreshed | None:
        catalog = Catalog.open(path)
        if not catalog or catalog.digest != survey.digest:
            return None
        catalog.remake = lambda: from_nothing().catalog
        return Refreshed(catalog)

    if fresh := current():
        return fresh
    with writing.build_lock(path) if save else nullcontext():
        try:
            # Another process may have built it while this one waited for the lock.
            return current() or _Build(survey, Catalog.open(path)).run(path, save, progress)
        except DamagedError:
            return from_nothing()


def records(catalog: Catalog, first_id: int = 0) -> Iterator[Record]:
    """Yield the catalog's records, with `first_id` added to each document id."""
    roots = [Root(**root) for root in catalog.meta["roots"]]
    for root, document, record in catalog.records():
        yield Record.from_json(record, roots[root], first_id + document)


def _stored(catalog: Catalog | None) -> dict[tuple[str, str], tuple[str, str, int]]:
    """Return each stored skill's stamp, overlay stamp and row, keyed by its path and layout."""
    identities = catalog.identities() if catalog else ()
    return {(path, layout): (stamp, overlay, row) for row, (path, layout, stamp, overlay) in identities}


class _Build:
    """One build of a catalog. It copies unchanged skills from the previous catalog."""

    def __init__(self, survey: Survey, previous: Catalog | None) -> None:
        self.survey = survey
        self.previous = previous
        self.stored = _stored(previous)
        self.writer = CatalogWriter()
        self.ids: dict[str, int] = {}
        self.fits: list[dict[str, float]] = []
        self.with_corpus: list[Document] = []
        self.parsed = self.calibrated = 0

    def run(self, path: str, save: bool, progress: Progress) -> Refreshed:
        """Build the catalog and return it. With `save`, also write it to `path`."""
        root_numbers = {root: number for number, root in enumerate(self.survey.roots)}
        for found, stamp in zip(progress(self.survey.found), self.survey.stamps, strict=True):
            record, listing, document = self._unchanged(found, stamp) or self._read(found)
            identity = [found.path, found.root.layout, stamp, self.survey.overlays.stamp_for(_corpus_names(record))]
            self.writer.add_skill(root_numbers[found.root], self._add(document), identity, record, listing)
        gate = self._gate()
        self._index(self._trust_corpora(gate["verdicts"]))
        meta = {
            "digest": self.survey.digest,
            "roots": list(map(vars, self.survey.roots)),
            "size": len(self.ids),
            "corpora": {str(self.ids[key]): verdict for key, verdict in gate["verdicts"].items()},
            "gate": gate,
        }
        return Refreshed(self.writer.finish(meta, path, save=save), self.parsed, self.calibrated)

    def _unchanged(self, found: Found, stamp: str) -> tuple[Json, Json, Document] | None:
        """Return a skill's stored record, listing and document, or None if it must be read again."""
        old_stamp, overlay, row = self.stored.get((found.path, found.root.layout), ("", "", 0))
        if not self.previous or old_stamp != stamp:
            return None
        record, listing, key, fields, signals, corpus = self.previous.entry(row)
        if overlay != self.survey.overlays.stamp_for(_corpus_names(record)):
            return None
        authored = {name: value for name, value in signals.items() if name not in EXAMPLE_SIGNALS}
        return record, listing, Document(key, fields, authored, corpus)

    def _read(self, found: Found) -> tuple[Json, Json, Document]:
        """Parse a skill, and return its record, listing and document."""
        from skillstack.index.parsing import read_skill

        reading = read_skill(found, self.survey.overlays)
        self.parsed += 1
        if reading.document.corpus:
            self.calibrated += 1
        return reading.record.to_json(), reading.listing, reading.document

    def _add(self, document: Document) -> int:
        """Return the document's id, adding the document if it is new."""
        if document.key not in self.ids:
            number = self.ids[document.key] = len(self.ids)
            self.writer.add_document(number, document.key, document.fields, document.signals, document.corpus)
            self.fits.append(document.signals.get("fits", {}))
            if document.corpus:
                self.with_corpus.append(document)
        return self.ids[document.key]

    def _gate(self) -> Json:
        """Return the result of the cross-skill gate. The previous result is reused if no corpus has changed."""
        from skillstack.index.calibration import cross_skill_gate

        earlier: Json = self.previous.meta["gate"] if self.previous else {}
        if earlier and earlier["verdicts"].keys() == {document.key for document in self.with_corpus}:
            return earlier
        return cross_skill_gate(self.with_corpus)

    def _trust_corpora(self, verdicts: Json) -> list[str]:
        """Add the corpora that passed the gate to the signals, and return each document's examples field."""
        texts = [""] * len(self.ids)
        for document in self.with_corpus:
            if document.corpus and verdicts[document.key]["status"] == "ok":
                number, signals = self.ids[document.key], document.signals_with(document.corpus)
                texts[number] = examples_text(signals)
                self.writer.set_signals(number, signals)
        return texts

    def _index(self, examples: list[str]) -> None:
        """Write the postings of every field, and the vocabulary if this is the user's catalog."""
        from skillstack.language import vocabulary

        # The vocabulary is never looked up in a project's catalog.
        if not any(root.project for root in self.survey.roots):
            self.writer.add_vocabulary(vocabulary.stored_rows())
        if not self.ids:
            return
        from skillstack.index.postings import invert, invert_fits

        for name in TEXT_FIELDS:
            self.writer.add_postings(name, invert(name, self.writer.texts(name)))
        self.writer.add_postings("examples", invert("examples", examples))
        self.writer.add_postings("kinds", invert_fits(self.fits))


def _corpus_names(record: Json) -> list[str]:
    return spellings(record["name"], record["folder"], record["plugin"])
