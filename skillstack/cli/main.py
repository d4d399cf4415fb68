"""The `skillstack` program: find the command, run it, and turn a failure into a message."""

import gc
import importlib
import os
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from skillstack import __version__
from skillstack.cli import other_tools_flags, output
from skillstack.errors import SkillstackError
from skillstack.store.database import DatabaseError

# In the order of the help, each with its module. Only the module of the command that runs is imported.
GROUPS = {
    "Start here": {"demo": "demo", "profile": "profile", "hook": "hook", "route": "route", "doctor": "doctor"},
    "See what happens": {"usage": "usage", "replay": "replay", "recall-check": "recall_check", "graph": "graph"},
    "Find and check skills": {"list": "list_skills", "search": "search", "audit": "audit", "index": "index"},
    "Change what agents see": {
        "focus": "focus",
        "link": "link",
        "enable": "visibility",
        "disable": "visibility",
        "visibility": "visibility",
        "policy": "policy",
    },
}
COMMANDS = {name: module for group in GROUPS.values() for name, module in group.items()}


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, COMMANDS))
        for title, names in GROUPS.items():
            with formatter.section(title):
                formatter.write_dl([(n.ljust(width), self.get_command(ctx, n).get_short_help_str(200)) for n in names])

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            self.commands = dict.fromkeys(COMMANDS, self)  # Typer's "did you mean" reads the names from here.
            return None
        module = importlib.import_module(f"skillstack.cli.commands.{COMMANDS[cmd_name]}")
        holder = typer.Typer(add_completion=False, rich_markup_mode=None)
        holder.add_typer(module.app)
        commands: Any = typer.main.get_command(holder)
        return commands.commands[cmd_name]


app = typer.Typer(cls=LazyCommands, no_args_is_help=True, pretty_exceptions_enable=False, rich_markup_mode=None)


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"skillstack {__version__}")
        raise typer.Exit


@app.callback(context_settings={"help_option_names": ["-h", "--help"]})
def skillstack(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Help your coding agent find the right skill among hundreds.

    Start with `skillstack demo`, or with `skillstack profile --apply` in a project.
    """


def main() -> None:
    gc.set_threshold(100_000)  # We make many small records and few cycles; the default costs a tenth of a refresh.
    output.prepare_streams()
    arguments = other_tools_flags.translate(sys.argv[1:])
    try:
        _run(arguments)
    except OSError as error:  # Of standard output itself.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # Or Python complains as it exits.
        sys.exit(1 if isinstance(error, BrokenPipeError) else f"Error: cannot write the output: {error.strerror}.")


def _run(arguments: list[str]) -> None:
    try:
        app(arguments, prog_name="skillstack")
    except BrokenPipeError:
        raise
    except SkillstackError as error:
        output.fail(error, "--json" in arguments)
    except (OSError, DatabaseError) as error:
        output.fail(SkillstackError("system_error", f"{error}.", "Check paths and permissions."), "--json" in arguments)
    finally:
        sys.stdout.flush()
