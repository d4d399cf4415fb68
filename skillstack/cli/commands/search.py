"""The `search` command."""

from typing import Annotated

import typer

from skillstack import limits
from skillstack.cli import options, output
from skillstack.cli.commands.list_skills import marked_summary, show_skills
from skillstack.cli.options import AsJson, IndexFile, OneHost, OnlyRoots, ProjectFolder, Verbose
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS, named_or_installed
from skillstack.workspace.search.query import Search

app = typer.Typer()


@app.command(epilog=options.example('search "slow database query" --limit 3'))
def search(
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

    def show(result: Json) -> None:
        for typed, meant in result["corrections"].items():
            output.say(f"Searched for {meant!r} instead of {typed!r}.", "dim")
        if not result["results"]:
            output.say("No skill matches. Try other words, or `skillstack list`.")
        elif verbose:
            show_skills(result["results"], verbose)
        else:
            agents = {host} if host else {agent.name for agent in named_or_installed()}
            output.table(["Skill", "Summary"], [_row(skill, agents) for skill in result["results"]])

    finder = Search(workspace, HOSTS[host] if host else None)
    output.report(finder.run(" ".join(query), limit), as_json, show)


def _row(skill: Json, agents: set[str]) -> tuple[str, str]:
    """Return a result's name and summary. The summary first says if the profile has it, or only some agents do."""
    marks = []
    if skill["in_profile"]:
        marks.append("in the profile")
    if skill["hosts"] and agents.difference(skill["hosts"]):
        marks.append(f"{', '.join(skill['hosts'])} only")
    summary = marked_summary(skill)
    return skill["name"], f"({'; '.join(marks)}) {summary}" if marks else summary
