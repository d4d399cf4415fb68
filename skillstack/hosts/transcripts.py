"""The shared code for reading a host's transcripts, one exchange at a time.

Only commands that the user runs read transcripts. The hook never does.
"""

import json
import os
import re
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import BinaryIO, Literal

from skillstack import limits
from skillstack.files import Json
from skillstack.routing import hint

How = Literal["model", "user"]
_FOLDER = re.compile(rb'"cwd": ?("(?:[^"\\]|\\.)*")')
_HEAD_BYTES = 65_536
_CLOCK_ERROR_SECONDS = 366 * 86400
# The last opening is the one that skillstack 0.1 wrote.
_HINT_OPENINGS = (hint.ONE, hint.SEVERAL, "[skillstack] If a skill below fits the request")
_HINT_LINE = re.compile(r"^- [$/]?(\S+?)(?: \([^()]*\))?: (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class SkillRef:
    """A reference to a skill by its name, by the path of its file, or by both."""

    name: str = ""
    path: str = ""


@dataclass
class Exchange:
    """A prompt and everything that followed it, up to the next prompt.

    A subagent's exchange has the `turn` of its parent, if the host records that.
    """

    key: str  # The same in every copy of the conversation.
    turn: str
    time: float
    cwd: str
    prompt: str | None = None  # None if nobody typed it.
    follows_compaction: bool = False
    hints: list[SkillRef] = field(default_factory=list)
    loads: list[tuple[SkillRef, How]] = field(default_factory=list)
    reads: list[tuple[str, str]] = field(default_factory=list)  # (Tool call id, path) for each SKILL.md read.
    edits: set[str] = field(default_factory=set)

    @property
    def uses(self) -> list[tuple[SkillRef, How]]:
        """Return the skills that were loaded or read, and by whom.

        A file that was also edited does not count as read.
        """
        edited = set(map(os.path.realpath, self.edits))
        uses = list(self.loads)
        for _, path in self.reads:
            if not edited or os.path.realpath(path) not in edited:
                uses.append((SkillRef(path=path), "model"))
        return uses

    def note_context(self, text: str) -> None:
        """Record the skills that skillstack's hints name in this hook context."""
        for opening in _HINT_OPENINGS:
            hint_text = text.partition(opening)[2]
            self.hints += [SkillRef(name, path) for name, path in _HINT_LINE.findall(hint_text)]


class Transcripts(ABC):
    """A reader for one host's transcript files."""

    known_types: str  # A pattern for the record types that the host is known to write.

    @abstractmethod
    def files(self) -> list[Path]:
        """Return the paths of all the host's transcripts."""

    @abstractmethod
    def matters(self, line: bytes) -> bool:
        """Return True if the line may be worth parsing. This quick test skips most lines; a wrong True is harmless."""

    @abstractmethod
    def exchanges(self, records: Iterator[Json]) -> Iterator[Exchange]:
        """Group one transcript's records into exchanges."""

    def read(self, path: Path, skipped: Counter[str]) -> Iterator[Exchange]:
        """Yield the exchanges in one file. Count what cannot be read in `skipped`, by cause."""
        if path.suffix != ".jsonl":
            skipped["compressed_files"] += 1
            return
        try:
            if not os.path.isfile(path):
                raise OSError
            with path.open("rb", buffering=1 << 20) as file:
                last = None
                for exchange in self.exchanges(self._records(file, skipped)):
                    if last:
                        # Users often have a skill read in one prompt and edited in the next.
                        last.edits |= exchange.edits
                        yield last
                    last = exchange
                if last:
                    yield last
        except OSError:
            skipped["unreadable_files"] += 1

    def _records(self, file: BinaryIO, skipped: Counter[str]) -> Iterator[Json]:
        """Yield the records that matter, and count the long, broken and unknown lines in `skipped`."""
        is_known = re.compile(rf'"type": ?"(?:{self.known_types})"'.encode()).search
        while line := file.readline(limits.TRANSCRIPT_LINE_BYTES):
            if len(line) == limits.TRANSCRIPT_LINE_BYTES and not line.endswith(b"\n"):
                _skip_rest_of_line(file)
                skipped["long_lines"] += 1
            elif not line[-3:].rstrip().endswith(b"}"):
                skipped["broken_lines"] += 1 if line.strip() else 0
            elif not is_known(line):
                skipped["unknown_records"] += 1
            elif self.matters(line):
                try:
                    yield _parsed(line)
                except (ValueError, TypeError, RecursionError):
                    skipped["broken_lines"] += 1


def _skip_rest_of_line(file: BinaryIO) -> None:
    while chunk := file.readline(1 << 20):
        if chunk.endswith(b"\n"):
            return


def _parsed(line: bytes) -> Json:
    """Parse a record. Replace NULs and lone surrogates, so that every text can be printed and used as a path."""
    text = line.decode("utf-8-sig", "replace")
    if "\\u0000" in text or "\\ud" in text or "\\uD" in text:
        text = json.dumps(json.loads(text), ensure_ascii=False).replace("\\u0000", "\\ufffd")
        text = text.encode(errors="replace").decode()
    return dict(json.loads(text))


def folder_of(path: Path) -> str:
    """Return the conversation's working folder, or an empty string if the start of the file does not name it."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            with path.open("rb") as file:
                found = _FOLDER.search(file.read(_HEAD_BYTES))
            return str(json.loads(found[1])) if found else ""
    return ""


def seconds(stamp: object) -> float:
    """Return a timestamp as Unix time, or 0 if it is missing, invalid or far in the future."""
    try:
        moment = datetime.fromisoformat(str(stamp)).timestamp()
    except (ValueError, OverflowError):
        return 0.0
    return moment if 0 < moment < time.time() + _CLOCK_ERROR_SECONDS else 0.0


def text_of(content: object) -> str:
    """Return a message's text, whether it is one string or a list of blocks."""
    blocks = content if isinstance(content, list) else [content]
    texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    return "\n".join(text for text in texts if isinstance(text, str))
