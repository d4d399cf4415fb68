"""BM25's term weights from rank-bm25, inverted so that the hook has only to add them up."""

from array import array
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy
from rank_bm25 import BM25Okapi

from skillstack.routing import weights
from skillstack.routing.signals.generalists import POSTING

_TERM = "term"


class TermWeights(BM25Okapi):  # type: ignore[misc]
    """Okapi's score for a term that occurs so many times in a field of such a length.

    The weight depends on nothing else, so one stand-in document for each such pair serves the whole library.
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


def invert(field: str, texts: list[str]) -> Iterator[tuple[str, bytes, bytes]]:
    """For each term, the documents that hold it (uint32) and its weight in each (float32)."""
    vocabulary: defaultdict[str, int] = defaultdict(count().__next__)
    shapes: defaultdict[tuple[int, int], int] = defaultdict(count().__next__)
    terms, shape_ids = [], []
    for held in map(str.split, texts):
        counts = Counter(held)
        shape_of = {times: shapes[times, len(held)] for times in set(counts.values())}
        terms.append(numpy.fromiter(map(vocabulary.__getitem__, counts), numpy.uint32, len(counts)))
        shape_ids.append(numpy.fromiter(map(shape_of.__getitem__, counts.values()), numpy.uint32, len(counts)))
    if not vocabulary:
        return
    by_shape = TermWeights(field, *map(list, zip(*shapes, strict=True))).weights().astype(numpy.float32)
    all_terms = numpy.concatenate(terms)
    order = numpy.argsort(all_terms, kind="stable")
    documents = numpy.repeat(numpy.arange(len(texts), dtype=numpy.uint32), list(map(len, terms)))[order].tobytes()
    impacts = by_shape[numpy.concatenate(shape_ids)[order]].tobytes()
    ends = (4 * numpy.cumsum(numpy.bincount(all_terms))).tolist()
    for term, start, end in zip(vocabulary, [0, *ends], ends, strict=False):
        yield term, documents[start:end], impacts[start:end]


def invert_fits(fits: list[dict[str, float]]) -> Iterator[tuple[str, bytes, bytes]]:
    """For each kind of work, the documents that serve it and how well."""
    for kind in sorted({kind for held in fits for kind in held}):
        serving = {number: held[kind] for number, held in enumerate(fits) if held.get(kind, 0.0) >= weights.GENERAL}
        yield POSTING + kind, array("I", serving).tobytes(), array("f", serving.values()).tobytes()
