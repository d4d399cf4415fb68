"""Named rule sets in the user's config, a profile's own rules, and the skills that their targets mean."""

from typing import TYPE_CHECKING

from skillstack.files import Json, table
from skillstack.profile.model import Profile
from skillstack.routing.tokens import fold
from skillstack.skill import Installed
from skillstack.workspace.inventory import Inventory, unknown

if TYPE_CHECKING:
    from skillstack.routing.model import Rule

ACTIONS = ("prefer", "allow", "suppress", "forbid")
CONDITIONS = ("when_any", "when_all", "when_none")


def select(config: Json, name: str | None = None) -> Json:
    """The named policy, or the active one, with its `name`. Empty if there is none."""
    name = name or config.get("active_policy")
    policies = table(config, "policies")
    if name and name not in policies:
        name = next((known for known in policies if known.casefold() == name.casefold()), name)
    if name and name not in policies:
        raise unknown("policy", name, list(policies), "`skillstack policy list` shows them.")
    return {**policies[name], "name": name} if name else {}


def rules_in_force(policy: Json, profile: Profile | None) -> list[Json]:
    """Highest priority first."""
    rules = [*policy.get("rules", ()), *(profile.data.get("rules", ()) if profile else ())]
    return sorted((rule for rule in rules if rule.get("enabled", True)), key=lambda rule: -rule.get("priority", 0))


def targets(rule: Json) -> list[tuple[str, str]]:
    return [(action, target) for action in ACTIONS for target in rule.get(action, ())]


def meant_by(target: str, inventory: Inventory) -> list[Installed]:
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


def compile_rules(rules: list[Json], inventory: Inventory) -> "list[Rule]":
    def phrases(rule: Json, condition: str) -> list[str]:
        return [" ".join(fold(phrase).split()) for phrase in rule.get(condition, ())]

    return [
        {
            "id": rule["id"],
            "hard": rule.get("mode") == "hard",
            "anchors": rule.get("anchor") == "policy",
            "when_any": phrases(rule, "when_any"),
            "when_all": phrases(rule, "when_all"),
            "when_none": phrases(rule, "when_none"),
            "effects": [
                {"action": action, "target": target, "skills": [s.record.document for s in meant_by(target, inventory)]}
                for action, target in targets(rule)
            ],
        }
        for rule in rules
    ]


def rule_warnings(rule: Json, inventories: list[Inventory]) -> list[str]:
    warnings = [] if targets(rule) else [f"The rule {rule['id']} has no target."]
    for _, target in targets(rule):
        if not any(meant_by(target, inventory) for inventory in inventories):
            warnings.append(f"In the rule {rule['id']}, {target} matches no usable skill.")
    for target in sorted(set(rule.get("forbid", ())) & {*rule.get("prefer", ()), *rule.get("allow", ())}):
        warnings.append(f"The rule {rule['id']} both lifts and forbids {target}; the forbid wins.")
    return warnings
