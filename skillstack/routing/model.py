"""What routing reads and what it returns."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence
    from typing import Protocol, TypedDict

    from skillstack.routing.request import Clause
    from skillstack.routing.span import Span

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

    class Library(Protocol):
        """The indexed skills, as one host sees them from one folder."""

        size: int
        candidates: Sequence[int]

        def postings(self, term: str) -> list[Postings]: ...

        def skill(self, skill_id: int) -> Skill | None:
            """None if it is no candidate, or its file is gone."""

        def named(self, names: Iterable[str]) -> dict[str, int]:
            """The installed skills among `names`. One that is no candidate has the id -1."""

    class Signal(Protocol):
        """One way in which a skill can fit a request."""

        def nominate(self, span: Span, among: Collection[int], count: int) -> Iterable[int]: ...

        def score(self, match: Match, span: Span) -> None: ...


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
    }


class Turn:
    """One prompt of a conversation."""

    def __init__(self, prompt: str) -> None:
        self.prompt = prompt


class Skill:
    """`title`, `description` and `body` are terms. The last two are kept with a space on both sides of each."""

    def __init__(
        self, name: str, path: str, by_path: bool, title: str, description: str, body: str, signals: Signals
    ) -> None:
        self.name = name
        self.path = path
        self.by_path = by_path
        self.description = f" {title} | {description} "
        self.body = f" {body} "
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
        self.quotes_trigger = False
        self.like_example = 0.0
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


class Chosen:
    """What the stages have picked so far, and the clauses that no pick covers. A stage returns a new one."""

    def __init__(self, picks: tuple[Pick, ...], uncovered: tuple[Clause, ...], is_ambiguous: bool = False) -> None:
        self.picks = picks
        self.uncovered = uncovered
        self.is_ambiguous = is_ambiguous

    def __contains__(self, skill_id: int) -> bool:
        return any(pick.match.id == skill_id for pick in self.picks)

    def plus(self, *picks: Pick, covering: Collection[Clause] = (), is_ambiguous: bool = False) -> Chosen:
        uncovered = tuple(clause for clause in self.uncovered if clause not in covering)
        return Chosen(self.picks + picks, uncovered, self.is_ambiguous or is_ambiguous)


class Decision:
    def __init__(self, bypass_reason: str | None = None) -> None:
        self.bypass_reason = bypass_reason
        self.picks: list[Pick] = []
        self.candidates: list[Match] = []
        self.capabilities: list[str] = []
        self.matched_rules: list[str] = []
        self.policy_reasons: dict[int, list[str]] = {}
        self.excluded: frozenset[int] = frozenset()

    @property
    def outcome(self) -> str:
        return "bypass" if not self.picks else "ambiguous" if self.bypass_reason else "use_skill"
