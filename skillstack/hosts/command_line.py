"""The command line that starts the hook: how to write it for a shell, and how to read it back."""

import json
import os
import re
import shlex
from pathlib import Path

from skillstack import files
from skillstack.host_specs import HostSpec
from skillstack.hosts import hook_events

ON_WINDOWS = os.name == "nt"
_OTHERWISE, _NEVER_FAIL = " || echo ", "; exit 0"
_NOT_STARTED = "the hook could not run, so there are no hints. If its Python is gone, install the hook again."
_HOME = re.compile(r'(?P<quote>"?)\$(?:HOME|\{HOME\})(?="?/)|~(?=/)')
_QUOTES = "'‘’‚‛"  # PowerShell takes each of these for a single quote.


def for_posix(spec: HostSpec, event: str, argv: list[str]) -> str:
    """Return the hook's command line. It never fails, since some exit codes would block the prompt."""
    command = shlex.join(argv)
    if program := below_home(argv[0]):
        command = '"$HOME"/' + shlex.join([program, *argv[1:]])
    if event == spec.session_event:
        # If skillstack or its Python is gone, only the shell can tell the user. Do that once, at session start.
        command += _OTHERWISE + shlex.quote(json.dumps(hook_events.reply(spec, event, "", fault=_NOT_STARTED)))
    return command + _NEVER_FAIL


def for_powershell(argv: list[str]) -> str:
    """Return the hook's command line for PowerShell. It always exits with 0."""
    quoted = ["'" + re.sub(f"([{_QUOTES}])", r"\1\1", part) + "'" for part in argv]
    return f"& {' '.join(quoted)}{_NEVER_FAIL}"


def is_for_powershell(command: str) -> bool:
    return command.startswith("& ")


def below_home(program: str) -> str:
    """Return the program's path from the user's home, or "" if it is elsewhere.

    With such a path, machines that have different homes can share one settings file.
    """
    home = Path(os.path.expanduser("~"))
    if ON_WINDOWS or home == home.parent or not Path(program).is_relative_to(home):
        return ""
    return Path(program).relative_to(home).as_posix()


def argv_of(entry: files.Json) -> list[str]:
    """Return the program and arguments that a handler's entry runs, without the shell fallback after them."""
    command = str(entry.get("command", ""))
    if "args" in entry:
        return [command, *map(str, files.items(entry["args"]))]
    return _words(command.partition(_OTHERWISE)[0].removesuffix(_NEVER_FAIL))


def in_users_spelling(command: str, installed: files.Json) -> str:
    """Return the command of the installed entry if it means the same as `command`, or else `command`."""
    spelled = str(installed.get("command", ""))
    return spelled if _words(spelled) == _words(command) else command


def _words(command: str) -> list[str]:
    """Split a command line as its shell would, and expand the home folder at its start."""
    if is_for_powershell(command):
        return _powershell_words(command)
    home, found = os.path.expanduser("~"), _HOME.match(command)
    # Without quotes, the shell splits a variable's value at its spaces.
    if not found or (found["quote"] == "" and " " in home):
        start, rest = "", command
    else:
        start, rest = home.rstrip("/"), (found["quote"] or "") + command[found.end() :]
    try:
        program, *arguments = shlex.split(rest)
    except ValueError:
        return [command]
    return [start + program, *arguments]


def _powershell_words(command: str) -> list[str]:
    """Split a command line of the form that `for_powershell` writes."""
    words = re.finditer(rf"'((?:[^{_QUOTES}]|[{_QUOTES}]{{2}})*+)'?|[^\s']+", command.removeprefix("& "))
    return [re.sub(f"([{_QUOTES}]).", r"\1", word[1] or word[0]) for word in words] or [""]
