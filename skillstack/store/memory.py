"""A small file of the skills that one conversation was told about. If it fails, a hint is only repeated."""

from __future__ import annotations

import os
import time
import zlib

from skillstack.store import cache_files

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

PROMPTS = 20  # After this many prompts, the model may have forgotten a hint.
SECONDS = 3 * 86400
_START = ""  # This key is stored in place of a skill's name while `owes_start` is true.
_FAULT = "\t"  # This goes before the checksum of a fault that the user was told about. Such an entry never expires.
_BYTES = 20_000


class Memory:
    """The skills and faults that a conversation was told about. Without a path, nothing is saved."""

    def __init__(self, path: str | None = None) -> None:
        self.path = path
        self._ages: dict[str, int] = _read(path) if path else {}

    @classmethod
    def of(cls, host: str, session: str) -> Memory:
        """Return the memory of a host's session. Without a session id, nothing is saved."""
        return cls(cache_files.conversation(host, session) if session else None)

    @property
    def known(self) -> list[str]:
        """Return the names of the skills that the conversation was told about recently."""
        return [name for name in self._ages if name != _START and not name.startswith(_FAULT)]

    @property
    def owes_start(self) -> bool:
        """Return True if the next prompt must also bring the text for the start of a session.

        This happens when a host compacts the conversation and sends no start event afterwards.
        """
        return _START in self._ages

    def note_prompt(self, told: Iterable[str]) -> None:
        """Count one more prompt, drop the entries that are too old, and remember the skills in `told`."""
        older = {name: age + 1 for name, age in self._ages.items() if age + 1 < PROMPTS and name != _START}
        self._set(older | self._faults | dict.fromkeys(told, 0))

    def is_news(self, fault: str) -> bool:
        """Return True the first time that a conversation meets a fault, and remember it."""
        key = f"{_FAULT}{zlib.crc32(ascii(fault).encode())}"
        if key in self._ages:
            return False
        self._set(self._ages | {key: 0})
        # If the file could not be saved, the fault would be reported with every prompt.
        return not self.path or os.path.exists(self.path)

    @property
    def _faults(self) -> dict[str, int]:
        return {name: 0 for name in self._ages if name.startswith(_FAULT)}

    def forget(self, *, owes_start: bool = False) -> None:
        """Forget all skills, but keep the faults."""
        ages = self._faults
        if owes_start:
            ages[_START] = 0
        self._set(ages)

    def _set(self, ages: dict[str, int]) -> None:
        """Replace the entries and try to save them."""
        was_empty, self._ages = not self._ages, ages
        if not self.path or (was_empty and not ages):
            return
        try:
            # The old file is removed first, so that it cannot block hints if the write fails.
            if os.path.lexists(self.path):
                os.unlink(self.path)
            if ages:
                os.makedirs(os.path.dirname(self.path), mode=0o700, exist_ok=True)
                with open(self.path, "xb") as file:
                    file.write(os.fsencode("".join(f"{age} {name}\n" for name, age in ages.items())))
        except (OSError, ValueError):
            pass


def _read(path: str) -> dict[str, int]:
    """Return each saved entry with its age in prompts, or nothing if the file is missing, old or broken."""
    try:
        if not os.path.isfile(path) or time.time() - os.path.getmtime(path) > SECONDS:
            return {}
        if not os.access(os.path.dirname(path), os.W_OK):  # The entries could never be updated, or expire.
            return {}
        with open(path, "rb") as file:
            lines = (line.partition(" ") for line in os.fsdecode(file.read(_BYTES)).split("\n")[:-1])
        return {name: int(age) for age, _, name in lines if 0 <= int(age) < PROMPTS}
    except (OSError, ValueError):
        return {}
