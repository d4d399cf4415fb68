"""The verdict on one routed case, with the explanation of a failure."""

from dataclasses import dataclass, field

from skillstack import files
from skillstack.changes import shell
from skillstack.checks.recall.cases import Case
from skillstack.files import Json, safe_yaml
from skillstack.language.typos import unknown
from skillstack.workspace.explain.report import RouteReport, Scored
from skillstack.workspace.inventory import Inventory

PLAN_FAULTS = (
    "agent_failures",
    "primary_skill_failures",
    "ordered_skill_failures",
    "forbidden_skill_leaks",
    "supporting_skill_overflows",
    "primary_skill_overflows",
    "negative_query_failures",
)


@dataclass
class Verdict:
    """The result of one case. The case passes if `faults` is empty."""

    expected: list[str]
    emitted: list[str]
    forbidden_hits: list[str]
    false_positives: list[str]
    faults: dict[str, str] = field(default_factory=dict)  # The explanation for each kind of fault.
    fix: str | None = None


def judge(case: Case, result: RouteReport, inventory: Inventory) -> Verdict:
    """Compare the routing result with what the case expects, and return the verdict."""

    def as_host_names(names: object) -> list[str]:
        found = []
        for name in files.items(names):
            skill = inventory.find(name)
            found.append(skill.name if skill else name)
        return found

    expected, forbidden = as_host_names(case.expected), as_host_names(case.forbidden)
    if case.plan_checks:
        emitted, offered = result.plan.names("primary"), result.plan.names("ordered")
    else:
        emitted = offered = result.hinted
    hits = [name for name in offered if name in forbidden]
    extras = [name for name in emitted if name not in expected and (name in hits or not case.allows_others)]
    verdict = Verdict(expected, emitted, hits, extras)
    if missing := [name for name in expected if name not in emitted]:
        verdict.faults["primary_skill_failures"] = _why_missing(missing[0], result, inventory)
        if inventory.candidate(missing[0]):
            verdict.fix = shell.ours("profile teach", case.prompt, missing[0], apply=True)
    if not expected:
        absent = [name for name in forbidden if not inventory.find(name)]
        if absent:
            verdict.faults["primary_skill_failures"] = _why_missing(absent[0], result, inventory)
            return verdict
    if hits:
        verdict.faults["forbidden_skill_leaks"] = f"{hits[0]} is forbidden, but it {_standing(hits[0], result)}."
    elif extras and not missing and _is_intruder(extras, case, result):
        verdict.faults["negative_query_failures"] = (
            f"{extras[0]} should stay out, but it {_standing(extras[0], result)}."
        )
    if verdict.faults and not missing:
        verdict.fix = shell.ours("profile teach", case.prompt, (hits or extras)[0], not_=True, apply=True)
    if case.plan_checks:
        checks = dict(case.plan_checks)
        for key in ("expected_primary_exact", "expected_ordered_includes"):
            if key in checks:
                checks[key] = as_host_names(checks[key])
        verdict.faults |= _plan_faults(checks, result)
    return verdict


def _is_intruder(extras: list[str], case: Case, result: RouteReport) -> bool:
    """Return True if the extra skills make the case fail.

    They do if one comes first, or if the case expects no hint. An extra skill after the right one only lowers
    precision.
    """
    if not case.expected:
        return not case.forbidden or case.kind == "unrelated"
    return result.decision == "use_skill" and result.hinted[0] in extras


def _plan_faults(checks: Json, result: RouteReport) -> dict[str, str]:
    """Return the explanation of each benchmark check that the plan fails, by kind of fault."""
    primary, faults = result.plan.names("primary"), {}
    agent = result.plan.agent.name if result.plan.agent else None
    if checks.get("expected_agent", agent) != agent:
        faults["agent_failures"] = f"The subagent is {agent or 'none'}, not {checks['expected_agent']}."
    if checks.get("expected_primary_exact", primary) != primary:
        faults["primary_skill_failures"] = f"The primary skills are {', '.join(primary) or 'none'}."
    absent = [name for name in checks.get("expected_ordered_includes", ()) if name not in result.plan.names("ordered")]
    if absent:
        faults["ordered_skill_failures"] = f"The plan lacks {', '.join(absent)}."
    for role, chosen in (("primary", primary), ("supporting", result.plan.names("supporting"))):
        if len(chosen) > int(checks.get(f"max_{role}_skills", len(chosen))):
            faults[f"{role}_skill_overflows"] = f"Too many {role} skills: {', '.join(chosen)}."
    if primary and safe_yaml.flag(checks.get("expect_no_primary")):
        faults["negative_query_failures"] = (
            f"No skill should be chosen, but {primary[0]} {_standing(primary[0], result)}."
        )
    return faults


def _why_missing(name: str, result: RouteReport, inventory: Inventory) -> str:
    """Return an explanation of why a skill was not chosen."""
    skill = inventory.find(name)
    if not skill:
        error = unknown(
            "skill",
            name,
            [other.name for other in inventory.skills],
            "`skillstack profile check` says what is known of its origin.",
        )
        return f"{error.message} {error.fix}"
    if skill.blocker:
        return f"{name} is never hinted. {skill.blocker.message} {skill.blocker.fix}"
    if not result.skills:
        return f"{result.decision_reason} {name} {_standing(name, result)}."
    winner = result.skills[0].scored
    return f"{winner.name} won{_on_words(winner)}; {name} {_standing(name, result)}."


def _standing(name: str, result: RouteReport) -> str:
    """Return a phrase that says how a skill did in routing, such as "ranked 3"."""
    for skill in (hinted.scored for hinted in result.skills):
        if skill.name == name:
            return f"was hinted{_on_words(skill)}"
    if name in result.plan.names("ordered"):
        return f"is in the plan, as {result.reasons[name][0]}"
    for rank, candidate in enumerate(result.candidates, 1):
        if candidate.name == name:
            return f"ranked {rank}{_on_words(candidate)}"
    return "is not among the best matches"


def _on_words(skill: Scored) -> str:
    """Return a phrase that lists the words that a skill matched, or "" if there are none."""
    return f" on the words {', '.join(skill.words[:4])}" if skill.words else ""
