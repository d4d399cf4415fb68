"""The skills in the running for one request: the profile's, the others, and those that are ruled out."""

from __future__ import annotations

from skillstack.routing import weights
from skillstack.routing.prompt.request import signature
from skillstack.routing.signals.ranking import Ranker
from skillstack.routing.signals.similarity import nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.library import Guidance, Library
    from skillstack.routing.prompt.request import Request
    from skillstack.routing.signals.match import Match


class Candidates:
    def __init__(self, request: Request, library: Library, guidance: Guidance, folder: str) -> None:
        self.request = request
        self.guidance = guidance
        self.stack = _stack_in_question(request, guidance, folder)
        self.ranker = Ranker(library, request, guidance["triggers"], guidance["rules"], self.stack)
        self.policy = self.ranker.policy
        self.failure = signature(request.failure) if guidance["lessons"] else []
        # A profile may be a stranger's, so it cannot rule out a skill that the user asks for by name.
        by_profile = (self._taught_against() | self.policy.forbidden).difference(request.mentions.requested)
        excluded = by_profile | request.mentions.forbidden | self.policy.forbidden_by_user
        if guidance["passthrough"]:
            excluded |= set(library.candidates) - self.policy.favoured
        self.excluded = frozenset(excluded)
        self.active = tuple(skill for skill in guidance["active"] if skill not in excluded)
        needs = guidance["needs"] if self.stack else {}
        usable = {skill for technology in {*self.stack, *request.technologies} for skill in needs.get(technology, ())}
        usable |= request.mentions.talked_about | self.policy.favoured
        self.foreign = {skill for skills in needs.values() for skill in skills} - usable
        not_outside = excluded.union(guidance["active"], self.foreign)
        self.outside = dict.fromkeys(skill for skill in library.candidates if skill not in not_outside).keys()

    def passes(self, match: Match, needed: float = 0.0) -> bool:
        return self.policy.lifts(match) or match.evidence >= needed

    def may_hint(self, match: Match) -> bool:
        return not self.guidance["calibrated_only"] or "threshold" in match.skill.signals

    def _taught_against(self) -> set[int]:
        asked = self.ranker.whole.terms
        return {
            lesson["skill"]
            for lesson in self.guidance["lessons"]
            if nearest(asked, lesson["not_for"])
            >= max(weights.SIMILAR, nearest(asked, lesson["examples"] + lesson["whole_examples"]))
            or nearest(self.failure, lesson["not_for_failures"]) >= weights.SAME_FAILURE
        }


def _stack_in_question(request: Request, guidance: Guidance, folder: str) -> list[str]:
    """Return the technologies of the files that the prompt names, or else those of the working folder."""
    parts, folder = guidance["parts"], folder.replace("\\", "/")

    def part_around(path: str) -> str:
        return max((part for part in parts if f"{path}/".startswith(f"{part}/")), key=len, default="")

    named = [part_around(path) or part_around(f"{folder}/{path.removeprefix('./')}") for path in request.paths[:20]]
    chosen = list(filter(None, named)) or list(filter(None, [part_around(folder)]))
    return list(dict.fromkeys(name for part in chosen for name in parts[part])) or guidance["stack"]
