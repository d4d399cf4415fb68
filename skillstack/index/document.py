"""What routing knows of a skill, and a library of such documents in memory."""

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
    """Identical copies of a skill share one."""

    key: str
    fields: dict[str, str]
    signals: Json = field(default_factory=dict)
    corpus: Json | None = None

    def signals_with(self, corpus: Json) -> Json:
        return self.signals | {name: corpus[name] for name in EXAMPLE_SIGNALS}


def examples_text(signals: Json) -> str:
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
        from skillstack.index.postings import invert_fits

        self._fields["examples"] = self._inverted("examples", list(map(examples_text, signals)))
        self._fields["kinds"] = {
            term: (ids, fits) for term, ids, fits in invert_fits([s.get("fits", {}) for s in signals])
        }
        self._skills = [
            Skill(
                d.key, d.key, False, d.fields["name"], d.fields["description"], d.fields["body"], cast("Signals", own)
            )
            for d, own in zip(self.documents, signals, strict=True)
        ]

    @staticmethod
    def _inverted(name: str, texts: list[str]) -> dict[str, tuple[bytes, bytes]]:
        from skillstack.index.postings import invert  # NumPy takes longer to load than an unchanged build.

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
