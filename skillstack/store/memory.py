"""What one conversation has been told: a small file of skill names. A fault here costs a repeated hint, no more."""

from __future__ import annotations

import os
import time
import zlib

from skillstack.store import cache_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

PROMPTS = 20  # After so many, an earlier hint is too far back to count on.
SECONDS = 3 * 86400
_START = ""  # In place of a name.
_FAULT = "\t"  # Before a checksum of a fault that the user was told of. Such an entry never ages.
_BYTES = 20_000


class Memory:
    """Without a file, it lasts as long as the object."""

    def __init__(self, path: str | None = None) -> None:
        self.path = path
        self._ages: dict[str, int] = _read(path) if path else {}

    @classmethod
    def of(cls, host: str, session: str) -> Memory:
        return cls(cache_files.conversation(host, session) if session else None)

    @property
    def known(self) -> list[str]:
        return [name for name in self._ages if name != _START and not name.startswith(_FAULT)]

    @property
    def owes_start(self) -> bool:
        """After a compaction that the host follows with no start, the next prompt brings what a start would."""
        return _START in self._ages

    def note_prompt(self, told: Iterable[str]) -> None:
        older = {name: age + 1 for name, age in self._ages.items() if age + 1 < PROMPTS and name != _START}
        self._set(older | self._faults | dict.fromkeys(told, 0))

    def is_news(self, fault: str) -> bool:
        """Return True the first time that a conversation meets a fault, and remember it."""
        key = f"{_FAULT}{zlib.crc32(ascii(fault).encode())}"
        if key in self._ages:
            return False
        self._set(self._ages | {key: 0})
        return not self.path or os.path.exists(self.path)  # What cannot be remembered would come with every prompt.

    @property
    def _faults(self) -> dict[str, int]:
        return {name: 0 for name in self._ages if name.startswith(_FAULT)}

    def forget(self, *, owes_start: bool = False) -> None:
        self._set(self._faults | ({_START: 0} if owes_start else {}))

    def _set(self, ages: dict[str, int]) -> None:
        was_empty, self._ages = not self._ages, ages
        if not self.path or (was_empty and not ages):
            return
        try:
            # Removed first, so that a file which cannot be rewritten does not keep a skill silent.
            if os.path.lexists(self.path):
                os.unlink(self.path)
            if ages:
                os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
                with open(self.path, "xb") as file:
                    file.write(os.fsencode("".join(f"{age} {name}\n" for name, age in ages.items())))
        except (OSError, ValueError):
            pass


def _read(path: str) -> dict[str, int]:
    try:
        if not os.path.isfile(path) or time.time() - os.path.getmtime(path) > SECONDS:
            return {}
        if not os.access(os.path.dirname(path), os.W_OK):  # It could never grow older.
            return {}
        with open(path, "rb") as file:
            lines = (line.partition(" ") for line in os.fsdecode(file.read(_BYTES)).split("\n")[:-1])
        return {name: int(age) for age, _, name in lines if 0 <= int(age) < PROMPTS}
    except (OSError, ValueError):
        return {}
