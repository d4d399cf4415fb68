"""The places from which Pi takes skills, in the order in which it asks them.

The first source that has a skill's file decides whether that skill is on.
"""

import os
from pathlib import Path

from skillstack import files
from skillstack.hosts.pi import packages, patterns
from skillstack.hosts.pi.ignore_files import folders_above
from skillstack.hosts.pi.packages import Package
from skillstack.hosts.pi.patterns import Choice
from skillstack.hosts.shared.added_folders import is_within, paths_in, with_home


class Settings:
    """What one settings file says about skills. `limit` is the project's root, or "" for the user's file."""

    def __init__(self, path: Path, limit: str = "") -> None:
        content = files.peek_settings(path)
        self.path, self.limit = path, limit
        self.packages = packages.listed_in(content, path, limit)
        # Older versions of Pi had a table here.
        entries = paths_in(files.table(content, "skills").get("customDirectories") or content.get("skills"))
        self.patterns = [entry for entry in entries if patterns.is_pattern(entry)]
        named = (path.parent / with_home(entry) for entry in entries if not patterns.is_pattern(entry))
        self.skill_paths = [os.path.normpath(each) for each in named]


class Source:
    """A folder or a file of skills, with the entries that choose among them."""

    def __init__(self, path: str, choice: Choice, settings: Settings) -> None:
        self.path, self.choice, self.settings = path, choice, settings

    def has(self, path: str) -> bool:
        return is_within(path, self.path)

    def is_on(self, path: str) -> bool:
        return self.choice.allows(path)


class PackageSource(Source):
    """One path or glob in a package's manifest, as one entry of the settings filters it."""

    def __init__(self, path: str, glob: str, package: Package, entry: Package, settings: Settings) -> None:
        super().__init__(path, Choice(entry.filter or [], package.folder), settings)
        self._glob, self._package, self._entry = glob, package, entry
        self._in_manifest = Choice(patterns.signed(package.declared), package.folder)

    def has(self, path: str) -> bool:
        if not super().has(path) or not self._in_manifest.allows(path):
            return False
        if patterns.is_glob(self._glob):
            top = self._package.folder
            around = [os.path.relpath(each, top).replace(os.sep, "/") for each in (*folders_above(path, top), path)]
            if not patterns.fits_glob(around, self._glob):
                return False
        return not self._entry.only_adjusts or self.choice.last_word_on(path) is not None

    def is_on(self, path: str) -> bool:
        if self._entry.only_adjusts:
            return bool(self.choice.last_word_on(path))
        return self._entry.filter != [] and super().is_on(path)


def in_order(all_settings: list[Settings], usual: list[tuple[str, Settings]]) -> list[Source]:
    """Return the sources of the settings files, the project's first, and then those of the `usual` folders."""
    found: list[Source] = []
    users = {package.id: package for package in all_settings[-1].packages}
    taken = set()
    for settings in all_settings:
        for entry in settings.packages:
            if entry.id in taken:  # The project's entry replaces the user's.
                continue
            if not entry.only_adjusts:
                taken.add(entry.id)
            is_users = entry.only_adjusts or not entry.may_be_read
            package = users.get(entry.id, entry) if is_users else entry
            found += [
                PackageSource(path, glob, package, entry, settings) for glob, path in package.skill_paths().items()
            ]
    for settings in all_settings:
        choice = Choice(settings.patterns, str(settings.path.parent))
        found += [Source(path, choice, settings) for path in settings.skill_paths]
    for path, settings in usual:
        found.append(Source(path, Choice(patterns.signed(settings.patterns), os.path.dirname(path)), settings))
    return found
