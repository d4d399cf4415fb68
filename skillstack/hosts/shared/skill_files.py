"""Find the Markdown files that a tool call reads or writes. The hosts' tools differ in little more than their names.

Any such file may be a skill, since commands and some of Pi's skills are single files with a name of their own.
"""

import os
import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from skillstack.files import Json, items

FILE_MARKS = (b"SKILL.md", b"*.md")  # A tool call that reads a SKILL.md holds one of these.
_READING_TOOLS = frozenset({"read", "read_file", "view", "grep", "grep_search", "search_file_content", "rg"})
_WRITING_TOOLS = frozenset({"edit", "multiedit", "replace", "write", "write_file", "create"})
_PATH_KEYS = ("file_path", "filePath", "absolute_path", "path")
_COMMAND_KEYS = ("command", "cmd")
_FOLDER_KEYS = ("workdir", "dir_path", "directory")
_PATCH_KEYS = ("input", "patch", "patchText", *_COMMAND_KEYS)
_COMMAND_CHARS = 2000

_PATCHED = re.compile(r"\*\*\* (?:Update|Add|Delete) File: (.{0,1000}?SKILL\.md)")
# This matches one step of a shell command that changes folder, reads or writes, and its arguments.
_STEP = re.compile(
    r"(?:(?<![\w.-])(?:(?P<enters>cd|pushd)|sed(?=[^|;&\n]{0,200} (?:-i|--in-place))|tee"
    r"|(?P<reads>cat|tac|head|tail|less|more|bat|nl|sed|awk|grep|rg|python3?|node|Get-Content))\s|>)"
    r"""(?P<arguments>(?:(?<= )"[^"\n]*+"|(?<= )'[^'\n]*+'|(?! \d>)[^|;&>\n])*)"""
)
# This matches the path in `open(a/SKILL.md)` or `$(cat a/SKILL.md)`, without quotes, unless the code writes to it.
_PATH_IN_CODE = re.compile(r"(?<=[( ])[^(),\s]+/SKILL\.md(?=[),])(?!, ?[wa]|\)\.write)")
# This matches `NAME=value`, and the head of a loop, which gives a variable several values.
_ASSIGNMENT = re.compile(r"(?<![\w-])(?:(?P<name>\w++)=(?P<value>[^\s|;&]*)|for (?P<each>\w++) in (?P<values>[^;\n]*))")
# This matches `$NAME`, `${NAME}` and `{one,other}`.
_EXPANSION = re.compile(r"\$\{?(?P<name>\w+)\}?|\{(?P<choices>[^{},]*+,[^{}]*+)\}")
_MOST_VALUES = 20
_WORD = re.compile(r"""(?:"[^"]*"|'[^']*'|\\ |[^\s'"()])+""")
_HOME = re.compile(r"^\$(?:HOME|\{HOME\})(?=/)")


class FileUse(NamedTuple):
    """One read or write of a Markdown file."""

    path: str
    is_read: bool
    by_shell: bool = False


def skill_files(tool: str, arguments: Json, cwd: str) -> Iterator[FileUse]:
    """Yield each Markdown file that a tool call reads or writes, with its full path."""
    path, tool = _first_text(arguments, _PATH_KEYS), tool.lower()
    if path.endswith(".md") and (tool in _READING_TOOLS or tool in _WRITING_TOOLS):
        yield FileUse(_full_path(cwd, path), tool in _READING_TOOLS)
    for patched in _PATCHED.findall(_first_text(arguments, _PATCH_KEYS)):
        yield FileUse(_full_path(cwd, patched), False)
    command = _first_text(arguments, _COMMAND_KEYS)[:_COMMAND_CHARS]
    if ".md" in command:
        yield from _in_command(command, _full_path(cwd, _first_text(arguments, _FOLDER_KEYS)))


def _in_command(command: str, cwd: str) -> Iterator[FileUse]:
    """Yield each Markdown file that a shell command reads or writes, following its changes of folder."""
    variables = {
        found["name"] or found["each"]: _words(found["value"] or found["values"] or "")
        for found in _ASSIGNMENT.finditer(command)
    }
    for step in _STEP.finditer(command):
        words = [each for word in _words(step["arguments"]) for each in _expanded(word, variables)]
        if step["enters"]:
            cwd = _full_path(cwd, words[-1] if words else "~")
            continue
        for word in words:
            for path in _markdown_files(word, cwd):
                yield FileUse(path, bool(step["reads"]), by_shell=True)


def _markdown_files(word: str, cwd: str) -> list[str]:
    """Return the full paths of the Markdown files that one argument stands for, or names inside a line of code."""
    if not word.endswith(".md"):
        return [_full_path(cwd, path) for path in _PATH_IN_CODE.findall(word)]
    path = _full_path(cwd, word)
    main_file = os.path.join(os.path.dirname(path), "SKILL.md")
    if os.path.basename(path) == "*.md" and os.path.isfile(main_file):
        return [main_file]
    return [path]


def _words(text: str) -> list[str]:
    return [_unquoted(word) for word in _WORD.findall(text)]


def _expanded(word: str, variables: dict[str, list[str]]) -> list[str]:
    """Return the words that a shell makes of one. A variable that the command does not set stays as it is."""
    words, done = [""], 0
    for found in _EXPANSION.finditer(word):
        values = found["choices"].split(",") if found["choices"] else variables.get(found["name"]) or [found[0]]
        between, done = word[done : found.start()], found.end()
        longer = (start + between + value for start in words for value in values)
        words = [each[:_COMMAND_CHARS] for each in islice(longer, _MOST_VALUES)]
    return [start + word[done:] for start in words]


def _unquoted(word: str) -> str:
    return _HOME.sub("~", word.replace('"', "").replace("'", "").replace("\\ ", " "))


def _first_text(arguments: Json, keys: tuple[str, ...]) -> str:
    """Return the value of the first of these keys that is set. A list is joined with spaces."""
    for key in keys:
        if value := arguments.get(key):
            return " ".join(map(str, items(value)))
    return ""


def _full_path(cwd: str, path: str) -> str:
    return os.path.normpath(os.path.join(cwd, os.path.expanduser(path)))
