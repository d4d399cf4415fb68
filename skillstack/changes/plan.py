"""Changes to files, staged in memory until they are confirmed."""

import difflib
import errno
import os
import shutil
import tempfile
import time
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

from skillstack import config, files
from skillstack.changes import folders
from skillstack.errors import SkillstackError
from skillstack.files import atomic, credentials

KEPT_BACKUPS = 50
BOM = "\ufeff"
_ANY_BYTES = "surrogateescape"  # With this error handler, any bytes become text and come back unchanged.


@dataclass
class Change:
    """A change to one file.

    The texts are exactly as on disk, with byte order mark and line endings. None means that the file does not exist.
    """

    path: Path
    before: str | None
    after: str | None
    inside: Path | None = None
    is_record: bool = False  # The preview leaves out skillstack's own records.

    @property
    def has_effect(self) -> bool:
        return self.before != self.after

    @property
    def action(self) -> str:
        if self.before is None:
            return "create"
        return "delete" if self.after is None else "update"

    @property
    def target(self) -> Path | None:
        """Return the file that is really written if the path or its folder is a link, or else None."""
        is_linked = os.path.islink(self.path) or os.path.islink(self.path.parent)
        return Path(os.path.realpath(self.path)) if is_linked and not isinstance(self, LinkChange) else None

    @property
    def diff(self) -> str:
        """Return the change as a unified diff, with credentials masked."""
        before, after = ((text or "").removeprefix(BOM).splitlines() for text in (self.before, self.after))
        lines = list(difflib.unified_diff(before, after, lineterm="", n=2))
        return credentials.masked("\n".join(lines[2:]))  # The first two lines are headers for file names.


@dataclass
class LinkChange(Change):
    """A change to a symbolic link. `before` and `after` are its targets."""

    @property
    def action(self) -> str:
        return "link" if self.after else "unlink"

    @property
    def diff(self) -> str:
        return f"+{self.after}" if self.after else f"-{self.before}"


@dataclass
class CopyChange(Change):
    """A change to one file of a copied folder, which is `inside`. The file may hold any bytes."""

    runs: bool = False

    @property
    def has_effect(self) -> bool:
        return True  # The run bit may be all that changes.

    @property
    def diff(self) -> str:
        """Return the diff of a text file that is updated. A new or deleted file is only named."""
        if self.before is None or self.after is None:
            return ""
        if self.before == self.after:
            return "@@ it gets its run bit @@"
        return "@@ binary data @@" if "\0" in self.before + self.after else super().diff


class Plan:
    """The staged changes of one command, with notes and warnings for the user. Only `apply` writes files."""

    def __init__(self) -> None:
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.links: dict[Path, LinkChange] = {}
        self._staged: dict[Path, Change] = {}

    @property
    def changes(self) -> list[Change]:
        return [change for change in [*self._staged.values(), *self.links.values()] if change.has_effect]

    @property
    def visible(self) -> list[Change]:
        """Return the changes that the preview shows."""
        return [change for change in self.changes if not change.is_record]

    def read(self, path: Path) -> str | None:
        """Return a file's text as it would be after the changes so far, or None if it would not exist."""
        if path not in self._staged:
            text = _exact_text(path)
            self._staged[path] = Change(path, text, text)
        return self._staged[path].after

    def write(self, path: Path, text: str | None, *, inside: Path | None = None, is_record: bool = False) -> None:
        """Stage a file's new text, or its deletion if `text` is None.

        For a project's file, pass the project's folder as `inside`, because its links cannot be trusted.
        """
        if closed := files.closed_folder(path):
            message = f"Cannot write {path}: you may not enter {closed}."
            raise SkillstackError("cannot_write", message, "Check that folder's owner and permissions.")
        self.read(path)
        change = self._staged[path]
        change.after, change.inside, change.is_record = text, inside, is_record
        require_inside(path, inside)

    def copy(self, path: Path, data: bytes | None, *, runs: bool = False, inside: Path) -> None:
        """Stage the bytes and the run bit of a file in the folder `inside`, or its deletion if `data` is None."""
        after = None if data is None else data.decode(errors=_ANY_BYTES)
        self._staged[path] = CopyChange(path, _any_content(path), after, inside, runs=runs)

    def link(self, path: Path, target: str | None, *, inside: Path | None = None) -> None:
        """Stage a link to `target`, or the removal of the link if `target` is None."""
        require_inside(path.parent, inside)
        self.links[path] = LinkChange(path, _link_target(path), target)

    def apply(self) -> list[Path]:
        """Write everything, and return the backups."""
        from filelock import FileLock

        changes = sorted(self.changes, key=_write_order)
        path = config.state_folder()
        try:
            with ExitStack() as stack:
                path.mkdir(parents=True, exist_ok=True, mode=0o700)
                stack.enter_context(FileLock(path / "changes.lock", timeout=30))
                atomic.sweep(path)
                for change in changes:
                    path = change.path
                    _check(change)
                path = config.state_folder()
                replaced = [c for c in changes if not c.is_record and c.path not in self.links]
                old = {c.path: c.before.encode(errors=_ANY_BYTES) for c in replaced if c.before is not None}
                backups = back_up(old)
                for change in changes:
                    path = change.path
                    _write(change)
        except OSError as error:
            raise _cannot_write(path, error) from error
        return backups


def _write_order(change: Change) -> int:
    """Return a sort key that writes records first and deletes them last.

    A changed file then has its undo record, even if the process is killed halfway. Copies come before the file
    that lists them, and their deletions first, because a new folder may take the name of an old file.
    """
    if change.is_record:
        return 4 if change.after is None else 0
    if isinstance(change, CopyChange):
        return 1 if change.after is None else 2
    return 3


def _cannot_write(path: Path, error: OSError) -> SkillstackError:
    """Return the error for a failed write, with the fix that fits its cause."""
    target, cause = os.path.realpath(path), error.strerror or error
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return SkillstackError("cannot_write", f"Cannot write {path}: {cause}.", "Free some space, and run this again.")
    if (target != str(path) and os.path.islink(path)) or os.path.islink(path.parent):
        message = f"Cannot write {path}, which resolves through a link to {target}: {cause}."
        return SkillstackError("cannot_write", message, "If a tool manages that file, make the previewed change there.")
    fix = "Check its permissions. If an agent's sandbox blocks the write, run this in your own terminal."
    return SkillstackError("cannot_write", f"Cannot write {path}: {cause}.", fix)


def _link_target(path: Path) -> str | None:
    """Return a link's target, "" if the path exists but is not a link, or None if it does not exist."""
    if os.path.islink(path):
        return os.readlink(path)
    return "" if os.path.exists(path) else None


def require_inside(path: Path, folder: Path | None) -> None:
    """Raise an error if a link leads `path` out of `folder`, into `.git`, or to a file with another suffix."""
    if not folder:
        return
    target, folder = Path(os.path.realpath(path)), folder.resolve()
    if target == folder / path.relative_to(folder):
        return
    # With a link, a cloned repository could make us write to its .git folder or to any of its files.
    if not target.is_relative_to(folder) or ".git" in target.relative_to(folder).parts or target.suffix != path.suffix:
        message = f"{path} is a link to {target}, which skillstack will not write for this project."
        raise SkillstackError("link_leaves_project", message, "Replace the link with a real file or folder.")


def _exact_text(path: Path) -> str | None:
    """Return a file's text with its byte order mark and line endings, or None if the file is missing."""
    if not os.path.exists(path):
        return None
    data = files.read_bytes(path)
    text = files.decode(data, path)
    return BOM + text if data.startswith(BOM.encode()) else text


def _any_content(path: Path) -> str | None:
    """Return a file's bytes as a `CopyChange` holds them, or None if the path is not a file."""
    return files.read_bytes(path).decode(errors=_ANY_BYTES) if os.path.isfile(path) else None


def _check(change: Change) -> None:
    """Raise an error if the file changed after the preview or cannot be written."""
    is_link = isinstance(change, LinkChange)
    if isinstance(change, CopyChange):
        is_as_planned = os.path.realpath(change.path) == str(change.path) and _any_content(change.path) == change.before
    else:
        require_inside(change.path, change.inside)
        is_as_planned = change.before == (_link_target(change.path) if is_link else _exact_text(change.path))
    if not is_as_planned:
        message = f"{change.path} changed after the preview, so nothing was written."
        raise SkillstackError("changed_since_preview", message, "Make the change again, on the file as it is now.")
    target = Path(os.path.realpath(change.path.parent if is_link else change.path))
    folders_above = [target, *target.parents] if is_link else target.parents
    nearest_folder = next(folder for folder in folders_above if os.path.exists(folder))
    for path in (target, nearest_folder):
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise PermissionError(0, "it is read-only")


def back_up(contents: dict[Path, bytes]) -> list[Path]:
    """Save the contents of these files in a new backup, delete the oldest backups, and return the copies."""
    if not contents:
        return []
    folder, now = config.state_folder() / "backups", time.strftime("%Y%m%d-%H%M%S-")
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    # A backup with a future date was made while the clock was wrong, so it counts as the oldest.
    earlier = sorted(files.matching(folder, "*-*-*"), key=lambda old: (old.name[: len(now)] <= now, old.name))
    new = Path(tempfile.mkdtemp(prefix=now, dir=folder))
    copies = []
    for number, (path, content) in enumerate(contents.items()):
        copies.append(new / f"{number}-{path.parent.name.lstrip('.')}-{path.name}")
        atomic.write(copies[-1], content, private=True)
    for old in earlier[: 1 - KEPT_BACKUPS]:
        shutil.rmtree(old, ignore_errors=True)
    return copies


def _write_copy(change: CopyChange) -> None:
    """Write one file of a copied folder, or delete it together with the folders that it leaves empty."""
    if change.after is None:
        change.path.unlink()
        with suppress(OSError):
            for folder in takewhile(lambda folder: folder != change.inside, change.path.parents):
                folder.rmdir()
        return
    atomic.write(change.path, change.after.encode(errors=_ANY_BYTES), drafts=config.state_folder())
    mode = change.path.stat().st_mode & 0o666
    run_bits = (mode & 0o444) >> 2  # Whoever may read it may run it.
    change.path.chmod(mode | run_bits if change.runs else mode)


def _write(change: Change) -> None:
    if isinstance(change, CopyChange):
        return _write_copy(change)
    is_link = isinstance(change, LinkChange)
    if not is_link:
        atomic.sweep(Path(os.path.realpath(change.path)).parent)
    if change.after is None:
        removed = change.path if is_link else Path(os.path.realpath(change.path))
        removed.unlink()
        folders.remove_if_ours_and_empty(change.path.parent)
        return
    folders.note_if_new(change.path.parent)
    if is_link:
        change.path.parent.mkdir(parents=True, exist_ok=True)
        change.path.unlink(missing_ok=True)
        change.path.symlink_to(change.after, target_is_directory=True)
    else:
        # The temporary file goes outside the project, so that a killed run leaves nothing there to commit.
        drafts = config.state_folder() if change.inside else None
        atomic.write(change.path, change.after.encode(), private=change.is_record, drafts=drafts)
