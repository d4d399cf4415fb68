"""Judge one routed case, and explain a miss."""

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
    expected: list[str]
    emitted: list[str]
    forbidden_hits: list[str]
    false_positives: list[str]
    faults: dict[str, str] = field(default_factory=dict)  # By kind, each with its explanation.
    fix: str | None = None


def judge(case: Case, result: RouteReport, inventory: Inventory) -> Verdict:
    def as_host_names(names: object) -> list[str]:
        return [skill.name if (skill := inventory.find(name)) else name for name in files.items(names)]

    expected, forbidden = as_host_names(case.expected), as_host_names(case.forbidden)
    emitted = result.plan.names("primary") if case.plan_checks else result.hinted
    hits = [name for name in (result.plan.names("ordered") if case.plan_checks else emitted) if name in forbidden]
    extras = [name for name in emitted if name not in expected and (name in hits or not case.allows_others)]
    verdict = Verdict(expected, emitted, hits, extras)
    if missing := [name for name in expected if name not in emitted]:
        verdict.faults["primary_skill_failures"] = _why_missing(missing[0], result, inventory)
        verdict.fix = (
            shell.ours("profile teach", case.prompt, missing[0], apply=True)
            if inventory.candidate(missing[0])
            else None
        )
    if not expected and (absent := [name for name in forbidden if not inventory.find(name)]):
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
    if checks := case.plan_checks:
        names = {key: as_host_names(checks.get(key)) for key in ("expected_primary_exact", "expected_ordered_includes")}
        verdict.faults |= _plan_faults(checks | {key: value for key, value in names.items() if key in checks}, result)
    return verdict


def _is_intruder(extras: list[str], case: Case, result: RouteReport) -> bool:
    """An extra name after the right one only lowers precision. One that leads, or breaks a silence, fails."""
    if not case.expected:
        return not case.forbidden or case.kind == "unrelated"
    return result.decision == "use_skill" and result.hinted[0] in extras


def _plan_faults(checks: Json, result: RouteReport) -> dict[str, str]:
    primary, faults = result.plan.names("primary"), {}
    agent = result.plan.agent.name if result.plan.agent else None
    if checks.get("expected_agent", agent) != agent:
        faults["agent_failures"] = f"The subagent is {agent or 'none'}, not {checks['expected_agent']}."
    if checks.get("expected_primary_exact", primary) != primary:
        faults["primary_skill_failures"] = f"The primary skills are {', '.join(primary) or 'none'}."
    if absent := [
        name for name in checks.get("expected_ordered_includes", ()) if name not in result.plan.names("ordered")
    ]:
        faults["ordered_skill_failures"] = f"The plan lacks {', '.join(absent)}."
    for role, chosen in (("primary", primary), ("supporting", result.plan.names("supporting"))):
        if len(chosen) > int(checks.get(f"max_{role}_skills", len(chosen))):
            faults[f"{role}_skill_overflows"] = f"Too many {role} skills: {', '.join(chosen)}."
    if primary and safe_yaml.flag(checks.get("expect_no_primary")):
        faults["negative_query_failures"] = f"No skill should be chosen, but it {_standing(primary[0], result)}."
    return faults


def _why_missing(name: str, result: RouteReport, inventory: Inventory) -> str:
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
    return f" on the words {', '.join(skill.words[:4])}" if skill.words else ""
