"""Propose a whole profile, with no questions."""

from collections.abc import Iterator

from skillstack.index.skill import Installed
from skillstack.language import kinds
from skillstack.language.tokens import words
from skillstack.profile.model import Profile
from skillstack.setup.profile.proposals import Adviser, Proposal
from skillstack.workspace.guidance import intent_kinds

MAX_SKILLS = 14
MAX_OWN = 4  # Of those that the project holds, and again of those that it uses.
MAX_FOR_STACK = 3
FIRST_KINDS = 8  # The commonest kinds of work come before the stack.


def propose(adviser: Adviser, profile: Profile) -> list[Proposal]:
    """What to add to the profile. A kind of work that it has a route for is left as it is."""
    chosen = {skill.name: skill for skill in adviser.inventory.candidates_among(profile.skills)}
    served = {kind for route in profile.routes for kind in intent_kinds(route.intent, adviser.view)}
    routed = {skill.name for skill in adviser.inventory.candidates_among([route.primary for route in profile.routes])}
    absent = len(profile.skills) - len(chosen)
    common = kinds.common_kinds()
    proposals: list[Proposal] = []
    # The generators look at `chosen` as it grows.
    for group in (
        _own(adviser, served),
        _for_kinds(adviser, common[:FIRST_KINDS], served, chosen),
        _for_stack(adviser, chosen),
        _for_kinds(adviser, common[FIRST_KINDS:], served, chosen),
    ):
        for proposal in group:
            name, named = proposal.skill.name, intent_kinds(proposal.intent, adviser.view)
            has_room = name in chosen or len(chosen) + absent < MAX_SKILLS
            is_needed = not profile.route_for(proposal.intent) and (named or name not in routed)
            if has_room and is_needed and all(proposal.intent != other.intent for other in proposals):
                proposals.append(proposal)
                chosen[name] = proposal.skill
                routed.add(name)
                served.update(named)
    return proposals


def _own(adviser: Adviser, served: set[str]) -> Iterator[Proposal]:
    used = [(s, f"loaded {n:,} time{'s' * (n > 1)} in this project") for s, n in adviser.used_here if adviser.suits(s)]
    held = [(skill, "installed in this project") for skill in adviser.inventory.candidates if skill.record.root.project]
    for skill, reason in [*used[:MAX_OWN], *held[:MAX_OWN]]:
        fits = {kind: fit for kind, fit in skill.record.kinds.items() if kind not in served}
        best = max(fits, key=fits.__getitem__, default=None)
        yield Proposal(skill, reason, kinds.all_kinds()[best].intent if best else _by_name(skill))


def _by_name(skill: Installed) -> str:
    return " ".join(words(skill.name.rpartition(":")[2])) or skill.name


def _for_kinds(
    adviser: Adviser, names: list[str], served: set[str], chosen: dict[str, Installed]
) -> Iterator[Proposal]:
    for name in names:
        if name not in served and (ranked := adviser.for_kind(name, set(chosen))):
            kind = kinds.all_kinds()[name]
            why = "; ".join(filter(None, [f"it is for {kind.label}", adviser.technology(ranked[0])]))
            yield Proposal(ranked[0], why, kind.intent)


def _for_stack(adviser: Adviser, chosen: dict[str, Installed]) -> Iterator[Proposal]:
    found = 0
    for name, evidence in adviser.stack.items():
        general = [
            skill
            for skill in adviser.inventory.candidates
            if name in skill.record.technologies[:1]
            and not skill.record.side_subjects
            and not skill.record.kinds
            and skill.name not in chosen
        ]
        if general and (found := found + 1) <= MAX_FOR_STACK:
            technology = kinds.technologies()[name]
            intent = f"write {technology.word} code" if technology.is_language else f"work with {technology.word}"
            yield Proposal(min(general, key=lambda skill: len(skill.name)), evidence, intent)
