"""A check on the links in a project, because a cloned repository can point them at any file."""

import os
import re
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError

_MARKDOWN_FOLDERS = {"commands", "agents", "agent"}


def require_readable(path: Path | str, project: Path | str) -> None:
    """Raise an error if a project's file is a link to a different kind of file.

    An empty `project` means that the file is the user's own, and it is not checked.
    """
    if project and not _is_same_kind(Path(path), Path(os.path.realpath(path)), Path(os.path.realpath(project))):
        message = f"{path} is a link to a different kind of file, so it is not read."
        raise SkillstackError("link_not_followed", message, "Replace the link with the real file.")


def _is_same_kind(path: Path, target: Path, project: Path) -> bool:
    """Return True if `target` is the kind of file that `path` appears to be."""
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
    """Return True if the file starts with frontmatter that has a name and a description."""
    try:
        before, _, rest = files.read_text(path, limits.FILE_BYTES).partition("---")
    except SkillstackError:
        return False
    keys = re.findall(r"(?m)^(name|description):", rest.partition("\n---")[0])
    return not before and set(keys) == {"name", "description"}
