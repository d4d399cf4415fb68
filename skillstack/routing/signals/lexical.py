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
            # A bare mention strengthens other evidence, and is none by itself.
            match.base_score += min(weights.MENTION, match.base_score)

    def totals(self, span: Span) -> list[float]:
        """Every skill's BM25 score, by id."""
        if span not in self._totals:
            totals = self._totals[span] = [0.0] * self.library.size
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

    def _phrase_score(self, pair: tuple[str, str], match: Match) -> float:
        if (pair, match.id) not in self._phrase_scores:
            phrase = f" {pair[0]} {pair[1]} "
            count = match.skill.body.count(phrase)
            in_body = count * (weights.SATURATION + 1) / (count + weights.SATURATION)
            self._phrase_scores[pair, match.id] = (
                weights.DESCRIPTION_PHRASE * (phrase in match.skill.description) + weights.BODY_PHRASE * in_body
            )
        return self._phrase_scores[pair, match.id]
