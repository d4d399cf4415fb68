"""What routing reads: the library of skills, and the guidance from a profile and a policy."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Protocol, TypedDict

    from skillstack.language.lookup import Lexicon

    Terms = list[str]
    # It holds a field's name, skill ids in rising order, and BM25's term-frequency factor for each.
    Postings = tuple[str, Sequence[int], Sequence[float]]

    class Signals(TypedDict, total=False):
        """What a skill's own text says about when it applies."""

        positives: list[Terms]
        negatives: list[Terms]
        threshold: float
        triggers: list[Terms]
        negative_triggers: list[Terms]
        fits: dict[str, float]  # The kinds of work that it is a general skill for, each with a probability.
        stack: list[str]
        brand: str

    class Helper(TypedDict):
        """A skill that supports a route, and the terms of the hand-off that asks for it."""

        skill: int
        handoff: Terms

    class Route(TypedDict):
        """An intent from the profile, with the skill that serves it and that skill's helpers."""

        intent: str
        terms: Terms
        kinds: list[str]  # The kinds of work that its intent names, if it names nothing else.
        primary: int
        examples: list[Terms]
        helpers: list[Helper]

    class Lesson(TypedDict):
        """The prompts and failures that the user taught for one skill, or against it."""

        skill: int
        examples: list[Terms]  # What each taught prompt is about.
        whole_examples: list[Terms]
        failures: list[Terms]
        not_for_failures: list[Terms]
        not_for: list[Terms]

    class Effect(TypedDict):
        """One action of a policy rule, and the skills that its target stands for."""

        action: str
        target: str
        skills: list[int]

    class Rule(TypedDict):
        """A policy rule: the phrases that make it apply, and its effects."""

        id: str
        is_users: bool  # True if it is from the user's own policy, not from a project's profile.
        hard: bool
        anchors: bool
        when_any: list[str]
        when_all: list[str]
        when_none: list[str]
        effects: list[Effect]

    class Guidance(TypedDict):
        """The profile, the policy and other files' triggers, with names resolved to ids."""

        has_profile: bool
        muted: bool
        strict: bool
        calibrated_only: bool
        passthrough: bool
        routes: list[Route]
        active: list[int]
        lessons: list[Lesson]
        triggers: list[tuple[int, Terms]]
        rules: list[Rule]
        stack: list[str]
        parts: dict[str, list[str]]  # The stack of each folder whose stack differs from its parent's.
        needs: dict[str, list[int]]  # For each language or framework, the skills that need it.

    class Library(Lexicon, Protocol):
        """The indexed skills, as one host sees them from one folder."""

        size: int
        id_limit: int  # Every id is below this. Some ids may be unused.
        candidates: Sequence[int]

        def postings(self, term: str) -> list[Postings]: ...

        def skill(self, skill_id: int) -> Skill | None:
            """Return the skill, or None if it is not a candidate or its file is gone."""

        def named(self, names: Iterable[str]) -> dict[str, int]:
            """Return the id of each installed skill among `names`. A skill that is not a candidate has -1."""


def no_guidance() -> Guidance:
    """Return the guidance for a project with no profile and no policy."""
    return {
        "has_profile": False,
        "muted": False,
        "strict": False,
        "calibrated_only": False,
        "passthrough": False,
        "routes": [],
        "active": [],
        "lessons": [],
        "triggers": [],
        "rules": [],
        "stack": [],
        "parts": {},
        "needs": {},
    }


class Skill:
    """An indexed skill, as routing reads it.

    `title`, `description` and `body` hold terms. In the last two, each term has a space on both sides, so that a
    substring search finds only whole terms.
    """

    def __init__(
        self, name: str, path: str, by_path: bool, title: str, description: str, body: str, signals: Signals
    ) -> None:
        self.name = name
        self.path = path
        self.by_path = by_path
        self.title = title.split()
        self.description = f" {title} | {description} "
        self.body = f" {body} "
        self.signals = signals
