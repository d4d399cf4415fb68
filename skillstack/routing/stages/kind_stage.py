"""For each kind of work that no pick serves yet, the skill that is for that work in general."""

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
        if not chosen.serves(kind.name) and (match := best_for(candidates, kind.name, among)):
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
    words = max((match.base_score for match in usable), default=0.0) + weights.TIE_SCORE

    def merit(match: Match) -> float:
        is_named = not candidates.request.technologies.isdisjoint(match.skill.signals.get("stack", ()))
        own = weights.OWN_STACK_FIT * (match.is_own_stack + is_named)
        return match.fit(kind) + own + weights.TIE_FIT * match.base_score / words + match.policy_score

    return max(usable, key=merit, default=None)
