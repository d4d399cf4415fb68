"""The routing rule. The hook, `route` and `recall-check` all decide through `route`."""

from __future__ import annotations

from skillstack.routing import weights
from skillstack.routing.examples import nearest
from skillstack.routing.hint import fitting
from skillstack.routing.model import Decision, Pick
from skillstack.routing.profile_stage import ProfileStage
from skillstack.routing.request import Request
from skillstack.routing.scoring import Scorer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.model import Guidance, Library, Match
    from skillstack.routing.request import Clause
    from skillstack.routing.scoring import Span


def route(prompt: str, library: Library, guidance: Guidance, top: int = 0) -> Decision:
    """Decide what to hint. `top` asks for that many candidates too, and changes nothing else."""
    if guidance["muted"]:
        return Decision("muted")
    request = Request(prompt, library)
    if request.pass_through:
        return Decision(request.pass_through)
    if not library.candidates:
        return Decision("no_candidates")
    return _Routing(request, library, guidance).decide(top)


class _Routing:
    def __init__(self, request: Request, library: Library, guidance: Guidance) -> None:
        self.request = request
        self.guidance = guidance
        self.scorer = Scorer(library, request, guidance["triggers"])
        self.decision = Decision()
        self.excluded = self.decision.excluded
        self.excluded |= request.mentions.forbidden | self._taught_against()
        self.anchored: set[int] = set()
        self.favoured: set[int] = set()
        if guidance["rules"]:
            self._apply_policy()
        if guidance["passthrough"]:
            self.excluded |= set(library.candidates) - self.favoured
        not_outside = self.excluded.union(guidance["active"])
        self.outside = [skill for skill in library.candidates if skill not in not_outside]
        self.profile = ProfileStage(self.scorer, guidance, self.excluded, self.outside)
        self.picks = self.profile.picks

    def decide(self, top: int) -> Decision:
        self.profile.run()
        self._add_requested()
        self._add_favoured_profile_skill()
        if self.request.wants_alternatives:
            self._add_alternatives()
        elif not self.guidance["strict"]:
            self._fall_back()
        decision = self.decision
        decision.picks = fitting(self.picks)
        decision.capabilities = [clause.text for clause in self.request.clauses if clause.terms]
        if top:
            decision.candidates = self._candidates(top)
            decision.bypass_reason = decision.bypass_reason if decision.picks else self._why_silent()
        return decision

    def _taught_against(self) -> set[int]:
        asked = self.scorer.whole.terms
        return {
            lesson["skill"]
            for lesson in self.guidance["lessons"]
            if nearest(asked, lesson["not_for"]) >= max(weights.SIMILAR, nearest(asked, lesson["examples"]))
        }

    def _apply_policy(self) -> None:
        from skillstack.routing.policy import Ruling

        ruling = Ruling(self.guidance["rules"], self.request.folded)
        self.scorer.adjustments = ruling.adjustments
        self.excluded |= ruling.forbidden
        self.anchored, self.favoured = ruling.anchored, ruling.favoured
        self.decision.matched_rules, self.decision.policy_reasons = ruling.matched, ruling.reasons

    def _is_picked(self, skill: int) -> bool:
        return any(pick.match.id == skill for pick in self.picks)

    def _add_requested(self) -> None:
        for skill in self.request.mentions.requested:
            match = skill not in self.excluded and self.scorer.match(self.scorer.whole, skill)
            if match and not self._is_picked(skill):
                source = "profile" if skill in self.guidance["active"] else "fallback"
                self.picks.append(Pick(match, "primary", source, "it asks for this skill by name"))

    def _add_favoured_profile_skill(self) -> None:
        favoured = [skill for skill in self.guidance["active"] if skill in self.favoured - self.excluded]
        if favoured and not self.picks:
            for match in self.scorer.ranking(self.scorer.whole, favoured):
                if self._is_lifted(match):
                    self.picks.append(Pick(match, "primary", "profile", "the policy prefers it"))
                    return

    def _is_lifted(self, match: Match) -> bool:
        """A preference stands in for evidence, but something in the prompt must still point at the skill."""
        return match.policy_score > 0 and (match.id in self.anchored or "name" in match.anchors)

    def _may_hint(self, match: Match) -> bool:
        return match.score > 0 and (not self.guidance["calibrated_only"] or "threshold" in match.skill.signals)

    def _passes(self, match: Match, handicap: float = 0.0) -> bool:
        return self._is_lifted(match) or (match.evidence >= handicap and bool(match.anchors) and not match.is_slight)

    def _outside_ranking(self, span: Span) -> list[Match]:
        """Without skills that a policy raised in vain, which would hide the real leader."""
        return [
            match
            for match in self.scorer.ranking(span, self.outside)
            if self._may_hint(match)
            and not self._is_picked(match.id)
            and (match.policy_score <= 0 or self._passes(match))
        ]

    def _fall_back(self) -> None:
        if self.picks:
            self._add_second_need(self.profile.uncovered)
            return
        clauses = self.request.clauses
        # Failing the whole, its ends: the task itself usually opens or closes a long description.
        for span in dict.fromkeys(map(self.scorer.span, (clauses, clauses[:1], clauses[-1:]))):
            ranking = self._outside_ranking(span)
            if ranking and self._passes(ranking[0], span.handicap):
                break
        else:
            return
        leader = ranking[0]
        if leader.policy_score <= 0 and (own := self.profile.as_good_as(leader, span)):
            self.profile.stand_in(own, span)
            self._add_second_need(self.profile.uncovered)
            return
        self.picks.append(Pick(leader, "primary", "fallback", "it is the best match in the index"))
        self._add_second_need(self._not_covered_by(leader))
        close = [m for m in ranking[1:3] if m.score >= weights.ALTERNATIVE * leader.score and m.anchors]
        close = [match for match in close if not self._is_picked(match.id) and not self.profile.as_good_as(match, span)]
        if close and len(self.picks) == 1 and close[0].score >= weights.AMBIGUOUS * leader.score:
            self.decision.bypass_reason = "ambiguous_match"
        self.picks += [Pick(match, "alternative", "fallback", "it scores nearly as well") for match in close]

    def _not_covered_by(self, leader: Match) -> list[Clause]:
        """The clauses before or after the one that the leader fits best."""
        clauses = self.request.clauses
        if len(clauses) < 2:
            return []
        scores = [sum(leader.terms.get(term, 0.0) for term in set(clause.terms)) for clause in clauses]
        best = scores.index(max(scores))
        return clauses[:best] + clauses[best + 1 :]

    def _add_second_need(self, uncovered: list[Clause]) -> None:
        clauses = self.request.clauses
        covered = self.scorer.span([clause for clause in clauses if clause not in uncovered])
        if not covered.terms:
            return
        before = clauses[: clauses.index(covered.clauses[0])]
        after = [clause for clause in uncovered if clause not in before]
        for span in sorted(map(self.scorer.span, (after, before)), key=lambda span: -span.length):
            # A lone word is an afterthought ("and push"), not a need.
            ranking = self._outside_ranking(span) if len(span.terms) > 1 else []
            if ranking and self._passes(ranking[0]) and self._is_another_need(ranking[0], span, covered):
                if own := self.profile.as_good_as(ranking[0], span):
                    self.profile.stand_in(own, span)
                else:
                    self.picks.append(
                        Pick(ranking[0], "primary", "fallback", "it fits a part that nothing else covers")
                    )
                return

    def _is_another_need(self, match: Match, span: Span, covered: Span) -> bool:
        """True if the picks are poor at this part, and this skill is no rival on theirs."""

        def best(part: Span, skills: list[int]) -> float:
            return max((m.base_score for skill in skills if (m := self.scorer.match(part, skill))), default=0.0)

        picked = [pick.match.id for pick in self.picks]
        return best(span, picked) <= weights.UNCOVERED * match.base_score and (
            best(covered, [match.id]) <= weights.ALTERNATIVE * best(covered, picked)
        )

    def _add_alternatives(self) -> None:
        for match in self._outside_ranking(self.scorer.whole)[:3]:
            if match.anchors:
                role = "alternative" if self.picks else "primary"
                self.picks.append(Pick(match, role, "fallback", "it asks for other skills"))

    def _candidates(self, top: int) -> list[Match]:
        among = [skill for skill in self.scorer.library.candidates if skill not in self.excluded]
        return self.scorer.ranking(self.scorer.whole, among, max(top, weights.SHORTLIST))[:top]

    def _why_silent(self) -> str:
        candidates = self.decision.candidates
        if self.guidance["passthrough"] and not self.favoured:
            return "policy_passthrough"
        if not candidates or candidates[0].score <= 0:
            return "no_candidates"
        leader = candidates[0]
        if self._passes(leader) and leader.id not in self.guidance["active"]:
            if self.guidance["strict"]:
                return "strict_profile"
            if not self._may_hint(leader):
                return "not_calibrated"
        if not self._passes(leader) and ((leader.evidence >= 0 and not leader.anchors) or leader.policy_score > 0):
            return "no_activation_anchor"
        return "low_confidence"
