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
    def __init__(self, whole: Span, triggers: Iterable[tuple[int, Terms]]) -> None:
        """`triggers` come from other files than the skill's own, so its postings do not hold their words."""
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
            bonus += weights.FIELDS["description"][0] * sum(
                map(general_rarity, sorted(said.difference(match.described)))
            )
            for term in sorted(said.difference(match.described)):
                match.described.append(term)
                match.terms.setdefault(term, 0.0)
            match.base_score += bonus
            match.own_score += bonus
            match.anchors.add("trigger")
        quoted = (p for p in phrases if holds_phrase(span.terms, p) and all(two in span.phrases for two in pairwise(p)))
        match.quotes_trigger = any(
            max(map(general_rarity, phrase))
            >= (weights.LONE_WORD_RARITY if phrase[1:] else weights.LONE_TRIGGER_RARITY)
            for phrase in quoted
        )

    def _score_examples(self, match: Match, span: Span) -> None:
        signals, asked = match.skill.signals, self._whole.terms
        positive = nearest(span.terms, signals.get("positives", ()))
        negative = nearest(asked, signals.get("negatives", ()))
        refused = any(holds_phrase(asked, phrase) for phrase in signals.get("negative_triggers", ()))
        match.vetoed |= refused or negative >= max(positive, weights.SIMILAR)
        if positive >= signals.get("threshold", math.inf):
            match.like_example = positive
            match.anchors.add("examples")
