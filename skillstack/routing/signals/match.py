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

        def nominate(self, span: Span, among: Collection[int], count: int) -> Iterable[int]:
            """Return the ids of the skills in `among` that are worth scoring in full."""

        def score(self, match: Match, span: Span) -> None:
            """Add this signal's findings to the match."""

    class Judge(Protocol):
        """A model that weighs the evidence for a match."""

        def reasons(self, match: Match, *, alone: bool = False) -> dict[str, float]: ...


class Match:
    """How well one skill fits one span of the request."""

    def __init__(self, skill_id: int, skill: Skill, span: Span, gate: Judge) -> None:
        self.id = skill_id
        self.skill = skill
        self.span = span
        self.gate = gate
        self.base_score = 0.0
        self.bonus = 0.0  # It rewards the kind of work and the stack. It affects the rank, but not the evidence.
        self.policy_score = 0.0
        self.own_score = 0.0  # It uses no statistics of the library, so no other skill can change it.
        self.terms: dict[str, float] = {}
        self.anchors: set[str] = set()  # Which of the author's texts match: name, description, trigger, examples.
        self.described: list[str] = []  # The request's terms that its name or description holds.
        self.quotes_trigger = False
        self.like_example = 0.0
        self.kind: ScoredKind | None = None  # Of the kinds that the prompt asks for, the one that it fits best.
        self.is_own_stack = False
        self.vetoed = False

    @property
    def score(self) -> float:
        return self.base_score + self.bonus + self.policy_score

    @cached_property
    def evidence(self) -> float:
        """Return the log-odds that the match is worth a hint."""
        return sum(self.gate.reasons(self).values())

    @cached_property
    def own_evidence(self) -> float:
        """Return the evidence for a profile's skill, which does not depend on what else is installed."""
        return sum(self.gate.reasons(self, alone=True).values())

    def fit(self, kind: str) -> float:
        """Return the probability that this is a general skill for the kind, or 0 if it is not one."""
        return self.skill.signals.get("fits", {}).get(kind, 0.0)
