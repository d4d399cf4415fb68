"""The ignore files in a skills folder, by which Pi passes over skills."""

import os
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.hosts.pi.patterns import fits_glob

NAMES = (".gitignore", ".ignore", ".fdignore")


def folders_above(path: str, top: str) -> list[str]:
    """Return the folders from `top` down to the one that holds the file."""
    below = path[len(top) + 1 :].split(os.sep)
    return [os.path.join(top, *below[:depth]) for depth in range(len(below))]


class IgnoreFiles:
    """The ignore files at and below one folder. Each is read once."""

    def __init__(self, top: str, *, follows_links: bool) -> None:
        self.top, self._follows_links = top, follows_links
        self._read: dict[str, dict[str, list[str]]] = {}

    def hiding(self, path: str) -> str | None:
        """Return the ignore file that hides a skill's file, or None."""
        folders = folders_above(path, self.top)
        rules = [(file, line) for folder in folders for file, lines in self._in(folder).items() for line in lines]
        if not rules:
            return None
        for inner in [*folders[1:], path]:  # As in git, nothing brings back a file whose folder is ignored.
            relative = inner[len(self.top) + 1 :].replace(os.sep, "/")
            matching = [(file, line) for file, line in rules if _matches(line, relative, is_folder=inner != path)]
            if matching and not matching[-1][1].startswith("!"):
                return matching[-1][0]
        return None

    def _in(self, folder: str) -> dict[str, list[str]]:
        """Map each of the folder's ignore files to its rules, rewritten to start at the top folder as Pi does it."""
        if folder not in self._read:
            prefix = (folder + os.sep)[len(self.top) + 1 :].replace(os.sep, "/")
            paths = (os.path.join(folder, name) for name in NAMES)
            self._read[folder] = {
                path: [_with_prefix(line, prefix) for line in _lines(path)]
                for path in paths
                if os.path.isfile(path) and (self._follows_links or not os.path.islink(path))
            }
        return self._read[folder]


def _lines(path: str) -> list[str]:
    try:
        lines = files.read_text(Path(path), limits.FILE_BYTES).splitlines()
    except SkillstackError:
        return []
    return [line for line in lines if line.strip() and not line.strip().startswith("#")]


def _with_prefix(line: str, prefix: str) -> str:
    sign = "!" if line.startswith("!") else ""
    return sign + prefix + line.removeprefix(sign).removeprefix("/")


def _matches(line: str, path: str, *, is_folder: bool) -> bool:
    """Return True if a rule matches this very path. Pi ignores the case of letters."""
    rule, path = line.removeprefix("!").rstrip().lower(), path.lower()
    if rule.endswith("/") and not is_folder:
        return False
    rule = rule.removesuffix("/")
    return fits_glob([path if "/" in rule else path.rpartition("/")[2]], rule, as_in_git=True)
