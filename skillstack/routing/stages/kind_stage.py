"""The stage that picks a general skill for each kind of work that no pick serves yet."""

from __future__ import annotations

from skillstack.routing import weights
from skillstack.routing.decision import Pick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from skillstack.routing.decision import Chosen
    from skillstack.routing.signals.match import Match
    from skillstack.routing.stages.candidates import Candidates


def with_generalists(candidates: Candidates, chosen: Chosen, among: Collection[int]) -> Chosen:
    """Add the best of these skills for each kind of work that the prompt asks for, and that no pick serves."""
    for kind in candidates.request.kinds:
        if chosen.serves(kind.name):
            continue
        if match := best_for(candidates, kind.name, among):
            source = "profile" if match.id in candidates.active else "fallback"
            reason = f"it is for this kind of work ({kind.name})"
            chosen = chosen.plus(Pick(match, "primary", source, reason, kind))
    return chosen


def best_for(candidates: Candidates, kind: str, among: Collection[int]) -> Match | None:
    """Return the best general skill for a kind. Between near equals, the stack and then the prompt's words decide."""
    ranker = candidates.ranker
    usable = [
        match
        for match in (ranker.match(ranker.whole, skill) for skill in ranker.generalists.serving(kind, among))
        if match
        and not match.vetoed
        and match.policy_score >= 0
        and (match.id in candidates.active or candidates.may_hint(match))
    ]
    score_scale = max((match.base_score for match in usable), default=0.0) + weights.TIE_SCORE

    def merit(match: Match) -> float:
        is_named = not candidates.request.technologies.isdisjoint(match.skill.signals.get("stack", ()))
        stack_merit = 0.0
        if match.is_own_stack:
            stack_merit += weights.OWN_STACK_FIT
        if is_named:
            stack_merit += weights.OWN_STACK_FIT
        word_merit = weights.TIE_FIT * match.base_score / score_scale
        return match.fit(kind) + stack_merit + word_merit + match.policy_score

    return max(usable, key=merit, default=None)
