"""For each kind of work that no pick serves yet, the skill that is for that work in general."""

from __future__ import annotations

from skillstack.routing import weights
from skillstack.routing.activities import NEAR_KEY
from skillstack.routing.model import Pick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from skillstack.routing.field import Field
    from skillstack.routing.model import Chosen, Match


def with_workers(
    field: Field, chosen: Chosen, among: Collection[int], least_fit: float = 0.0, *, near: bool = False
) -> Chosen:
    """With `near`, a skill for a related kind will do."""
    for activity in field.request.activities:
        key = NEAR_KEY + activity.kind
        for kind in field.ranker.library.look_up([key]).get(key, []) if near else [activity.kind]:
            is_served = chosen.serves(activity.kind) or chosen.serves(kind)
            if not is_served and (match := best_for(field, kind, among)) and match.fit(kind) >= least_fit:
                source = "profile" if match.id in field.active else "fallback"
                chosen = chosen.plus(
                    Pick(match, "primary", source, f"it is for this kind of work ({activity.kind})", activity)
                )
    return chosen


def best_for(field: Field, kind: str, among: Collection[int]) -> Match | None:
    """Of skills that are about equally general, the profile, the project's stack and then the prompt's words decide."""
    ranker = field.ranker
    usable = [
        match
        for match in (ranker.match(ranker.whole, skill) for skill in ranker.workers.serving(kind, among))
        if match
        and not match.vetoed
        and match.policy_score >= 0
        and (match.id in field.active or field.may_hint(match))
    ]
    words = max((match.base_score for match in usable), default=0.0) + weights.TIE_SCORE

    def merit(match: Match) -> float:
        own = weights.OWN_STACK_FIT * (match.is_own_stack + (match.id in field.active))
        return match.fit(kind) + own + weights.TIE_FIT * match.base_score / words + match.policy_score

    return max(usable, key=merit, default=None)
