"""The gate. Some skill always ranks first; the evidence decides whether it is worth a hint."""

from __future__ import annotations

import math

from skillstack.routing import weights
from skillstack.routing.rarity import general_rarity
from skillstack.routing.tokens import terms

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.activities import Activity, Reading
    from skillstack.routing.model import Match
    from skillstack.routing.span import Span


def features(match: Match, span: Span, library_size: int, *, alone: bool = False) -> dict[str, float]:
    """All that the gate weighs for a match by words. With `alone`, as if no other skill were installed."""
    request = span.request
    is_general = max(match.skill.signals.get("fits", {}).values(), default=0.0) >= weights.GENERAL
    is_asked_for = any(match.serves(activity.kind) for activity in request.activities)
    return {
        "strength": math.log((match.own_score if alone else match.base_score) + 0.3),
        "length": math.log(span.length),
        "specificity": span.specificity,
        "mere_mention": float(is_general and not is_asked_for),
        "reply_opener": float(request.is_reply),
        "question": request.questioning,
        "own_matter": float(request.is_own_matter),
        "code_names": request.code_names,
        "pasted": float(request.has_paste),
        "library_size": 0.0 if alone else math.log(library_size),
        "like_example": 0.0 if alone else match.like_example,
        "bias": 1.0,
    }


def activity_features(activity: Activity, reading: Reading) -> dict[str, float]:
    """The same for a kind of work, which needs no shared word."""
    return {
        "asked": float(activity.is_asked),
        "reported": math.sqrt(min(activity.reports, 3)),
        "pasted_failure": float(activity.shows_failure),
        "signs": min(activity.signs, 4),
        "depth": min(activity.depth, 4),
        "words": math.log(len(reading.words) + 1),
        "kind_bias": 1.0,
    }


def weigh(found: dict[str, float]) -> float:
    return sum(weights.GATE[name] * value for name, value in found.items())


def judge(match: Match, span: Span, library_size: int) -> None:
    match.evidence = weigh(features(match, span, library_size))
    match.own_evidence = weigh(features(match, span, library_size, alone=True))
    if match.quotes_trigger:
        match.evidence = max(match.evidence, weights.QUOTED_TRIGGER + weigh({"like_example": match.like_example}))
    is_authored = not match.anchors.isdisjoint(("trigger", "examples"))
    match.is_slight = match.own_score < _floor(len(span.terms), library_size) and not is_authored
    match.is_slight |= (_is_namesake(match, span) or _is_other_work(match, span)) and not is_authored


def handicap(span: Span) -> float:
    return weights.PART_HANDICAP * span.is_part


def passes(match: Match, needed: float = 0.0) -> bool:
    return match.evidence >= needed and bool(match.anchors) and not match.is_slight


def _is_other_work(match: Match, span: Span) -> bool:
    """ "Don't commit yet" and "undo my last commit" have the word of a skill for commits, and ask for no commit."""
    request = span.request
    if any(match.serves(activity.kind) for activity in request.activities):
        return False
    general = {kind for kind, fit in match.skill.signals.get("fits", {}).items() if fit >= weights.GENERAL}
    explained = general and terms(" ".join(word for activity in request.activities for word in activity.said))
    return bool(general & request.reading.declined or (explained and set(match.claimed).issubset(explained)))


def _is_namesake(match: Match, span: Span) -> bool:
    """ "A linear scale" shares one word with a skill for the product Linear, and that word is not the product."""
    brand = match.skill.signals.get("brand", "")
    if brand not in span.terms or brand in span.request.proper_nouns:
        return False
    is_alone = all(term == brand or general_rarity(term) <= weights.PLAIN_WORD for term in match.claimed)
    return is_alone and (general_rarity(brand) < 1 or len(span.terms) > 2)


def _floor(request_terms: int, library_size: int) -> float:
    thinness = min(1.0, weights.FLOOR_LIBRARY / library_size)
    return weights.FLOOR * math.pow(min(request_terms, weights.FLOOR_TERMS), weights.FLOOR_POWER) * math.sqrt(thinness)
