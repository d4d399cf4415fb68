"""A record of the folders that skillstack created.

Only those folders may be removed again, and they do not show that a host is installed.
"""

import hashlib
import os
from contextlib import suppress
from itertools import takewhile
from pathlib import Path

from skillstack import config


def _marker(folder: Path) -> Path:
    """Return the path of the empty file which records that skillstack created this folder."""
    return config.state_folder() / "folders" / hashlib.sha256(os.fsencode(folder)).hexdigest()[:20]


def note_if_new(folder: Path) -> None:
    """Record a folder and its parents as ours if they do not exist yet. Call this before writing a file there."""
    for new in takewhile(lambda path: not os.path.exists(path), [folder, *folder.parents]):
        if not config.state_folder().is_relative_to(new):
            _marker(new).parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            _marker(new).touch()


def is_ours(folder: Path) -> bool:
    """Return True if skillstack created this folder."""
    return os.path.exists(_marker(folder))


def remove_if_ours_and_empty(folder: Path) -> None:
    """Remove a folder and then its parents, for as long as each is empty and was created by skillstack."""
    with suppress(OSError):
        for ours in takewhile(is_ours, [folder, *folder.parents]):
            ours.rmdir()
            _marker(ours).unlink()
