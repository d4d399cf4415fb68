"""The inverted index. BM25 weights are computed here with rank-bm25, so the hook only has to add them up."""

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


def invert(field: str, texts: list[str]) -> Iterator[tuple[str, bytes, bytes]]:
    """Yield each term, the ids of the documents that have it (uint32), and its weight in each (float32)."""
    # Both tables give each new key the next number. A shape is a term's count and the length of its text.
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
    shape_counts = [times for times, _ in shapes]
    shape_lengths = [length for _, length in shapes]
    by_shape = TermWeights(field, shape_counts, shape_lengths).weights().astype(numpy.float32)
    all_terms = numpy.concatenate(terms)
    order = numpy.argsort(all_terms, kind="stable")
    documents = numpy.repeat(numpy.arange(len(texts), dtype=numpy.uint32), list(map(len, terms)))[order].tobytes()
    impacts = by_shape[numpy.concatenate(shape_ids)[order]].tobytes()
    ends = (4 * numpy.cumsum(numpy.bincount(all_terms))).tolist()  # Each id and each weight takes 4 bytes.
    for term, start, end in zip(vocabulary, [0, *ends], ends, strict=False):
        yield term, documents[start:end], impacts[start:end]


def invert_fits(fits: list[dict[str, float]]) -> Iterator[tuple[str, bytes, bytes]]:
    """Yield each kind of work, the ids of the general skills for it, and how well each one fits."""
    for kind in sorted({kind for held in fits for kind in held}):
        serving = {number: held[kind] for number, held in enumerate(fits) if held.get(kind, 0.0) >= weights.GENERAL}
        yield POSTING + kind, array("I", serving).tobytes(), array("f", serving.values()).tobytes()
