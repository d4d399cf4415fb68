"""How well one skill fits a request, as the signals have scored it."""

from __future__ import annotations

from functools import cached_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable
    from typing import Protocol

    from skillstack.language.prompt_kinds import ScoredKind
    from skillstack.routing.library import Skill
    from skillstack.routing.prompt.request import Span

    class Signal(Protocol):
        """One way in which a skill can fit a request."""

        def nominate(self, span: Span, among: Collection[int], count: int) -> Iterable[int]: ...

        def score(self, match: Match, span: Span) -> None: ...

    class Judge(Protocol):
        """Weighs the evidence for a match."""

        def reasons(self, match: Match, *, alone: bool = False) -> dict[str, float]: ...


class Match:
    """How well one skill fits one stretch of the request."""

    def __init__(self, skill_id: int, skill: Skill, span: Span, gate: Judge) -> None:
        self.id = skill_id
        self.skill = skill
        self.span = span
        self.gate = gate
        self.base_score = 0.0
        self.bonus = 0.0  # For the kind of work and the project's stack. It ranks, and is no evidence.
        self.policy_score = 0.0
        self.own_score = 0.0  # With no statistics of the library in it, so no other skill can move it.
        self.terms: dict[str, float] = {}
        self.anchors: set[str] = set()  # Where the author said so: name, description, trigger, examples.
        self.described: list[str] = []  # The request's terms that its name or description holds.
        self.quotes_trigger = False
        self.like_example = 0.0
        self.kind: ScoredKind | None = None  # The one that it serves best.
        self.is_own_stack = False
        self.vetoed = False

    @property
    def score(self) -> float:
        return self.base_score + self.bonus + self.policy_score

    @cached_property
    def evidence(self) -> float:
        """Above zero if the match is worth a hint."""
        return sum(self.gate.reasons(self).values())

    @cached_property
    def own_evidence(self) -> float:
        """The same for a profile's skill, whatever else is installed."""
        return sum(self.gate.reasons(self, alone=True).values())

    def fit(self, kind: str) -> float:
        return self.skill.signals.get("fits", {}).get(kind, 0.0)
