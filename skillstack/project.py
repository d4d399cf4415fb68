"""The project around a working directory, and what git says about its files."""

import os
import subprocess
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from skillstack import locations
from skillstack.errors import SkillstackError

PROFILE = Path(locations.PROFILE_FOLDER, "skill-stack.json")
GIT = ("git", "-c", "core.fsmonitor=false", "--literal-pathspecs")  # A repository's config may name a program there.


@dataclass(frozen=True)
class Project:
    cwd: Path

    @classmethod
    def at(cls, folder: Path | str | None = None) -> "Project":
        path = Path(os.path.realpath(os.path.expanduser(folder or os.environ.get("SKILL_ROUTER_CWD") or ".")))
        if not os.path.isdir(path):
            raise SkillstackError("no_such_folder", f"{path} is not a folder.", "Check the path.")
        return cls(path)

    @cached_property
    def git_root(self) -> Path | None:
        return next((folder for folder in (self.cwd, *self.cwd.parents) if os.path.exists(folder / ".git")), None)

    @cached_property
    def ancestors(self) -> list[Path]:
        """From here up to the git root, or to the top without one. A home folder is no project."""
        folders = [self.cwd, *self.cwd.parents]
        if self.git_root:
            folders = folders[: folders.index(self.git_root) + 1]
        homes = {Path(locations.home()).resolve(), Path.home().resolve()}
        return [folder for folder in folders if folder not in homes]

    @property
    def folders(self) -> list[Path]:
        """Those whose project settings apply here: without git, only this one."""
        return self.ancestors if self.git_root else [folder for folder in self.ancestors if folder == self.cwd]

    @property
    def root(self) -> Path:
        return self.git_root if self.git_root in self.ancestors and self.git_root else self.cwd

    def require_root(self) -> Path:
        if self.root not in self.ancestors:
            raise SkillstackError(
                "not_a_project", f"{self.root} is your home folder.", "Run this in a project, or pass --project DIR."
            )
        return self.root

    @cached_property
    def git_dir(self) -> Path | None:
        """The one that all worktrees share."""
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
        """Set only in a linked worktree."""
        if self.git_dir and self.git_dir.name == ".git" and self.git_dir.parent != self.git_root:
            return self.git_dir.parent
        return None

    @property
    def profile_places(self) -> list[Path]:
        """Nearest first. A worktree lacks untracked files, so the main checkout's profile comes last."""
        folders = list(self.ancestors)
        if self.main_checkout and self.git_root:
            folders += [self.main_checkout / folder.relative_to(self.git_root) for folder in self.ancestors]
        return [folder / PROFILE for folder in folders]

    @property
    def profile_path(self) -> Path | None:
        found = (path for path in self.profile_places if os.path.lexists(path))
        return next((path for path in found if not self._is_a_strangers(path)), None)

    def _is_a_strangers(self, path: Path) -> bool:
        """Whether another user put a file into a shared folder above this one, outside a repository of ours."""
        if not hasattr(os, "geteuid"):
            return False
        known = {os.geteuid(), os.stat(self.cwd).st_uid}
        if self.git_root and os.lstat(self.git_root / ".git").st_uid in known:
            return False
        return os.lstat(path).st_uid not in known

    def tracks(self, path: Path) -> bool:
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


def _first_line(path: Path) -> str:
    with path.open("rb") as file:
        return os.fsdecode(file.readline(4096)).strip()
