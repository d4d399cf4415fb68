"""The ranking of skills for a request. Each signal nominates some skills, and all signals score them."""

from __future__ import annotations

from skillstack.routing import weights
from skillstack.routing.prompt.request import Span
from skillstack.routing.signals.authored import Authored
from skillstack.routing.signals.gate import Gate
from skillstack.routing.signals.generalists import Generalists
from skillstack.routing.signals.lexical import Lexical
from skillstack.routing.signals.match import Match
from skillstack.routing.signals.policy import PolicyEffects

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from skillstack.routing.library import Library, Rule, Terms
    from skillstack.routing.prompt.request import Clause, Request
    from skillstack.routing.signals.match import Signal


class Ranker:
    """The signals for one request, with a cache of the spans and matches that they have scored."""

    def __init__(
        self,
        library: Library,
        request: Request,
        triggers: Iterable[tuple[int, Terms]] = (),
        rules: Iterable[Rule] = (),
        stack: Iterable[str] = (),
    ) -> None:
        self.library = library
        self.request = request
        self._spans: dict[tuple[Clause, ...], Span] = {}
        self._matches: dict[tuple[Span, int], Match | None] = {}
        self.whole = self.span(request.clauses)
        self.lexical = Lexical(library)
        self.policy = PolicyEffects(rules, request.folded)
        self.gate = Gate(library, request, self.lexical)
        self.generalists = Generalists(library, {*stack, *request.technologies})
        self._signals: list[Signal] = [self.lexical, self.policy, Authored(self.whole, triggers), self.generalists]

    def span(self, clauses: Iterable[Clause]) -> Span:
        """Return the span of these clauses. The same clauses always give the same object, so it can be a key."""
        key = tuple(clauses)
        if key not in self._spans:
            self._spans[key] = Span(key, self.request)
        return self._spans[key]

    def whole_and_ends(self) -> list[Span]:
        """Return the whole request, then its first and last clause. The task often opens or closes a long text."""
        clauses = self.request.clauses
        ends = [self.span(clauses[:1]), self.span(clauses[-1:])]
        # A single word, such as "Awesome!", is not a task.
        return list(dict.fromkeys([self.whole, *(end for end in ends if len(end.terms) > 1)]))

    def ranking(self, span: Span, among: Collection[int], count: int = weights.SHORTLIST) -> list[Match]:
        """Return the matches of the nominated skills, best first, without those that are vetoed."""
        count += self.policy.lowered
        nominees = dict.fromkeys(i for signal in self._signals for i in signal.nominate(span, among, count))
        matches = (self.match(span, skill_id) for skill_id in nominees)
        return sorted((match for match in matches if match and not match.vetoed), key=lambda match: -match.score)

    def match(self, span: Span, skill_id: int) -> Match | None:
        """Return the skill's match on a span, or None if the skill is not available."""
        if (span, skill_id) not in self._matches:
            skill = self.library.skill(skill_id)
            match = self._matches[span, skill_id] = Match(skill_id, skill, span, self.gate) if skill else None
            if match:
                for signal in self._signals:
                    signal.score(match, span)
        return self._matches[span, skill_id]
