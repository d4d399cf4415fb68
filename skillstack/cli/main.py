"""The `skillstack` program: find the command, run it, and turn a failure into a message."""

import gc
import importlib
import sys
from typing import Annotated, Any

import typer
from typer.core import TyperGroup

from skillstack import __version__
from skillstack.cli import output, spellings
from skillstack.errors import SkillstackError

# In the order of the help. Only the module of the command that runs is imported.
COMMANDS = {
    "demo": "demo",
    "index": "index",
    "list": "list_skills",
    "search": "search",
    "profile": "profile",
    "route": "route",
    "hook": "hook",
    "recall-check": "recall_check",
    "focus": "focus",
    "visibility": "visibility",
    "enable": "visibility",
    "disable": "visibility",
    "audit": "audit",
    "doctor": "doctor",
    "policy": "policy",
    "graph": "graph",
}


class LazyCommands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        if cmd_name not in COMMANDS:
            self.commands = dict.fromkeys(COMMANDS, self)  # Typer's "did you mean" reads the names from here.
            return None
        module = importlib.import_module(f"skillstack.cli.{COMMANDS[cmd_name]}")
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
    """Help Codex and Claude Code find the right skill among hundreds.

    Start with `skillstack demo`, or with `skillstack profile --apply` in a project.
    """


def main() -> None:
    gc.set_threshold(100_000)  # We make many small records and few cycles; the default costs a tenth of a refresh.
    output.prepare_streams()
    arguments = spellings.translate(sys.argv[1:])
    try:
        app(arguments, prog_name="skillstack")
    except SkillstackError as error:
        output.fail(error, "--json" in arguments)
    except OSError as error:
        output.fail(SkillstackError("system_error", f"{error}.", "Check paths and permissions."), "--json" in arguments)
