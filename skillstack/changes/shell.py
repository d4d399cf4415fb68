"""Shell commands to suggest to the user. Each is built from a list of arguments, so none can carry shell code."""

import shlex
from collections.abc import Iterable


def _is_safe(character: str) -> bool:
    """Return True if a character can be shown as it is.

    A backquote would end the code span around a command, and a control character would be lost in printing.
    """
    return character != "`" and (character.isprintable() or character in "\u200c\u200d\u3000")


def _escaped(character: str) -> str:
    """Return a character as it must be written inside the shell's $'...' quotes."""
    if _is_safe(character) and character not in "\\'":
        return character
    return "".join(f"\\x{byte:02x}" for byte in character.encode(errors="replace"))


def _quoted(argument: str) -> str:
    if all(map(_is_safe, argument)):
        return shlex.quote(argument)
    return "$'" + "".join(map(_escaped, argument)) + "'"


def line(*commands: Iterable[object]) -> str:
    """Return the commands as one quoted shell line. Each runs only if the one before it succeeds."""
    return " && ".join(" ".join(_quoted(str(argument)) for argument in command) for command in commands)


def ours(command: str, *values: object, **options: object) -> str:
    """Return a skillstack command line.

    An option that is True becomes a flag, one that is None or False is left out, and a list repeats the option.
    """
    flags = [word for name, given in options.items() for word in _option_words(name, given)]
    could_be_flags = any(str(value).startswith("-") for value in values)
    arguments = [*flags, "--", *values] if could_be_flags else [*values, *flags]
    return line(["skillstack", *command.split(), *arguments])


def _option_words(name: str, given: object) -> list[str]:
    """Return the command-line words for one option."""
    if given in (None, False):
        return []
    flag = "--" + name.strip("_").replace("_", "-")
    values = given if isinstance(given, list) else [given]
    words = []
    for value in values:
        if value is True:
            words.append(flag)
        elif str(value).startswith("-"):
            words.append(f"{flag}={value}")
        else:
            words += [flag, str(value)]
    return words


def run(command: str, *values: object, **options: object) -> str:
    """Return a sentence that tells the user to run a skillstack command. The arguments are those of `ours`."""
    return f"Run `{ours(command, *values, **options)}`."
