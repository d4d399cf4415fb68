"""Resolve the names in a profile, a policy and other files' triggers to one host's skills."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from skillstack.index.skill import Installed
from skillstack.language import kinds
from skillstack.language.reading import Reading
from skillstack.language.tokens import fold, terms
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
) -> "library.Guidance":
    guidance = no_guidance()
    guidance["calibrated_only"] = calibrated_only
    guidance["stack"], guidance["needs"] = stack, _needs(inventory)
    guidance["passthrough"] = policy.mode != "route"
    users_rules = policy.rules
    project_rules = [rule for rule in profile.rules if rule not in skipped_rules] if profile else []
    guidance["rules"] = [_rule(rule, inventory, rule in users_rules) for rule in in_force(users_rules + project_rules)]
    guidance["triggers"] = [
        (skill.record.document, phrase)
        for by_name in triggers
        for name, phrases in by_name.items()
        if (skill := inventory.candidate(name))
        for phrase in map(terms, phrases)
        if phrase
    ]
    if profile:
        guidance["has_profile"] = True
        guidance["muted"], guidance["strict"] = profile.muted, profile.strict
        guidance["calibrated_only"] = profile.routing.get("calibrated_only", calibrated_only)
        guidance["active"] = [skill.record.document for skill in inventory.candidates_among(profile.skills)]
        guidance["routes"] = _routes(profile, inventory, lexicon)
        guidance["lessons"] = _lessons(profile, inventory, lexicon)
    return guidance


def is_foreign(skill: Installed, stack: Collection[str]) -> bool:
    """With no stack known, nothing is. Nor is a skill that the project itself holds."""
    needs = skill.record.technologies
    return bool(stack and needs) and not skill.record.root.project and not any(name in stack for name in needs)


def _needs(inventory: Inventory) -> dict[str, list[int]]:
    """Return the skills that need each technology. One that the project itself holds is never withheld."""
    found: dict[str, list[int]] = {}
    for skill in inventory.candidates:
        for technology in () if skill.record.root.project else skill.record.technologies:
            found.setdefault(technology, []).append(skill.record.document)
    return found


def intent_kinds(intent: str, lexicon: "Lexicon") -> list[str]:
    """ "Fix bugs" is all of debugging. "Fix Kubernetes bugs" is not, and a lone "review" may be of anything."""
    named, rest = Reading(intent, lexicon).named_kinds()
    is_whole = named and kinds.general_terms().issuperset(terms(" ".join(rest)))
    return named if is_whole and (len(intent.split()) > 1 or not is_vague(intent)) else []


def _routes(profile: Profile, inventory: Inventory, lexicon: "Lexicon") -> "list[library.Route]":
    return [
        {
            "intent": route.intent,
            "terms": intent_terms(route.intent),
            "kinds": intent_kinds(route.intent, lexicon),
            "primary": primary.record.document,
            "examples": _examples(route.examples),
            "helpers": [
                {"skill": helper.record.document, "handoff": intent_terms(handoff)}
                for name, handoff in route.helpers.items()
                if (helper := inventory.candidate(name))
            ],
        }
        for route in profile.routes
        if (primary := inventory.candidate(route.primary))
    ]


def _lessons(profile: Profile, inventory: Inventory, lexicon: "Lexicon") -> "list[library.Lesson]":
    return [
        {
            "skill": skill.record.document,
            "examples": list(
                filter(None, (point(prompt, skill.record.description, lexicon) for prompt in lesson.examples))
            ),
            "whole_examples": _examples([prompt for prompt in lesson.examples if not _is_pasted(prompt)]),
            "failures": list(filter(None, map(failure_terms, lesson.examples))),
            "not_for": _examples([prompt for prompt in lesson.not_for if not _is_pasted(prompt)]),
            "not_for_failures": list(filter(None, map(failure_terms, lesson.not_for))),
        }
        for lesson in profile.lessons
        if (skill := inventory.candidate(lesson.skill))
    ]


def _is_pasted(prompt: str) -> bool:
    """Then the words typed around the failure are beside the point."""
    return bool(failure_terms(prompt)) and prompt.split() != request_text(prompt).split()


def _examples(prompts: list[str]) -> list[list[str]]:
    return list(filter(None, map(request_terms, prompts)))


def _rule(rule: Rule, inventory: Inventory, is_users: bool) -> "library.Rule":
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
    kind, _, value = target.partition(":")
    skills = inventory.candidates
    if kind == "skill":
        # Every skill that goes by the name, so that a forbid holds for a plugin's namesake too.
        named = [skill for skill in skills if fold(value) in map(fold, skill.spellings)]
        return named or inventory.candidates_among([value])
    if kind == "tag":
        return [skill for skill in skills if fold(value) in map(fold, skill.record.tags)]
    if kind == "source":
        return [skill for skill in skills if value in f"{skill.record.root.origin}:{skill.record.path}"]
    return [skill for skill in skills if skill.record.has_skill_spec == (value == "true")]


def rule_warnings(rule: Rule, inventories: list[Inventory]) -> list[str]:
    warnings = [] if rule.effects else [f"The rule {rule.id} has no target."]
    for _, target in rule.effects:
        if not any(_meant_by(target, inventory) for inventory in inventories):
            warnings.append(f"In the rule {rule.id}, {target} matches no usable skill.")
    for target in sorted(rule.targets("forbid") & rule.targets("prefer", "allow")):
        warnings.append(f"The rule {rule.id} both lifts and forbids {target}; the forbid wins.")
    return warnings
