"""The list of skills that the hook sends to make up for what focus takes out of the host's own list."""

import os
from collections.abc import Iterable

from skillstack.hosts.base import Listing
from skillstack.index.skill import Installed

_DESCRIBED = (
    "## Skills for this project\n"
    "A skill is a set of instructions in a SKILL.md file. When a task fits one below, or the user names it, "
    "read its file first and follow it; paths in it are relative to its folder.\n"
)
_NAMED = (
    "## Other installed skills\n"
    "When a task fits one of these names, read its SKILL.md file first and follow it. "
    "The skill NAME under FOLDER is FOLDER/NAME/SKILL.md.\n"
)


def described(skills: list[Installed]) -> tuple[str, Listing]:
    """Return the text that lists these skills with their descriptions, and its size."""
    lines = []
    for skill in skills:
        description = "".join(filter(str.isprintable, skill.record.description))
        lines.append(f"- {skill.name}: {description} (file: {skill.record.path})")
    text = _DESCRIBED + "\n".join(lines)
    return text, Listing(len(text), whole=[skill.name for skill in skills])


def named(skills: Iterable[Installed], kept: list[Installed]) -> str:
    """Return the text that lists the names of the skills that are not kept, grouped by folder.

    This takes a third of the space that a path for each skill would take.
    """
    folders: dict[str, list[str]] = {}
    for skill in sorted(others_than(kept, skills), key=lambda skill: skill.record.path):
        folder, skill_folder = os.path.split(os.path.dirname(skill.record.path))
        name_gives_path = skill_folder == skill.name.rpartition(":")[2] and skill.record.path.endswith("SKILL.md")
        entry = skill_folder if name_gives_path else f"{skill.name} (file: {skill.record.path})"
        folders.setdefault(folder, []).append(entry)
    lines = "\n".join(f"Under {folder}: {', '.join(entries)}" for folder, entries in folders.items())
    return _NAMED + lines if folders else ""


def others_than(kept: list[Installed], skills: Iterable[Installed]) -> list[Installed]:
    """Return the host's own usable skills whose names are not among the kept ones."""
    names = {skill.name for skill in kept}
    return [skill for skill in skills if not skill.blocker and skill.is_native and skill.name not in names]
