"""Edits to the policies in the user's config. They keep the file's comments."""

from collections.abc import Callable
from typing import Any

import tomlkit

from skillstack import config
from skillstack.changes import documents
from skillstack.changes.plan import Plan
from skillstack.files import Json, schema
from skillstack.language.typos import unknown


def edit_config(plan: Plan, edit: Callable[[Any], object]) -> None:
    """Plan an edit to the user's config. Raise an error if the result would be invalid."""
    path = config.config_path()
    before = plan.read(path)
    start = f"version = {config.VERSION}\n" if before is None else before
    after = documents.edited(start, path, edit)
    schema.validate(documents.parsed(after, path), "config", path)
    if after != start:
        plan.write(path, after)


def policy_table(document: Any, name: str) -> Any:
    """Return a policy's TOML table, and create it if it is missing."""
    path = config.config_path()
    policies = documents.child(document, "policies", tomlkit.table(is_super_table=True), path)
    is_inline = isinstance(policies, tomlkit.items.InlineTable)
    return documents.child(policies, name, tomlkit.inline_table() if is_inline else tomlkit.table(), path)


def rules_of(document: Any, name: str) -> Any:
    """Return a policy's TOML list of rules, and create it if it is missing."""
    policy = policy_table(document, name)
    is_inline = isinstance(policy, tomlkit.items.InlineTable)
    return documents.child(policy, "rules", tomlkit.array() if is_inline else tomlkit.aot(), config.config_path())


def put_rule(rules: Any, rule: Json) -> None:
    """Replace the rule that has the same id, or add the rule if there is none."""
    existing = next((other for other in rules if other["id"] == rule["id"]), None)
    if existing is None:
        rules.append(rule)
        return
    for key in set(existing) - set(rule):
        del existing[key]
    existing.update({key: value for key, value in rule.items() if existing.get(key) != value})


def drop_rule(rules: Any, rule_id: str) -> None:
    ids = [rule["id"] for rule in rules]
    if rule_id not in ids:
        raise unknown("rule", rule_id, ids, "`skillstack policy show` lists them.")
    del rules[ids.index(rule_id)]
