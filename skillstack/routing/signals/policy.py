"""The signal of a policy: what its rules do to each skill, for one request."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from skillstack.routing.library import Rule
    from skillstack.routing.prompt.request import Span
    from skillstack.routing.signals.match import Match

FIRST_WEIGHT = 100
WEIGHT_STEP = 20
HARD_FACTOR = 100


class PolicyEffects:
    """The skills that the matching rules favour, suppress or forbid, and the changes to their scores."""

    def __init__(self, rules: Iterable[Rule], folded_request: str) -> None:
        matching = [rule for rule in rules if applies(rule, folded_request)]
        self.matched = [rule["id"] for rule in matching]
        self.adjustments: dict[int, float] = {}
        self.reasons: dict[int, list[str]] = {}
        self.forbidden: set[int] = set()
        self.forbidden_by_user: set[int] = set()
        self.favoured: set[int] = set()
        self.anchored: set[int] = set()
        for rule in matching:
            self._apply(rule)
        self.lowered = len([amount for amount in self.adjustments.values() if amount < 0])

    def nominate(self, span: Span, among: Collection[int], count: int) -> Iterable[int]:
        return [skill for skill in self.adjustments if skill in among]

    def score(self, match: Match, span: Span) -> None:
        match.policy_score = self.adjustments.get(match.id, 0.0)

    def lifts(self, match: Match) -> bool:
        """Return True if the policy's preference can take the place of evidence.

        Something in the prompt must still point at the skill.
        """
        return match.policy_score > 0 and (match.id in self.anchored or "name" in match.anchors)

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
                if rule["is_users"]:
                    self.forbidden_by_user.update(skills)
            elif action != "suppress":
                self.favoured.update(skills)
                if rule["anchors"] and target.startswith("skill:"):
                    self.anchored.update(skills)


def applies(rule: Rule, text: str) -> bool:
    """Return True if the folded text meets all of the rule's conditions."""
    return (
        (not rule["when_any"] or any(phrase in text for phrase in rule["when_any"]))
        and all(phrase in text for phrase in rule["when_all"])
        and not any(phrase in text for phrase in rule["when_none"])
    )
