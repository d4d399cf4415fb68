"""The text and signals that routing has for a skill, and an in-memory library of such documents."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from skillstack.files import Json
from skillstack.index.term_counts import TermCounts
from skillstack.language import vocabulary
from skillstack.routing.library import Skill
from skillstack.store.catalog import unpacked

if TYPE_CHECKING:
    from skillstack.routing.library import Postings, Signals

EXAMPLE_SIGNALS = ("positives", "negatives", "threshold")


@dataclass
class Document:
    """The searchable text and the signals of a skill. Identical copies of a skill share one document."""

    key: str
    fields: dict[str, str]
    signals: Json = field(default_factory=dict)
    corpus: Json | None = None
    counted: dict[str, TermCounts] = field(default_factory=dict)  # The fields whose terms are already counted.

    def term_counts(self) -> dict[str, TermCounts]:
        """Return the counted terms of every field."""
        for name, text in self.fields.items():
            if name not in self.counted:
                self.counted[name] = TermCounts.of(Counter(text.split()))
        return self.counted

    def signals_with(self, corpus: Json) -> Json:
        """Return the signals together with the corpus's examples and threshold."""
        return self.signals | {name: corpus[name] for name in EXAMPLE_SIGNALS}


class MemoryLibrary:
    """Documents that the router can rank without a catalog. Each skill is named by its document's key."""

    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.size = self.id_limit = len(documents)
        self.candidates: Sequence[int] = range(self.size)
        self._of_texts = _postings([(document.term_counts(), {}) for document in documents])
        self.set_signals([document.signals for document in documents])

    def set_signals(self, signals: list[Json]) -> None:
        """Replace every document's signals, and rebuild the postings that depend on them."""
        self._of_signals = _postings([({}, own) for own in signals])
        self._skills = []
        for document, own in zip(self.documents, signals, strict=True):
            key, texts = document.key, document.fields
            skill = Skill(key, key, False, texts["name"], texts["description"], texts["body"], cast("Signals", own))
            self._skills.append(skill)

    def postings(self, term: str) -> "list[Postings]":
        return [*self._of_texts.get(term, ()), *self._of_signals.get(term, ())]

    def skill(self, skill_id: int) -> Skill | None:
        return self._skills[skill_id]

    def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
        return vocabulary.with_models().look_up(keys)

    def named(self, names: Iterable[str]) -> dict[str, int]:
        wanted = set(names)
        return {document.key: number for number, document in enumerate(self.documents) if document.key in wanted}


def _postings(documents: list[tuple[dict[str, TermCounts], Json]]) -> "dict[str, list[Postings]]":
    """Return each term's postings, for documents that are given as their fields and signals."""
    from skillstack.index.postings import Inverter  # It loads NumPy, which is slow.

    inverter = Inverter()
    for number, (fields, signals) in enumerate(documents):
        inverter.add(number, fields, signals)
    by_term: dict[str, list[Postings]] = {}
    for term, name, ids, impacts in inverter.postings():
        by_term.setdefault(term, []).append(unpacked(name, ids, impacts))
    return by_term
