"""Bring one catalog up to date with its roots, reading only the skills that changed."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from skillstack import limits
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.index import cache
from skillstack.index.catalog import Database, open_database
from skillstack.index.corpus import Overlays
from skillstack.index.discovery import Found, Walk
from skillstack.routing import weights
from skillstack.skill import Record, Root, spellings

if TYPE_CHECKING:
    from skillstack.index.reading import Document

Progress = Callable[[list[Found]], Iterable[Found]]

_TABLES = """
    CREATE TABLE skills (root INT, document INT, identity TEXT, record TEXT, listing TEXT);
    CREATE TABLE documents (id INTEGER PRIMARY KEY, key TEXT, signals TEXT, corpus TEXT,
                            name TEXT, description TEXT, opening TEXT, body TEXT);
    CREATE TABLE postings (term TEXT, field TEXT, ids BLOB, impacts BLOB);
"""
_TEXT_FIELDS = ("name", "description", "opening", "body")
_EXAMPLE_SIGNALS = ("positives", "negatives", "threshold")


@dataclass
class Changes:
    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


class Survey:
    """What is on disk now, from folder listings and `stat` alone."""

    def __init__(self, roots: list[Root], overlays: Overlays) -> None:
        self.roots = roots
        self.overlays = overlays
        walks = [Walk(root) for root in roots]
        self.folders = [folder for walk in walks for folder in walk.folders]
        self.found = [found for walk in walks for found in walk.found]
        if len(self.found) > limits.SKILLS:
            message = f"Found {len(self.found):,} skills; the limit is {limits.SKILLS:,}."
            raise SkillstackError("too_many_skills", message, "Remove a root with `index build --forget-root DIR`.")
        self.stamps = [found.stamp for found in self.found]

    @cached_property
    def digest(self) -> str:
        paths = [found.path for found in self.found]
        described = json.dumps([list(map(vars, self.roots)), self.overlays.stamp, paths, self.stamps])
        return hashlib.sha256(described.encode()).hexdigest()

    def changes_since(self, catalog: Database | None) -> Changes:
        before = {path: stamp for (path, _), (stamp, _, _) in _stored(catalog).items()}
        now = {found.path: stamp for found, stamp in zip(self.found, self.stamps, strict=True)}
        return Changes(
            [path for path in now if path not in before],
            [path for path in now if before.get(path, now[path]) != now[path]],
            [path for path in before if path not in now],
        )


@dataclass
class Refreshed:
    catalog: Database
    parsed: int = 0
    calibrated: int = 0


def refresh(path: str, survey: Survey, *, save: bool, progress: Progress = iter) -> Refreshed:
    def current() -> Refreshed | None:
        catalog = open_database(path)
        return Refreshed(catalog) if catalog and catalog.meta["digest"] == survey.digest else None

    if fresh := current():
        return fresh
    with cache.build_lock(path) if save else nullcontext():
        return current() or _Build(survey, open_database(path)).run(path, save, progress)


def records(catalog: Database, first_id: int = 0) -> Iterator[Record]:
    roots = [Root(**root) for root in catalog.meta["roots"]]
    for root, document, record in catalog.connection.execute("SELECT root, document, record FROM skills"):
        yield Record.from_json(json.loads(record), roots[root], first_id + document)


def outlines(catalog: Database) -> Iterator[tuple[str, str, str, int]]:
    """Each skill's root, real path, name and number of issues, at a fraction of the cost of its record."""
    query = (
        "SELECT root, json_extract(record, '$.real_path', '$.name'), json_array_length(record, '$.issues') FROM skills"
    )
    for root, texts, issues in catalog.connection.execute(query):
        real_path, name = json.loads(texts)
        yield catalog.meta["roots"][root]["path"], real_path, name, issues


def _stored(catalog: Database | None) -> dict[tuple[str, str], tuple[str, str, int]]:
    """By path and layout: the stamp, the overlay's stamp, and the row."""
    rows = catalog.connection.execute("SELECT rowid, identity FROM skills") if catalog else ()
    identities = ((row, json.loads(identity)) for row, identity in rows)
    return {(path, layout): (stamp, overlay, row) for row, (path, layout, stamp, overlay) in identities}


class _Build:
    def __init__(self, survey: Survey, previous: Database | None) -> None:
        self.survey = survey
        self.previous = previous
        self.stored = _stored(previous)
        self.connection = cache.new_database(_TABLES)
        self.ids: dict[str, int] = {}
        self.corpora: dict[str, Json] = {}
        self.parsed = self.calibrated = 0

    def run(self, path: str, save: bool, progress: Progress) -> Refreshed:
        root_numbers = {root: number for number, root in enumerate(self.survey.roots)}
        for found, stamp in zip(progress(self.survey.found), self.survey.stamps, strict=True):
            record, listing, document = self._unchanged(found, stamp) or self._read(found)
            overlay = self.survey.overlays.stamp_for(_corpus_names(record))
            identity = json.dumps([found.path, found.root.layout, stamp, overlay])
            row = (root_numbers[found.root], self._add(document), identity, json.dumps(record), listing)
            self.connection.execute("INSERT INTO skills VALUES (?, ?, ?, ?, ?)", row)
        gate = self._gate()
        self._index(self._trust_corpora(gate["verdicts"]))
        meta = {
            "digest": self.survey.digest,
            "roots": list(map(vars, self.survey.roots)),
            "size": len(self.ids),
            "corpora": {str(self.ids[key]): verdict for key, verdict in gate["verdicts"].items()},
            "gate": gate,
        }
        return Refreshed(cache.finish(self.connection, meta, path, save=save), self.parsed, self.calibrated)

    def _unchanged(self, found: Found, stamp: str) -> "tuple[Json, str, Document] | None":
        from skillstack.index.reading import Document

        old_stamp, overlay, row = self.stored.get((found.path, found.root.layout), ("", "", 0))
        if not self.previous or old_stamp != stamp:
            return None
        record, listing, key, signals, corpus, *texts = self.previous.connection.execute(
            "SELECT record, listing, key, signals, corpus, name, description, opening, body"
            " FROM skills JOIN documents ON id = document WHERE skills.rowid = ?",
            [row],
        ).fetchone()
        record = json.loads(record)
        if overlay != self.survey.overlays.stamp_for(_corpus_names(record)):
            return None
        authored = {name: value for name, value in json.loads(signals).items() if name not in _EXAMPLE_SIGNALS}
        return record, listing, Document(key, dict(zip(_TEXT_FIELDS, texts, strict=True)), authored, json.loads(corpus))

    def _read(self, found: Found) -> "tuple[Json, str, Document]":
        from skillstack.index.reading import read_skill

        reading = read_skill(found, self.survey.overlays)
        self.parsed += 1
        self.calibrated += bool(reading.document.corpus)
        return reading.record.to_json(), json.dumps(reading.listing), reading.document

    def _add(self, document: "Document") -> int:
        if document.key not in self.ids:
            number = self.ids[document.key] = len(self.ids)
            stored = json.dumps(document.signals), json.dumps(document.corpus)
            row = (number, document.key, *stored, *(document.fields[name] for name in _TEXT_FIELDS))
            self.connection.execute("INSERT INTO documents VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
            if document.corpus:
                claims = f"{document.fields['name']} {document.fields['description']}".split()
                self.corpora[document.key] = document.corpus | {"claims": list(dict.fromkeys(claims))}
        return self.ids[document.key]

    def _gate(self) -> Json:
        from skillstack.index.calibration import cross_skill_gate

        earlier: Json = self.previous.meta["gate"] if self.previous else {}
        return (
            earlier if earlier and earlier["verdicts"].keys() == self.corpora.keys() else cross_skill_gate(self.corpora)
        )

    def _trust_corpora(self, verdicts: Json) -> list[str]:
        """Give routing the corpora that passed, and return each document's examples field."""
        texts = [""] * len(self.ids)
        for key, corpus in self.corpora.items():
            if verdicts[key]["status"] == "ok":
                number = self.ids[key]
                texts[number] = " ".join(term for example in corpus["positives"] for term in example)
                (stored,) = self.connection.execute("SELECT signals FROM documents WHERE id = ?", [number]).fetchone()
                signals = json.loads(stored) | {name: corpus[name] for name in _EXAMPLE_SIGNALS}
                self.connection.execute("UPDATE documents SET signals = ? WHERE id = ?", [json.dumps(signals), number])
        return texts

    def _index(self, examples: list[str]) -> None:
        if not self.ids:
            return
        from skillstack.index.postings import invert

        for name in weights.FIELDS:
            column = f"SELECT {name} FROM documents ORDER BY id"
            texts = examples if name == "examples" else [text for (text,) in self.connection.execute(column)]
            rows = ((term, name, ids, impacts) for term, ids, impacts in invert(name, texts))
            self.connection.executemany("INSERT INTO postings VALUES (?, ?, ?, ?)", rows)
        self.connection.execute("CREATE INDEX by_term ON postings (term)")


def _corpus_names(record: Json) -> list[str]:
    return spellings(record["name"], record["folder"], record["plugin"])
