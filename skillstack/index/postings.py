"""The inverted index. BM25 weights are computed here with rank-bm25, so the hook only has to add them up."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, count
from typing import Any

import numpy
from rank_bm25 import BM25Okapi

from skillstack.files import Json
from skillstack.index.term_counts import TermCounts
from skillstack.routing import weights
from skillstack.routing.signals.generalists import POSTING
from skillstack.store.catalog import NUMBER_BYTES, TEXT_FIELDS

_TERM = "term"


class TermWeights(BM25Okapi):  # type: ignore[misc]
    """The Okapi BM25 weight for each pair of a term's count and a field's length.

    The weight depends on nothing else, so one dummy document for each pair is enough for the whole library.
    """

    def __init__(self, field: str, counts: list[int], lengths: list[int]) -> None:
        _, self.b, self.avgdl = weights.FIELDS[field]
        self.k1 = weights.SATURATION
        self.corpus_size = len(counts)
        self.doc_freqs = [{_TERM: count} for count in counts]
        self.doc_len = lengths
        self.idf = {_TERM: 1.0}  # The hook applies rarity, over the user's and the project's skills together.

    def weights(self) -> Any:
        return self.get_scores([_TERM])


class Inverter:
    """The postings of all fields, for documents that are added in the order of their ids."""

    def __init__(self) -> None:
        self._fields = {name: _FieldInverter(name) for name in (*TEXT_FIELDS, "examples")}
        self._fits: dict[str, dict[int, float]] = defaultdict(dict)

    def add(self, number: int, fields: dict[str, TermCounts], signals: Json) -> None:
        for name, counted in fields.items():
            self._fields[name].add(number, counted)
        if examples := signals.get("positives"):
            self._fields["examples"].add(number, TermCounts.of(Counter(chain.from_iterable(examples))))
        for kind, fit in signals.get("fits", {}).items():
            self._fits[kind][number] = fit

    def postings(self) -> Iterator[tuple[str, str, bytes, bytes]]:
        """Yield each term and field, the ids of the documents that have it (uint32), and its weights (float32).

        A kind of work is stored like a term, with how well each general skill fits it.
        """
        for field in self._fields.values():
            yield from field.postings()
        for kind, fits in self._fits.items():
            yield POSTING + kind, "kinds", array("I", fits).tobytes(), array("f", fits.values()).tobytes()


class _FieldInverter:
    """The terms of one field in every document, as numbers."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._numbers: defaultdict[str, int] = defaultdict(count().__next__)  # A new term gets the next number.
        self._documents: list[int] = []
        self._lengths: list[int] = []
        self._sizes: list[int] = []  # The number of different terms in each document.
        self._terms, self._counts = array("I"), array("I")

    def add(self, number: int, counted: TermCounts) -> None:
        self._documents.append(number)
        self._lengths.append(counted.length)
        self._sizes.append(len(counted.counts))
        self._terms.fromlist(list(map(self._numbers.__getitem__, counted.terms.split())))
        self._counts.extend(counted.counts)

    def postings(self) -> Iterator[tuple[str, str, bytes, bytes]]:
        if not self._numbers:
            return
        terms = numpy.frombuffer(self._terms, numpy.uint32)
        order = numpy.argsort(terms, kind="stable")
        documents = numpy.repeat(numpy.array(self._documents, numpy.uint32), self._sizes)[order].tobytes()
        impacts = self._weights()[order].tobytes()
        ends = (NUMBER_BYTES * numpy.cumsum(numpy.bincount(terms))).tolist()
        for term, start, end in zip(self._numbers, [0, *ends], ends, strict=False):
            yield term, self._name, documents[start:end], impacts[start:end]

    def _weights(self) -> Any:
        """Return the weight of each term in each document, in the order in which they were added."""
        # A count and a length are joined into one number, so that NumPy can find the pairs that differ.
        scale = max(self._lengths) + 1
        pairs = numpy.array(self._counts, numpy.int64) * scale + numpy.repeat(self._lengths, self._sizes)
        ordered = numpy.sort(pairs)
        different = ordered[numpy.diff(ordered, prepend=-1) > 0]  # `numpy.unique` would import more of NumPy.
        counts, lengths = numpy.divmod(different, scale)
        by_pair = TermWeights(self._name, counts.tolist(), lengths.tolist()).weights().astype(numpy.float32)
        return by_pair[numpy.searchsorted(different, pairs)]
