"""The licence files that must go with a copy of a skill."""

import os
import re
from pathlib import Path

from skillstack import files, limits, locations
from skillstack.index.contents import Contents
from skillstack.index.discovery import MANIFEST_FOLDERS
from skillstack.index.skill import Record

_LICENCE = re.compile(r"(?i)((un)?licen[cs]e|copying)([-_][\w.-]+)?(\.(md|txt|rst))?")
_NOTICE = re.compile(r"(?i)notice(\.(md|txt))?")  # The Apache licence asks that this file be passed on too.


def has_file(contents: Contents) -> bool:
    """Return True if a skill has a licence file of its own."""
    return any(map(_LICENCE.fullmatch, contents.files))


def from_pack(record: Record, contents: Contents) -> dict[str, Path]:
    """Return the nearest licence files in the plugin or clone around a skill, if the skill has none itself."""
    if has_file(contents):
        return {}
    for folder in _folders_of_pack(record):
        found = {path.name: path for path in files.matching(folder, "*") if _is_small_file(path)}
        if any(map(_LICENCE.fullmatch, found)):
            names = [name for name in found if _LICENCE.fullmatch(name) or _NOTICE.fullmatch(name)]
            return {name: found[name] for name in names if name not in contents.files}
    return {}


def _is_small_file(path: Path) -> bool:
    return os.path.isfile(path) and not os.path.islink(path) and os.path.getsize(path) <= limits.FILE_BYTES


def _folders_of_pack(record: Record) -> list[Path]:
    """Return the folders above a skill, up to the top of its plugin or clone. Return none if it is in neither."""
    folders = [record.real_folder, *record.real_folder.parents]
    plugin_top = Path(os.path.realpath(record.root.path)).parent if record.root.plugin_id else None
    for height, folder in enumerate(folders):
        # A repository of the user's settings holds skills, but its licence does not cover them.
        holds_root = Path(record.root.path).is_relative_to(folder) and record.root.origin == "user"
        if holds_root or Path(locations.home()).is_relative_to(folder):
            break
        if folder == plugin_top or any(os.path.exists(folder / mark) for mark in (".git", *MANIFEST_FOLDERS)):
            return folders[1 : height + 1]
    return []
