"""The cases that a profile gives by itself. Only a person knows how they would really ask, so add paraphrases."""

import os
import re
from collections.abc import Iterator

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
    """The opening of its description, which is how its author would ask for it."""
    sentence = next(iter(sentences(skill.record.description)), "")
    return " ".join(sentence.split()[:25])[:300] or skill.record.name.replace("-", " ")


def as_request(task: str) -> str:
    """ "Extracts tables" becomes "can you extract tables?", and "PDF tables" becomes "help me with PDF tables"."""
    first, _, rest = task.strip(" .,;:").partition(" ")
    if not first.isascii():
        return task
    if verb := kinds.request_verbs().get("".join(terms(first))):
        return f"can you {verb} {rest}".rstrip() + "?"
    return f"help me with {first.lower() if first.istitle() else first} {rest}".rstrip()


def _requests_for(skill: Installed) -> Iterator[str]:
    """Ways to ask for it, the most natural first."""
    description = skill.record.description
    yield from (
        kinds.all_kinds()[kind].example for kind in sorted(skill.record.kinds, key=lambda k: -skill.record.kinds[k])
    )
    yield from (
        quote.strip(" ,.") for quote in re.findall(r'["“]([^"“”]{8,80})["”]', description)[:4] if quote.count(" ") > 1
    )
    sentence = re.sub(
        r"(?i)^(use (this( skill)? )?)?when(ever)? ((the|a) user (wants|needs|asks) to |you need to )?",
        "",
        direct_request(skill),
    )
    yield as_request(" ".join(re.split(r":|\s[-–—]\s|;", sentence)[0].split()[:REQUEST_WORDS]))
    yield as_request(sentence)
    yield as_request(" ".join(words(skill.record.name)))
    yield f"help me with {' '.join(words(skill.record.name))}: {sentence}"


def starter_cases(workspace: Workspace, host: Host, profile: Profile) -> list[Case]:
    """A skill that is not installed gets a case too, so that the check notices."""
    inventory, view = workspace.inventory(host), build_view(workspace, host, profile)
    guidance = view.guidance | {"muted": False}

    def request_for(name: str) -> str:
        if not (skill := inventory.candidate(name)):
            return as_request(" ".join(words(name)) or name)
        # A description is no request, so its first wording that routing can follow stands in for one.
        ways = list(_requests_for(skill))
        return next((way for way in ways if decide(Turn(way), view, guidance).told[:1] == [skill.name]), ways[-2])

    found, covered = [], set()
    for route in profile.routes:
        named = intent_kinds(route.intent, view)
        request = as_request(route.intent) if named or intent_terms(route.intent) else request_for(route.primary)
        if len(route.intent.split()) == 1 and not decide(Turn(request), view, guidance).picks:
            request = request_for(route.primary)  # One word, such as a skill's name, is no request.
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
        skill = inventory.find(name)
        if name not in covered and not (skill and skill.blocker):
            found.append(Case(request_for(name), "direct", [name]))
    usable = [case for case in found if not any((s := inventory.find(n)) and s.blocker for n in case.expected)]
    return [*usable, *(Case(prompt, "unrelated") for prompt in UNRELATED)]


def project_cases(workspace: Workspace, host: Host, profile: Profile) -> list[Case]:
    path = cases.cases_path(profile)
    return cases.load(path) if os.path.exists(path) else starter_cases(workspace, host, profile)
