"""The `search` command."""

import sys
from functools import partial
from typing import Annotated

import typer

from skillstack import limits
from skillstack.cli import options, output
from skillstack.cli.commands.list_skills import show_skills, summary_of, why_unusable
from skillstack.cli.options import AsJson, IndexFile, OneHost, OnlyRoots, ProjectFolder, Verbose
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS, named_or_installed
from skillstack.workspace.search.query import Search

GAP = "  "
LEAST_SUMMARY = 36  # With fewer columns than this, a summary says too little, so it goes below its name.

app = typer.Typer()


@app.command(epilog=options.example('search "slow database query" --limit 3'))
def search(
    context: typer.Context,
    query: Annotated[list[str], typer.Argument(help="What you want done, or a skill's name.", metavar="QUERY")],
    limit: Annotated[int, typer.Option(min=1, max=limits.SKILLS, metavar="N", help="How many to show.")] = 10,
    host: OneHost = None,
    project: ProjectFolder = None,
    index: IndexFile = None,
    roots: OnlyRoots = None,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """Find skills by what they do."""
    workspace = options.open_workspace(project, index, roots)
    source = context.get_parameter_source("limit")
    has_limit = bool(source and source.name != "DEFAULT")

    def show(result: Json, agents: set[str], count: int) -> None:
        for typed, meant in result["corrections"].items():
            output.say(f"Searched for {meant!r} instead of {typed!r}.", "dim")
        skills = result["results"]
        if not skills:
            output.say("No skill matches. Try other words, or `skillstack list`.")
        elif verbose:
            show_skills(skills, verbose)
        else:
            _show_results(skills[:count], agents)
        if count < len(skills):
            output.say(f"{len(skills) - count} more with `--limit {len(skills)}`.", "dim")

    def show_what_fits(result: Json) -> None:
        """Print the results. Leave out the last if the best would scroll away, unless the user asked for all."""
        agents = {host} if host else {agent.name for agent in named_or_installed()}
        count, wants_all = len(result["results"]), has_limit or verbose
        while count > 1 and not wants_all and output.would_scroll(partial(show, result, agents, count)):
            count -= 1
        show(result, agents, count)

    finder = Search(workspace, HOSTS[host] if host else None)
    output.report(finder.run(" ".join(query), limit), as_json, show_what_fits)


def _show_results(skills: list[Json], agents: set[str]) -> None:
    """Print each result with its summary beside its name, or below it if there is too little room."""
    from rich.cells import cell_len

    width = output.width()
    readers = [_readers(skill, agents) for skill in skills]
    is_shared = len(skills) > 1 and all(readers) and len(set(readers)) == 1
    if is_shared and width < sys.maxsize:  # In a pipe, each line must stand alone.
        output.say(f"All results: {readers[0]}.", "dim")
        readers = [""] * len(skills)
    names = [output.clean(skill["name"]) for skill in skills]
    marks = list(map(_marks, skills, readers))
    summaries = [output.tilde(summary_of(skill)) for skill in skills]
    column = max(map(cell_len, ["Skill", *names]))
    room = width - column - len(GAP)
    if room >= max(map(cell_len, marks)) + LEAST_SUMMARY:
        output.verbatim(output.padded("Skill", column) + GAP + "Summary", "bold")
        for name, mark, summary in zip(names, marks, summaries, strict=True):
            output.verbatim(output.padded(name, column) + GAP + output.fitted(f"{mark} {summary}".strip(), room))
        return
    for name, mark, summary in zip(names, marks, summaries, strict=True):
        output.say(f"{name} {mark}", "bold", hang=len(GAP))
        output.verbatim(GAP + output.fitted(summary, width - len(GAP)))


def _readers(skill: Json, agents: set[str]) -> str:
    """Return a mark such as "claude only" if only some of the agents load the skill."""
    if skill["hosts"] and agents.difference(skill["hosts"]):
        return f"{', '.join(skill['hosts'])} only"
    return ""


def _marks(skill: Json, readers: str) -> str:
    """Return, in brackets, whether the profile has the skill, and whether only some agents load it, or none."""
    marks = ["in the profile" if skill["in_profile"] else "", why_unusable(skill), readers]
    text = "; ".join(filter(None, marks))
    return f"({text})" if text else ""
