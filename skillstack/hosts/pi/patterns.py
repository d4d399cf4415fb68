"""The entries by which Pi's settings and packages choose among skills.

`!glob` leaves skills out, `+path` brings one back, and `-path` switches one off whatever else is said. A glob without
a sign keeps only the skills that it matches.
"""

import os

from skillstack.hosts.shared.added_folders import with_home

SIGNS = ("!", "+", "-")


def is_glob(entry: str) -> bool:
    return "*" in entry or "?" in entry


def is_pattern(entry: str) -> bool:
    return entry.startswith(SIGNS) or is_glob(entry)


def signed(entries: list[str]) -> list[str]:
    return [entry for entry in entries if entry.startswith(SIGNS)]


def spellings(path: str, base: str) -> list[str]:
    """Return the paths by which an entry can name a skill: its file or its folder, absolute or relative to `base`."""
    paths = [path, os.path.dirname(path)] if os.path.basename(path) == "SKILL.md" else [path]
    return [each.replace(os.sep, "/") for each in (*paths, *(os.path.relpath(each, base) for each in paths))]


def fits_glob(paths: list[str], glob: str, *, as_in_git: bool = False) -> bool:
    """Return True if one of the paths fits the glob. In git's globs, `*` also matches a leading dot."""
    if not any(char in glob for char in "*?[{(\\"):
        return glob in paths
    from wcmatch import glob as library  # Few users have such an entry, so the others do not pay for the import.

    flags = library.GLOBSTAR | (library.DOTGLOB if as_in_git else library.BRACE | library.EXTGLOB)
    try:
        return bool(library.globfilter(paths, glob, flags=flags))
    except Exception:  # The library has no public error for a glob that is too large.
        return False


class Choice:
    """A list of entries, whose relative paths start at `base`."""

    def __init__(self, entries: list[str], base: str) -> None:
        self.entries, self.base = entries, base
        self._wanted = [with_home(entry) for entry in entries if not entry.startswith(SIGNS)]
        self._unwanted = self._after("!")
        self._on, self._off = ({path.removeprefix("./") for path in self._after(sign)} for sign in "+-")

    def _after(self, sign: str) -> list[str]:
        return [with_home(entry[1:]) for entry in self.entries if entry.startswith(sign)]

    def allows(self, path: str) -> bool:
        if not self.entries:
            return True
        paths = spellings(path, self.base)
        if not self._off.isdisjoint(paths):
            return False
        if not self._on.isdisjoint(paths):
            return True
        paths += map(os.path.basename, paths[:])  # A glob can also match the bare name.
        is_wanted = not self._wanted or any(fits_glob(paths, glob) for glob in self._wanted)
        return is_wanted and not any(fits_glob(paths, glob) for glob in self._unwanted)

    def last_word_on(self, path: str) -> bool | None:
        """Return whether the last entry that names the skill switches it on, or None if no entry names it."""
        for entry in reversed(self.entries):
            against = f"-{entry[1:]}" if entry.startswith(("+", "-")) else f"!{entry.removeprefix('!')}"
            if not Choice([against], self.base).allows(path):
                return not entry.startswith(("!", "-"))
        return None
