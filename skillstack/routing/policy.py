"""Apply a policy's rules to one request. Loaded only where a policy has rules."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.model import Rule

FIRST_WEIGHT = 100
WEIGHT_STEP = 20
HARD_FACTOR = 100


class Ruling:
    """What the matching rules do to each skill."""

    def __init__(self, rules: list[Rule], folded_request: str) -> None:
        matching = [rule for rule in rules if applies(rule, folded_request)]
        self.matched = [rule["id"] for rule in matching]
        self.adjustments: dict[int, float] = {}
        self.reasons: dict[int, list[str]] = {}
        self.forbidden: set[int] = set()
        self.favoured: set[int] = set()
        self.anchored: set[int] = set()
        for rule in matching:
            self._apply(rule)

    def _apply(self, rule: Rule) -> None:
        for position, effect in enumerate(rule["effects"]):
            action, target, skills = effect["action"], effect["target"], effect["skills"]
            weight = max(1, FIRST_WEIGHT - WEIGHT_STEP * position) * (HARD_FACTOR if rule["hard"] else 1)
            for skill in skills:
                self.reasons.setdefault(skill, []).append(f"{rule['id']}: {action} {target}")
                if action != "forbid":
                    change = -weight if action == "suppress" else weight
                    self.adjustments[skill] = self.adjustments.get(skill, 0.0) + change
            if action == "forbid":
                self.forbidden.update(skills)
            elif action != "suppress":
                self.favoured.update(skills)
                if rule["anchors"] and target.startswith("skill:"):
                    self.anchored.update(skills)


def applies(rule: Rule, text: str) -> bool:
    return (
        (not rule["when_any"] or any(phrase in text for phrase in rule["when_any"]))
        and all(phrase in text for phrase in rule["when_all"])
        and not any(phrase in text for phrase in rule["when_none"])
    )
