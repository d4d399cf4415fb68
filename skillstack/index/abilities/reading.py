"""The reading of a skill's files for facts. It is bounded, follows no link, and opens only regular files."""

import codecs
import os
import stat
from collections import deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.index.abilities import in_text, on_load
from skillstack.index.abilities.fact import KINDS, Fact
from skillstack.index.skill import Record

_SCRIPT_SUFFIXES = frozenset(
    """
    .sh .bash .zsh .fish .command .ps1 .psm1 .bat .cmd .vbs .py .js .mjs .cjs .ts .mts .rb .pl .php .lua .r .jl
    .applescript
    """.split()
)
# These are the first bytes of programs for Linux, Windows and macOS, of Java classes, and of WebAssembly.
_PROGRAM_STARTS = (b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xce\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"\0asm")
_VERSION_CONTROL = (".git", ".hg", ".svn")


@dataclass
class Abilities:
    """The facts about one skill, and the size of each of its files in bytes."""

    facts: list[Fact] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)


def of_folder(folder: Path) -> Abilities:
    """Return the facts about the skill in a folder. What could not be read is a fact too, so nothing is raised."""
    reader = _Reader()
    reader.read_folder(folder)
    return reader.result()


def of_skill(record: Record) -> Abilities:
    """Return the facts about an indexed skill. Its main file may be a link, if the index followed that link."""
    reader = _Reader()
    name = os.path.basename(record.path)
    if record.fingerprint:
        reader.read_file(name, Path(record.real_path), is_main=True)
    if not record.root.has_single_files and name.lower() == "skill.md":
        reader.read_folder(record.real_folder)
    elif not record.fingerprint:
        reader.skip(name, "it cannot be read as a skill")
    return reader.result()


class _Reader:
    """A collector of one skill's facts, which keeps count of the limits."""

    def __init__(self) -> None:
        self.facts: list[Fact] = []
        self.sizes: dict[str, int] = {}
        self.bytes_left = limits.SKILL_BYTES_READ

    def result(self) -> Abilities:
        order = list(KINDS)
        return Abilities(sorted(self.facts, key=lambda fact: order.index(fact.kind)), self.sizes)

    def skip(self, name: str, reason: str) -> None:
        self.facts.append(Fact("not_read", name, text=reason))

    def read_folder(self, top: Path) -> None:
        """Read the files level by level, so that a limit is reached in the deepest folders."""
        top = Path(os.path.realpath(top))
        entries_left = limits.SKILL_FILES_READ
        waiting = deque([top])
        while waiting:
            folder = waiting.popleft()
            folder_name = folder.relative_to(top).as_posix()
            try:
                with os.scandir(folder) as listing:
                    names = [entry.name for entry in islice(listing, entries_left + 1)]
            except OSError as error:
                self.skip(folder_name, str(error.strerror).lower())
                continue
            for name in sorted(names[:entries_left], key=lambda name: (name.lower() != "skill.md", name)):
                if self._read_entry(folder / name, top):
                    waiting.append(folder / name)
            if len(names) > entries_left:
                self.skip(".", f"the files past the first {limits.SKILL_FILES_READ:,}, from {folder_name} on")
                return
            entries_left -= len(names)

    def _read_entry(self, path: Path, top: Path) -> bool:
        """Read one entry of a folder. Return True if it is a folder whose own entries must be read."""
        name = path.relative_to(top).as_posix()
        is_main = name.lower() == "skill.md"
        if name in self.sizes:
            return False
        if os.path.islink(path):
            target = Path(os.path.realpath(path))
            if not target.is_relative_to(top):
                self.skip(name, "a link that leads out of the skill")
            elif is_main:  # Any other target is read under its own name.
                self.read_file(name, target, is_main=True)
        elif path.name in _VERSION_CONTROL:
            self.skip(name, "version control data")
        elif os.path.isdir(path):
            return True
        else:
            self.read_file(name, path, is_main=is_main)
        return False

    def read_file(self, name: str, path: Path, *, is_main: bool) -> None:
        """Record the size and the facts of one file. The main file is the one that an agent loads."""
        is_script = path.suffix.lower() in _SCRIPT_SUFFIXES and not name.endswith(".d.ts")  # That holds only types.
        data = self._contents(name, path)
        if in_text.credential_paths(path.name):
            self.facts.append(Fact("credential_path", name, text="the skill holds this file"))
        if is_script or data.startswith(b"#!"):
            is_script = True
            self.facts.append(Fact("script", name))
        if path.name == "hooks.json":
            self.facts.append(Fact("hook", name, text="a file of hooks"))
        is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
        # A NUL byte must not hide the text of a file that is run or loaded.
        is_text = is_main or is_script or is_utf16 or path.suffix.lower() == ".md" or b"\0" not in data
        if not is_text:
            self.facts.append(Fact("binary", name, text="a program" if data.startswith(_PROGRAM_STARTS) else ""))
            return
        text = data.decode("utf-16" if is_utf16 else "utf-8-sig", "replace").replace("\r\n", "\n").replace("\r", "\n")
        if is_main:
            self._add(name, on_load.facts(name, text))
        self._add(name, in_text.facts(name, text))

    def _contents(self, name: str, path: Path) -> bytes:
        """Return a file's bytes. If it cannot be read, record why and return none."""
        try:
            status = path.lstat()
            self.sizes[name] = status.st_size
            if not stat.S_ISREG(status.st_mode):
                self.skip(name, "not a regular file")
            elif status.st_size > limits.FILE_BYTES:
                self.skip(name, f"too large, at {status.st_size:,} bytes")
            elif status.st_size > self.bytes_left:
                self.skip(name, f"past the skill's first {limits.SKILL_BYTES_READ:,} bytes")
            else:
                self.bytes_left -= status.st_size
                return files.read_bytes(path, limits.FILE_BYTES)
        except (OSError, SkillstackError):
            self.skip(name, "it cannot be opened")
        return b""

    def _add(self, name: str, facts: Iterable[Fact]) -> None:
        """Keep the first facts of a file, and say so if it has more."""
        first = list(islice(facts, limits.FACTS_PER_FILE + 1))
        self.facts += first[: limits.FACTS_PER_FILE]
        if len(first) > limits.FACTS_PER_FILE:
            self.skip(name, f"what follows its first {limits.FACTS_PER_FILE} facts")
