"""The project around a working directory, and what git says about its files."""

import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillstack import locations
from skillstack.errors import SkillstackError

PROFILE = Path(locations.PROFILE_FOLDER, "skill-stack.json")
GIT = ("git", "-c", "core.fsmonitor=false", "--literal-pathspecs")  # A repository can set fsmonitor to any program.


@dataclass(frozen=True)
class Project:
    """The project that a working directory belongs to."""

    cwd: Path

    @classmethod
    def at(cls, folder: Path | str | None = None) -> "Project":
        """Return the project for `folder`, or else for SKILL_ROUTER_CWD, or else for the current folder."""
        path = Path(os.path.realpath(os.path.expanduser(folder or os.environ.get("SKILL_ROUTER_CWD") or ".")))
        if not os.path.isdir(path):
            raise SkillstackError("no_such_folder", f"{path} is not a folder.", "Check the path.")
        return cls(path)

    @cached_property
    def git_root(self) -> Path | None:
        return next((folder for folder in (self.cwd, *self.cwd.parents) if os.path.exists(folder / ".git")), None)

    @cached_property
    def ancestors(self) -> list[Path]:
        """Return the folders from here up to the git root, or to the top without git. Home folders are left out."""
        folders = [self.cwd, *self.cwd.parents]
        if self.git_root:
            folders = folders[: folders.index(self.git_root) + 1]
        homes = {Path(locations.home()).resolve(), Path.home().resolve()}
        return [folder for folder in folders if folder not in homes]

    @property
    def folders(self) -> list[Path]:
        """Return the folders whose project settings apply here. Without git, that is only the working directory."""
        return self.ancestors if self.git_root else [folder for folder in self.ancestors if folder == self.cwd]

    @property
    def root(self) -> Path:
        """Return the git root, or the working directory if there is no git root or it is a home folder."""
        return self.git_root if self.git_root in self.ancestors and self.git_root else self.cwd

    def require_root(self) -> Path:
        """Return the project's root. Raise an error if that is a home folder."""
        if self.root not in self.ancestors:
            raise SkillstackError(
                "not_a_project", f"{self.root} is your home folder.", "Run this in a project, or pass --project DIR."
            )
        return self.root

    @cached_property
    def git_dir(self) -> Path | None:
        """Return the git directory that all worktrees share, or None outside a repository."""
        if not self.git_root:
            return None
        folder = self.git_root / ".git"
        if os.path.isfile(folder):
            folder = self.git_root / _first_line(folder).removeprefix("gitdir:").strip()
            if os.path.isfile(folder / "commondir"):
                folder /= _first_line(folder / "commondir")
        return folder.resolve() if os.path.isfile(folder / "HEAD") else None

    @property
    def main_checkout(self) -> Path | None:
        """Return the main checkout if this is a linked worktree, or else None."""
        if self.git_dir and self.git_dir.name == ".git" and self.git_dir.parent != self.git_root:
            return self.git_dir.parent
        return None

    @property
    def profile_places(self) -> list[Path]:
        """Return the paths where a profile may be, nearest first.

        A worktree lacks untracked files, so the paths in the main checkout are added at the end.
        """
        folders = list(self.ancestors)
        if self.main_checkout and self.git_root:
            folders += [self.main_checkout / folder.relative_to(self.git_root) for folder in self.ancestors]
        return [folder / PROFILE for folder in folders]

    @property
    def profile_path(self) -> Path | None:
        """Return the nearest profile, or None. A profile that another user put above this folder is skipped."""
        for path in self.profile_places:
            if os.path.lexists(path) and not self._belongs_to_stranger(path):
                return path
        return None

    def _belongs_to_stranger(self, path: Path) -> bool:
        """Return True if another user put this file into a shared folder above us, outside a repository of ours."""
        if not hasattr(os, "geteuid"):
            return False
        known = {os.geteuid(), os.stat(self.cwd).st_uid}
        if self.git_root and os.lstat(self.git_root / ".git").st_uid in known:
            return False
        return os.lstat(path).st_uid not in known

    def tracks(self, path: Path) -> bool:
        """Return True if git tracks this path, or the file that it links to."""
        if not self.git_dir or not self.git_root:
            return False
        try:
            listed = subprocess.run(
                [*GIT, "ls-files", "--", str(path), str(path.resolve())],
                cwd=self.git_root,
                capture_output=True,
                check=True,
            )
        except (OSError, subprocess.CalledProcessError) as error:
            raise SkillstackError(
                "git_failed", f"Git could not say whether {path} is tracked.", "Check that `git status` works here."
            ) from error
        return bool(listed.stdout)

    def ignored(self, paths: list[Path]) -> list[str]:
        """Return those of the paths that git would not add, from the git root. Return none if git cannot say."""
        if not self.git_root or not paths:
            return []
        # These are names and not patterns, and `check-ignore` refuses to be told so.
        git = [word for word in GIT if word != "--literal-pathspecs"]
        real = [Path(os.path.realpath(path.parent), path.name) for path in paths]
        names = b"".join(os.fsencode(os.path.relpath(path, self.git_root)) + b"\0" for path in real)
        try:
            done = subprocess.run(
                [*git, "check-ignore", "-z", "--stdin"], input=names, cwd=self.git_root, capture_output=True
            )
        except OSError:
            return []
        return os.fsdecode(done.stdout).split("\0")[:-1]


def _first_line(path: Path) -> str:
    with path.open("rb") as file:
        return os.fsdecode(file.readline(4096)).strip()
