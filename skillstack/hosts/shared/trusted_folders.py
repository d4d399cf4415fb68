"""The file in which Gemini CLI and Qwen Code save the user's answers about trusting folders."""

import os
from pathlib import Path
from typing import NamedTuple

from skillstack import files, locations
from skillstack.host_specs import HostSpec
from skillstack.hosts.shared.added_folders import is_inside, paths_in
from skillstack.project import Project

_VALUES = ("TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST")


class Answer(NamedTuple):
    """One saved answer. It holds in `folder` and below, which is `path` or its parent."""

    path: str
    folder: str
    is_trusted: bool


def file(spec: HostSpec, variable: str) -> Path:
    """Return the file of answers, which `variable` can move."""
    return Path(locations.folder_from(variable, os.path.join(locations.host_home(spec), "trustedFolders.json")))


def answers_for(project: Project, path: Path) -> list[Answer]:
    """Return the answers in a file that hold in the working directory."""
    saved, found = files.peek_settings(path), []
    for named in paths_in(list(saved)):
        folder = os.path.dirname(named) if saved.get(named) == "TRUST_PARENT" else named
        if saved.get(named) in _VALUES and is_inside(project.cwd, folder):
            found.append(Answer(named, folder, saved.get(named) != "DO_NOT_TRUST"))
    return found
