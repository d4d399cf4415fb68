"""The stage that picks from the routes, then from the profile's other skills.

A comparison with outside skills can help a profile's skill to be picked, but never prevents it.
"""

from __future__ import annotations

import math

from skillstack.language.prompt_kinds import FAILURE_KIND
from skillstack.language.tokens import terms
from skillstack.routing import weights
from skillstack.routing.decision import Chosen, Pick
from skillstack.routing.signals.similarity import nearest, similarity, states_intent

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.language.prompt_kinds import ScoredKind
    from skillstack.routing.library import Helper, Lesson, Route, Terms
    from skillstack.routing.prompt.request import Clause, Span
    from skillstack.routing.signals.match import Match
    from skillstack.routing.stages.candidates import Candidates

# These are the ways to match, weakest first. A stronger way wins a clause whatever the scores are.
_BY_TEXT, _BY_INTENT, _BY_EXAMPLE, _BY_TEACHING = range(4)
_LOOKED_AT = 8  # This many of the profile's skills with the best BM25 scores may match by their own text.


class ProfileMatch:
    """A claim: the match of a profile's skill on some clauses, and the way in which it matched."""

    def __init__(
        self, match: Match, span: Span, way: int, reason: str, route: Route | None, kind: ScoredKind | None = None
    ) -> None:
        self.match = match
        self.span = span
        self.way = way
        self.reason = reason
        self.route = route
        self.kind = kind


class ProfileStage:
    """The stage that collects the claims of the profile's skills, and picks the strongest for each need."""

    def __init__(self, candidates: Candidates) -> None:
        self.candidates = candidates
        self.ranker = candidates.ranker
        self.guidance = candidates.guidance
        self._spans = self._ways_to_split()
        self._taught = {lesson["skill"]: lesson["examples"] for lesson in self.guidance["lessons"]}

    def run(self) -> Chosen:
        chosen = Chosen((), tuple(self.candidates.request.clauses))
        for claim in sorted(self._claims(), key=self._precedence, reverse=True):
            if self._is_free(claim, chosen):
                chosen = self._taking(chosen, claim)
        return chosen

    def as_good_as(self, outsider: Match, span: Span) -> Match | None:
        """Return the profile's best match if it fits nearly as well as this outside skill, or else None."""
        ranking = self.ranker.ranking(span, self.candidates.active, 2)
        if not ranking:
            return None
        best = ranking[0]
        if outsider.quotes_trigger and best.evidence < -weights.NEARLY_ENOUGH:
            return None
        needed = weights.STANDING_IN if best.anchors else weights.AS_GOOD
        return best if best.score >= needed * (outsider.base_score + outsider.bonus) else None

    def standing_in(self, chosen: Chosen, match: Match, span: Span) -> Chosen:
        """Add a profile's skill in place of an outside one. It covers the span that it fits best."""
        fitting = []
        for position, part in enumerate(self._spans):
            if part_match := self.ranker.match(part, match.id):
                fitting.append((_snugness(part_match, part), position))
        if fitting:
            _, best_position = max(fitting)
            span = self._spans[best_position]
        reason = "it fits about as well as any skill outside the profile"
        return self._taking(chosen, ProfileMatch(match, span, _BY_TEXT, reason, self._route_to(match.id)))

    def _route_to(self, skill: int) -> Route | None:
        """Return the first route that has this skill as its primary, or None."""
        return next((route for route in self.guidance["routes"] if route["primary"] == skill), None)

    def _taking(self, chosen: Chosen, claim: ProfileMatch) -> Chosen:
        """Add the claim's skill, and those helpers of its route that the request needs."""
        if claim.route:
            pick = Pick(claim.match, "primary", "route", claim.reason, claim.kind)
        elif claim.match.id in self.candidates.active:
            pick = Pick(claim.match, "primary", "profile", claim.reason, claim.kind)
        else:
            pick = Pick(claim.match, "primary", "fallback", claim.reason, claim.kind)
        chosen = chosen.plus(pick, covering=claim.span.clauses)
        if claim.route:
            for helper in claim.route["helpers"]:
                chosen = self._with_helper(chosen, helper)
        return chosen

    def _ways_to_split(self) -> list[Span]:
        """Return the spans to try: the whole request, each clause, and both sides of each break between clauses."""
        clauses = self.ranker.request.clauses
        parts: list[list[Clause]] = [clauses]
        for at in range(1, len(clauses)):
            parts += [clauses[:at], clauses[at:], [clauses[at]]]
        return [span for span in dict.fromkeys(map(self.ranker.span, parts)) if span.terms]

    def _claims(self) -> list[ProfileMatch]:
        """Return the claims of all lessons, routes and other skills of the profile."""
        likely = {match.id for match in self.ranker.ranking(self.ranker.whole, self.candidates.active, _LOOKED_AT)}
        routes = [route for route in self.guidance["routes"] if route["primary"] not in self.candidates.excluded]
        routed, asked = {route["primary"] for route in routes}, self.ranker.whole.terms.keys()
        claims = [self._taught_claim(lesson) for lesson in self.guidance["lessons"]]
        claims += [
            self._claim(route["primary"], route, likely)
            for route in routes
            if route["primary"] in likely
            or route["primary"] in self._taught
            or route["examples"]
            or route["kinds"]
            or not asked.isdisjoint(route["terms"])
        ]
        claims += [self._claim(skill, None, likely) for skill in self.candidates.active if skill not in routed]
        # A personal lesson's skill may be outside the profile. Then only its examples give it a claim.
        outside = self._taught.keys() - self.candidates.active - self.candidates.excluded
        claims += [self._claim(skill, None, likely) for skill in sorted(outside)]
        return [claim for claim in claims if claim]

    def _taught_claim(self, lesson: Lesson) -> ProfileMatch | None:
        """Return a claim if the request is a prompt that was taught, or shows a failure that was taught."""
        whole, skill = self.ranker.whole, lesson["skill"]
        if skill in self.candidates.excluded:
            return None
        if nearest(self.candidates.failure, lesson["failures"]) >= weights.SAME_FAILURE:
            kind = next((asked for asked in self.candidates.request.kinds if asked.name == FAILURE_KIND), None)
            reason = "it shows a failure that was taught"
        elif nearest(whole.terms, lesson["whole_examples"]) >= weights.TAUGHT:
            kind = None
            reason = "it is one of the taught examples"
        else:
            return None
        match = self.ranker.match(whole, skill)
        if not match:
            return None
        return ProfileMatch(match, whole, _BY_TEACHING, reason, self._route_to(skill), kind)

    def _claim(self, skill: int, route: Route | None, likely: set[int]) -> ProfileMatch | None:
        """Return the skill's strongest claim: by an example, an intent, a kind of work or its own text."""
        examples = self._taught.get(skill, []) + (route["examples"] if route else [])
        if span := self._like_example(examples):
            is_taught = nearest(span.terms, examples) >= weights.TAUGHT
            way = _BY_TEACHING if is_taught else _BY_EXAMPLE
            reason = "it is like one of the taught examples"
        elif route and (span := self._stating(route["terms"])) and self._means_it(route, span):
            way, reason = _BY_INTENT, f'it states the intent "{route["intent"]}"'
        elif route and (claim := self._by_kind(route)):
            return claim
        elif skill in likely and (span := self._on_own_text(skill)):
            way, reason = _BY_TEXT, "it matches the skill's own text"
        else:
            return None
        match = self.ranker.match(span, skill)
        if not match or (match.vetoed and way != _BY_TEACHING):
            return None
        return ProfileMatch(match, span, way, reason, route)

    def _means_it(self, route: Route, span: Span) -> bool:
        """Return True if a request that holds the words of a route's intent really asks for that work.

        The words for a kind of work are common, and also occur in "don't commit the changes yet".
        """
        request = self.candidates.request
        if not route["kinds"] or any(kind.name in route["kinds"] for kind in request.kinds):
            return True
        reading = request.reading
        is_other = request.kinds or reading.question_words or reading.declined.intersection(route["kinds"])
        return not is_other and similarity(route["terms"], span.terms) >= weights.MOSTLY_INTENT

    def _by_kind(self, route: Route) -> ProfileMatch | None:
        """Return a claim if the request asks, in any words, for a kind of work that the route's intent names."""
        request = self.candidates.request
        for kind in request.kinds:
            if kind.name not in route["kinds"]:
                continue
            said = set(terms(" ".join(kind.said)))
            parts = sorted(request.clauses, key=lambda clause: -len(said.intersection(clause.terms)))
            span = self.ranker.span(parts[:1])
            match = self.ranker.match(span, route["primary"])
            if match and not match.vetoed:
                reason = f'the route "{route["intent"]}" takes this kind of work ({kind.name})'
                return ProfileMatch(match, span, _BY_INTENT, reason, route, kind)
        return None

    def _like_example(self, examples: list[Terms]) -> Span | None:
        """Return the span that is most like one of the examples, or None if none is similar enough."""
        if not examples or not self._spans:
            return None
        span = max(self._spans, key=lambda span: nearest(span.terms, examples))
        # One shared word makes two short texts similar, but not paraphrases.
        close = []
        if span.length > 2:
            close = [example for example in examples if len([term for term in example if term in span.terms]) > 1]
        is_like = nearest(span.terms, close) >= weights.SIMILAR or nearest(span.terms, examples) >= weights.TAUGHT
        return span if is_like else None

    def _stating(self, intent: Terms) -> Span | None:
        """Return the span that states the intent best, or None."""
        longest = 2 * len(intent) + weights.LONE_WORD_TERMS
        stating = [
            span
            for span in self._spans
            if (len(span.clauses) == 1 or span.length <= longest)
            and states_intent(span.terms, intent, self.ranker.whole.length - 1)
        ]
        return max(stating, key=lambda span: similarity(intent, span.terms), default=None)

    def _on_own_text(self, skill: int) -> Span | None:
        """Return the span that the skill's own text fits best, or None if the evidence is too weak."""
        scored = [self.ranker.match(span, skill) for span in self._spans]
        matches = [match for match in scored if match and match.anchors]
        matches.sort(key=lambda match: -_snugness(match, match.span))
        # Any span may give the evidence, but the skill covers only the span that it fits best.
        has_evidence = any(match.quotes_trigger or match.own_evidence >= 0 for match in matches)
        if has_evidence or any(self._stands_out(match) for match in matches):
            return matches[0].span
        return None

    def _stands_out(self, match: Match) -> bool:
        """Return True if a match that is too weak by itself is as good as the best of many outside skills."""
        outside = self.candidates.outside
        if len(outside) < weights.MANY_SKILLS or match.evidence < weights.STANDING_OUT:
            return False
        # A general skill's words are in every other prompt, so it needs its kind of work.
        if match.skill.signals.get("fits") and not match.kind:
            return False
        rivals = self.ranker.ranking(match.span, outside, 3)
        return all(match.score >= weights.AS_GOOD * (rival.base_score + rival.bonus) for rival in rivals)

    def _precedence(self, claim: ProfileMatch) -> tuple[bool, bool, float, int, float]:
        """Return the sort key of a claim. A higher key is picked first."""
        whole = self.ranker.match(self.ranker.whole, claim.match.id) or claim.match
        return claim.way == _BY_TEACHING, bool(claim.route), whole.policy_score, claim.way, whole.base_score

    def _is_free(self, claim: ProfileMatch, chosen: Chosen) -> bool:
        """Return True if the claim answers a need that the picks so far do not."""
        if claim.kind and claim.match.id not in chosen:
            return not chosen.serves(claim.kind.name)
        if claim.match.id in chosen or not all(clause in chosen.uncovered for clause in claim.span.clauses):
            return False
        taken = (self.ranker.match(claim.span, pick.match.id) for pick in chosen.picks)
        best = max((match.base_score for match in taken if match), default=-math.inf)
        return claim.way > _BY_TEXT or best < weights.ALTERNATIVE * claim.match.base_score

    def _with_helper(self, chosen: Chosen, helper: Helper) -> Chosen:
        """Add the helper if the request matches its hand-off, a taught example or its own text."""
        skill = helper["skill"]
        if skill in self.candidates.excluded or skill in chosen:
            return chosen
        handoff = helper["handoff"]
        span = self._stating(handoff) or self._like_example([handoff] if handoff else [])
        reason = "it asks for this helper's hand-off" if span else "it matches this helper's own text"
        if not span:
            span = self._like_example(self._taught.get(skill, []))
        if not span:
            span = self._on_own_text(skill)
        if span and (match := self.ranker.match(span, skill)):
            return chosen.plus(Pick(match, "supporting", "route", reason), covering=span.clauses)
        return chosen


def _snugness(match: Match, span: Span) -> float:
    """Return how closely a match fits a span.

    A longer span scores lower, so that words that the skill does not match are left for another skill.
    """
    return math.log(match.base_score + 0.3) - weights.SNUG * math.log(span.length)
