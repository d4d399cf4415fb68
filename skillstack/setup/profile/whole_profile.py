"""The proposal of a whole profile, made without asking the user anything."""

from collections.abc import Iterator

from skillstack.index.skill import Installed
from skillstack.index.technologies.detection import Stack
from skillstack.index.technologies.products import SERVER, WEB_PAGES
from skillstack.language import kinds
from skillstack.language.tokens import words
from skillstack.profile.model import Profile
from skillstack.setup.profile.proposals import Adviser, Proposal
from skillstack.workspace.guidance import intent_kinds, is_foreign

MAX_SKILLS = 14
MAX_OWN = 4  # This limit applies separately to the skills that the project holds and to those that it uses.
MAX_FOR_STACK = 4
FIRST_KINDS = 8  # This many of the most common kinds of work come before the main language and framework.
EVERYDAY_KINDS = 13  # This many come before the project's other technologies.
LIKELY = 0.5  # A route binds, so it goes only to a skill that is more likely right than wrong.


def propose(adviser: Adviser, profile: Profile) -> list[Proposal]:
    """Return the proposals to add to the profile. Kinds of work that already have a route are skipped."""
    chosen = {skill.name: skill for skill in adviser.inventory.candidates_among(profile.skills)}
    served = {kind for route in profile.routes for kind in intent_kinds(route.intent, adviser.view)}
    routed = {skill.name for skill in adviser.inventory.candidates_among([route.primary for route in profile.routes])}
    absent = len(profile.skills) - len(chosen)
    stack = adviser.fit.stack
    common = [kind for kind in kinds.common_kinds() if kind != "interface" or WEB_PAGES in stack.products]
    languages, frameworks = _languages_and_frameworks(stack)
    services = [name for name in stack.main if kinds.technologies()[name].is_service]
    proposals: list[Proposal] = []
    # The generators are lazy, so each one sees what was added to `chosen` and `served` before it.
    for group in (
        _own(adviser, served),
        _for_kinds(adviser, common[:FIRST_KINDS], served, chosen),
        _for_stack(adviser, languages, chosen, limit=1),
        _for_stack(adviser, frameworks, chosen, limit=1),
        _for_kinds(adviser, common[FIRST_KINDS:EVERYDAY_KINDS], served, chosen),
        _for_stack(adviser, [*languages, *frameworks, *services], chosen, limit=MAX_FOR_STACK),
        _for_kinds(adviser, common[EVERYDAY_KINDS:], served, chosen),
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
    """Yield proposals for the skills that were used in this project, then for those installed in it."""
    used = []
    for skill, count in adviser.used_here:
        if not is_foreign(skill, adviser.stack):
            times = "times" if count > 1 else "time"
            used.append((skill, f"loaded {count:,} {times} in this project"))
    held = [(skill, "installed in this project") for skill in adviser.inventory.candidates if skill.record.root.project]
    for skill, reason in [*used[:MAX_OWN], *held[:MAX_OWN]]:
        fits = {kind: fit for kind, fit in skill.record.kinds.items() if kind not in served}
        best = max(fits, key=fits.__getitem__, default=None)
        yield Proposal(skill, reason, kinds.all_kinds()[best].intent if best else _by_name(skill))


def _by_name(skill: Installed) -> str:
    """Return an intent made from the words of the skill's name."""
    return " ".join(words(skill.name.rpartition(":")[2])) or skill.name


def _for_kinds(
    adviser: Adviser, names: list[str], served: set[str], chosen: dict[str, Installed]
) -> Iterator[Proposal]:
    """Yield the best skill for each of these kinds of work that has no route yet."""
    for name in names:
        if name in served:
            continue
        ranked = [skill for skill in adviser.for_kind(name, set(chosen)) if adviser.likelihood(skill, name) >= LIKELY]
        if not ranked:
            continue
        kind = kinds.all_kinds()[name]
        reason = f"it is for {kind.label}"
        if evidence := adviser.technology(ranked[0]):
            reason += f"; {evidence}"
        yield Proposal(ranked[0], reason, kind.intent)


def _for_stack(adviser: Adviser, names: list[str], chosen: dict[str, Installed], limit: int) -> Iterator[Proposal]:
    """Yield a general skill for each of these technologies that has none, until `limit` of them have one."""
    covered = 0
    for name in names:
        ranked = adviser.for_technology(name)
        if not ranked:
            continue
        if not any(skill.name in chosen for skill in ranked):
            technology = kinds.technologies()[name]
            intent = f"write {technology.word} code" if technology.is_language else f"work with {technology.word}"
            yield Proposal(ranked[0], adviser.fit.stack.technologies[name], intent)
        covered += 1
        if covered == limit:
            return


def _languages_and_frameworks(stack: Stack) -> tuple[list[str], list[str]]:
    """Return the project's main languages and its frameworks, the most telling first."""
    known = kinds.technologies()
    languages = [name for name in stack.main if known[name].is_language]
    if "typescript" in languages and SERVER not in stack.products:
        languages = [name for name in languages if name != "javascript"]
    frameworks = [name for name in stack.main if not known[name].is_language and not known[name].is_service]
    # Next.js is built on React, so it says more about the project.
    return languages, sorted(frameworks, key=lambda name: -len(kinds.with_foundations([name])))
