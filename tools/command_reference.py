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
    """Yield every command and group of commands with its full name, in the order of the help."""
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield path + name, command
        if is_group(command):
            yield from commands(command, f"{path}{name} ")


def is_group(command: Any) -> bool:
    return hasattr(command, "list_commands")


def example(command: Any) -> str:
    """Return the command line that ends the command's help."""
    return command.epilog.splitlines()[-1].strip()


def option_line(option: Any) -> str:
    spelling = " / ".join([option.opts[0], *option.secondary_opts])
    if option.metavar:
        spelling += f" {option.metavar}"
    return f"- `{spelling}`: {option.help}"


def section(name: str, command: Any) -> str:
    """Return the Markdown for one command: its help, its options and its example."""
    shown = [parameter for parameter in command.params if not parameter.hidden]
    options = [parameter for parameter in shown if parameter.opts[0].startswith("-")]
    arguments = [parameter.metavar for parameter in shown if parameter not in options]
    shared = [f"`{option.opts[0]}`" for option in options if option.opts[0] in SHARED]
    own = [option_line(option) for option in options if option.opts[0] not in SHARED]
    description = " ".join(command.help.split())
    if shared:
        description += f" Takes {', '.join(shared)}."
    paragraphs = [f"### `{' '.join([name, *arguments])}`", description]
    if own:
        paragraphs.append("\n".join(own))
    paragraphs.append(f"Example: `{example(command)}`")
    return "\n\n".join(paragraphs) + "\n"


def page() -> str:
    """Return the whole page: the text above the mark as it is now, then a section for each command that can run."""
    sections = []
    for name, command in commands(typer.main.get_command(app)):
        if not is_group(command) or command.invoke_without_command:
            sections.append(section(name, command))
    introduction = PAGE.read_text(encoding="utf-8").split(MARK)[0]
    return introduction + MARK + "\n" + "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")
