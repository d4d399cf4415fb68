"""The facts in the file that an agent loads: pre-approved tools, hooks, and commands that run at once."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skillstack.index import frontmatter
from skillstack.index.abilities.fact import Fact, quoted

# An agent replaces !`command`, and a block of code that opens with ```!, by the command's output.
_LOAD_COMMAND = re.compile(r"!(?<!\S!)`([^`]++)`|!(?<=```!)((?:[^`]|`(?!``))++)```")


def facts(file: str, text: str) -> Iterator[Fact]:
    """Yield the facts in a skill's main file, whose lines end in a line feed."""
    for found in _LOAD_COMMAND.finditer(text):
        yield Fact("load_command", file, _line_at(text, found.start()), quoted(found[1] or found[2]))
    fields = frontmatter.split(text.encode(), Path(file)).fields
    if tools := ", ".join(_texts(fields.get("allowed-tools"))):
        yield Fact("allowed_tools", file, _line_at(text, _start_of_key(text, "allowed-tools")), quoted(tools))
    if hooks := fields.get("hooks"):
        position = _start_of_key(text, "hooks")
        events = hooks if isinstance(hooks, dict) else {"hooks": hooks}
        for event, handlers in events.items():
            for action in _actions(handlers):
                # YAML may spell the action differently. It then gets the line of the one before, or of the key.
                position = max(position, text.find(action.partition("\n")[0], position))
                yield Fact("hook", file, _line_at(text, position), quoted(f"{event}: {action}"))


def _line_at(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _start_of_key(text: str, key: str) -> int:
    """Return the position of a top-level key, or 0 if the key is written in an unusual way."""
    found = re.search(rf"""(?m)^["']?{key}["']?[ \t]*:""", text)
    return found.start() if found else 0


def _texts(value: Any) -> Iterator[str]:
    """Yield each text in a YAML value that is not empty."""
    if isinstance(value, dict):
        value = [*value, *value.values()]
    if isinstance(value, list):
        for item in value:
            yield from _texts(item)
    elif value:
        yield str(value)


def _actions(handlers: Any) -> Iterator[str]:
    """Yield the command, the address or the prompt of each handler of an event."""
    if isinstance(handlers, list):
        for handler in handlers:
            yield from _actions(handler)
    elif not isinstance(handlers, dict):
        yield from _texts(handlers)
    elif "hooks" in handlers:
        yield from _actions(handlers["hooks"])
    else:
        action = [handlers[key] for key in ("command", "args", "url", "prompt") if key in handlers]
        yield " ".join(_texts(action or handlers))
