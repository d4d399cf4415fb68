"""Remember which folders we made: only those may go again, and they are no sign that a host is installed."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from skillstack import config


def _marker(folder: Path) -> Path:
    return config.state_folder() / "folders" / hashlib.sha256(os.fsencode(folder)).hexdigest()[:20]


def note_if_new(folder: Path) -> None:
    """Call it before writing a file into the folder."""
    if not folder.exists():
        _marker(folder).parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        _marker(folder).touch()


def is_ours(folder: Path) -> bool:
    return _marker(folder).exists()


def remove_if_ours_and_empty(folder: Path) -> None:
    if is_ours(folder):
        with suppress(OSError):
            folder.rmdir()
            _marker(folder).unlink()
