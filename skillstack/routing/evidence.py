"""The gate. Some skill always ranks first; the evidence decides whether it is worth a hint."""

from __future__ import annotations

import math

from skillstack.routing import weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.model import Match
    from skillstack.routing.span import Span


def features(match: Match, span: Span, library_size: int, *, alone: bool = False) -> dict[str, float]:
    """All that the gate weighs. With `alone`, as if no other skill were installed."""
    request = span.request
    return {
        "strength": math.log((match.own_score if alone else match.base_score) + 0.3),
        "length": math.log(span.length),
        "specificity": span.specificity,
        "back_references": request.back_references,
        "reply_opener": float(request.is_reply),
        "code_names": request.code_names,
        "library_size": 0.0 if alone else math.log(library_size),
        "bias": 1.0,
        "like_example": 0.0 if alone else match.like_example,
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


def handicap(span: Span) -> float:
    return weights.PART_HANDICAP * span.is_part


def passes(match: Match, needed: float = 0.0) -> bool:
    return match.evidence >= needed and bool(match.anchors) and not match.is_slight


def _floor(request_terms: int, library_size: int) -> float:
    thinness = min(1.0, weights.FLOOR_LIBRARY / library_size)
    return weights.FLOOR * math.pow(min(request_terms, weights.FLOOR_TERMS), weights.FLOOR_POWER) * math.sqrt(thinness)
