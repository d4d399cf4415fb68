"""The files that make up a skill. Pins and vendored copies use this one list, so that they always agree."""

import os
import re
import stat
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.index.abilities.in_text import credential_paths
from skillstack.index.skill import Record

# In a repository, a .gitattributes file can make git change the files around it.
_VERSION_CONTROL = frozenset(".git .gitattributes .gitmodules .hg .svn .bzr .jj".split())
_CACHES = frozenset({"__pycache__", ".ds_store", "thumbs.db", "icon\r"})
_CREDENTIAL_FILE = re.compile(
    r"(?s)^(.*\.(env|p12|pfx|jks|keystore)|\.envrc|\.htpasswd|\.?secrets?\.(json|ya?ml|toml)"
    r"|(token|cookies|client_secret.*|service[_-]account.*)\.json)"
)
_LEADS_OUT, _LEADS_NOWHERE = "a link that leads out of the skill", "a link that leads to no file"
_SAMPLE = re.compile("example|sample|template")


@dataclass
class Contents:
    """A skill's files and what is left out of them. The keys are paths within the skill, written with `/`."""

    files: dict[str, Path] = field(default_factory=dict)  # The real path of each.
    left_out: dict[str, str] = field(default_factory=dict)  # The reason for each.
    folders: list[Path] = field(default_factory=list)
    size: int = 0

    @property
    def stray_links(self) -> list[str]:
        """Return the links that lead to no file of the skill."""
        return [name for name, reason in self.left_out.items() if reason in (_LEADS_OUT, _LEADS_NOWHERE)]


def of_skill(record: Record) -> Contents:
    """Return an indexed skill's contents. Its main file may be a link, if the index followed that link."""
    is_single_file = record.root.has_single_files
    contents = Contents() if is_single_file else of_folder(record.real_folder)
    if record.fingerprint:
        name = os.path.basename(record.path)
        contents.files[name] = Path(record.real_path)
        contents.left_out.pop(name, None)
    return contents


def of_folder(folder: Path) -> Contents:
    """Return a folder's contents. A link within it counts as what it leads to.

    Raise an error if the folder is too large, or if a part of it cannot be listed.
    """
    top = Path(os.path.realpath(folder))
    contents = Contents()
    entries = 0
    waiting = deque([("", [top])])  # Each has the real folders on the way to it, which reveal a circle of links.
    try:
        while waiting:
            prefix, way = waiting.popleft()
            contents.folders.append(way[-1])
            for entry in sorted(os.listdir(way[-1])):
                name, path = prefix + entry, way[-1] / entry
                if os.path.islink(path):
                    path = Path(os.path.realpath(path))
                if reason := _reason_to_leave_out(name, path, way):
                    contents.left_out[name] = reason
                elif os.path.isdir(path):
                    waiting.append((f"{name}/", [*way, path]))
                else:
                    contents.files[name] = path
                    contents.size += os.path.getsize(path)
                entries += 1
                if entries > limits.PINNED_FILES or contents.size > limits.PINNED_BYTES:
                    limit = f"{limits.PINNED_FILES:,} files and folders, or {limits.PINNED_BYTES // 10**6} MB"
                    raise SkillstackError("too_large", f"{folder} has over {limit}.", "Make it smaller.")
    except OSError as error:
        message = f"Cannot read all of {folder}: {error.strerror}."
        raise SkillstackError("unreadable", message, "Check the permissions of its files.") from error
    return contents


def _reason_to_leave_out(name: str, real_path: Path, way: list[Path]) -> str:
    """Return why an entry is no part of the skill, or "" if it is one."""
    if not real_path.is_relative_to(way[0]):
        return _LEADS_OUT
    if real_path in way or not os.path.exists(real_path):
        return _LEADS_NOWHERE
    mode = real_path.stat().st_mode
    # The real name counts too, or a link would bring in what is left out.
    for spelling in dict.fromkeys([name.lower(), real_path.relative_to(way[0]).as_posix().lower()]):
        parts = spelling.split("/")
        if _VERSION_CONTROL.intersection(parts):
            return "version control data"
        if _CACHES.intersection(parts):
            return "a cache"
        if stat.S_ISREG(mode) and _holds_credentials(spelling, real_path):
            return "credentials"
    return "" if stat.S_ISREG(mode) or stat.S_ISDIR(mode) else "not a regular file"


def _holds_credentials(name: str, path: Path) -> bool:
    """Return True for a file in which credentials are usually kept. `name` is in lower case."""
    file_name = name.rpartition("/")[2]
    if _SAMPLE.search(file_name) or file_name.endswith(".md"):
        return False
    if file_name.endswith((".pem", ".key")):  # Public certificates have these endings too.
        return b"PRIVATE KEY" in files.read_bytes(path, limits.PINNED_BYTES)
    return bool(credential_paths(name) or _CREDENTIAL_FILE.fullmatch(file_name))
