"""One update of a catalog. A small change becomes a patch, and a large one a new base."""

from collections.abc import Iterator

from skillstack.files import Json
from skillstack.index import names_lexicon, workers
from skillstack.index.document import EXAMPLE_SIGNALS, Document
from skillstack.index.outline import Stored, stored_skills
from skillstack.index.survey import Progress, Survey
from skillstack.index.workers import Entry
from skillstack.store.catalog import Catalog
from skillstack.store.catalog_writer import CatalogWriter

PATCH_SKILLS = 200  # A patch adds at most this many skills, and removes at most this many. Each update rewrites it.


class Update:
    """The work of making a catalog that matches a survey. No skill that `previous` holds is parsed again."""

    def __init__(self, survey: Survey, previous: Catalog | None) -> None:
        self.survey = survey
        self.previous = previous
        self.parsed = self.calibrated = 0
        in_base = stored_skills(previous.base) if previous else []
        in_patch = stored_skills(previous) if previous and previous.base is not previous else []
        from_base = self._current(in_base)
        self._unchanged = self._current(in_patch) | from_base
        kept = from_base.keys() & survey.stamps
        is_small = max(len(survey.stamps), len(in_base)) - len(kept) <= PATCH_SKILLS
        self._base = previous.base if previous and is_small else None
        self._kept = kept if self._base else set()  # The stamps of the skills that stay in the base.
        self._base_ids = {skill.outline.key: skill.document for skill in in_base} if self._base else {}
        self._writer = CatalogWriter(self._base)
        self._ids: dict[str, int] = {}  # The id of each document, by its key.
        self._with_corpus: dict[str, Document | int] = {}  # Each is a document, or its id in the previous catalog.

    def _current(self, skills: list[Stored]) -> dict[str, Stored]:
        """Return the skills by their stamps, without those whose corpus in an overlay has changed."""
        stamp_for = self.survey.overlays.stamp_for
        return {s.outline.stamp: s for s in skills if s.outline.overlay_stamp == stamp_for(s.outline.spellings)}

    def run(self, path: str, save: bool, progress: Progress) -> Catalog:
        """Make the catalog and return it. With `save`, also write it to `path`."""
        survey = self.survey
        changed = [pair for pair in zip(survey.found, survey.stamps, strict=True) if pair[1] not in self._unchanged]
        with workers.parsing(changed, survey.overlays) as entries:
            # The workers have started, so this slow import and the vocabulary do not delay them.
            from skillstack.index.postings import Inverter

            self._inverter = Inverter()
            self._add_vocabulary()
            shown = survey.found if self._base else progress(survey.found)
            added = [self._add_skill(stamp, entries) for _, stamp in zip(shown, survey.stamps, strict=True)]
        if save and changed:
            names_lexicon.save()
        gate = self._gate()
        self._add_corpora(gate["verdicts"])
        self._writer.add_postings(self._inverter.postings())
        if self._base:
            gone = Inverter()
            for number in sorted(set(self._base_ids.values()).difference(self._ids.values())):
                key, fields, signals, _ = self._base.whole_document(number)
                gone.add(number, Document(key, fields).term_counts(), signals)
            self._writer.remove_postings(gone.postings())
        root_numbers = {id(root): number for number, root in enumerate(survey.roots)}
        places = [
            (row, root_numbers[id(found.root)], self._ids[key])
            for found, (row, key) in zip(survey.found, added, strict=True)
        ]
        meta = {"digest": survey.digest, "roots": list(map(vars, survey.roots)), "size": len(self._ids), "gate": gate}
        return self._writer.finish(places, meta, path, save=save)

    def _add_vocabulary(self) -> None:
        """Add the vocabulary to a new base of the user's skills. It is never looked up in a project's catalog."""
        from skillstack.language import vocabulary

        if not self._base and not any(root.project for root in self.survey.roots):
            self._writer.add_vocabulary(vocabulary.stored_tables())

    def _add_skill(self, stamp: str, entries: Iterator[Entry]) -> tuple[int, str]:
        """Keep, copy or take the next parsed skill. Return its row and its document's key."""
        stored = self._unchanged.get(stamp)
        if stored and stamp in self._kept:
            key = stored.outline.key
            if stored.outline.has_corpus:
                self._with_corpus.setdefault(key, stored.document)
            else:
                self._ids[key] = stored.document
            return stored.row, key
        entry = self._copied(stored) if stored else next(entries)
        document = entry.document
        if not stored:
            self.parsed += 1
            self.calibrated += entry.outline.has_corpus
        if document.corpus:
            self._with_corpus.setdefault(document.key, document)
        elif document.key in self._base_ids:
            self._ids[document.key] = self._base_ids[document.key]
        elif document.key not in self._ids:
            self._add_document(document, document.signals)
        return self._writer.add_skill(entry.outline, entry.record, entry.export), document.key

    def _copied(self, stored: Stored) -> Entry:
        """Return a skill's entry from the previous catalog."""
        record, export = (stored.catalog.text(table, stored.row).decode() for table in ("records", "exports"))
        return Entry(stored.outline, record, export, self._document(stored.document))

    def _document(self, held: Document | int) -> Document:
        """Return the document, read from the previous catalog if only its id is given."""
        if isinstance(held, Document):
            return held
        assert self.previous
        key, fields, signals, corpus = self.previous.whole_document(held)
        authored = {name: value for name, value in signals.items() if name not in EXAMPLE_SIGNALS}
        return Document(key, fields, authored, corpus)

    def _add_document(self, document: Document, signals: Json) -> None:
        number = self._writer.add_document(document.key, document.fields, signals, document.corpus)
        self._ids[document.key] = number
        self._inverter.add(number, document.term_counts(), signals)

    def _gate(self) -> Json:
        """Return the result of the cross-skill gate. The previous result is reused if no corpus has changed."""
        earlier: Json = self.previous.meta["gate"] if self.previous else {}
        if earlier and list(earlier["verdicts"]) == list(self._with_corpus):
            return earlier
        from skillstack.index.calibration import cross_skill_gate

        return cross_skill_gate(list(map(self._document, self._with_corpus.values())))

    def _add_corpora(self, verdicts: Json) -> None:
        """Add the documents that have a corpus. Its examples become signals only if it passed the gate."""
        for key, held in self._with_corpus.items():
            is_trusted = verdicts[key]["status"] == "ok"
            in_base = self._base.meta["gate"]["verdicts"].get(key) if self._base else None
            if in_base and is_trusted == (in_base["status"] == "ok"):
                self._ids[key] = self._base_ids[key]
                continue
            document = self._document(held)
            corpus = document.corpus
            self._add_document(document, document.signals_with(corpus) if corpus and is_trusted else document.signals)
