"""The cases that a profile gives by itself. It cannot give a paraphrase: only a person knows how they would ask."""

import re

from skillstack.profile.model import Profile
from skillstack.recall import cases
from skillstack.recall.cases import Case
from skillstack.routing.examples import intent_terms
from skillstack.skill import Installed
from skillstack.workspace.inventory import Inventory

UNRELATED = ("thanks, that works", "go ahead with the second option", "why did you change that line?")


def direct_request(skill: Installed) -> str:
    """The opening of its description, which is how its author would ask for it."""
    sentence = re.split(r"(?<=[.!?])\s|。", skill.record.description)[0]
    return " ".join(sentence.split()[:25])[:300] or skill.record.name.replace("-", " ")


def starter_cases(profile: Profile, inventory: Inventory) -> list[Case]:
    found, covered = [], set()
    for route in profile.routes:
        if primary := inventory.candidate(route.primary):
            request = route.intent if intent_terms(route.intent) else direct_request(primary)
            found.append(Case(request, "direct", [route.primary]))
            covered.add(primary.name)
            for name, handoff in route.handoffs.items():
                if (helper := inventory.candidate(name)) and intent_terms(handoff):
                    found.append(Case(f"{request.rstrip('.')}, then {handoff}", "helper", [route.primary, name]))
                    covered.add(helper.name)
    for name in profile.skills:
        if (skill := inventory.candidate(name)) and skill.name not in covered:
            found.append(Case(direct_request(skill), "direct", [name]))
    return [*found, *(Case(prompt, "unrelated") for prompt in UNRELATED)]


def project_cases(profile: Profile, inventory: Inventory) -> list[Case]:
    path = cases.cases_path(profile)
    return cases.load(path) if path.exists() else starter_cases(profile, inventory)
