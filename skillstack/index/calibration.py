"""Calibration, which decides how far each corpus can be trusted by leaving one example out at a time.

Similarity does not depend on the library, so a skill's threshold is computed once, when its corpus is read. Only the
cross-skill gate looks at all corpora, and it runs again only when one of them changes.
"""

from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from skillstack.files import Json
from skillstack.index.corpus import Corpus
from skillstack.index.document import Document, MemoryLibrary
from skillstack.routing import weights
from skillstack.routing.prompt.request import Request, request_terms
from skillstack.routing.signals.ranking import Ranker
from skillstack.routing.signals.similarity import nearest

MIN_POSITIVES = 8
MIN_NEGATIVES = 2
MIN_THRESHOLD = 0.1
OWN_F1 = 0.60
CROSS_SKILL_F1 = 0.55
POOLED_F1 = 0.70
HINTED = 3
FOLDS = 10
_KINDS = ("positives", "negatives")


def f_score(hits: int, false_hits: int, misses: int, beta: float = 1) -> float:
    """Return the F-beta score, or 0 if there are no hits. A larger `beta` gives recall more weight."""
    weighted = (1 + beta**2) * hits
    return weighted / (weighted + beta**2 * misses + false_hits) if hits else 0.0


def calibrated(corpus: Corpus, is_overlay: bool) -> Json:
    """Return a corpus's examples as terms, its best similarity threshold, and whether it can be used."""
    positives, negatives = _distinct(corpus.positive), _distinct(corpus.negative)
    result: Json = {
        "positives": positives,
        "negatives": negatives,
        "overlay": is_overlay,
        "threshold": None,
        "f1": None,
    }
    if len(positives) < MIN_POSITIVES or len(negatives) < MIN_NEGATIVES:
        reason = f"It needs {MIN_POSITIVES} different positives and {MIN_NEGATIVES} negatives."
        return {**result, "status": "excluded", "reason": reason}
    wanted = [nearest(one, (other for other in positives if other is not one)) for one in positives]
    unwanted = [nearest(one, positives) for one in negatives]

    def quality(threshold: float) -> tuple[float, float, float]:
        """Return F2, F1 and the threshold. Thresholds are compared by these values, in this order."""
        hits = sum(score >= threshold for score in wanted)
        false_hits = sum(score >= threshold for score in unwanted)
        misses = len(wanted) - hits
        return f_score(hits, false_hits, misses, beta=2), f_score(hits, false_hits, misses), threshold

    midpoints = [(low + high) / 2 for low, high in pairwise(sorted({*wanted, *unwanted}))]
    thresholds = [max(MIN_THRESHOLD, value) for value in [min(wanted) - 0.001, *midpoints]]
    _, f1, threshold = max(map(quality, thresholds))
    reason = "" if f1 >= OWN_F1 else f"Its positives do not stand apart from its negatives (F1 {f1:.2f})."
    return {**result, "status": "conflict" if reason else "ok", "reason": reason, "threshold": threshold, "f1": f1}


def _distinct(prompts: list[str]) -> list[list[str]]:
    """Return the terms of each different prompt. A repeated example would match its own copy and raise the score."""
    by_term_set = {frozenset(terms): terms for terms in map(request_terms, prompts) if terms}
    return list(by_term_set.values())


def cross_skill_gate(documents: list[Document]) -> Json:
    """Route every example among all corpora, and return each corpus's verdict and the pooled metrics."""
    corpora = {document.key: document.corpus or {} for document in documents}
    verdicts = {key: {k: corpus[k] for k in ("status", "reason", "threshold", "f1")} for key, corpus in corpora.items()}
    eligible = {key: corpus for key, corpus in corpora.items() if corpus["status"] == "ok"}
    # Copies of a skill may differ in text but share a corpus. Only the first is tested, so that they do not compete.
    first_with = {repr(corpus["positives"]): key for key, corpus in reversed(eligible.items())}
    twins = {key: first_with[repr(corpus["positives"])] for key, corpus in eligible.items()}
    eligible = {key: corpus for key, corpus in eligible.items() if twins[key] == key}
    trials = list(_trials([document for document in documents if document.key in eligible])) if eligible else []

    def drop(key: str, reason: str) -> None:
        verdicts[key].update(status="conflict", reason=reason)
        del eligible[key]

    for key, counts in _tally(trials, eligible).items():
        verdicts[key]["cross_f1"] = f1 = _f1(counts)
        if f1 < CROSS_SKILL_F1:
            drop(key, f"Its examples are confused with other skills' (F1 {f1:.2f}).")
    while True:
        tally = _tally(trials, eligible)
        pooled = sum(tally.values(), Counter[str]())
        droppable = [key for key in eligible if not eligible[key]["overlay"]]
        if _f1(pooled) >= POOLED_F1 or not droppable:
            break
        drop(min(droppable, key=lambda key: _f1(tally[key])), f"It keeps the pooled F1 under {POOLED_F1:.2f}.")
    hits = pooled["hit"]
    metrics = {
        "precision": hits / (hits + pooled["false"]) if hits else None,
        "recall": hits / (hits + pooled["miss"]) if hits else None,
        "f1": _f1(pooled) if hits else None,
    }
    return {"verdicts": {key: verdicts[twins.get(key, key)] for key in verdicts}, "metrics": metrics}


Trial = tuple[str, bool, list[str]]  # The example's skill, whether it is positive, and the skills that match it.


def _trials(documents: list[Document]) -> Iterator[Trial]:
    """Yield a trial for each example, ranked as the router would rank it if its fold of every corpus were missing."""
    library, corpora = MemoryLibrary(documents), [document.corpus or {} for document in documents]
    for fold in range(FOLDS):
        taught = [corpus | {kind: _without(corpus[kind], fold) for kind in _KINDS} for corpus in corpora]
        library.set_signals([d.signals_with(corpus) for d, corpus in zip(documents, taught, strict=True)])
        for document, corpus in zip(documents, corpora, strict=True):
            for kind in _KINDS:
                for example in corpus[kind][fold::FOLDS]:
                    yield document.key, kind == "positives", _takers(example, library)


def _without(examples: list[list[str]], fold: int) -> list[list[str]]:
    """Return the examples that are not in the given fold."""
    return [example for number, example in enumerate(examples) if number % FOLDS != fold]


def _takers(example: list[str], library: MemoryLibrary) -> list[str]:
    """Return the keys of the skills that could be hinted for an example, best first."""
    ranker = Ranker(library, Request.of_terms(example, library))
    ranking = ranker.ranking(ranker.whole, library.candidates, 2 * HINTED)
    close = (match for match in ranking if match.score >= weights.ALTERNATIVE * ranking[0].score)
    return [match.skill.name for match in close if "examples" in match.anchors or match.evidence >= 0]


def _tally(trials: list[Trial], eligible: dict[str, Json]) -> dict[str, Counter[str]]:
    """Count the hits, misses and false hits of each eligible skill."""
    tally = {key: Counter[str]() for key in eligible}
    for owner, is_positive, takers in trials:
        hinted = [key for key in takers if key in eligible][:HINTED]
        if owner in eligible and is_positive:
            tally[owner]["hit" if owner in hinted else "miss"] += 1
            for key in set(hinted) - {owner}:
                tally[key]["false"] += 1
        elif owner in hinted:
            tally[owner]["false"] += 1
    return tally


def _f1(counts: Counter[str]) -> float:
    return f_score(counts["hit"], counts["false"], counts["miss"])
