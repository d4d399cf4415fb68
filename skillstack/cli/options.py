"""Options that several commands share, and the functions that open a workspace for them."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from skillstack import config
from skillstack.cli import output
from skillstack.config import Sources
from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS, installed_hosts
from skillstack.project import Project
from skillstack.workspace import index_file
from skillstack.workspace.workspace import Workspace

if TYPE_CHECKING:
    HostName = str
else:
    HostName = Literal[tuple(HOSTS)]

AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Verbose = Annotated[bool, typer.Option("--verbose", "-v", help="Show more detail.")]
ProjectFolder = Annotated[
    Path | None, typer.Option("--project", metavar="DIR", help="Act as if run in this folder.", show_default=False)
]
OneHost = Annotated[
    HostName | None,
    typer.Option("--host", case_sensitive=False, metavar="AGENT", help=f"The agent to act for: {', '.join(HOSTS)}."),
]
IndexFile = Annotated[
    Path | None, typer.Option("--index", metavar="FILE", help="Use an index made with `index build --output`.")
]
OnlyRoots = Annotated[list[Path] | None, typer.Option("--root", hidden=True)]
Pack = Annotated[
    str | None, typer.Option("--pack", metavar="SOURCE", help="Only the skills from this repository or plugin.")
]
Unused = Annotated[bool, typer.Option("--unused", help="Only skills that the transcripts show no use of.")]
Days = Annotated[int | None, typer.Option("--days", min=1, max=36500, metavar="N", help="Only the last N days.")]
Apply = Annotated[bool, typer.Option("--apply", help="Ask, then write. Without it, only preview.")]
Yes = Annotated[bool, typer.Option("--yes", "-y", help="With --apply, do not ask.")]
# Every command previews by default. Only other tools need this flag.
DryRun = Annotated[bool, typer.Option("--dry-run", hidden=True)]


def example(arguments: str) -> str:
    """Return an epilog that ends a command's help with one example. Every command has one."""
    # The first line tells Typer not to wrap the paragraph, so that the example can be copied.
    return f"\b\nExample:\n  skillstack {arguments}"


def command_group(app: typer.Typer, name: str, summary: str, example_arguments: str) -> typer.Typer:
    """Add a command that only holds subcommands to `app`, and return it."""
    group = typer.Typer(no_args_is_help=True)
    app.add_typer(group, name=name, help=summary, epilog=example(example_arguments))
    return group


def open_workspace(folder: Path | None, index: Path | None = None, roots: list[Path] | None = None) -> Workspace:
    """Open the workspace for a command that only reads, and bring the index up to date."""
    project = Project.at(folder)
    sources = given_sources(index, roots)
    if sources:
        return Workspace(project, sources, standalone=True, progress=output.progress)
    # Reading must still work in an agent's sandbox, and beside a newer skillstack's index.
    with suppress(OSError):
        index_file.take_over_roots()
    workspace = Workspace(project, progress=output.progress)
    with suppress(OSError, SkillstackError):
        show_backups(index_file.publish(workspace))
    return workspace


def show_backups(backups: list[Path]) -> None:
    for backup in backups:
        output.say(f"The index replaced another tool's file, which is kept in {backup}", stderr=True)


def given_sources(index: Path | None, roots: list[Path] | None) -> Sources | None:
    """Return the sources that --root or --index names, or None if neither flag was given."""
    if roots:
        return Sources({existing_folder(root): "" for root in roots})
    if index:
        path = index_file.index_file(Path(config.expand(index)))
        return index_file.stored_sources(path)
    return None


def preview_workspace(folder: Path | None) -> Workspace:
    """Open the workspace for a command that asks before it writes. Not even the index is saved."""
    return Workspace(Project.at(folder), save=False, progress=output.progress)


def existing_folder(path: Path) -> str:
    """Return the expanded path. Raise an error if it is not a folder."""
    folder = config.expand(path)
    if not os.path.isdir(Path(folder)):
        raise SkillstackError("no_such_folder", f"{folder} is not a folder.", "Check the path.")
    return folder


def hosts_with_history(name: str | None) -> list[Host]:
    """Return the named agent, or else each agent that is installed or whose transcripts we can read.

    An installed agent with no readable transcripts is included so that the report can say so.
    """
    if name:
        return [HOSTS[name]]
    installed = installed_hosts()
    return [host for host in HOSTS.values() if host.transcripts or host in installed]


def chosen_hosts(name: str | None) -> list[Host]:
    """Return the named agent, or else the installed ones. Raise an error if there is none."""
    hosts = [HOSTS[name]] if name else installed_hosts()
    if not hosts:
        message = f"Found none of these on this machine: {', '.join(host.title for host in HOSTS.values())}."
        raise SkillstackError("no_host", message, f"Install one, or pass --host with one of: {', '.join(HOSTS)}.")
    return hosts
