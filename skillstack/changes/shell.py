"""Commands that we suggest. Each is built here from a list of arguments, so that none can carry shell code."""

import shlex
from collections.abc import Iterable


def _quoted(argument: str) -> str:
    """A backquote would end the code span around a command, and a control character would not survive printing."""

    def is_safe(character: str) -> bool:
        return character != "`" and (character.isprintable() or character in "\u200c\u200d\u3000")

    if all(map(is_safe, argument)):
        return shlex.quote(argument)
    escaped = (
        c if is_safe(c) and c not in "\\'" else "".join(f"\\x{byte:02x}" for byte in c.encode(errors="replace"))
        for c in argument
    )
    return f"$'{''.join(escaped)}'"


def line(*commands: Iterable[object]) -> str:
    """Several run one after the other, for as long as each succeeds."""
    return " && ".join(" ".join(_quoted(str(argument)) for argument in command) for command in commands)


def ours(command: str, *values: object, **options: object) -> str:
    """An option that is True is a flag, one that is None or False is left out, and a list repeats it."""
    flags: list[str] = []
    for name, given in options.items():
        flag = "--" + name.strip("_").replace("_", "-")
        for value in given if isinstance(given, list) else [given] * (given not in (None, False)):
            flags += (
                [flag] if value is True else [f"{flag}={value}"] if str(value).startswith("-") else [flag, str(value)]
            )
    could_be_flags = any(str(value).startswith("-") for value in values)
    return line(["skillstack", *command.split(), *([*flags, "--", *values] if could_be_flags else [*values, *flags])])


def run(command: str, *values: object, **options: object) -> str:
    """The same, as the sentence that tells the user to run it."""
    return f"Run `{ours(command, *values, **options)}`."
