"""The `graph` command."""

from typing import Annotated

import typer

from skillstack.cli import options, output
from skillstack.cli.options import AsJson, IndexFile, OneHost, ProjectFolder
from skillstack.errors import SkillstackError
from skillstack.workspace.explain.router import find_subagent
from skillstack.workspace.workflows import diagram
from skillstack.workspace.workflows.flow import Flow

app = typer.Typer()


@app.command(epilog=options.example("graph --mermaid"))
def graph(
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="Draw this subagent's skills instead.")] = None,
    mermaid: Annotated[bool, typer.Option("--mermaid", help="Print Mermaid, for a README.")] = False,
    host: OneHost = None,
    project: ProjectFolder = None,
    index: IndexFile = None,
    as_json: AsJson = False,
) -> None:
    """Draw the order in which the profile's skills are used."""
    workspace = options.open_workspace(project, index)
    chosen = workspace.pick_host(workspace.profile, host)
    flow = Flow(workspace.agents, workspace.inventory(chosen))
    if agent:
        drawing = diagram.of_agent(find_subagent(workspace, agent), flow)
    elif workspace.profile or not workspace.agents:
        drawing = diagram.of_profile(workspace.require_profile(), flow)
    else:
        names = output.some([each.name for each in workspace.agents], 10)
        raise SkillstackError("no_profile", "This project has no profile.", f"Pass --agent with one of: {names}.")
    if as_json:
        return output.print_json(drawing.to_json())
    for line in drawing.mermaid() if mermaid else drawing.tree():
        output.verbatim(line)
