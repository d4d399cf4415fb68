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
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from typing import BinaryIO

from skillstack import files, limits
from skillstack.files import Json
from skillstack.hosts.exchange import Conversation, Exchange

# These causes in a count of skipped parts mean that a whole transcript was not read.
COMPRESSED, UNREADABLE, UNRECOGNISED = "compressed_files", "unreadable_files", "unrecognised_files"
_FOLDER = re.compile(rb'"cwd": ?("(?:[^"\\]|\\.)*")')
_HEAD_BYTES = 65_536
_CLOCK_ERROR_SECONDS = 366 * 86400


@dataclass(frozen=True)
class Transcript:
    """The place where one conversation is stored."""

    path: Path
    changed: float
    size: int
    session: str = ""  # Its id, if the file holds many conversations.
    folder: str = ""  # Its working folder, if that is known without reading it.

    @classmethod
    def of_file(cls, path: Path) -> "Transcript":
        try:
            status = path.stat()
        except OSError:
            return cls.unreadable(path)
        return cls(path, status.st_mtime, status.st_size)

    @classmethod
    def unreadable(cls, path: Path) -> "Transcript":
        """Return a stand-in for a file or folder that cannot be read, so that it counts as unread in any period."""
        return cls(path, time.time(), 0)


def found_in(top: Path, *patterns: str) -> list[Transcript]:
    """Return the transcripts below `top` that match the globs, and one that cannot be read for each closed folder."""
    found = [Transcript.of_file(path) for pattern in patterns for path in files.matching(top, pattern)]
    return found + [Transcript.unreadable(path) for path in _closed_folders(top)]


def _closed_folders(top: Path) -> list[Path]:
    """Return the folders at or below `top` that this user may not list."""
    errors: list[OSError] = []
    for _ in os.walk(top, onerror=errors.append):
        pass
    return [Path(error.filename) for error in errors if isinstance(error, PermissionError)]


class Transcripts(ABC):
    """A reader for one host's transcripts."""

    @abstractmethod
    def find(self) -> list[Transcript]:
        """Return all the host's transcripts."""

    @abstractmethod
    def records(self, transcript: Transcript, skipped: Counter[str]) -> Iterator[Json]:
        """Yield a transcript's records that matter. Count what cannot be read in `skipped`, by cause."""

    @abstractmethod
    def note(self, conversation: Conversation, record: Json) -> None:
        """Add what one record says to the conversation."""

    def folder_of(self, transcript: Transcript) -> str:
        """Return the conversation's working folder, or an empty string if that cannot be found quickly."""
        return transcript.folder

    def read(self, transcript: Transcript, skipped: Counter[str]) -> Iterator[Exchange]:
        """Yield the exchanges of one transcript. Only three are in memory at a time."""
        conversation = Conversation(transcript.folder)
        waiting = conversation.exchanges
        try:
            for record in self.records(transcript, skipped):
                self.note(conversation, record)
                while len(waiting) > 2:
                    yield _take_first(waiting)
        except OSError:
            skipped[UNREADABLE] += 1
        if conversation.id and not waiting:
            conversation.begin("", 0.0)  # The format is known, but the user left without a prompt.
        while waiting:
            yield _take_first(waiting)


def _take_first(waiting: list[Exchange]) -> Exchange:
    first = waiting.pop(0)
    if waiting:
        # Users often have a skill read in one prompt and edited in the next.
        first.edits |= waiting[0].edits
    return first


class LineTranscripts(Transcripts):
    """A reader for transcripts that have one JSON record on each line."""

    known: re.Pattern[bytes]  # This matches each record that the host is known to write.

    @abstractmethod
    def matters(self, line: bytes) -> bool:
        """Return True if the line may be worth parsing. This quick test skips most lines; a wrong True is harmless."""

    def folder_of(self, transcript: Transcript) -> str:
        if transcript.folder or not os.path.isfile(transcript.path):
            return transcript.folder
        with suppress(OSError, ValueError), transcript.path.open("rb") as file:
            if found := _FOLDER.search(file.read(_HEAD_BYTES)):
                return str(parsed(b'{"cwd":%s}' % found[1])["cwd"])
        return ""

    def records(self, transcript: Transcript, skipped: Counter[str]) -> Iterator[Json]:
        if not os.path.isfile(transcript.path):
            raise OSError
        if transcript.path.suffix != ".jsonl":
            skipped[COMPRESSED] += 1
            return
        is_known, is_empty, is_recognised = self.known.search, True, False
        with transcript.path.open("rb", buffering=1 << 20) as file:
            while line := file.readline(limits.TRANSCRIPT_LINE_BYTES):
                if line.isspace():
                    continue
                is_empty = False
                if len(line) == limits.TRANSCRIPT_LINE_BYTES and not line.endswith(b"\n"):
                    _skip_rest_of_line(file)
                    skipped["long_lines"] += 1
                elif not line.endswith(b"}\n") and not line.rstrip().endswith(b"}"):
                    skipped["broken_lines"] += 1
                elif not is_known(line):
                    skipped["unknown_records"] += 1
                elif self.matters(line):
                    for record in parsed_or_counted(line, skipped):
                        is_recognised = True
                        yield record
                else:
                    is_recognised = True
        if not is_empty and not is_recognised:
            skipped[UNRECOGNISED] += 1


def of_type(types: str) -> re.Pattern[bytes]:
    """Return a pattern for the records whose `type` matches `types`."""
    return re.compile(rf'"type": ?"(?:{types})"'.encode())


def _skip_rest_of_line(file: BinaryIO) -> None:
    while chunk := file.readline(1 << 20):
        if chunk.endswith(b"\n"):
            return


def parsed(data: bytes) -> Json:
    """Parse a record. Replace NULs and lone surrogates, so that every text can be printed and used as a path."""
    text = data.decode("utf-8", "replace").removeprefix("\ufeff")
    if "\\u0000" in text or "\\ud" in text or "\\uD" in text:
        text = json.dumps(json.loads(text), ensure_ascii=False).replace("\\u0000", "\\ufffd")
        text = text.encode(errors="replace").decode()
    return dict(json.loads(text))


def parsed_or_counted(data: bytes, skipped: Counter[str]) -> list[Json]:
    """Return a list with the parsed record. If it is broken, count that and return an empty list."""
    try:
        return [parsed(data)]
    except (ValueError, TypeError, RecursionError):
        skipped["broken_lines"] += 1
        return []


def seconds(stamp: object) -> float:
    """Return an ISO time or a count of milliseconds as Unix time, or 0 if it is invalid or far in the future."""
    try:
        moment = stamp / 1000 if isinstance(stamp, int) else datetime.fromisoformat(str(stamp)).timestamp()
    except (ValueError, OverflowError):
        return 0.0
    return moment if 0 < moment < time.time() + _CLOCK_ERROR_SECONDS else 0.0


def texts_of(content: object) -> list[str]:
    """Return a message's texts, whether it is one string or a list of blocks."""
    blocks = content if isinstance(content, list) else [content]
    texts = (block.get("text") if isinstance(block, dict) else block for block in blocks)
    return [text for text in texts if isinstance(text, str)]


def text_of(content: object) -> str:
    return "\n".join(texts_of(content))


def inside(tag: str, text: str) -> str:
    """Return the content of the first element with this tag, or an empty string."""
    content, closing, _ = text.partition(f"<{tag}>")[2].partition(f"</{tag}>")
    return content if closing else ""
