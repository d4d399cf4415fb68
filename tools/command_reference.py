"""Rewrite the reference in docs/commands.md from the commands themselves: python tools/command_reference.py"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import typer

from skillstack.cli.main import app

PAGE = Path(__file__).parent.parent / "docs" / "commands.md"
MARK = "<!-- tools/command_reference.py writes everything below. -->\n"
SHARED = ("--host", "--project", "--index", "--verbose", "--apply", "--yes", "--dry-run", "--json")


def commands(group: Any, path: str = "") -> Iterator[tuple[str, Any]]:
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        is_group = hasattr(command, "list_commands")
        if not is_group or command.invoke_without_command:
            yield path + name, command
        if is_group:
            yield from commands(command, f"{path}{name} ")


def section(name: str, command: Any) -> str:
    shown = [parameter for parameter in command.params if not parameter.hidden]
    options = [parameter for parameter in shown if parameter.opts[0].startswith("-")]
    arguments = [parameter.metavar for parameter in shown if parameter not in options]
    shared = [f"`{option.opts[0]}`" for option in options if option.opts[0] in SHARED]
    lines = [f"### `{' '.join([name, *arguments])}`", "", " ".join(command.help.split())]
    lines[-1] += f" Takes {', '.join(shared)}." if shared else ""
    own = [
        f"- `{' / '.join([option.opts[0], *option.secondary_opts])}{' ' + option.metavar if option.metavar else ''}`: "
        + option.help
        for option in options
        if option.opts[0] not in SHARED
    ]
    return "\n".join([*lines, *([""] if own else []), *own, ""])


def page() -> str:
    sections = (section(name, command) for name, command in commands(typer.main.get_command(app)))
    return PAGE.read_text(encoding="utf-8").split(MARK)[0] + MARK + "\n" + "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
