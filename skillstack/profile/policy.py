"""Policies and their rules, as the user's config and a profile hold them."""

from dataclasses import dataclass, field

from skillstack.files import Json, table
from skillstack.language.typos import unknown

ACTIONS = ("prefer", "allow", "suppress", "forbid")
CONDITIONS = ("when_any", "when_all", "when_none")


@dataclass(frozen=True)
class Rule:
    """A rule that prefers, allows, suppresses or forbids skills when a prompt meets its conditions."""

    id: str
    conditions: dict[str, list[str]] = field(default_factory=dict)
    effects: list[tuple[str, str]] = field(default_factory=list)  # Each effect is an action and its target.
    priority: int = 0
    mode: str = "soft"
    anchor: str = "none"
    enabled: bool = True

    @classmethod
    def from_json(cls, stored: Json) -> "Rule":
        return cls(
            conditions={key: stored[key] for key in CONDITIONS if stored.get(key)},
            effects=[(action, target) for action in ACTIONS for target in stored.get(action, ())],
            **{key: stored[key] for key in ("id", "priority", "mode", "anchor", "enabled") if key in stored},
        )

    @property
    def summary(self) -> str:
        """Return a phrase that says what the rule does, and when."""
        effects = ", ".join(f"{action} {target}" for action, target in self.effects)
        conditions = []
        for key, keywords in self.conditions.items():
            quoted = ", ".join(map(repr, keywords))
            conditions.append(f"{key.replace('_', ' ')} of {quoted}")
        when = " and ".join(conditions) if conditions else "always"
        return f"{effects}, {when}"

    def targets(self, *actions: str) -> set[str]:
        return {target for action, target in self.effects if action in actions}


@dataclass(frozen=True)
class Policy:
    """A named set of rules and routing settings. The policy without a name applies while none is active."""

    name: str | None = None
    stored: Json = field(default_factory=dict)

    @classmethod
    def select(cls, config: Json, name: str | None = None) -> "Policy":
        """Return the named policy, or else the active one, or else the policy without a name."""
        name = name or config.get("active_policy")
        policies = table(config, "policies")
        if name and name not in policies:
            name = next((known for known in policies if known.casefold() == name.casefold()), name)
        if name and name not in policies:
            raise unknown("policy", name, policies, "`skillstack policy list` shows them.")
        return cls(name, policies[name]) if name else cls()

    @property
    def mode(self) -> str:
        return str(self.stored.get("mode", "route"))

    @property
    def strict(self) -> bool:
        return bool(self.stored.get("strict"))

    @property
    def rules(self) -> list[Rule]:
        return list(map(Rule.from_json, self.stored.get("rules", ())))

    def to_json(self) -> Json | None:
        return {**self.stored, "name": self.name} if self.name else None


def in_force(rules: list[Rule]) -> list[Rule]:
    """Return the enabled rules, highest priority first."""
    return sorted((rule for rule in rules if rule.enabled), key=lambda rule: -rule.priority)
