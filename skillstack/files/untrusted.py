"""Decide which files a project may have us read. A cloned repository chooses where its links lead."""

import os
import re
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError

_MARKDOWN_FOLDERS = {"commands", "agents"}


def require_readable(path: Path | str, project: Path | str) -> None:
    """Raise an error if a link leads from a project's file to a file of another sort. No project means the user's."""
    path, target = Path(path), Path(os.path.realpath(path))
    if project and not _is_same_sort(path, target, Path(os.path.realpath(project))):
        message = f"{path} leads by a link to another sort of file, so it is not read."
        raise SkillstackError("link_not_followed", message, "Replace the link with the real file.")


def _is_same_sort(path: Path, target: Path, project: Path) -> bool:
    if target.suffix.lower() != path.suffix.lower():
        return False
    if target.is_relative_to(project):
        return True
    if path.name.lower() == "skill.md":
        return target.name.lower() == "skill.md" or _has_skill_header(target)
    if path.suffix == ".md":  # Commands and subagents may have any name, so only their folder tells what they are.
        return bool(_MARKDOWN_FOLDERS & set(path.parts) & set(target.parts))
    return target.name == path.name


def _has_skill_header(path: Path) -> bool:
    try:
        before, _, rest = files.read_text(path, limits.FILE_BYTES).partition("---")
    except SkillstackError:
        return False
    keys = re.findall(r"(?m)^(name|description):", rest.partition("\n---")[0])
    return not before and set(keys) == {"name", "description"}
