"""The turn that routing is given, the skills that it picks, and the decision that it returns."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

    from skillstack.language.prompt_kinds import ScoredKind
    from skillstack.routing.prompt.request import Clause
    from skillstack.routing.signals.match import Match


class Turn:
    """One prompt, and the names of the skills that its conversation was recently given."""

    def __init__(
        self, prompt: str, known: Collection[str] = (), folder: str = "", denied: Collection[int] = ()
    ) -> None:
        self.prompt = prompt
        self.denied = denied  # The skills that the host cannot load in the mode that it is in.
        self.folder = folder  # The working folder.
        self.known = known


class Pick:
    """A skill chosen for the hint, with its role, where it came from, and why it was chosen."""

    def __init__(self, match: Match, role: str, source: str, reason: str, kind: ScoredKind | None = None) -> None:
        self.match = match
        self.skill = match.skill
        self.role = role
        self.source = source
        self.reason = reason
        self.kind = kind  # This is set if the skill was picked for a kind of work.


class Chosen:
    """What the stages have picked so far, and the clauses that no pick covers. A stage returns a new one."""

    def __init__(self, picks: tuple[Pick, ...], uncovered: tuple[Clause, ...], is_ambiguous: bool = False) -> None:
        self.picks = picks
        self.uncovered = uncovered
        self.is_ambiguous = is_ambiguous

    def __contains__(self, skill_id: int) -> bool:
        return any(pick.match.id == skill_id for pick in self.picks)

    def serves(self, kind: str) -> bool:
        """Return True if a pick was made for this kind of work, or is a general skill for it."""
        return any((pick.kind and pick.kind.name == kind) or pick.match.fit(kind) for pick in self.picks)

    def in_order(self) -> Chosen:
        """Return a copy with the profile's picks first. In each group, alternatives come last."""
        picks = sorted(self.picks, key=lambda pick: (pick.source == "fallback", pick.role == "alternative"))
        primaries = [pick for pick in picks if pick.role == "primary"]
        return Chosen(tuple(picks), self.uncovered, self.is_ambiguous and len(primaries) == 1)

    def plus(self, *picks: Pick, covering: Collection[Clause] = (), is_ambiguous: bool = False) -> Chosen:
        """Return a copy with these picks added, in which the clauses in `covering` count as covered."""
        uncovered = tuple(clause for clause in self.uncovered if clause not in covering)
        return Chosen(self.picks + picks, uncovered, self.is_ambiguous or is_ambiguous)


class Decision:
    """The result of routing one prompt: the picks, or why there are none, and the details that explain it."""

    def __init__(self, bypass_reason: str | None = None) -> None:
        self.bypass_reason = bypass_reason
        self.picks: list[Pick] = []
        self.candidates: list[Match] = []
        self.called: list[str] = []
        self.kinds: list[ScoredKind] = []
        self.scored_kinds: list[ScoredKind] = []
        self.stack: list[str] = []
        self.foreign: Collection[int] = ()
        self.examined: Match | None = None  # The skill that the caller asked about.
        self.capabilities: list[str] = []
        self.matched_rules: list[str] = []
        self.policy_reasons: dict[int, list[str]] = {}
        self.excluded: frozenset[int] = frozenset()
        self.kept_out: list[int] = []  # The excluded skills that concern a prompt with no hint.
        self.taught_against: Collection[int] = ()
        # The skills for which an earlier hint can change this decision. None means all skills.
        self.depends_on: frozenset[str] | None = frozenset()

    @property
    def told(self) -> list[str]:
        """Return the names of the skills that the model is given in this turn."""
        return [*self.called, *(pick.skill.name for pick in self.picks)]

    @property
    def outcome(self) -> str:
        if not self.picks:
            return "bypass"
        return "ambiguous" if self.bypass_reason else "use_skill"
