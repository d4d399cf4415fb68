"""What routing reads: the library of skills, and the guidance from a profile and a policy."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Protocol, TypedDict

    from skillstack.language.lookup import Lexicon

    Terms = list[str]
    # Field name, skill ids in rising order, and BM25's term-frequency factor for each.
    Postings = tuple[str, Sequence[int], Sequence[float]]

    class Signals(TypedDict, total=False):
        """What a skill's own text says about when it applies."""

        positives: list[Terms]
        negatives: list[Terms]
        threshold: float
        triggers: list[Terms]
        negative_triggers: list[Terms]
        fits: dict[str, float]  # The kinds of work that it is a general skill for, and how surely.
        stack: list[str]
        brand: str

    class Helper(TypedDict):
        skill: int
        handoff: Terms

    class Route(TypedDict):
        intent: str
        terms: Terms
        kinds: list[str]  # If its intent names these kinds of work, and nothing else.
        primary: int
        examples: list[Terms]
        helpers: list[Helper]

    class Lesson(TypedDict):
        skill: int
        examples: list[Terms]  # What each taught prompt is about.
        whole_examples: list[Terms]
        failures: list[Terms]
        not_for_failures: list[Terms]
        not_for: list[Terms]

    class Effect(TypedDict):
        action: str
        target: str
        skills: list[int]

    class Rule(TypedDict):
        id: str
        is_users: bool  # From the user's own policy, and not from a project's profile.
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
        parts: dict[str, list[str]]  # The stack of each folder that has another one than the folder above.
        needs: dict[str, list[int]]  # For each language or framework, the skills that need it.

    class Library(Lexicon, Protocol):
        """The indexed skills, as one host sees them from one folder."""

        size: int
        candidates: Sequence[int]

        def postings(self, term: str) -> list[Postings]: ...

        def skill(self, skill_id: int) -> Skill | None:
            """None if it is no candidate, or its file is gone."""

        def named(self, names: Iterable[str]) -> dict[str, int]:
            """The installed skills among `names`. One that is no candidate has the id -1."""


def no_guidance() -> Guidance:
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
    """`title`, `description` and `body` are terms. The last two are kept with a space on both sides of each."""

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
