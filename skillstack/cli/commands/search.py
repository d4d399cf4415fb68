"""The `search` command."""

from typing import Annotated

import typer

from skillstack import limits
from skillstack.cli import options, output
from skillstack.cli.commands.list_skills import show_skills
from skillstack.cli.options import AsJson, IndexFile, OneHost, OnlyRoots, ProjectFolder, Verbose
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS
from skillstack.workspace.search import listing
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
            output.say(f"No skill says {typed!r}; searched for {meant!r}.", "dim")
        show_skills(result["results"], verbose)
        if not result["results"]:
            output.say("No skill matches. Try other words, or `skillstack list`.")

    finder = Search(workspace, listing.entries(workspace, [HOSTS[host]] if host else None))
    output.report(finder.run(" ".join(query), limit), as_json, show)
