"""The `skillstack` program, which finds the command, runs it, and turns a failure into a message."""

import atexit
import gc
import importlib
import os
import sys
from itertools import takewhile
from typing import Annotated, Any

import typer
from typer.core import TyperGroup, TyperOption

from skillstack import __version__
from skillstack.cli import options, other_tools_flags, output
from skillstack.errors import SkillstackError
from skillstack.store.database import DatabaseError

# The groups of the help screen, in order. Each maps a command to its module in cli/commands.
GROUPS = {
    "Set up": {"demo": "demo", "profile": "profile", "hook": "hook", "focus": "focus"},
    "Find skills": {"search": "search", "show": "show", "list": "list_skills", "audit": "audit"},
    "Switch skills off and on": {"disable": "disable", "enable": "disable"},
    "Check the hints": {"route": "route", "doctor": "doctor", "usage": "usage", "recall-check": "recall_check"},
    "Advanced": {"index": "index", "link": "link", "replay": "replay", "graph": "graph"},
    "From other tools": {"visibility": "visibility", "policy": "policy"},
}
COMMANDS = {name: module for group in GROUPS.values() for name, module in group.items()}
# Typer's own help for these options takes more than one line.
_COMPLETION_HELP = {
    "install_completion": "Install tab completion for your shell.",
    "show_completion": "Print the script for tab completion.",
}


class LazyCommands(TyperGroup):
    """The top-level commands. A command's module is imported only when it is needed, for a fast start."""

    def list_commands(self, ctx: Any) -> list[str]:
        return list(COMMANDS)

    def format_options(self, ctx: Any, formatter: Any) -> None:
        for option in self.params:
            if isinstance(option, TyperOption) and option.name in _COMPLETION_HELP:
                option.help = _COMPLETION_HELP[option.name]
        super().format_options(ctx, formatter)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        """Write each group of commands, with the first sentence of each command's help."""
        width = max(map(len, COMMANDS))
        for title, names in GROUPS.items():
            rows = []
            for name in names:
                summary = self.get_command(ctx, name).get_short_help_str(limit=200)
                rows.append((name.ljust(width), summary))
            with formatter.section(title):
                formatter.write_dl(rows)

    def format_epilog(self, ctx: Any, formatter: Any) -> None:
        """Write the example with no indent, so that it does not look like part of the last group."""
        formatter.write_paragraph()
        formatter.write_text(self.epilog)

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


@app.callback(context_settings={"help_option_names": ["-h", "--help"]}, epilog=options.example("demo"))
def skillstack(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    """Help your coding agent find the right skill among hundreds."""


def main() -> None:
    # We make many small records and few cycles. With the default threshold, collecting takes a tenth of a refresh.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)  # Collecting once more at the exit would only cost time.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # Else importing NumPy starts threads that we never use.
    output.prepare_streams()
    arguments = other_tools_flags.translate(sys.argv[1:])
    try:
        _run(arguments)
    except OSError as error:
        # Writing to standard output failed. Redirect it, or Python reports the failure again when it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            sys.exit(1)
        sys.exit(f"Error: cannot write the output: {error.strerror}.")


def _run(arguments: list[str]) -> None:
    """Run the command, and print an expected error as a message instead of a traceback."""
    as_json = "--json" in takewhile(lambda word: word != "--", arguments)
    try:
        # With `--json`, Typer must leave its errors to us. It then returns the exit status.
        sys.exit(app(arguments, prog_name="skillstack", standalone_mode=not as_json))
    except typer.TyperException as error:
        command = getattr(getattr(error, "ctx", None), "command_path", "skillstack")
        usage_error = SkillstackError("bad_usage", error.format_message(), f"See `{command} --help`.")
        output.fail(usage_error, as_json, error.exit_code)
    except typer.Abort:
        output.fail(SkillstackError("aborted", "The command was stopped."), as_json)
    except BrokenPipeError:
        raise
    except SkillstackError as error:
        output.fail(error, as_json)
    except (OSError, DatabaseError) as error:
        output.fail(SkillstackError("system_error", f"{error}.", "Check paths and permissions."), as_json)
    finally:
        sys.stdout.flush()
