"""What routing reads and what it returns."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Protocol, TypedDict

    Terms = list[str]
    # Field name, skill ids in rising order, and BM25's term-frequency factor for each.
    Postings = tuple[str, Sequence[int], Sequence[float]]

    class Signals(TypedDict, total=False):
        """What a skill's author wrote about when it applies."""

        positives: list[Terms]
        negatives: list[Terms]
        threshold: float
        triggers: list[Terms]
        negative_triggers: list[Terms]

    class Helper(TypedDict):
        skill: int
        handoff: Terms

    class Route(TypedDict):
        intent: str
        terms: Terms
        primary: int
        examples: list[Terms]
        helpers: list[Helper]

    class Lesson(TypedDict):
        skill: int
        examples: list[Terms]
        not_for: list[Terms]

    class Effect(TypedDict):
        action: str
        target: str
        skills: list[int]

    class Rule(TypedDict):
        id: str
        hard: bool
        anchors: bool
        when_any: list[str]
        when_all: list[str]
        when_none: list[str]
        effects: list[Effect]

    class Guidance(TypedDict):
        """The profile, the policy and the agents' triggers, with names resolved to ids."""

        muted: bool
        strict: bool
        calibrated_only: bool
        passthrough: bool
        routes: list[Route]
        active: list[int]
        lessons: list[Lesson]
        triggers: list[tuple[int, Terms]]
        rules: list[Rule]

    class Library(Protocol):
        """The indexed skills, as one host sees them from one folder."""

        size: int
        candidates: Sequence[int]

        def postings(self, term: str) -> list[Postings]: ...

        def skill(self, skill_id: int) -> Skill | None:
            """None if it is no candidate, or its file is gone."""

        def named(self, names: Iterable[str]) -> dict[str, int]:
            """The installed skills among `names`. One that is no candidate has the id -1."""


class Skill:
    """`description` and `body` are terms with a space on both sides of each."""

    def __init__(self, name: str, path: str, by_path: bool, description: str, body: str, signals: Signals) -> None:
        self.name = name
        self.path = path
        self.by_path = by_path
        self.description = description
        self.body = body
        self.signals = signals


class Match:
    """How well one skill fits one stretch of the request."""

    def __init__(self, skill_id: int, skill: Skill) -> None:
        self.id = skill_id
        self.skill = skill
        self.base_score = 0.0
        self.policy_score = 0.0
        self.evidence = 0.0
        # The same two with no statistics of the library in them, so no other skill can move them.
        self.own_score = 0.0
        self.own_evidence = 0.0
        self.is_slight = True  # It shares only a word or two in passing with the request.
        self.terms: dict[str, float] = {}
        self.anchors: set[str] = set()  # Where the author said so: name, description, trigger, examples.
        self.vetoed = False

    @property
    def score(self) -> float:
        return self.base_score + self.policy_score


class Pick:
    def __init__(self, match: Match, role: str, source: str, reason: str) -> None:
        self.match = match
        self.skill = match.skill
        self.role = role
        self.source = source
        self.reason = reason


class Decision:
    def __init__(self, bypass_reason: str | None = None) -> None:
        self.bypass_reason = bypass_reason
        self.picks: list[Pick] = []
        self.candidates: list[Match] = []
        self.capabilities: list[str] = []
        self.matched_rules: list[str] = []
        self.policy_reasons: dict[int, list[str]] = {}
        self.excluded: set[int] = set()

    @property
    def outcome(self) -> str:
        return "bypass" if not self.picks else "ambiguous" if self.bypass_reason else "use_skill"
