"""Starter cases, which are generated from a profile.

Users should add paraphrases, because only they know how they would really ask.
"""

import os
import re
from collections.abc import Iterator
from dataclasses import replace

from skillstack.checks.recall import cases
from skillstack.checks.recall.cases import Case
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed
from skillstack.language import kinds
from skillstack.language.sentences import sentences
from skillstack.language.tokens import terms, words
from skillstack.profile.model import Profile
from skillstack.routing.decide import decide
from skillstack.routing.decision import Turn
from skillstack.routing.signals.similarity import intent_terms
from skillstack.workspace.guidance import intent_kinds
from skillstack.workspace.view_builder import build_view
from skillstack.workspace.workspace import Workspace

UNRELATED = ("thanks, that works", "go ahead with the second option", "why did you change that line?")
REQUEST_WORDS = 14


def direct_request(skill: Installed) -> str:
    """Return the start of a skill's description, which is how its author would ask for the skill."""
    sentence = next(iter(sentences(skill.record.description)), "")
    return " ".join(sentence.split()[:25])[:300] or skill.record.name.replace("-", " ")


def as_request(task: str) -> str:
    """Return a task worded as a request.

    "Extracts tables" becomes "can you extract tables?", and "PDF tables" becomes "help me with PDF tables".
    """
    first, _, rest = task.strip(" .,;:").partition(" ")
    if not first.isascii():
        return task
    if verb := kinds.request_verbs().get("".join(terms(first))):
        return f"can you {verb} {rest}".rstrip() + "?"
    return f"help me with {first.lower() if first.istitle() else first} {rest}".rstrip()


def _requests_for(skill: Installed) -> Iterator[str]:
    """Yield prompts that ask for a skill, the most natural first."""
    fits = skill.record.kinds
    for kind in sorted(fits, key=lambda kind: -fits[kind]):
        yield kinds.all_kinds()[kind].example
    quotes = re.findall(r'["“]([^"“”]{8,80})["”]', skill.record.description)
    for quote in quotes[:4]:
        if quote.count(" ") > 1:
            yield quote.strip(" ,.")
    sentence = re.sub(
        r"(?i)^(use (this( skill)? )?)?when(ever)? ((the|a) user (wants|needs|asks) to |you need to )?",
        "",
        direct_request(skill),
    )
    first_clause = re.split(r":|\s[-–—]\s|;", sentence)[0]
    yield as_request(" ".join(first_clause.split()[:REQUEST_WORDS]))
    yield as_request(sentence)
    yield as_request(" ".join(words(skill.record.name)))
    yield f"help me with {' '.join(words(skill.record.name))}: {sentence}"


def starter_cases(workspace: Workspace, host: Host, profile: Profile) -> list[Case]:
    """Return cases for the profile's routes and skills, and a few unrelated prompts.

    A skill that is not installed gets a case too, so that the check reports it.
    """
    inventory, view = workspace.inventory(host), build_view(workspace, host, profile)
    guidance = view.guidance | {"muted": False}

    def request_for(name: str) -> str:
        if not (skill := inventory.candidate(name)):
            return as_request(" ".join(words(name)) or name)
        # A description is not a request, so use the first wording that is routed to the skill.
        wordings = list(_requests_for(skill))
        for wording in wordings:
            if decide(Turn(wording), view, guidance).told[:1] == [skill.name]:
                return wording
        return wordings[-2]  # This wording is made from the skill's name alone.

    def is_blocked(name: str) -> bool:
        skill = inventory.find(name)
        return bool(skill and skill.blocker)

    found, covered = [], set()
    for route in profile.routes:
        named = intent_kinds(route.intent, view)
        request = as_request(route.intent) if named or intent_terms(route.intent) else request_for(route.primary)
        if len(route.intent.split()) == 1 and not decide(Turn(request), view, guidance).picks:
            request = request_for(route.primary)  # One word, such as a skill's name, is not a request.
        found.append(Case(request, "direct", [route.primary]))
        found += [
            Case(kinds.all_kinds()[kind].example, "paraphrase", [route.primary])
            for kind in named
            if kind not in covered
        ]
        covered.update([route.primary, *named])
        for name, handoff in route.handoffs.items():
            if intent_terms(handoff):
                found.append(Case(f"{request.rstrip('.?')}, then {handoff}", "helper", [route.primary, name]))
                covered.add(name)
    for name in profile.skills:
        if name not in covered and not is_blocked(name):
            found.append(Case(request_for(name), "direct", [name]))
    usable = [case for case in found if not any(is_blocked(name) for name in case.expected)]
    unrelated = [Case(prompt, "unrelated") for prompt in UNRELATED]
    return [replace(case, is_generated=True) for case in [*usable, *unrelated]]


def project_cases(workspace: Workspace, host: Host, profile: Profile) -> list[Case]:
    """Return the cases in the project's case file, or starter cases if there is no such file."""
    path = cases.cases_path(profile)
    return cases.load(path) if os.path.exists(path) else starter_cases(workspace, host, profile)
