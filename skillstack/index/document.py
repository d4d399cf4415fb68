"""The text and signals that routing has for a skill, and an in-memory library of such documents."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, cast

from skillstack.files import Json
from skillstack.language import vocabulary
from skillstack.routing.library import Skill
from skillstack.store.catalog import TEXT_FIELDS, unpacked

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

    def signals_with(self, corpus: Json) -> Json:
        """Return the signals together with the corpus's examples and threshold."""
        return self.signals | {name: corpus[name] for name in EXAMPLE_SIGNALS}


def examples_text(signals: Json) -> str:
    """Return the terms of all positive examples as one text."""
    return " ".join(term for example in signals.get("positives", ()) for term in example)


class MemoryLibrary:
    """Documents that the router can rank without a catalog. Each skill is named by its document's key."""

    def __init__(self, documents: list[Document]) -> None:
        self.documents = documents
        self.size = len(documents)
        self.candidates: Sequence[int] = range(self.size)
        self._fields = {name: self._inverted(name, [d.fields[name] for d in documents]) for name in TEXT_FIELDS}
        self.set_signals([document.signals for document in documents])

    def set_signals(self, signals: list[Json]) -> None:
        """Replace every document's signals, and rebuild the postings that depend on them."""
        from skillstack.index.postings import invert_fits

        self._fields["examples"] = self._inverted("examples", list(map(examples_text, signals)))
        fits = [own.get("fits", {}) for own in signals]
        self._fields["kinds"] = {term: (ids, impacts) for term, ids, impacts in invert_fits(fits)}
        self._skills = []
        for document, own in zip(self.documents, signals, strict=True):
            key, texts = document.key, document.fields
            skill = Skill(key, key, False, texts["name"], texts["description"], texts["body"], cast("Signals", own))
            self._skills.append(skill)

    @staticmethod
    def _inverted(name: str, texts: list[str]) -> dict[str, tuple[bytes, bytes]]:
        # The import is here because loading NumPy takes longer than a build in which nothing has changed.
        from skillstack.index.postings import invert

        return {term: (ids, impacts) for term, ids, impacts in invert(name, texts)}

    def postings(self, term: str) -> "list[Postings]":
        return [unpacked(name, *held[term]) for name, held in self._fields.items() if term in held]

    def skill(self, skill_id: int) -> Skill | None:
        return self._skills[skill_id]

    def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
        return vocabulary.with_models().look_up(keys)

    def named(self, names: Iterable[str]) -> dict[str, int]:
        wanted = set(names)
        return {document.key: number for number, document in enumerate(self.documents) if document.key in wanted}
