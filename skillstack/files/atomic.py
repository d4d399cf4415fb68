"""Atomic writes, which replace a file in one step."""

import errno
import glob
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from skillstack import locations

SUFFIX = ".skillstack-tmp"  # This shows that skillstack made a leftover file.


@contextmanager
def replacing(path: Path, drafts: Path | None = None) -> Iterator[Path]:
    """Yield a temporary path beside `path` or in `drafts`, and rename it to `path` if the block succeeds."""
    temporary = (drafts or path.parent) / f".{path.name}.{os.getpid()}{SUFFIX}"
    temporary.unlink(missing_ok=True)
    try:
        yield temporary
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write(path: Path, data: bytes, *, private: bool = False, drafts: Path | None = None) -> None:
    """Write a file atomically, following any links.

    An existing file keeps its owner. It also keeps its mode, unless `private` is set.
    """
    try:
        _write(path, [data], private, drafts)
    except OSError as error:
        if error.errno != errno.EXDEV:  # EXDEV means that `drafts` is on another file system.
            raise
        _write(path, [data], private, None)


def write_private(path: Path, pieces: Iterable[bytes]) -> None:
    """Write a large file atomically, for its owner's eyes only, without holding all of it in memory."""
    _write(path, pieces, private=True, drafts=None)


def _write(path: Path, pieces: Iterable[bytes], private: bool, drafts: Path | None) -> None:
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    old = target.stat() if os.path.exists(target) else None
    mode = 0o600 if old or private else 0o666
    with replacing(target, drafts) as temporary:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
            file.writelines(pieces)
            file.flush()
            os.fsync(file.fileno())
        if old:
            if hasattr(os, "chown") and os.geteuid() == 0:
                os.chown(temporary, old.st_uid, old.st_gid)
            temporary.chmod(mode if private else old.st_mode)


def sweep(folder: Path) -> None:
    """Remove the temporary files that interrupted writes left in a folder."""
    for name in glob.glob(f".*{SUFFIX}", root_dir=folder):
        leftover = folder / name
        with suppress(OSError, ValueError, OverflowError):
            process_id = int(name.split(".")[-2])
            if locations.has_ended(process_id) or time.time() - leftover.stat().st_mtime > 3600:
                leftover.unlink()
