"""The intents and rules that this user has written or read.

All others come from a repository, and are not trusted to instruct the model.
"""

import hashlib
from collections.abc import Iterable
from pathlib import Path

from skillstack import config, files
from skillstack.changes.plan import Plan
from skillstack.profile.policy import Rule

VERSION = 1


def path() -> Path:
    return config.state_folder() / "confirmed-intents.json"


def _digest(intent: str) -> str:
    return hashlib.sha256(intent.encode(errors="surrogatepass")).hexdigest()[:32]


def _stored() -> list[str]:
    """Return the digests of all confirmed texts."""
    stored = files.peek_settings(path())
    files.require_version(stored, "version", VERSION, path())
    return list(map(str, files.items(stored.get("intents"))))


def unconfirmed(intents: Iterable[str]) -> list[str]:
    """Return the intents that this user has not confirmed, without duplicates."""
    known = set(_stored())
    return [intent for intent in dict.fromkeys(intents) if _digest(intent) not in known]


def rule_text(rule: Rule) -> str:
    """Return the full description of a rule, which the user reads and confirms."""
    return f"The rule {rule.id}: {rule.summary}"


def unconfirmed_rules(rules: list[Rule]) -> list[Rule]:
    """Return the rules that can bring a hint to any prompt at all, and that this user has not confirmed."""
    return [rule for rule in rules if rule.anchor == "policy" and unconfirmed([rule_text(rule)])]


def confirm(plan: Plan, intents: Iterable[str]) -> None:
    """Plan to record these intents as confirmed."""
    if new := unconfirmed(intents):
        content = {"version": VERSION, "intents": [*_stored(), *map(_digest, new)]}
        plan.write(path(), files.to_json(content) + "\n", is_record=True)
