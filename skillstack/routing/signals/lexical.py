"""The signal of shared words: BM25 over a skill's fields, and pairs of words."""

from __future__ import annotations

from bisect import bisect_left

from skillstack.language.rarity import general_rarity, rarity
from skillstack.routing import weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence

    from skillstack.routing.library import Library
    from skillstack.routing.prompt.request import Span
    from skillstack.routing.signals.match import Match

_AUTHORS_FIELDS = ("name", "description")


class Lexical:
    """The signal that scores the terms and pairs of terms that a skill shares with one request."""

    def __init__(self, library: Library) -> None:
        self.library = library
        self._totals: dict[Span, list[float]] = {}
        self._leaders: dict[Span, list[int]] = {}
        self._fields: dict[str, list[tuple[str, float, Sequence[int], Sequence[float]]]] = {}
        self._shares: dict[tuple[str, int], tuple[float, float, list[str]]] = {}
        self._phrase_scores: dict[tuple[tuple[str, str], int], float] = {}

    def nominate(self, span: Span, among: Collection[int], count: int) -> Iterable[int]:
        totals = self.totals(span)
        return [i for i in sorted(among, key=totals.__getitem__, reverse=True)[:count] if totals[i]]

    def score(self, match: Match, span: Span) -> None:
        for term in span.terms:
            score, own, fields = self._share(term, match.id)
            if fields:
                match.terms[term] = score
                match.own_score += own
                if anchors := [field for field in fields if field in _AUTHORS_FIELDS]:
                    match.anchors.update(anchors)
                    match.described.append(term)
        pairs = (pair for pair in span.phrases if pair[0] in match.terms and pair[1] in match.terms)
        phrases = sum(self._phrase_score(pair, match) for pair in pairs)
        match.base_score += sum(match.terms.values()) + phrases
        match.own_score += phrases
        if match.id in span.request.mentions.talked_about and match.anchors:
            # A mention of the name strengthens other evidence, but is not evidence by itself.
            match.base_score += min(weights.MENTION, match.base_score)

    def totals(self, span: Span) -> list[float]:
        """Return every skill's BM25 score, indexed by skill id."""
        if span not in self._totals:
            totals = self._totals[span] = [0.0] * self.library.id_limit
            for term in span.terms:
                for _, weight, ids, impacts in self._weighted_fields(term):
                    for skill_id, impact in zip(ids, impacts, strict=True):
                        totals[skill_id] += weight * impact
        return self._totals[span]

    def leaders(self, span: Span) -> list[int]:
        """Return the two candidates with the highest BM25 scores."""
        if span not in self._leaders:
            self._leaders[span] = list(self.nominate(span, self.library.candidates, 2))
        return self._leaders[span]

    def _weighted_fields(self, term: str) -> list[tuple[str, float, Sequence[int], Sequence[float]]]:
        """Return the term's postings, each with its field's weight times the term's rarity."""
        if term not in self._fields:
            self._fields[term] = [
                (field, weights.FIELDS[field][0] * rarity(term, len(ids), self.library.size), ids, impacts)
                for field, ids, impacts in self.library.postings(term)
            ]
        return self._fields[term]

    def _share(self, term: str, skill_id: int) -> tuple[float, float, list[str]]:
        """Return what a term adds to a skill's score and to its own score, and the fields that hold the term."""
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

    def _phrase_score(self, pair: tuple[str, str], match: Match) -> float:
        if (pair, match.id) not in self._phrase_scores:
            phrase = f" {pair[0]} {pair[1]} "
            count = match.skill.body.count(phrase)
            in_body = count * (weights.SATURATION + 1) / (count + weights.SATURATION)
            description_score = weights.DESCRIPTION_PHRASE if phrase in match.skill.description else 0.0
            self._phrase_scores[pair, match.id] = description_score + weights.BODY_PHRASE * in_body
        return self._phrase_scores[pair, match.id]
