"""Decide how far each corpus can be trusted, by leaving one example out at a time.

Similarity does not depend on the library, so a skill's threshold is worked out once, when its corpus is
read. Only the cross-skill gate looks at all corpora, and it runs again only when one of them changes.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from itertools import pairwise
from typing import Any

from skillstack.files import Json
from skillstack.index.corpus import Corpus
from skillstack.routing import weights
from skillstack.routing.examples import nearest
from skillstack.routing.rarity import general_rarity
from skillstack.routing.request import request_terms

MIN_POSITIVES = 8
MIN_NEGATIVES = 2
MIN_THRESHOLD = 0.1
OWN_F1 = 0.60
CROSS_SKILL_F1 = 0.55
POOLED_F1 = 0.70
HINTED = 3
CLAIMS = 2.0  # The weight of a skill's name and description, beside its nearest example.


def f_score(hits: int, false_hits: int, misses: int, beta: float = 1) -> float:
    weighted = (1 + beta**2) * hits
    return weighted / (weighted + beta**2 * misses + false_hits) if hits else 0.0


def calibrated(corpus: Corpus, is_overlay: bool) -> Json:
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
        hits = sum(score >= threshold for score in wanted)
        counts = hits, sum(score >= threshold for score in unwanted), len(wanted) - hits
        return f_score(*counts, beta=2), f_score(*counts), threshold

    midpoints = [(low + high) / 2 for low, high in pairwise(sorted({*wanted, *unwanted}))]
    _, f1, threshold = max(quality(max(MIN_THRESHOLD, value)) for value in [min(wanted) - 0.001, *midpoints])
    reason = "" if f1 >= OWN_F1 else f"Its positives do not stand apart from its negatives (F1 {f1:.2f})."
    return {**result, "status": "conflict" if reason else "ok", "reason": reason, "threshold": threshold, "f1": f1}


def _distinct(prompts: list[str]) -> list[list[str]]:
    """A repeated example would vouch for itself."""
    return list({frozenset(found): found for found in map(request_terms, prompts) if found}.values())


def cross_skill_gate(corpora: dict[str, Json]) -> Json:
    """Route every example among all corpora. Returns each corpus's verdict and the pooled figures."""
    verdicts = {key: {k: corpus[k] for k in ("status", "reason", "threshold", "f1")} for key, corpus in corpora.items()}
    eligible = {key: corpus for key, corpus in corpora.items() if corpus["status"] == "ok"}
    # Copies of a skill that differ in their text may carry one corpus; they are not each other's rivals.
    first_with = {repr(corpus["positives"]): key for key, corpus in reversed(eligible.items())}
    twins = {key: first_with[repr(corpus["positives"])] for key, corpus in eligible.items()}
    eligible = {key: corpus for key, corpus in eligible.items() if twins[key] == key}
    trials = list(_trials(eligible))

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


Trial = tuple[str, bool, list[str]]  # The example's owner, whether it is positive, and who would take it.


def _trials(corpora: dict[str, Json]) -> Iterator[Trial]:
    """As in routing, a skill is judged on its own claims and its other examples together."""
    if not corpora:
        return
    import numpy

    keys = list(corpora)
    examples = [
        (number, kind == "positives", example)
        for number, key in enumerate(keys)
        for kind in ("positives", "negatives")
        for example in corpora[key][kind]
    ]
    owners, are_positive = (numpy.array([example[column] for example in examples]) for column in (0, 1))
    thresholds = numpy.array([corpora[key]["threshold"] for key in keys])
    like_examples = _similarities([example for _, _, example in examples])
    like_claims = _similarities([corpora[key]["claims"] for key in keys])
    for number, (owner, is_positive, example) in enumerate(examples):
        likeness = like_examples(example)
        likeness[number] = 0
        wanted, unwanted = numpy.zeros((2, len(keys)))
        numpy.maximum.at(wanted, owners, likeness * are_positive)
        numpy.maximum.at(unwanted, owners, likeness * ~are_positive)
        scores = (wanted + CLAIMS * like_claims(example)) * (unwanted < numpy.maximum(wanted, weights.SIMILAR))
        close = numpy.flatnonzero(scores >= numpy.maximum(thresholds, weights.ALTERNATIVE * scores.max()))
        yield keys[owner], is_positive, [keys[n] for n in close[numpy.argsort(-scores[close], kind="stable")]]


def _similarities(texts: list[list[str]]) -> Callable[[list[str]], Any]:
    """`similarity`, against all the texts at once."""
    import numpy

    holders = defaultdict(list)
    for number, text in enumerate(texts):
        for term in text:
            holders[term].append(number)
    postings = {term: numpy.array(numbers) for term, numbers in holders.items()}
    norms = numpy.sqrt([sum(map(general_rarity, text)) or 1.0 for text in texts])

    def of(example: list[str]) -> Any:
        shared = numpy.zeros(len(texts))
        for term in filter(postings.__contains__, example):
            shared[postings[term]] += general_rarity(term)
        return shared / norms / numpy.sqrt(sum(map(general_rarity, example)))

    return of


def _tally(trials: list[Trial], eligible: dict[str, Json]) -> dict[str, Counter[str]]:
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
