"""Stream a host's transcripts as turns. Only commands that the user runs read them, never the hook."""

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
# The last one stands in the transcripts from skillstack 0.1.
_HINT_OPENINGS = (hint.ONE, hint.SEVERAL, "[skillstack] If a skill below fits the request")
_HINT_LINE = re.compile(r"^- [$/]?(\S+?)(?: \([^()]*\))?: (.+)$", re.MULTILINE)


@dataclass(frozen=True)
class SkillRef:
    """By name, by the path of its file, or both."""

    name: str = ""
    path: str = ""


@dataclass
class Exchange:
    """A prompt and all that followed it. A subagent's has its parent's `turn`, if the host tells that."""

    key: str  # The same in every copy of the conversation.
    turn: str
    time: float
    cwd: str
    prompt: str | None = None  # None if nobody typed it.
    follows_compaction: bool = False
    hints: list[SkillRef] = field(default_factory=list)
    loads: list[tuple[SkillRef, How]] = field(default_factory=list)
    reads: list[tuple[str, str]] = field(default_factory=list)  # Each SKILL.md that was read, after its call's id.
    edits: set[str] = field(default_factory=set)

    @property
    def uses(self) -> list[tuple[SkillRef, How]]:
        """A file that was read in order to be edited was not used."""
        edited = set(map(os.path.realpath, self.edits))
        read = (path for _, path in self.reads if not edited or os.path.realpath(path) not in edited)
        return [*self.loads, *((SkillRef(path=path), "model") for path in read)]

    def note_context(self, text: str) -> None:
        for opening in _HINT_OPENINGS:
            self.hints += (SkillRef(name, path) for name, path in _HINT_LINE.findall(text.partition(opening)[2]))


class Transcripts(ABC):
    known_types: str  # A pattern for the record types that the host is known to write.

    @abstractmethod
    def files(self) -> list[Path]: ...

    @abstractmethod
    def matters(self, line: bytes) -> bool:
        """A quick test that spares most lines the parser. It may err towards yes."""

    @abstractmethod
    def exchanges(self, records: Iterator[Json]) -> Iterator[Exchange]: ...

    def read(self, path: Path, skipped: Counter[str]) -> Iterator[Exchange]:
        """What cannot be read is counted in `skipped`, by cause."""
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
                        last.edits |= exchange.edits  # "Look at this skill", and then "go ahead and change it".
                        yield last
                    last = exchange
                yield from filter(None, [last])
        except OSError:
            skipped["unreadable_files"] += 1

    def _records(self, file: BinaryIO, skipped: Counter[str]) -> Iterator[Json]:
        is_known = re.compile(rf'"type": ?"(?:{self.known_types})"'.encode()).search
        while line := file.readline(limits.TRANSCRIPT_LINE_BYTES):
            if len(line) == limits.TRANSCRIPT_LINE_BYTES and not line.endswith(b"\n"):
                while (rest := file.readline(1 << 20)) and not rest.endswith(b"\n"):
                    pass
                skipped["long_lines"] += 1
            elif not line[-3:].rstrip().endswith(b"}"):
                skipped["broken_lines"] += bool(line.strip())
            elif not is_known(line):
                skipped["unknown_records"] += 1
            elif self.matters(line):
                try:
                    yield _parsed(line)
                except (ValueError, TypeError, RecursionError):
                    skipped["broken_lines"] += 1


def _parsed(line: bytes) -> Json:
    """Return a record in which every text can be printed and used as a path: no NUL and no lone surrogate."""
    text = line.decode("utf-8-sig", "replace")
    if "\\u0000" in text or "\\ud" in text or "\\uD" in text:
        text = json.dumps(json.loads(text), ensure_ascii=False).replace("\\u0000", "\\ufffd")
        text = text.encode(errors="replace").decode()
    return dict(json.loads(text))


def folder_of(path: Path) -> str:
    """Where a conversation took place, if its file says so near the start."""
    with suppress(OSError, ValueError):
        if os.path.isfile(path):
            with path.open("rb") as file:
                found = _FOLDER.search(file.read(_HEAD_BYTES))
            return str(json.loads(found[1])) if found else ""
    return ""


def seconds(stamp: object) -> float:
    """Return a record's time, or 0 if it has none that can be true."""
    try:
        moment = datetime.fromisoformat(str(stamp)).timestamp()
    except (ValueError, OverflowError):
        return 0.0
    return moment if 0 < moment < time.time() + _CLOCK_ERROR_SECONDS else 0.0


def text_of(content: object) -> str:
    """A message's text, whether it is one string or a list of blocks."""
    blocks = content if isinstance(content, list) else [content]
    texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    return "\n".join(text for text in texts if isinstance(text, str))
