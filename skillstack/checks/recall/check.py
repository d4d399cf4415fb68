"""The recall check, which routes every case and sums up the results."""

import copy
import time
from collections import Counter
from functools import cache

from skillstack.changes import shell
from skillstack.checks.recall.cases import KINDS, Case
from skillstack.checks.recall.judging import PLAN_FAULTS, Verdict, judge
from skillstack.checks.recall.starter import starter_cases
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.index.calibration import f_score
from skillstack.profile.model import Profile
from skillstack.routing import weights
from skillstack.routing.prompt.request import failure_terms, request_terms
from skillstack.routing.signals.similarity import nearest
from skillstack.setup.probe import percentiles
from skillstack.workspace.explain.router import Router
from skillstack.workspace.inventory import Inventory
from skillstack.workspace.workspace import Workspace

STRICT_PRECISION = 0.80
STRICT_F1 = 0.70
_RANKED = 20


def run(
    workspace: Workspace, host: Host, profile: Profile | None, cases: list[Case], *, allow_missing: bool = False
) -> Json:
    """Route and judge every case, and return the report. A muted profile is tested as if it were not muted."""
    is_muted = bool(profile and profile.muted)
    if profile and is_muted:
        profile = copy.deepcopy(profile)
        profile.set_muted(False)

    @cache
    def router_for(name: str) -> Router:
        return Router(workspace, HOSTS.get(name, host), profile, all_rules=True)

    @cache
    def generated_today() -> list[Case]:
        return starter_cases(workspace, host, profile) if profile else []

    given = _GivenPrompts(profile)
    rows, missing, seconds = [], [], []
    for case in cases:
        router = router_for(case.plan_checks.get("platform", host.name))
        # A case that only forbids a skill would always pass if that skill were not installed.
        if absent := [name for name in case.expected or case.forbidden if not router.inventory.find(name)]:
            missing.append({"task": case.prompt, "skill": absent[0]})
            if allow_missing:
                continue
        started = time.perf_counter()
        result = router.route(case.prompt, _RANKED)
        seconds.append(time.perf_counter() - started)
        verdict = judge(case, result, router.inventory)
        if verdict.faults and case.is_generated and profile and case not in generated_today():
            verdict.faults = dict.fromkeys(verdict.faults, "This case was generated for an earlier profile.")
            verdict.fix = shell.ours("profile", start_cases=True, apply=True)
        elif profile and (rival := _preferred_rival(verdict, profile, router.inventory)):
            advice = (
                f"The profile has a route to {rival}, and does not hold {verdict.expected[0]}. "
                "Change the case, or give that route to the skill that it expects."
            )
            verdict.faults, verdict.fix = dict.fromkeys(verdict.faults, advice), None
        rows.append(
            {"id": case.id or None, "task": case.prompt, "kind": given.kind_of(case), "passed": not verdict.faults}
            | vars(verdict)
            | {"actual": result.plan.to_json()}
        )
    counted = [row for row in rows if row["kind"] != "taught"]
    kinds = {kind: _tally([row for row in rows if row["kind"] == kind]) for kind in _kinds(rows)}
    uses_our_kinds = any(case.kind in KINDS for case in cases)
    untested = [kind for kind in KINDS if kind not in kinds] if uses_our_kinds else []
    return {
        "host": host.name,
        "muted": is_muted,
        "summary": _summary(counted),
        "kinds": kinds,
        "untested": untested,
        "generated": sum(case.is_generated for case in cases),
        **_metrics(counted),
        "latency_ms": percentiles(seconds),
        "allow_missing": allow_missing,
        "missing": missing,
        "rows": rows,
    }


def _preferred_rival(verdict: Verdict, profile: Profile, inventory: Inventory) -> str | None:
    """Return the route's skill that won against a usable skill from outside the profile, or None."""
    if not verdict.faults or not verdict.expected or not verdict.emitted or verdict.emitted[0] in verdict.expected:
        return None
    held = {skill.name for skill in inventory.candidates_among(profile.skills)}
    if verdict.expected[0] in held or not inventory.candidate(verdict.expected[0]):
        return None
    routed = {skill.name for skill in inventory.candidates_among([route.primary for route in profile.routes])}
    return verdict.emitted[0] if verdict.emitted[0] in routed else None


class _GivenPrompts:
    """The prompts and intents that are written in the profile.

    A case that repeats one of them proves nothing about other wordings.
    """

    def __init__(self, profile: Profile | None) -> None:
        routes, lessons = (profile.routes, profile.lessons) if profile else ([], [])
        prompts = [prompt for route in routes for prompt in route.examples]
        prompts += [prompt for lesson in lessons for prompt in lesson.examples + lesson.not_for]
        examples = (failure_terms(prompt) or request_terms(prompt) for prompt in prompts)
        intents = (request_terms(route.intent) for route in routes)
        self.examples = [terms for terms in examples if terms]
        self.intents = [terms for terms in intents if terms]

    def kind_of(self, case: Case) -> str:
        """Return the kind that a case counts as.

        A case that repeats an example is "taught". A paraphrase that repeats an intent is "direct".
        """
        terms = request_terms(case.prompt)
        if nearest(failure_terms(case.prompt) or terms, self.examples) >= weights.TAUGHT:
            return "taught"
        if case.kind == "paraphrase" and nearest(terms, self.intents) >= weights.TAUGHT:
            return "direct"
        return case.kind


def _kinds(rows: list[Json]) -> list[str]:
    """Return the kinds of the rows, with the standard kinds first."""
    present = dict.fromkeys(row["kind"] for row in rows)
    return sorted(present, key=lambda kind: KINDS.index(kind) if kind in KINDS else len(KINDS))


def _tally(rows: list[Json]) -> Json:
    return {"total": len(rows), "passed": sum(row["passed"] for row in rows)}


def _summary(rows: list[Json]) -> Json:
    """Return the counts of passed and failed cases, and of each kind of fault."""
    tally = _tally(rows)
    faults = Counter(fault for row in rows for fault in row["faults"])
    return tally | {
        "failed": tally["total"] - tally["passed"],
        "pass_rate": round(tally["passed"] / tally["total"], 4) if rows else None,
        **{fault: faults[fault] for fault in PLAN_FAULTS},
    }


def _metrics(rows: list[Json]) -> Json:
    """Return precision, recall and F1, with the counts that they come from."""
    expected = sum(len(row["expected"]) for row in rows)
    hits = sum(name in row["emitted"] for row in rows for name in row["expected"])
    false = sum(len(row["false_positives"]) for row in rows)
    return {
        "prompts": len(rows),
        "expected": expected,
        "emitted": hits + false,
        "true_positive": hits,
        "false_positive": false,
        "forbidden_hits": sum(len(row["forbidden_hits"]) for row in rows),
        "precision": round(hits / (hits + false), 4) if hits + false else None,
        "recall": round(hits / expected, 4) if expected else None,
        "f1": round(f_score(hits, false, expected - hits), 4) if expected + false else None,
    }


def strict_shortfalls(report: Json) -> list[str]:
    """Return the reasons why a report fails the strict check.

    An undefined figure does not fail. For example, precision is undefined if no case got a hint.
    """
    limits = {"precision": STRICT_PRECISION, "f1": STRICT_F1}
    found = [
        f"{name} is {report[name]:.2f}, under {limit:.2f}"
        for name, limit in limits.items()
        if report[name] is not None and report[name] < limit
    ]
    hits = sum(len(row["forbidden_hits"]) for row in report["rows"])
    if hits:
        found.append(f"forbidden hits: {hits}")
    if not report["prompts"]:
        found.append("no case counts")
    return found
