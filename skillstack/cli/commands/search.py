"""The `search` command."""

import math
import shutil
import sys
import textwrap
from typing import Annotated, NamedTuple

import typer

from skillstack import limits
from skillstack.cli import options, output
from skillstack.cli.commands.list_skills import marked_summary, show_skills
from skillstack.cli.options import AsJson, IndexFile, OneHost, OnlyRoots, ProjectFolder, Verbose
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS, named_or_installed
from skillstack.workspace.search.query import Search

GAP = "  "
LEAST_SUMMARY = 36  # With fewer columns than this, a summary says too little, so it goes below its name.
OTHER_LINES = 2  # One is for the count of the results that are left out, and one for the shell's next prompt.

Line = tuple[str, str]  # A text and its style.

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

    def show(result: Json) -> None:
        notes = [f"Searched for {meant!r} instead of {typed!r}." for typed, meant in result["corrections"].items()]
        if result["results"] and not verbose:
            agents = {host} if host else {agent.name for agent in named_or_installed()}
            _show_results(result["results"], notes, agents, _free_height(context))
            return
        for note in notes:
            output.say(note, "dim")
        if result["results"]:
            show_skills(result["results"], verbose)
        else:
            output.say("No skill matches. Try other words, or `skillstack list`.")

    finder = Search(workspace, HOSTS[host] if host else None)
    output.report(finder.run(" ".join(query), limit), as_json, show)


class Row(NamedTuple):
    """A result as it is shown."""

    name: str
    marks: str  # In brackets, or empty.
    summary: str

    @property
    def text(self) -> str:
        return f"{self.marks} {self.summary}".strip()


HEADINGS = Row("Skill", "", "Summary")


def _free_height(context: typer.Context) -> int:
    """Return how many lines the results may fill. In a pipe, or with `--limit`, there is no such bound."""
    source = context.get_parameter_source("limit")
    if source and source.name != "DEFAULT":
        return sys.maxsize
    return _terminal_height() - OTHER_LINES


def _terminal_height() -> int:
    return shutil.get_terminal_size().lines if sys.stdout.isatty() else sys.maxsize


def _show_results(skills: list[Json], notes: list[str], agents: set[str], height: int) -> None:
    """Print the notes and as many results as fit in `height` lines, so that the best does not scroll away."""
    width = output._width()
    readers = [_readers(skill, agents) for skill in skills]
    is_shared = len(skills) > 1 and all(readers) and len(set(readers)) == 1
    if is_shared and width < sys.maxsize:  # In a pipe, each line must stand alone.
        notes = [*notes, f"All results: {readers[0]}."]
        readers = [""] * len(skills)
    rows = list(map(_row, skills, readers))
    lines = [(line, "dim") for note in notes for line in textwrap.wrap(note, width)]
    column = max(_cells(row.name) for row in [HEADINGS, *rows])
    if all(_has_room(row, width - column - len(GAP)) for row in rows):
        lines.append((_in_columns(HEADINGS, column, width), "bold"))
        blocks = [[(_in_columns(row, column, width), "")] for row in rows]
    else:
        blocks = [_stacked(row, width) for row in rows]
    lines += blocks.pop(0)
    used = _height(lines, width)
    while blocks and used + _height(blocks[0], width) <= height:
        used += _height(blocks[0], width)
        lines += blocks.pop(0)
    for line, style in lines:
        output.verbatim(line, style)
    if blocks:
        output.say(f"{len(blocks)} more with `--limit {len(rows)}`.", "dim")


def _has_room(row: Row, room: int) -> bool:
    """Return True if the marks and a useful part of the summary fit in `room` columns."""
    return room >= min(_cells(row.text), _cells(row.marks) + LEAST_SUMMARY)


def _in_columns(row: Row, column: int, width: int) -> str:
    text = output.fitted(row.text, width - column - len(GAP))
    return f"{output.padded(row.name, column)}{GAP}{text}".rstrip()


def _stacked(row: Row, width: int) -> list[Line]:
    """Return the lines for a name and its marks, which are never cut, and then the line for its summary."""
    lines = [(f"{row.name} {row.marks}".rstrip(), "bold")]
    if _cells(lines[0][0]) > width:
        lines = [(row.name, "bold"), *((GAP + line, "") for line in textwrap.wrap(row.marks, width - len(GAP)))]
    return [*lines, (GAP + output.fitted(row.summary, width - len(GAP)), "")]


def _height(lines: list[Line], width: int) -> int:
    """Return how many lines of the terminal these take. It wraps a name that is wider than itself."""
    return sum(math.ceil(_cells(line) / width) for line, _ in lines)


def _cells(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)


def _readers(skill: Json, agents: set[str]) -> str:
    """Return a mark such as "claude only" if only some of the agents load the skill."""
    if skill["hosts"] and agents.difference(skill["hosts"]):
        return f"{', '.join(skill['hosts'])} only"
    return ""


def _row(skill: Json, readers: str) -> Row:
    """Return a result's row. Its marks say if the profile has it, and if only some agents load it, or none."""
    marks = ["in the profile"] if skill["in_profile"] else []
    summary = marked_summary(skill)
    if not skill["hosts"]:  # Then the summary starts with the cause, in brackets.
        cause, _, summary = summary.removeprefix("(").partition(") ")
        marks.append(cause)
    if readers:
        marks.append(readers)
    return Row(output.clean(skill["name"]), f"({'; '.join(marks)})" if marks else "", output.tilde(summary))
