"""Remember which folders we made: only those may go again, and they are no sign that a host is installed."""

import hashlib
import os
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from skillstack import config


def _marker(folder: Path) -> Path:
    return config.state_folder() / "folders" / hashlib.sha256(os.fsencode(folder)).hexdigest()[:20]


def note_if_new(folder: Path) -> None:
    """Call it before writing a file into the folder."""
    for new in takewhile(lambda path: not os.path.exists(path), [folder, *folder.parents]):
        if not config.state_folder().is_relative_to(new):
            _marker(new).parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            _marker(new).touch()


def is_ours(folder: Path) -> bool:
    return os.path.exists(_marker(folder))


def remove_if_ours_and_empty(folder: Path) -> None:
    with suppress(OSError):
        for ours in takewhile(is_ours, [folder, *folder.parents]):
            ours.rmdir()
            _marker(ours).unlink()
