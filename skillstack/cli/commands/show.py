"""The `show` command."""

from typing import Annotated

import typer

from skillstack.checks import portrait
from skillstack.cli import abilities, options, output
from skillstack.cli.options import AsJson, IndexFile, OneHost, ProjectFolder, Verbose
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS
from skillstack.profile.origins import Origin

app = typer.Typer()
_LABEL_WIDTH = 10
_FEW = 4


@app.command(epilog=options.example("show pdf-tools"))
def show(
    skill: Annotated[str, typer.Argument(metavar="SKILL", help="The skill's name.", show_default=False)],
    host: OneHost = None,
    project: ProjectFolder = None,
    index: IndexFile = None,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Show what one skill is for, and what it can do. Also show its origin, its use, and the skills like it."""
    workspace = options.open_workspace(project, index)
    result = portrait.describe(workspace, skill, host, output.transcript_progress)
    output.report(result, as_json, lambda _: _show_on_one_screen(result, verbose))


def _show_on_one_screen(skill: Json, verbose: bool) -> None:
    """Print the skill. If it would scroll the terminal, leave out the details that --verbose has."""
    is_brief = not verbose and output.would_scroll(lambda: _show(skill, verbose, is_brief=False))
    _show(skill, verbose, is_brief)


def _show(skill: Json, verbose: bool, is_brief: bool) -> None:
    output.heading(skill["name"] + (" (in the profile)" if skill["in_profile"] else ""))
    output.say(skill["description"] or "It has no description.")
    if skill["when_to_use"]:
        output.say(skill["when_to_use"])
    if not is_brief:
        output.say()
    kinds = ", ".join(kind.replace("_", " ") for kind in skill["kinds"]) or "no general kind"
    _row("Work", f"{kinds}; for {', '.join(skill['technologies'])}" if skill["technologies"] else kinds)
    _row("Origin", str(Origin(**skill["installed_from"])) if skill["installed_from"] else "not recorded")
    _path_rows("Path", [skill["path"], *skill["copies"]])
    names = [file["path"] for file in skill["files"]]
    size = f"{output.count(len(names), 'file')}, {_size(skill['bytes'])}"
    _row("Files", size if is_brief else f"{size}: {output.some(names, len(names) if verbose else _FEW)}")
    _row("Agents", _agents(skill["agents"]))
    _row("Use", _use(skill["use"]))
    _same_job(skill["same_job"], verbose, is_brief)
    _path_rows("Same name", skill["other_versions"])
    if skill["issues"]:
        _row("Issues", ", ".join(issue["code"].replace("_", " ") for issue in skill["issues"]))
    if is_brief:
        _row("Can do", f"{abilities.counts(skill['abilities'])}. --verbose shows more.")
        return
    output.say()
    output.heading("What it can do")
    abilities.show(skill["abilities"], in_full=verbose)


def _same_job(others: list[Json], verbose: bool, is_brief: bool) -> None:
    """Print the skills that do the same job. Unless it is brief, each has its own line with what tells it apart."""
    if is_brief or not others:
        _row("Same job", output.some([other["name"] for other in others], _FEW) or "found no other skill")
        return
    shown = others if verbose else others[:_FEW]
    label = "Same job"
    for other in shown:
        output.say(f"{label:{_LABEL_WIDTH}}{other['name']}: {other['difference']}", hang=_LABEL_WIDTH + 2)
        label = ""
    if len(shown) < len(others):
        _row("", f"and {len(others) - len(shown):,} more")


def _row(label: str, text: str) -> None:
    output.say(label.ljust(_LABEL_WIDTH) + text, hang=_LABEL_WIDTH)


def _path_rows(label: str, paths: list[str]) -> None:
    """Print one path on each line, unwrapped, so that it can be copied."""
    for path in paths:
        output.verbatim(label.ljust(_LABEL_WIDTH) + output.tilde(path))
        label = ""


def _size(size: int) -> str:
    if size < 1000:
        return output.count(size, "byte")
    return f"{size / 1000:,.0f} kB" if size < 1_000_000 else f"{size / 1_000_000:,.1f} MB"


def _agents(agents: list[Json]) -> str:
    """Return which agents load the skill, with the reason for each that does not."""
    titles_by_state: dict[str, list[str]] = {}
    for agent in agents:
        state = "loaded by" if agent["loads"] else "not loaded by"
        reason = f" ({agent['note'].replace('_', ' ')})" if agent["note"] else ""
        titles_by_state.setdefault(state, []).append(HOSTS[agent["host"]].title + reason)
    return "; ".join(f"{state} {', '.join(titles)}" for state, titles in sorted(titles_by_state.items()))


def _use(use: Json | None) -> str:
    if not use:
        return "unknown, as no past conversation was found"
    last = f", last on {use['last_used'][:10]}" if use["last_used"] else ""
    counts = f"{output.count(use['loads'], 'load')}{last}; {output.count(use['hinted'], 'hint')}"
    return f"{counts}, in {output.count(use['prompts'], 'prompt')} since {use['since'][:10]}"
