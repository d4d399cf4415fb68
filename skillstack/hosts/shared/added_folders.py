"""The skill folders that a host's settings name. A repository's settings may name only folders inside it."""

import os
from pathlib import Path

from skillstack import locations
from skillstack.files import items
from skillstack.project import Project


class AddedFolder:
    """A folder as a setting spells it. A relative path starts at the folder where the host was started."""

    def __init__(self, path: str, source: object, *, from_project: bool = False, is_passing: bool = False) -> None:
        self.path = path
        self.source = str(source)  # The file or the variable that names it.
        self.from_project = from_project
        self.is_passing = is_passing  # True if it is named for one run, so that it must stay out of the user's catalog.

    @property
    def is_relative(self) -> bool:
        return not os.path.isabs(self.path)

    @property
    def users_path(self) -> str | None:
        """Return the folder if it holds the user's skills, which are the same in every project."""
        return None if self.from_project or self.is_relative or self.is_passing else os.path.normpath(self.path)

    def projects_path(self, project: Project) -> str | None:
        """Return the folder if it holds skills for this project alone, and may be read."""
        return None if self.users_path or self.leaves(project) else self.path_in(project)

    def path_in(self, project: Project) -> str:
        return os.path.normpath(project.cwd / self.path)

    def leaves(self, project: Project) -> bool:
        """Return True if a project's settings name a folder outside the project."""
        return self.from_project and not is_inside(self.path_in(project), project.root)


def paths_in(setting: object) -> list[str]:
    """Return the entries of a setting that can be paths."""
    texts = (entry.strip() for entry in items(setting) if isinstance(entry, str))
    return [text for text in texts if text and not any(char == "\0" or "\ud800" <= char <= "\udfff" for char in text)]


def with_home(path: str) -> str:
    """Return the path with a leading `~` replaced by the user's home."""
    return locations.home() + path[1:] if path == "~" or path.startswith(("~/", "~" + os.sep)) else path


def search_reaches_home(project: Project) -> bool:
    """Return True if a search from the working directory up to the git root, or to the top, passes the home."""
    home = Path(locations.home()).resolve()
    return project.cwd.is_relative_to(home) and (not project.git_root or home.is_relative_to(project.git_root))


def is_inside(path: str | Path, folder: str | Path) -> bool:
    """Return True if the path is at or below the folder, even after following links."""
    return is_within(os.path.realpath(path), os.path.realpath(folder))


def is_within(path: str, folder: str) -> bool:
    """Return True if the path is spelled as the folder, or as something below it."""
    return path == folder or path.startswith(folder.rstrip(os.sep) + os.sep)
