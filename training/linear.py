"""Helpers that fit a logistic regression on named features, and write its weights."""

import json
from typing import Any

import numpy
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from skillstack.language import kinds


class Table:
    """A sparse matrix with a row for each example and a column for each feature."""

    def __init__(self, examples: list[dict[str, float]]) -> None:
        vectorizer = DictVectorizer()
        self.matrix = vectorizer.fit_transform(examples).tocsr()
        self.matrix.indices = self.matrix.indices.astype(numpy.int32)  # liblinear needs 32-bit indices.
        self.matrix.indptr = self.matrix.indptr.astype(numpy.int32)
        self.names: list[str] = vectorizer.feature_names_

    def fit(self, labels: Any, importance: Any, freedom: float, least: float = 0.0) -> Any:
        """Return a weight for each column. Rows of importance 0 are left out. Less `freedom` gives smaller weights.

        Features whose weight is under `least` are dropped, and the others are fitted again without them.
        """
        used = importance > 0
        is_wide = self.matrix.shape[1] > 1000
        model = LogisticRegression(
            C=freedom,
            solver="liblinear",
            dual=is_wide,
            fit_intercept=False,
            tol=0.01 if is_wide else 1e-6,
            max_iter=1000,
            random_state=0,
        )
        matrix = self.matrix[used]
        fitted = model.fit(matrix, labels[used], sample_weight=importance[used]).coef_[0]
        if least:
            kept = abs(fitted) >= least
            fitted = numpy.zeros(len(kept))
            fitted[kept] = model.fit(matrix[:, kept], labels[used], sample_weight=importance[used]).coef_[0]
        return fitted


def save(name: str, model: dict[str, Any]) -> None:
    """Write a model with one feature per line, and clear the cache so that this process reads the new weights."""
    lines = (f"{json.dumps(key, ensure_ascii=False)}: {json.dumps(model[key])}" for key in sorted(model))
    (kinds.MODELS / f"{name}.json").write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")
    kinds.model.cache_clear()
