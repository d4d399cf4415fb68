"""The search of all other skills, for what the profile leaves uncovered."""

from __future__ import annotations

from skillstack.routing import weights
from skillstack.routing.decision import Pick

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from skillstack.routing.decision import Chosen
    from skillstack.routing.prompt.request import Clause, Span
    from skillstack.routing.signals.match import Match
    from skillstack.routing.stages.candidates import Candidates
    from skillstack.routing.stages.profile_stage import ProfileStage


class SearchStage:
    """The stage that picks from the skills outside the profile."""

    def __init__(self, candidates: Candidates, profile: ProfileStage) -> None:
        self.candidates = candidates
        self.ranker = candidates.ranker
        self.profile = profile
        self.clauses = candidates.request.clauses

    def run(self, chosen: Chosen) -> Chosen:
        """Add the best outside skill for what the picks so far leave uncovered, if it has enough evidence."""
        if any(not pick.kind for pick in chosen.picks):
            return self._with_second_need(chosen, chosen.uncovered)
        # A general skill covers the work, but not its subject. So a strong specialist may follow it.
        needed = weights.SECOND_NEED if chosen.picks else 0.0
        for span in self.ranker.whole_and_ends():
            ranking = self._ranking(span, chosen)
            if ranking and self.candidates.passes(ranking[0], needed):
                return self._with_leader(chosen, ranking, span)
        return chosen

    def alternatives(self, chosen: Chosen) -> Chosen:
        """Add the best few skills, for a prompt that asks which skill to use or asks for other skills."""
        for match in self._ranking(self.ranker.whole, chosen)[:3]:
            if not chosen.picks and (own := self.profile.as_good_as(match, match.span)):
                chosen = self.profile.standing_in(chosen, own, match.span)
                if not self.candidates.request.wants_alternatives:
                    break
            if match.anchors:
                role = "alternative" if chosen.picks else "primary"
                chosen = chosen.plus(Pick(match, role, "fallback", "it asks for other skills"))
        return chosen

    def _ranking(self, span: Span, chosen: Chosen) -> list[Match]:
        """Return the outside skills that can still be picked, best first.

        It leaves out general skills for a kind that a pick already serves. It also leaves out a skill that a kind or
        the policy ranked higher, unless that skill passes the gate.
        """
        served = [pick.kind.name for pick in chosen.picks if pick.kind]
        return [
            match
            for match in self.ranker.ranking(span, self.candidates.outside)
            if match.score > 0
            and self.candidates.may_hint(match)
            and match.id not in chosen
            and not any(map(match.fit, served))
            and (not match.kind or self.candidates.passes(match))
            and (match.policy_score <= 0 or self.candidates.passes(match))
        ]

    def _with_leader(self, chosen: Chosen, ranking: list[Match], span: Span) -> Chosen:
        """Add the first skill of the ranking, or a profile's skill that is as good.

        Then add a skill for a second need, or else the close alternatives.
        """
        leader = ranking[0]
        if leader.policy_score <= 0 and (own := self.profile.as_good_as(leader, span)):
            chosen = self.profile.standing_in(chosen, own, span)
            return self._with_second_need(chosen, chosen.uncovered)
        chosen = chosen.plus(Pick(leader, "primary", "fallback", "it is the best match in the index", leader.kind))
        chosen = self._with_second_need(chosen, self._not_covered_by(leader))
        if len(chosen.picks) > 1:
            return chosen
        close = [match for match in ranking[1:3] if self._is_alternative(match, leader)]
        is_tied = bool(close) and close[0].score >= weights.AMBIGUOUS * leader.score
        others = (Pick(match, "alternative", "fallback", "it scores nearly as well") for match in close)
        return chosen.plus(*others, is_ambiguous=is_tied)

    def _is_alternative(self, match: Match, leader: Match) -> bool:
        """Return True if a special skill fits nearly as well as the leader. One general skill is always enough."""
        if match.kind or not match.anchors or match.score < weights.ALTERNATIVE_SHARE * leader.score:
            return False
        return match.evidence >= weights.ALTERNATIVE_ODDS and not self.profile.as_good_as(match, match.span)

    def _not_covered_by(self, leader: Match) -> list[Clause]:
        """Return all clauses except the one that the leader fits best."""
        if len(self.clauses) < 2:
            return []
        scores = [sum(leader.terms.get(term, 0.0) for term in set(clause.terms)) for clause in self.clauses]
        best = scores.index(max(scores))
        return self.clauses[:best] + self.clauses[best + 1 :]

    def _with_second_need(self, chosen: Chosen, uncovered: Sequence[Clause]) -> Chosen:
        """Add one skill for the uncovered clauses, if they ask for something that the picks do not serve."""
        covered = self.ranker.span(clause for clause in self.clauses if clause not in uncovered)
        if not covered.terms:
            return chosen
        needed = weights.SECOND_NEED if any(pick.source != "fallback" for pick in chosen.picks) else 0.0
        before = self.clauses[: self.clauses.index(covered.clauses[0])]
        after = [clause for clause in uncovered if clause not in before]
        for span in sorted(map(self.ranker.span, (after, before)), key=lambda span: -span.length):
            # A single word, as in "and push", is too little to need a skill of its own.
            ranking = self._ranking(span, chosen) if len(span.terms) > 1 else []
            if not ranking or not self.candidates.passes(ranking[0], needed):
                continue
            if self._is_another_need(chosen, ranking[0], span, covered):
                if own := self.profile.as_good_as(ranking[0], span):
                    return self.profile.standing_in(chosen, own, span)
                return chosen.plus(Pick(ranking[0], "primary", "fallback", "it fits a part that nothing else covers"))
        return chosen

    def _is_another_need(self, chosen: Chosen, match: Match, span: Span, covered: Span) -> bool:
        """Return True if the picks fit this span poorly, and this skill is not their rival on the covered span."""

        def best(part: Span, skills: list[int]) -> float:
            matches = (self.ranker.match(part, skill) for skill in skills)
            return max((found.base_score for found in matches if found), default=0.0)

        picked = [pick.match.id for pick in chosen.picks]
        if best(span, picked) > weights.UNCOVERED * match.base_score:
            return False
        return best(covered, [match.id]) <= weights.ALTERNATIVE * best(covered, picked)
