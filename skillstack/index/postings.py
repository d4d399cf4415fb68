"""BM25 statistics from rank-bm25, inverted so that the hook has only to add them up."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy
from rank_bm25 import BM25Okapi

from skillstack.routing import weights

_BATCH = 1000  # rank-bm25 keeps a dictionary per document, so it gets a few at a time.


class FieldModel(BM25Okapi):  # type: ignore[misc]
    """One field's BM25."""

    def __init__(self, field: str, texts: list[str]) -> None:
        _, normalisation, usual_length = weights.FIELDS[field]
        super().__init__((text.split() for text in texts), k1=weights.SATURATION, b=normalisation)
        self.avgdl = usual_length

    def _calc_idf(self, nd: dict[str, int]) -> None:
        """The hook applies rarity itself, over the user's and the project's skills together."""


def invert(field: str, texts: list[str]) -> Iterator[tuple[str, bytes, bytes]]:
    """For each term, the documents that hold it (uint32) and their term-frequency factors (float32)."""
    vocabulary: defaultdict[str, int] = defaultdict(lambda: len(vocabulary))
    terms, documents, impacts = [], [], []
    for start in range(0, len(texts), _BATCH):
        model = FieldModel(field, texts[start : start + _BATCH])
        sizes = list(map(len, model.doc_freqs))
        counts = numpy.fromiter(chain.from_iterable(map(dict.values, model.doc_freqs)), numpy.float64)
        lengths = numpy.repeat(model.doc_len, sizes)
        damping = model.k1 * (1 - model.b + model.b * lengths / model.avgdl)
        impacts.append((counts * (model.k1 + 1) / (counts + damping)).astype(numpy.float32))
        terms.append(numpy.fromiter(map(vocabulary.__getitem__, chain.from_iterable(model.doc_freqs)), numpy.uint32))
        documents.append(numpy.repeat(numpy.arange(start, start + len(sizes), dtype=numpy.uint32), sizes))
    if not vocabulary:
        return
    all_terms = numpy.concatenate(terms)
    order = numpy.argsort(all_terms, kind="stable")
    all_documents = numpy.concatenate(documents)[order].tobytes()
    all_impacts = numpy.concatenate(impacts)[order].tobytes()
    ends = (4 * numpy.cumsum(numpy.bincount(all_terms))).tolist()
    for term, start, end in zip(vocabulary, [0, *ends], ends, strict=False):
        yield term, all_documents[start:end], all_impacts[start:end]
