"""The `recall-check` command."""

from pathlib import Path
from typing import Annotated

import typer

from skillstack import config
from skillstack.changes.plan import Plan
from skillstack.checks.recall import baseline, cases, check, starter
from skillstack.cli import options, output
from skillstack.cli.options import AsJson, IndexFile, OneHost, ProjectFolder
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS

app = typer.Typer()
SHOWN_MISSES = 20
COMPARED = {
    "regressions": "Used to pass",
    "new_failures": "New, and fails",
    "fixed": "Passes now",
    "drifted": "Same verdict, other skills",
    "removed": "No longer a case",
}


@app.command("recall-check", epilog=options.example("recall-check --allow-missing"))
def recall_check(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[FILE]...", help="Case files. The default is the project's.", show_default=False),
    ] = None,
    strict: Annotated[
        bool, typer.Option("--strict", help="Require precision 0.80, F1 0.70 and no forbidden hit.")
    ] = False,
    record: Annotated[
        bool, typer.Option("--baseline", help="Record this run as it is, misses included, and exit 0.")
    ] = False,
    baseline_path: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Where to record it, if not beside the profile.")
    ] = None,
    compare: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Fail only on what got worse since this baseline.")
    ] = None,
    skill: Annotated[
        str | None, typer.Option(metavar="NAME", help="The skill that a should_trigger list is about.")
    ] = None,
    allow_missing: Annotated[
        bool, typer.Option("--allow-missing", help="Skip the cases of skills that are not installed here.")
    ] = False,
    host: OneHost = None,
    project: ProjectFolder = None,
    index: IndexFile = None,
    as_json: AsJson = False,
) -> None:
    """Test that example prompts reach the right skills."""
    workspace = options.open_workspace(project, index)
    chosen = workspace.pick_host(workspace.profile, host)
    if paths:
        found = [case for path in paths for case in cases.load(Path(config.expand(path)), skill)]
    else:
        found = starter.project_cases(workspace, chosen, workspace.require_profile())
    if not found:
        raise SkillstackError("no_cases", "There is no case to check.", "Add some; docs/profiles.md has the format.")
    earlier = baseline.load(compare) if compare else None
    report = check.run(workspace, chosen, workspace.profile, found, allow_missing=allow_missing)
    failures = []
    if strict:
        report["strict_shortfalls"] = check.strict_shortfalls(report)
        failures += report["strict_shortfalls"]
    if earlier is not None:
        report["comparison"] = baseline.compare(earlier, report["rows"])
        failures += report["comparison"]["regressions"] + report["comparison"]["new_failures"]
    if baseline_path and not record:
        output.say("Nothing is recorded without --baseline.", "yellow", stderr=True)
    # A prompt that should get no hint passes on a machine with no skill at all.
    expects_a_skill = any(row["expected"] for row in report["rows"])
    skipped_every_skill = bool(report["missing"]) and not expects_a_skill
    report["tested_nothing"] = not report["rows"] or skipped_every_skill
    if report["tested_nothing"]:
        report["summary"]["pass_rate"] = None
        failures.append("no case with a skill ran")
    elif record:
        folder = workspace.profile.folder if workspace.profile else workspace.project.root
        report["baseline"] = _record(report, baseline_path, folder)
    elif not strict and not compare:
        failures = [row for row in report["rows"] if not row["passed"]]
    if not record and not allow_missing:
        failures += report["missing"]
    report["ok"] = not failures
    output.report(report, as_json, show_report)
    raise typer.Exit(1 if failures else 0)


def _record(report: Json, given: Path | None, folder: Path) -> str:
    """Write the report as a baseline, and return the file's path."""
    plan = Plan()
    path = Path(config.expand(given)) if given else folder / baseline.DEFAULT_PATH
    if plan.read(path):
        baseline.load(path)  # This raises an error if the file is not a baseline, so that it is not replaced.
    plan.write(path, baseline.to_text(report), inside=None if given else folder)
    plan.apply()
    return str(path)


def show_report(report: Json, brief: bool = False) -> None:
    """Print the misses and the score of a recall check. With `brief`, leave out the detailed figures."""
    if report.get("tested_nothing"):
        _show_missing(report)
        return output.say("No case with a skill ran, so there is no score.", "red")
    misses = [row for row in report["rows"] if not row["passed"]]
    for row in misses[:SHOWN_MISSES]:
        output.say(f'Miss ({row["id"] or row["kind"]}): "{row["task"][:200]}"', "yellow", hang=2)
        for explanation in dict.fromkeys(row["faults"].values()):
            output.say(explanation, indent=2)
        if row["fix"]:
            output.verbatim(f"  {row['fix']}", "cyan")
    if len(misses) > SHOWN_MISSES:
        output.say(f"{len(misses) - SHOWN_MISSES:,} more misses; --json has them all.")
    summary, kinds = report["summary"], dict(report["kinds"])
    headline = f"{summary['passed']}/{summary['total']} requests reach the right skill"
    output.say(f"{headline} ({HOSTS[report['host']].title}).", "bold yellow" if misses else "bold green")
    taught = kinds.pop("taught", None)
    parts = [f"{kind} {tally['passed']}/{tally['total']}" for kind, tally in kinds.items()]
    if len(parts) > 1 or report["untested"]:
        output.say(", ".join([*parts, *(f"{kind} untested" for kind in report["untested"])]), indent=2)
    if taught:
        output.say(
            f"Counted apart: {taught['passed']}/{taught['total']} taught prompts, which routing was given. "
            "Add a fresh paraphrase of each to see whether the lesson covers other wordings.",
            indent=2,
        )
    if report["generated"]:
        made = output.count(report["generated"], "case")
        output.say(f"The profile itself generated {made}. Only prompts in your own words really test it.", indent=2)
    if "example" in kinds:
        output.say("Routing may know these examples. `skillstack index status` has held-out figures.", indent=2)
    _show_missing(report)
    if report["muted"]:
        output.warn("Hints are muted in this project, so your agent gets none of these.")
    if not brief:
        _show_figures(report)


def _show_missing(report: Json) -> None:
    absent = list(dict.fromkeys(case["skill"] for case in report["missing"]))
    if report["allow_missing"]:
        for name in absent:
            output.say(f"Skipped the cases of {name}, which is not installed here.", indent=2)
    elif absent:
        output.say(f"Not installed here: {output.some(absent)}. --allow-missing skips their cases.", "red", indent=2)


def _show_figures(report: Json) -> None:
    precision, recall, f1 = ("n/a" if report[k] is None else f"{report[k]:.2f}" for k in ("precision", "recall", "f1"))
    output.say(f"precision {precision}, recall {recall}, F1 {f1}, forbidden hits {report['forbidden_hits']}", indent=2)
    output.say("routing time: " + ", ".join(f"{k} {ms:.1f} ms" for k, ms in report["latency_ms"].items()), indent=2)
    if shortfalls := report.get("strict_shortfalls"):
        output.say(f"Strict check failed: {'; '.join(shortfalls)}.", "red")
    if comparison := report.get("comparison"):
        for key, title in COMPARED.items():
            for task in comparison[key]:
                output.say(f'{title}: "{task[:200]}"', hang=2)
        if not comparison["regressions"] and not comparison["new_failures"]:
            output.say("Nothing got worse since the baseline.", "green")
    if "baseline" in report:
        output.say(f"Recorded the baseline in {report['baseline']}")
