"""Replace a file in one step."""

import glob
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Give a temporary path beside `path`, and rename it into place if the block succeeds."""
    temporary = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    temporary.unlink(missing_ok=True)
    try:
        yield temporary
        os.replace(temporary, path)
    finally:
        temporary.unlink(missing_ok=True)


def write(path: Path, data: bytes, new_mode: int = 0o666) -> None:
    """Write through any links, keeping the mode and owner of a file that exists."""
    target = Path(os.path.realpath(path))
    target.parent.mkdir(parents=True, exist_ok=True)
    old = target.stat() if target.exists() else None
    with replacing(target) as temporary:
        with open(temporary, "xb", opener=lambda name, flags: os.open(name, flags, 0o600 if old else new_mode)) as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if old:
            if hasattr(os, "chown") and os.geteuid() == 0:
                os.chown(temporary, old.st_uid, old.st_gid)
            temporary.chmod(old.st_mode)


def sweep(path: Path) -> None:
    """Remove what a killed write left beside `path`. Only for a caller that holds a lock on writing it."""
    target = Path(os.path.realpath(path))
    for leftover in target.parent.glob(f".{glob.escape(target.name)}.[0-9]*.tmp"):
        leftover.unlink(missing_ok=True)
