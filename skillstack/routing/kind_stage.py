"""For each kind of work that no pick serves yet, the skill that is for that work in general."""

from __future__ import annotations

from skillstack.routing import weights
from skillstack.routing.model import Pick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from skillstack.routing.field import Field
    from skillstack.routing.model import Chosen, Match


def with_generalists(field: Field, chosen: Chosen, among: Collection[int]) -> Chosen:
    """Add the best of these skills for each kind of work that the prompt asks for, and that no pick serves."""
    for activity in field.request.activities:
        if not chosen.serves(activity.kind) and (match := best_for(field, activity.kind, among)):
            source = "profile" if match.id in field.active else "fallback"
            reason = f"it is for this kind of work ({activity.kind})"
            chosen = chosen.plus(Pick(match, "primary", source, reason, activity))
    return chosen


def best_for(field: Field, kind: str, among: Collection[int]) -> Match | None:
    """Return the best general skill for a kind. Between near equals, the stack and then the prompt's words decide."""
    ranker = field.ranker
    usable = [
        match
        for match in (ranker.match(ranker.whole, skill) for skill in ranker.generalists.serving(kind, among))
        if match
        and not match.vetoed
        and match.policy_score >= 0
        and (match.id in field.active or field.may_hint(match))
    ]
    words = max((match.base_score for match in usable), default=0.0) + weights.TIE_SCORE

    def merit(match: Match) -> float:
        is_named = not field.request.technologies.isdisjoint(match.skill.signals.get("stack", ()))
        own = weights.OWN_STACK_FIT * (match.is_own_stack + is_named)
        return match.fit(kind) + own + weights.TIE_FIT * match.base_score / words + match.policy_score

    return max(usable, key=merit, default=None)
