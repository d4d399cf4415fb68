"""A stretch of the request that a skill may be matched on."""

from __future__ import annotations

from itertools import pairwise

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.request import Clause, Request


class Span:
    """Some of a request's clauses, taken together."""

    def __init__(self, clauses: tuple[Clause, ...], request: Request) -> None:
        self.clauses = clauses
        self.request = request
        self.is_part = len(clauses) < len(request.clauses)
        self.terms = dict.fromkeys(term for clause in clauses for term in clause.terms)
        self.phrases = dict.fromkeys(pair for clause in clauses for pair in pairwise(clause.terms))
        self.activities = () if self.is_part else request.activities
        self.length = len(self.terms) + 1
