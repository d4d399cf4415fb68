"""Changes to files, staged in memory until they are confirmed."""

import difflib
import errno
import os
import shutil
import tempfile
import time
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from skillstack import config, files
from skillstack.changes import folders
from skillstack.errors import SkillstackError
from skillstack.files import atomic, credentials

KEPT_BACKUPS = 50
BOM = "\ufeff"


@dataclass
class Change:
    """Text exactly as it is on disk, BOM and line ends included. None is an absent file."""

    path: Path
    before: str | None
    after: str | None
    inside: Path | None = None
    is_record: bool = False  # Our own bookkeeping, which the preview leaves out.

    @property
    def action(self) -> str:
        return "create" if self.before is None else "delete" if self.after is None else "update"

    @property
    def target(self) -> Path | None:
        """The file that is really written, if a link makes that another."""
        is_linked = os.path.islink(self.path) or os.path.islink(self.path.parent)
        return Path(os.path.realpath(self.path)) if is_linked and not isinstance(self, LinkChange) else None

    @property
    def diff(self) -> str:
        before, after = ((text or "").removeprefix(BOM).splitlines() for text in (self.before, self.after))
        return credentials.masked("\n".join(list(difflib.unified_diff(before, after, lineterm="", n=2))[2:]))


@dataclass
class LinkChange(Change):
    """`before` and `after` are a link's targets."""

    @property
    def action(self) -> str:
        return "link" if self.after else "unlink"

    @property
    def diff(self) -> str:
        return f"+{self.after}" if self.after else f"-{self.before}"


class Plan:
    def __init__(self) -> None:
        self.notes: list[str] = []
        self.warnings: list[str] = []
        self.links: dict[Path, LinkChange] = {}
        self._staged: dict[Path, Change] = {}

    @property
    def changes(self) -> list[Change]:
        return [change for change in [*self._staged.values(), *self.links.values()] if change.before != change.after]

    @property
    def visible(self) -> list[Change]:
        return [change for change in self.changes if not change.is_record]

    def read(self, path: Path) -> str | None:
        """The file as it would be after the changes so far."""
        if path not in self._staged:
            text = _exact_text(path)
            self._staged[path] = Change(path, text, text)
        return self._staged[path].after

    def write(self, path: Path, text: str | None, *, inside: Path | None = None, is_record: bool = False) -> None:
        """Pass a project's folder as `inside`: its links are not ours to trust."""
        if closed := files.closed_folder(path):
            message = f"Cannot write {path}: you may not enter {closed}."
            raise SkillstackError("cannot_write", message, "Check that folder's owner and permissions.")
        self.read(path)
        change = self._staged[path]
        change.after, change.inside, change.is_record = text, inside, is_record
        require_inside(path, inside)

    def link(self, path: Path, target: str | None, *, inside: Path | None = None) -> None:
        """Make a link, aim it elsewhere, or remove it."""
        require_inside(path.parent, inside)
        self.links[path] = LinkChange(path, _link_target(path), target)

    def apply(self) -> list[Path]:
        """Write everything, and return the backups."""
        from filelock import FileLock

        # Killed at any point, a changed file still has its undo record: records come first and go last.
        changes = sorted(self.changes, key=lambda c: 1 if not c.is_record else 2 if c.after is None else 0)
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
                backups = back_up({c.path: c.before.encode() for c in replaced if c.before is not None})
                for change in changes:
                    path = change.path
                    _write(change)
        except OSError as error:
            raise _cannot_write(path, error) from error
        return backups


def _cannot_write(path: Path, error: OSError) -> SkillstackError:
    target, cause = os.path.realpath(path), error.strerror or error
    if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
        return SkillstackError("cannot_write", f"Cannot write {path}: {cause}.", "Free some space, and run this again.")
    if (target != str(path) and os.path.islink(path)) or os.path.islink(path.parent):
        message = f"Cannot write {path}, which leads by a link to {target}: {cause}."
        return SkillstackError("cannot_write", message, "If a tool manages that file, make the previewed change there.")
    fix = "Check its permissions. An agent's sandbox can also be in the way; then run this in your own terminal."
    return SkillstackError("cannot_write", f"Cannot write {path}: {cause}.", fix)


def _link_target(path: Path) -> str | None:
    return os.readlink(path) if os.path.islink(path) else "" if os.path.exists(path) else None


def require_inside(path: Path, folder: Path | None) -> None:
    if not folder:
        return
    target, folder = Path(os.path.realpath(path)), folder.resolve()
    # Through a link, a cloned repository could aim us at its own .git or at any file in it.
    if target != folder / path.relative_to(folder) and (
        not target.is_relative_to(folder) or ".git" in target.relative_to(folder).parts or target.suffix != path.suffix
    ):
        message = f"{path} is a link to {target}, which skillstack will not write for this project."
        raise SkillstackError("link_leaves_project", message, "Replace the link with a real file or folder.")


def _exact_text(path: Path) -> str | None:
    if not os.path.exists(path):
        return None
    data = files.read_bytes(path)
    return BOM * data.startswith(BOM.encode()) + files.decode(data, path)


def _check(change: Change) -> None:
    require_inside(change.path, change.inside)
    is_link = isinstance(change, LinkChange)
    if (_link_target if is_link else _exact_text)(change.path) != change.before:
        message = f"{change.path} changed after the preview, so nothing was written."
        raise SkillstackError("changed_since_preview", message, "Run the command again.")
    target = Path(os.path.realpath(change.path.parent if is_link else change.path))
    folders_above = [target, *target.parents] if is_link else target.parents
    for path in (target, next(folder for folder in folders_above if os.path.exists(folder))):
        if os.path.exists(path) and not os.access(path, os.W_OK):
            raise PermissionError(0, "it is read-only")


def back_up(contents: dict[Path, bytes]) -> list[Path]:
    """Save the contents of these files in a new backup, delete the oldest backups, and return the copies."""
    if not contents:
        return []
    folder, now = config.state_folder() / "backups", time.strftime("%Y%m%d-%H%M%S-")
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    # One that is dated in the future was made under a wrong clock, and counts as the oldest.
    earlier = sorted(files.matching(folder, "*-*-*"), key=lambda old: (old.name[: len(now)] <= now, old.name))
    new = Path(tempfile.mkdtemp(prefix=now, dir=folder))
    copies = []
    for number, (path, content) in enumerate(contents.items()):
        copies.append(new / f"{number}-{path.parent.name.lstrip('.')}-{path.name}")
        atomic.write(copies[-1], content, private=True)
    for old in earlier[: 1 - KEPT_BACKUPS]:
        shutil.rmtree(old, ignore_errors=True)
    return copies


def _write(change: Change) -> None:
    is_link = isinstance(change, LinkChange)
    if not is_link:
        atomic.sweep(Path(os.path.realpath(change.path)).parent)
    if change.after is None:
        (change.path if is_link else Path(os.path.realpath(change.path))).unlink()
        folders.remove_if_ours_and_empty(change.path.parent)
        return
    folders.note_if_new(change.path.parent)
    if is_link:
        change.path.parent.mkdir(parents=True, exist_ok=True)
        change.path.unlink(missing_ok=True)
        change.path.symlink_to(change.after, target_is_directory=True)
    else:
        # A project's file is drafted outside it, so that a killed run leaves nothing there to commit.
        drafts = config.state_folder() if change.inside else None
        atomic.write(change.path, change.after.encode(), private=change.is_record, drafts=drafts)
