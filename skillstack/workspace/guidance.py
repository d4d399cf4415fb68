"""Resolve the names in a profile, a policy and other files' triggers to one host's skills."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from skillstack.files import Json
from skillstack.index.skill import Installed
from skillstack.language import kinds
from skillstack.language.reading import Reading
from skillstack.language.tokens import fold, terms
from skillstack.profile import taught
from skillstack.profile.lessons import point
from skillstack.profile.model import Profile
from skillstack.profile.policy import Policy, Rule, in_force
from skillstack.routing.library import no_guidance
from skillstack.routing.prompt.request import failure_terms, request_terms, request_text
from skillstack.routing.signals.similarity import intent_terms, is_vague
from skillstack.workspace.inventory import Inventory

if TYPE_CHECKING:
    from skillstack.language.lookup import Lexicon
    from skillstack.routing import library


def resolve(
    inventory: Inventory,
    profile: Profile | None,
    policy: Policy,
    triggers: list[dict[str, list[str]]],
    calibrated_only: bool,
    stack: list[str],
    lexicon: "Lexicon",
    skipped_rules: Collection[Rule] = (),
    personal: Collection[taught.Lesson] = (),
) -> "library.Guidance":
    """Return the guidance for routing, with each skill name replaced by the id of this host's skill."""
    guidance = no_guidance()
    guidance["calibrated_only"] = calibrated_only
    guidance["stack"], guidance["needs"] = stack, _needs(inventory)
    guidance["passthrough"] = policy.mode != "route"
    users_rules = policy.rules
    project_rules = [rule for rule in profile.rules if rule not in skipped_rules] if profile else []
    guidance["rules"] = [_rule(rule, inventory, rule in users_rules) for rule in in_force(users_rules + project_rules)]
    guidance["triggers"] = _triggers(triggers, inventory)
    guidance["lessons"] = _lessons(_joined_lessons(inventory, profile, personal), inventory, lexicon)
    if profile:
        guidance["has_profile"] = True
        guidance["muted"], guidance["strict"] = profile.muted, profile.strict
        guidance["calibrated_only"] = profile.routing.get("calibrated_only", calibrated_only)
        guidance["active"] = [skill.record.document for skill in inventory.candidates_among(profile.skills)]
        guidance["routes"] = _routes(profile, inventory, lexicon)
    return guidance


def _triggers(triggers: list[dict[str, list[str]]], inventory: Inventory) -> "list[tuple[int, library.Terms]]":
    """Return the skill id and the terms of each trigger phrase whose skill can be hinted."""
    found = []
    for by_name in triggers:
        for name, phrases in by_name.items():
            if skill := inventory.candidate(name):
                found += [(skill.record.document, phrase) for phrase in map(terms, phrases) if phrase]
    return found


def is_foreign(skill: Installed, stack: Collection[str]) -> bool:
    """Return True if the skill is for another technology than the project's.

    This is never true if the stack is unknown, or if the skill is in the project itself.
    """
    needs = skill.record.technologies
    return bool(stack and needs) and not skill.record.root.project and not any(name in stack for name in needs)


def _needs(inventory: Inventory) -> dict[str, list[int]]:
    """Return the skills that need each technology. The project's own skills are left out, as they always apply."""
    found: dict[str, list[int]] = {}
    for skill in inventory.candidates:
        if skill.record.root.project:
            continue
        for technology in skill.record.technologies:
            found.setdefault(technology, []).append(skill.record.document)
    return found


def intent_kinds(intent: str, lexicon: "Lexicon") -> list[str]:
    """Return the kinds of work that a route's intent covers completely.

    "Fix bugs" covers all of debugging. "Fix Kubernetes bugs" does not, and "review" alone is too vague.
    """
    named, rest = Reading(intent, lexicon).named_kinds()
    if not named or not kinds.general_terms().issuperset(terms(" ".join(rest))):
        return []
    if len(intent.split()) <= 1 and is_vague(intent):
        return []
    return named


def _routes(profile: Profile, inventory: Inventory, lexicon: "Lexicon") -> "list[library.Route]":
    """Return the profile's routes, without the routes and helpers whose skill cannot be hinted."""
    routes: list[library.Route] = []
    for route in profile.routes:
        primary = inventory.candidate(route.primary)
        if not primary:
            continue
        helpers = [(inventory.candidate(name), handoff) for name, handoff in route.helpers.items()]
        routes.append(
            {
                "intent": route.intent,
                "terms": intent_terms(route.intent),
                "kinds": intent_kinds(route.intent, lexicon),
                "primary": primary.record.document,
                "examples": _examples(route.examples),
                "helpers": [
                    {"skill": helper.record.document, "handoff": intent_terms(handoff)}
                    for helper, handoff in helpers
                    if helper
                ],
            }
        )
    return routes


def _lessons(joined: list[taught.Lesson], inventory: Inventory, lexicon: "Lexicon") -> "list[library.Lesson]":
    """Return the lessons as terms, without those whose skill cannot be hinted."""
    lessons: list[library.Lesson] = []
    for lesson in joined:
        skill = inventory.candidate(lesson.skill)
        if not skill:
            continue
        points = [point(prompt, skill.record.description, lexicon) for prompt in lesson.examples]
        lessons.append(
            {
                "skill": skill.record.document,
                "examples": [found for found in points if found],
                "whole_examples": _examples([prompt for prompt in lesson.examples if not _is_pasted(prompt)]),
                "failures": _failures(lesson.examples),
                "not_for": _examples([prompt for prompt in lesson.not_for if not _is_pasted(prompt)]),
                "not_for_failures": _failures(lesson.not_for),
            }
        )
    return lessons


def _joined_lessons(
    inventory: Inventory, profile: Profile | None, personal: Collection[taught.Lesson]
) -> list[taught.Lesson]:
    """Return one lesson for each skill. Where the two teach the same prompt, the personal lesson wins."""

    def name_of(lesson: taught.Lesson) -> str:
        skill = inventory.candidate(lesson.skill)
        return skill.name if skill else lesson.skill

    joined: Json = {}
    for lesson in profile.lessons if profile else []:
        lists = joined.setdefault(name_of(lesson), {"examples": [], "not_for": []})
        lists["examples"] += lesson.examples
        lists["not_for"] += lesson.not_for
    for lesson in personal:
        for prompt in lesson.examples:
            taught.teach(joined, prompt, name_of(lesson), wanted=True)
        for prompt in lesson.not_for:
            taught.teach(joined, prompt, name_of(lesson), wanted=False)
    return taught.lessons(joined)


def _is_pasted(prompt: str) -> bool:
    """Return True if the prompt has a pasted failure. The words typed around it then say little about the task."""
    return bool(failure_terms(prompt)) and prompt.split() != request_text(prompt).split()


def _examples(prompts: list[str]) -> list[list[str]]:
    """Return the terms of each prompt that has any."""
    return [found for found in map(request_terms, prompts) if found]


def _failures(prompts: list[str]) -> list[list[str]]:
    """Return the terms of the failure in each prompt that has one."""
    return [found for found in map(failure_terms, prompts) if found]


def _rule(rule: Rule, inventory: Inventory, is_users: bool) -> "library.Rule":
    """Return a rule in the form that routing reads."""

    def phrases(condition: str) -> list[str]:
        return [" ".join(fold(phrase).split()) for phrase in rule.conditions.get(condition, ())]

    return {
        "id": rule.id,
        "is_users": is_users,
        "hard": rule.mode == "hard",
        "anchors": rule.anchor == "policy",
        "when_any": phrases("when_any"),
        "when_all": phrases("when_all"),
        "when_none": phrases("when_none"),
        "effects": [
            {"action": action, "target": target, "skills": [s.record.document for s in _meant_by(target, inventory)]}
            for action, target in rule.effects
        ],
    }


def _meant_by(target: str, inventory: Inventory) -> list[Installed]:
    """Return the candidates that a rule's target, such as `skill:NAME` or `tag:TAG`, selects."""
    kind, _, value = target.partition(":")
    skills = inventory.candidates
    if kind == "skill":
        # Every skill with this name is selected, so that forbidding it also forbids a plugin's skill of that name.
        named = [skill for skill in skills if fold(value) in map(fold, skill.spellings)]
        return named or inventory.candidates_among([value])
    if kind == "tag":
        return [skill for skill in skills if fold(value) in map(fold, skill.record.tags)]
    if kind == "source":
        return [skill for skill in skills if value in f"{skill.record.root.origin}:{skill.record.path}"]
    return [skill for skill in skills if skill.record.has_skill_spec == (value == "true")]


def rule_warnings(rule: Rule, inventories: list[Inventory]) -> list[str]:
    """Return a warning if the rule has no target, and for each target that matches nothing or has a conflict."""
    warnings = [] if rule.effects else [f"The rule {rule.id} has no target."]
    for _, target in rule.effects:
        if not any(_meant_by(target, inventory) for inventory in inventories):
            warnings.append(f"In the rule {rule.id}, {target} matches no usable skill.")
    for target in sorted(rule.targets("forbid") & rule.targets("prefer", "allow")):
        warnings.append(f"The rule {rule.id} forbids {target}, but also prefers or allows it; the forbid wins.")
    return warnings
