"""The list that stands in for a host's own under focus."""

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
    """Return the other skills' names under their folders, which costs a third of what a path for each would."""
    folders: dict[str, list[str]] = {}
    for skill in sorted(others_than(kept, skills), key=lambda skill: skill.record.path):
        folder, own = os.path.split(os.path.dirname(skill.record.path))
        is_plain = own == skill.name.rpartition(":")[2] and skill.record.path.endswith("SKILL.md")
        folders.setdefault(folder, []).append(own if is_plain else f"{skill.name} (file: {skill.record.path})")
    lines = "\n".join(f"Under {folder}: {', '.join(entries)}" for folder, entries in folders.items())
    return _NAMED + lines if folders else ""


def others_than(kept: list[Installed], skills: Iterable[Installed]) -> list[Installed]:
    names = {skill.name for skill in kept}
    return [skill for skill in skills if not skill.blocker and skill.is_native and skill.name not in names]


def with_names(listing: Listing, skills: list[Installed], kept: list[Installed], hide: bool) -> Listing:
    if not hide:
        listing.characters += len(named(skills, kept))
        listing.name_only += [skill.name for skill in others_than(kept, skills)]
    return listing
