"""The `audit` command."""

from typing import Annotated

import typer

from skillstack.checks import audit as checks
from skillstack.cli import options, output
from skillstack.cli.options import AsJson, IndexFile, OneHost, OnlyRoots, ProjectFolder, Verbose
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS, named_or_installed
from skillstack.language.typos import unknown

app = typer.Typer()
DETAILED = 8  # This many errors are shown with their paths. The other findings are grouped by code.


@app.command(epilog=options.example("audit --strict"))
def audit(
    strict: Annotated[bool, typer.Option("--strict", help="Fail on warnings too.")] = False,
    code: Annotated[
        str | None, typer.Option("--code", metavar="CODE", help="Show each finding of this kind in full.")
    ] = None,
    host: OneHost = None,
    project: ProjectFolder = None,
    index: IndexFile = None,
    roots: OnlyRoots = None,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Find skills that are broken, duplicated, vague or too alike."""
    result = checks.run(options.open_workspace(project, index, roots), named_or_installed(host))
    fails_on_warnings = strict and result["counts"]["warning"] > 0
    result["ok"] = not result["counts"]["error"] and not fails_on_warnings
    if code:
        present = sorted({finding["code"] for finding in result["findings"]})
        if code not in present:
            raise unknown("finding", code, present, f"This audit has: {', '.join(present) or 'none'}.")
        result["findings"] = [finding for finding in result["findings"] if finding["code"] == code]
    output.report(result, as_json, lambda _: _show(result, verbose or bool(code)))
    raise typer.Exit(0 if result["ok"] else 1)


def _show(result: Json, in_full: bool) -> None:
    findings, counts = result["findings"], result["counts"]
    in_full = in_full or len(findings) <= DETAILED
    groups: dict[tuple[str, str], list[Json]] = {}
    for number, finding in enumerate(findings):
        is_urgent = finding["severity"] == "error" and number < DETAILED
        if in_full or is_urgent or finding["code"] == "listing_overflow":
            _show_finding(finding)
        else:
            groups.setdefault((finding["severity"], finding["code"]), []).append(finding)
    for (severity, code), group in groups.items():
        names = output.some([finding["skill"] or finding["path"] for finding in group], 3)
        output.say(f"{severity} {code} ({len(group):,}): {names}", output.SEVERITY_STYLES[severity], hang=2)
        if severity != "info":
            output.say(group[0]["fix"], indent=2)
    overflowing = {finding["host"] for finding in findings if finding["code"] == "listing_overflow"}
    for name, budget in result["budgets"].items():
        lists_skills = budget["whole"] or budget["name_only"]
        if lists_skills and name not in overflowing:
            output.say(f"{HOSTS[name].title} lists about {budget['characters']:,} characters of skills.")
    tally = [output.count(counts["error"], "error"), output.count(counts["warning"], "warning")]
    output.heading(
        f"{output.count(result['skills'], 'skill')}: {', '.join(tally)}, {output.count(counts['info'], 'note')}."
    )
    if groups:
        output.say("`--code CODE` shows one kind in full, with paths; `--verbose` shows all.", "dim")


def _show_finding(finding: Json) -> None:
    title = f"{finding['severity']} {finding['code']}: {finding['path']}"
    output.say(title, output.SEVERITY_STYLES[finding["severity"]], hang=2)
    output.say(f"{finding['message']} {finding['fix']}", indent=2)
