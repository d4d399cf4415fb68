"""The signal of what authors wrote about when a skill applies: trigger phrases and example prompts."""

from __future__ import annotations

import math
from itertools import pairwise

from skillstack.language.rarity import general_rarity
from skillstack.routing import weights
from skillstack.routing.signals.similarity import holds_phrase, nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from skillstack.routing.library import Terms
    from skillstack.routing.prompt.request import Span
    from skillstack.routing.signals.match import Match


class Authored:
    """The signal that compares a request with each skill's triggers and example prompts."""

    def __init__(self, whole: Span, triggers: Iterable[tuple[int, Terms]]) -> None:
        """Keep the `triggers` that the request holds.

        They come from files other than the skill's own, so their words are not in its postings.
        """
        self._whole = whole
        self._triggers = [(skill, phrase) for skill, phrase in triggers if holds_phrase(whole.terms, phrase)]

    def nominate(self, span: Span, among: Collection[int], count: int) -> Iterable[int]:
        return [skill for skill, _ in self._triggers if skill in among]

    def score(self, match: Match, span: Span) -> None:
        self._score_triggers(match, span)
        self._score_examples(match, span)

    def _score_triggers(self, match: Match, span: Span) -> None:
        phrases = [phrase for skill, phrase in self._triggers if skill == match.id]
        phrases += match.skill.signals.get("triggers", ())
        said = {term for phrase in phrases if holds_phrase(span.terms, phrase) for term in phrase}
        if said:
            bonus = weights.TRIGGER * sum(map(general_rarity, sorted(said)))
            # A skill's own triggers also count as words of its description. Those from another file get the same.
            undescribed = sorted(said.difference(match.described))
            bonus += weights.FIELDS["description"][0] * sum(map(general_rarity, undescribed))
            for term in undescribed:
                match.described.append(term)
                match.terms.setdefault(term, 0.0)
            match.base_score += bonus
            match.own_score += bonus
            match.anchors.add("trigger")
        match.quotes_trigger = any(_is_quoted(phrase, span) and _is_rare_enough(phrase) for phrase in phrases)

    def _score_examples(self, match: Match, span: Span) -> None:
        """Note if the request is like a positive example, and veto the match if it is like a negative one."""
        signals, asked = match.skill.signals, self._whole.terms
        positive = nearest(span.terms, signals.get("positives", ()))
        negative = nearest(asked, signals.get("negatives", ()))
        refused = any(holds_phrase(asked, phrase) for phrase in signals.get("negative_triggers", ()))
        match.vetoed |= refused or negative >= max(positive, weights.SIMILAR)
        if positive >= signals.get("threshold", math.inf):
            match.like_example = positive
            match.anchors.add("examples")


def _is_quoted(phrase: Terms, span: Span) -> bool:
    """Return True if the span holds the phrase's terms next to each other and in order."""
    return holds_phrase(span.terms, phrase) and all(pair in span.phrases for pair in pairwise(phrase))


def _is_rare_enough(phrase: Terms) -> bool:
    needed = weights.LONE_WORD_RARITY if len(phrase) > 1 else weights.LONE_TRIGGER_RARITY
    return max(map(general_rarity, phrase)) >= needed
