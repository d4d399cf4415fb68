"""The `audit` command."""

from collections import Counter
from typing import Annotated

import typer

from skillstack.checks import audit as checks
from skillstack.cli import abilities, options, output
from skillstack.cli.options import AsJson, IndexFile, OneHost, OnlyRoots, ProjectFolder, Verbose
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS, named_or_installed
from skillstack.index.abilities.fact import KINDS
from skillstack.language.typos import unknown

app = typer.Typer()
DETAILED = 8  # This many errors are shown with their paths. The other findings are grouped by code.
DETAILED_GROUPS = 3
MEMBERS = 6  # A larger group of skills is shown in full only on request.


@app.command(epilog=options.example("audit --strict"))
def audit(
    skill: Annotated[
        str | None,
        typer.Argument(
            metavar="[SKILL]", help="Check only this skill, with its links and its keys.", show_default=False
        ),
    ] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    code: Annotated[
        str | None, typer.Option("--code", metavar="CODE", help="Show each finding or fact of this kind in full.")
    ] = None,
    with_advice: Annotated[
        bool, typer.Option("--advice", help="Report advice for authors on every skill, not only the project's.")
    ] = False,
    host: OneHost = None,
    project: ProjectFolder = None,
    index: IndexFile = None,
    roots: OnlyRoots = None,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Find skills that are broken, duplicated, vague or too alike. Also state what they can do."""
    workspace = options.open_workspace(project, index, roots)
    result = checks.run(workspace, named_or_installed(host), skill, as_author=with_advice or workspace.standalone)
    advice = result["advice"]
    result["advice"] = dict(Counter(finding["code"] for finding in advice).most_common())
    fails_on_warnings = strict and result["counts"]["warning"] > 0
    result["ok"] = not result["counts"]["error"] and not fails_on_warnings
    if code in KINDS:
        result["findings"] = []
        result["abilities"] = _with_facts_of(code, result["abilities"])
    elif code:
        result["abilities"] = []
        result["findings"] += advice
        present = sorted({finding["code"] for finding in result["findings"]})
        if code not in present:
            raise unknown("finding", code, present, f"This audit has: {', '.join(present) or 'none'}.")
        result["findings"] = [finding for finding in result["findings"] if finding["code"] == code]
    output.report(result, as_json, lambda _: _show(result, verbose or bool(code or skill), with_budgets=not skill))
    raise typer.Exit(0 if result["ok"] else 1)


def _with_facts_of(kind: str, skills: list[Json]) -> list[Json]:
    """Return the skills that have facts of this kind, with only those facts."""
    narrowed = [skill | {"facts": [fact for fact in skill["facts"] if fact["kind"] == kind]} for skill in skills]
    return [skill for skill in narrowed if skill["facts"]]


def _show(result: Json, in_full: bool, *, with_budgets: bool) -> None:
    findings, counts = result["findings"], result["counts"]
    are_few = len(findings) <= DETAILED
    groups: dict[tuple[str, str], list[Json]] = {}
    first_groups = [finding for finding in findings if 0 < len(finding.get("members", ())) <= MEMBERS][:DETAILED_GROUPS]
    for number, finding in enumerate(findings):
        is_urgent = finding["severity"] == "error" and number < DETAILED
        is_early_group = finding in first_groups
        is_short = are_few and len(finding.get("members", ())) <= MEMBERS
        if in_full or is_short or is_urgent or is_early_group or finding["code"] == "listing_overflow":
            _show_finding(finding)
        else:
            groups.setdefault((finding["severity"], finding["code"]), []).append(finding)
    for (severity, code), group in groups.items():
        names = output.some([finding["skill"] or finding["path"] for finding in group], 3)
        output.say(f"{severity} {code} ({len(group):,}): {names}", output.SEVERITY_STYLES[severity], hang=2)
        if severity != "info":
            output.say(group[0]["fix"], indent=2)
    _show_abilities(result["abilities"], in_full)
    overflowing = {finding["host"] for finding in findings if finding["code"] == "listing_overflow"}
    for name, budget in result["budgets"].items():
        lists_skills = budget["whole"] or budget["name_only"]
        if with_budgets and lists_skills and name not in overflowing:
            output.say(f"{HOSTS[name].title} lists about {budget['characters']:,} characters of skills.")
    tally = [output.count(counts["error"], "error"), output.count(counts["warning"], "warning")]
    output.heading(
        f"{output.count(result['skills'], 'skill')}: {', '.join(tally)}, {output.count(counts['info'], 'note')}."
    )
    if result["advice"]:
        kinds = ", ".join(f"{number:,} {code}" for code, number in result["advice"].items())
        output.say(f"Advice for the skills' authors: {kinds}. `skillstack audit SKILL` shows it.", "dim")
    if groups or (result["abilities"] and not in_full):
        output.say("`--code CODE` shows one kind in full, with paths; `--verbose` shows all.", "dim")


def _show_abilities(skills: list[Json], in_full: bool) -> None:
    """Print each skill's facts, or without `in_full` one line for each kind of fact."""
    if in_full:
        for skill in skills:
            output.heading(f"What {skill['skill']} can do ({skill['path']})")
            abilities.show(skill["facts"], in_full=True, indent=2)
    elif skills:
        output.heading("What the skills can do")
        for kind in KINDS:
            if names := [skill["skill"] for skill in _with_facts_of(kind, skills)]:
                output.say(f"{kind} ({len(names):,}): {output.some(names, 2)}", indent=2, hang=2)


def _show_finding(finding: Json) -> None:
    members = finding.get("members", ())
    subject = finding["message"] if members else finding["path"]
    output.say(
        f"{finding['severity']} {finding['code']}: {subject}", output.SEVERITY_STYLES[finding["severity"]], hang=2
    )
    for member in members:
        output.say(f"{member['name']}: {member['difference']}", indent=2, hang=2)
    output.say(finding["fix"] if members else f"{finding['message']} {finding['fix']}", indent=2)
