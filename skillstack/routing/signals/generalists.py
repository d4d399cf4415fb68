"""The signal of general skills: those that are for a kind of work, whatever words they share with the prompt."""

from __future__ import annotations

from itertools import islice

from skillstack.routing import weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from skillstack.routing.library import Library
    from skillstack.routing.prompt.request import Span
    from skillstack.routing.signals.match import Match

POSTING = "#"  # The catalog lists the skills for a kind under this prefix plus the kind's name.


class Generalists:
    """The signal that adds a bonus for a kind of work that the prompt asks for, and for the project's stack."""

    def __init__(self, library: Library, stack: Collection[str]) -> None:
        self._library = library
        self._stack = stack

    def nominate(self, span: Span, among: Collection[int], count: int) -> Iterable[int]:
        return [skill for kind in span.kinds for skill in self.serving(kind.name, among)]

    def serving(self, kind: str, among: Collection[int]) -> list[int]:
        """Return the skills that fit a kind best. Leave out those that need a technology that is not in use."""
        fits: dict[int, float] = {}
        for _, ids, impacts in self._library.postings(POSTING + kind):
            fits.update(zip(ids, impacts, strict=True))
        # Equal fits keep the order of `among`. The order of ids depends on how the catalog was built.
        ranked = sorted(filter(fits.__contains__, among), key=lambda skill: -fits[skill])
        return list(islice(filter(self._suits_the_stack, ranked), weights.GENERALISTS))

    def _suits_the_stack(self, skill_id: int) -> bool:
        skill = self._library.skill(skill_id)
        needs = skill.signals.get("stack", ()) if skill else ()
        return not needs or any(technology in self._stack for technology in needs)

    def score(self, match: Match, span: Span) -> None:
        needs = match.skill.signals.get("stack", ())
        match.is_own_stack = any(technology in self._stack for technology in needs)
        if match.is_own_stack:
            match.bonus += weights.OWN_STACK * match.base_score
        if span.kinds and (match.is_own_stack or not needs):
            best = max(span.kinds, key=lambda kind: match.fit(kind.name))
            if match.fit(best.name) >= weights.GENERAL:
                match.kind = best
                match.bonus += weights.KIND_SCORE * match.fit(best.name)
