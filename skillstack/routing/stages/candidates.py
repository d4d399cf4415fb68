"""The skills that can be picked for one request, and those that are ruled out."""

from __future__ import annotations

from skillstack.routing import weights
from skillstack.routing.prompt.request import signature
from skillstack.routing.signals.ranking import Ranker
from skillstack.routing.signals.similarity import holds_half, nearest

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.decision import Turn
    from skillstack.routing.library import Guidance, Library
    from skillstack.routing.prompt.request import Request
    from skillstack.routing.signals.match import Match


class Candidates:
    """The installed skills, grouped for one request.

    `excluded` are ruled out by the prompt, a lesson, a policy or the host's mode. `active` are the profile's skills.
    `foreign` need a technology that is not in use. `outside` are all the others.
    """

    def __init__(self, request: Request, library: Library, guidance: Guidance, turn: Turn) -> None:
        self.request = request
        self.guidance = guidance
        self.stack = _stack_in_question(request, guidance, turn.folder)
        self.ranker = Ranker(library, request, guidance["triggers"], guidance["rules"], self.stack)
        self.policy = self.ranker.policy
        self.failure = signature(request.failure) if guidance["lessons"] else []
        self.taught_against = self._taught_against()
        # A profile may be a stranger's, so it cannot rule out a skill that the user asks for by name.
        by_profile = (self.taught_against | self.policy.forbidden).difference(request.mentions.requested)
        excluded = by_profile | request.mentions.forbidden | self.policy.forbidden_by_user | set(turn.denied)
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
        """Return True if the match has the needed evidence, or the policy's preference takes its place."""
        return self.policy.lifts(match) or match.evidence >= needed

    def may_hint(self, match: Match) -> bool:
        """Return True unless only calibrated skills may be hinted and this one is not calibrated."""
        return not self.guidance["calibrated_only"] or "threshold" in match.skill.signals

    def _taught_against(self) -> set[int]:
        """Return the skills that a lesson rules out for this prompt or this failure."""
        asked = self.ranker.whole.terms
        skills = set()
        for lesson in self.guidance["lessons"]:
            like_wanted = nearest(asked, lesson["examples"] + lesson["whole_examples"])
            # A short prompt may lack the very words that made the skill wrong for the taught one.
            unwanted = [example for example in lesson["not_for"] if holds_half(asked, example)]
            is_unwanted = nearest(asked, unwanted) >= max(weights.SIMILAR, like_wanted)
            if is_unwanted or nearest(self.failure, lesson["not_for_failures"]) >= weights.SAME_FAILURE:
                skills.add(lesson["skill"])
        return skills


def _stack_in_question(request: Request, guidance: Guidance, folder: str) -> list[str]:
    """Return the technologies of the files that the prompt names, or else those of the working folder."""
    parts, folder = guidance["parts"], folder.replace("\\", "/")

    def part_around(path: str) -> str:
        return max((part for part in parts if f"{path}/".startswith(f"{part}/")), key=len, default="")

    named = [part_around(path) or part_around(f"{folder}/{path.removeprefix('./')}") for path in request.paths[:20]]
    chosen = [part for part in named if part]
    if not chosen and (working_part := part_around(folder)):
        chosen = [working_part]
    stack = list(dict.fromkeys(name for part in chosen for name in parts[part]))
    return stack or guidance["stack"]
