"""What routing reads and what it returns."""

from __future__ import annotations

from functools import cached_property

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable, Sequence
    from typing import Any, Protocol, TypedDict

    from skillstack.routing.activities import Activity
    from skillstack.routing.evidence import Gate
    from skillstack.routing.request import Clause
    from skillstack.routing.span import Span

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

    class Pattern(TypedDict):
        topic: str  # A kind of work, or a technology.
        form: str
        text: str
        language: str
        slots: list[str]
        gaps: list[int]
        opens: bool
        closes: bool
        unspaced: bool

    class Lexicon(Protocol):
        def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
            """Return entries of the compiled vocabulary and models."""

    class Library(Lexicon, Protocol):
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
        "stack": [],
        "parts": {},
        "needs": {},
    }


class Turn:
    """One prompt, and the names of the skills that its conversation has lately been given."""

    def __init__(self, prompt: str, known: Collection[str] = (), folder: str = "") -> None:
        self.prompt = prompt
        self.folder = folder  # The working folder.
        self.known = known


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


class Match:
    """How well one skill fits one stretch of the request."""

    def __init__(self, skill_id: int, skill: Skill, span: Span, gate: Gate) -> None:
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
        self.claimed: list[str] = []  # The request's terms that its name or description holds.
        self.quotes_trigger = False
        self.like_example = 0.0
        self.activity: Activity | None = None  # The one that it serves best.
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


class Pick:
    def __init__(self, match: Match, role: str, source: str, reason: str, activity: Activity | None = None) -> None:
        self.match = match
        self.skill = match.skill
        self.role = role
        self.source = source
        self.reason = reason
        self.activity = activity  # If it was picked for a kind of work.


class Chosen:
    """What the stages have picked so far, and the clauses that no pick covers. A stage returns a new one."""

    def __init__(self, picks: tuple[Pick, ...], uncovered: tuple[Clause, ...], is_ambiguous: bool = False) -> None:
        self.picks = picks
        self.uncovered = uncovered
        self.is_ambiguous = is_ambiguous

    def __contains__(self, skill_id: int) -> bool:
        return any(pick.match.id == skill_id for pick in self.picks)

    def serves(self, kind: str) -> bool:
        return any((pick.activity and pick.activity.kind == kind) or pick.match.fit(kind) for pick in self.picks)

    def in_order(self) -> Chosen:
        """The profile's picks first, and mere alternatives last."""
        picks = sorted(self.picks, key=lambda pick: (pick.source == "fallback", pick.role == "alternative"))
        return Chosen(tuple(picks), self.uncovered, self.is_ambiguous and sum(p.role == "primary" for p in picks) == 1)

    def plus(self, *picks: Pick, covering: Collection[Clause] = (), is_ambiguous: bool = False) -> Chosen:
        uncovered = tuple(clause for clause in self.uncovered if clause not in covering)
        return Chosen(self.picks + picks, uncovered, self.is_ambiguous or is_ambiguous)


class Decision:
    def __init__(self, bypass_reason: str | None = None) -> None:
        self.bypass_reason = bypass_reason
        self.picks: list[Pick] = []
        self.candidates: list[Match] = []
        self.called: list[str] = []
        self.activities: list[Activity] = []
        self.scored_kinds: list[Activity] = []
        self.stack: list[str] = []
        self.foreign: Collection[int] = ()
        self.examined: Match | None = None  # The skill that the caller asked about.
        self.capabilities: list[str] = []
        self.matched_rules: list[str] = []
        self.policy_reasons: dict[int, list[str]] = {}
        self.excluded: frozenset[int] = frozenset()

    @property
    def told(self) -> list[str]:
        """The skills that the model is given in this turn."""
        return [*self.called, *(pick.skill.name for pick in self.picks)]

    @property
    def outcome(self) -> str:
        return "bypass" if not self.picks else "ambiguous" if self.bypass_reason else "use_skill"
