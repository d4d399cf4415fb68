"""Score skills against a stretch of the request, and weigh the evidence for each."""

from __future__ import annotations

import math
from bisect import bisect_left
from itertools import pairwise

from skillstack.routing import weights
from skillstack.routing.examples import holds_phrase, nearest
from skillstack.routing.model import Match
from skillstack.routing.rarity import general_rarity, rarity

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence

    from skillstack.routing.model import Library, Skill, Terms
    from skillstack.routing.request import Clause, Request

_AUTHORS_FIELDS = ("name", "description")


class Span:
    """Some of a request's clauses, taken together."""

    def __init__(self, clauses: Sequence[Clause], request: Request) -> None:
        self.clauses = clauses
        self.handicap = weights.PART_HANDICAP if len(clauses) < len(request.clauses) else 0.0
        self.terms = dict.fromkeys(term for clause in clauses for term in clause.terms)
        self.phrases = dict.fromkeys(pair for clause in clauses for pair in pairwise(clause.terms))
        self.length = len(self.terms) + 1
        spoken = sum(clause.length for clause in request.clauses) + 3
        # What the wording says before any skill is looked at: a new task, or talk about the work in hand?
        self.cues = (
            math.log(self.length),
            sum(map(general_rarity, self.terms)) / self.length,
            sum(clause.back_references for clause in request.clauses) / spoken,
            float(request.is_reply),
            min(2, sum(clause.code_names for clause in request.clauses)),
        )
        self.matches: dict[int, Match] = {}
        self.totals: list[float] = []


class Scorer:
    def __init__(self, library: Library, request: Request, triggers: Iterable[tuple[int, Terms]] = ()) -> None:
        self.library = library
        self.request = request
        self.adjustments: dict[int, float] = {}
        self._spans: dict[tuple[Clause, ...], Span] = {}
        self._fields: dict[str, list[tuple[str, float, Sequence[int], Sequence[float]]]] = {}
        self._shares: dict[tuple[str, int], tuple[float, float, list[str]]] = {}
        self._phrase_scores: dict[tuple[tuple[str, str], int], float] = {}
        self.whole = self.span(request.clauses)
        self._triggers = [(skill, phrase) for skill, phrase in triggers if holds_phrase(self.whole.terms, phrase)]

    def span(self, clauses: Sequence[Clause]) -> Span:
        key = tuple(clauses)
        if key not in self._spans:
            self._spans[key] = Span(key, self.request)
        return self._spans[key]

    def totals(self, span: Span) -> list[float]:
        """Every skill's BM25 score, by id."""
        if not span.totals:
            totals = span.totals = [0.0] * self.library.size
            for term in span.terms:
                for _, weight, ids, impacts in self._weighted_fields(term):
                    for skill_id, impact in zip(ids, impacts, strict=True):
                        totals[skill_id] += weight * impact
        return span.totals

    def leaders(self, span: Span, among: Iterable[int], count: int) -> list[int]:
        totals = self.totals(span)
        return [i for i in sorted(among, key=totals.__getitem__, reverse=True)[:count] if totals[i]]

    def ranking(self, span: Span, among: Collection[int], count: int = weights.SHORTLIST) -> list[Match]:
        """The best by BM25 and those singled out in other ways, scored in full, best first."""
        singled_out = [*self.adjustments, *(skill for skill, _ in self._triggers)]
        lowered = sum(amount < 0 for amount in self.adjustments.values())
        allowed = set(among) if singled_out else ()
        ids = [*self.leaders(span, among, count + lowered), *(i for i in singled_out if i in allowed)]
        matches = (self.match(span, skill_id) for skill_id in dict.fromkeys(ids))
        return sorted((match for match in matches if match and not match.vetoed), key=lambda match: -match.score)

    def match(self, span: Span, skill_id: int) -> Match | None:
        if skill_id not in span.matches:
            skill = self.library.skill(skill_id)
            if not skill:
                return None
            match = span.matches[skill_id] = Match(skill_id, skill)
            self._add_text(match, span)
            is_quoted = self._add_triggers(match, span)
            match.policy_score = self.adjustments.get(skill_id, 0.0)
            match.evidence = _evidence(match.base_score, self.library.size, span)
            match.own_evidence = _evidence(match.own_score, 1, span)
            if is_quoted:
                match.evidence = max(match.evidence, weights.QUOTED_TRIGGER)
            if skill.signals:
                self._add_examples(match, span)
            floor = _floor(len(span.terms), self.library.size)
            match.is_slight = match.own_score < floor and match.anchors.isdisjoint(("trigger", "examples"))
        return span.matches[skill_id]

    def _weighted_fields(self, term: str) -> list[tuple[str, float, Sequence[int], Sequence[float]]]:
        if term not in self._fields:
            self._fields[term] = [
                (field, weights.FIELDS[field][0] * rarity(term, len(ids), self.library.size), ids, impacts)
                for field, ids, impacts in self.library.postings(term)
            ]
        return self._fields[term]

    def _share(self, term: str, skill_id: int) -> tuple[float, float, list[str]]:
        """A term's part in a skill's score and own score, and the fields that hold it."""
        if (term, skill_id) not in self._shares:
            score = own = 0.0
            fields = []
            for field, weight, ids, impacts in self._weighted_fields(term):
                at = bisect_left(ids, skill_id)
                if at < len(ids) and ids[at] == skill_id:
                    score += weight * impacts[at]
                    own += weights.FIELDS[field][0] * impacts[at]
                    fields.append(field)
            self._shares[term, skill_id] = score, own * general_rarity(term), fields
        return self._shares[term, skill_id]

    def _phrase_score(self, pair: tuple[str, str], skill_id: int, skill: Skill) -> float:
        if (pair, skill_id) not in self._phrase_scores:
            phrase = f" {pair[0]} {pair[1]} "
            count = skill.body.count(phrase)
            in_body = count * (weights.SATURATION + 1) / (count + weights.SATURATION)
            self._phrase_scores[pair, skill_id] = (
                weights.DESCRIPTION_PHRASE * (phrase in skill.description) + weights.BODY_PHRASE * in_body
            )
        return self._phrase_scores[pair, skill_id]

    def _add_text(self, match: Match, span: Span) -> None:
        for term in span.terms:
            score, own, fields = self._share(term, match.id)
            if fields:
                match.terms[term] = score
                match.own_score += own
                match.anchors.update(field for field in fields if field in _AUTHORS_FIELDS)
        pairs = (pair for pair in span.phrases if pair[0] in match.terms and pair[1] in match.terms)
        phrases = sum(self._phrase_score(pair, match.id, match.skill) for pair in pairs)
        match.base_score = sum(match.terms.values()) + phrases
        match.own_score += phrases
        if match.id in self.request.mentions.talked_about and match.anchors:
            # A bare mention strengthens other evidence, and is none by itself.
            match.base_score += min(weights.MENTION, match.base_score)

    def _add_triggers(self, match: Match, span: Span) -> bool:
        """Returns whether the span quotes a distinctive trigger."""
        phrases = [phrase for skill, phrase in self._triggers if skill == match.id]
        phrases += match.skill.signals.get("triggers", ())
        said = {term for phrase in phrases if holds_phrase(span.terms, phrase) for term in phrase}
        if said:
            bonus = weights.TRIGGER * sum(map(general_rarity, sorted(said)))
            match.base_score += bonus
            match.own_score += bonus
            match.anchors.add("trigger")
        quoted = (p for p in phrases if len(p) > 1 and all(pair in span.phrases for pair in pairwise(p)))
        return any(max(map(general_rarity, phrase)) >= weights.LONE_WORD_RARITY for phrase in quoted)

    def _add_examples(self, match: Match, span: Span) -> None:
        signals = match.skill.signals
        positive = nearest(span.terms, signals.get("positives", ()))
        negative = nearest(self.whole.terms, signals.get("negatives", ()))
        refused = any(holds_phrase(self.whole.terms, phrase) for phrase in signals.get("negative_triggers", ()))
        match.vetoed = refused or negative >= max(positive, weights.SIMILAR)
        if positive >= signals.get("threshold", math.inf):
            match.evidence += weights.EXAMPLE_EVIDENCE * positive
            match.anchors.add("examples")


def _floor(request_terms: int, library_size: int) -> float:
    thinness = min(1.0, weights.FLOOR_LIBRARY / library_size)
    return weights.FLOOR * math.pow(min(request_terms, weights.FLOOR_TERMS), weights.FLOOR_POWER) * math.sqrt(thinness)


def _evidence(score: float, library_size: int, span: Span) -> float:
    length, specificity, back_references, is_reply, code_names = span.cues
    return (
        weights.STRENGTH * math.log(score + 0.3)
        + weights.LENGTH * length
        + weights.SPECIFICITY * specificity
        + weights.BACK_REFERENCE * back_references
        + weights.REPLY_OPENER * is_reply
        + weights.CODE_NAME * code_names
        + weights.LIBRARY_SIZE * math.log(library_size)
        + weights.BIAS
    )
