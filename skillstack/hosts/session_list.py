"""The list that stands in for a host's own under focus."""

import os
from collections.abc import Iterable

from skillstack.hosts.base import UNLIMITED, Listing
from skillstack.skill import Installed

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
_MORE = "\n({} more did not fit in this list.)"


def described(skills: list[Installed], room: int = UNLIMITED) -> tuple[str, Listing]:
    """Descriptions shrink evenly, then skills go, until it fits in so many bytes."""
    budget = room - len(_DESCRIBED) - len(_MORE) - 10
    listing = Listing()
    shown = []
    for skill in skills:
        frame = _size(f"- {skill.name}:  (file: {skill.record.path})\n")
        if frame <= budget:
            budget -= frame
            shown.append(skill)
        else:
            listing.dropped.append(skill.name)
    texts = ["".join(filter(str.isprintable, skill.record.description)).encode() for skill in shown]
    share = even_share(list(map(len, texts)), budget)
    lines = []
    for skill, text in zip(shown, texts, strict=True):
        (listing.whole if len(text) <= share else listing.cut if share else listing.name_only).append(skill.name)
        lines.append(f"- {skill.name}: {text[:share].decode(errors='ignore')} (file: {skill.record.path})")
    context = _DESCRIBED + "\n".join(lines) + _MORE.format(len(listing.dropped)) * bool(listing.dropped)
    listing.characters = len(context)
    return context, listing


def named(skills: Iterable[Installed], kept: list[Installed], room: int = UNLIMITED) -> str:
    """Bare names under their folders, which costs a third of what a path for each would."""
    others = sorted(others_than(kept, skills), key=lambda skill: skill.record.path)
    folders: dict[str, list[str]] = {}
    room -= len(_NAMED) + len(_MORE) + 10
    for skill in others:
        folder, own = os.path.split(os.path.dirname(skill.record.path))
        is_plain = own == skill.name.rpartition(":")[2] and skill.record.path.endswith("SKILL.md")
        entry = own if is_plain else f"{skill.name} (file: {skill.record.path})"
        room -= _size(entry) + 2 + (0 if folder in folders else _size(folder) + 10)
        if room >= 0:
            folders.setdefault(folder, []).append(entry)
    missing = len(others) - sum(map(len, folders.values()))
    lines = "\n".join(f"Under {folder}: {', '.join(entries)}" for folder, entries in folders.items())
    return _NAMED + lines + _MORE.format(missing) * bool(missing) if folders else ""


def others_than(kept: list[Installed], skills: Iterable[Installed]) -> list[Installed]:
    names = {skill.name for skill in kept}
    return [skill for skill in skills if not skill.blocker and skill.is_native and skill.name not in names]


def with_names(listing: Listing, skills: list[Installed], kept: list[Installed], hide: bool) -> Listing:
    if not hide:
        listing.characters += len(named(skills, kept))
        listing.name_only += [skill.name for skill in others_than(kept, skills)]
    return listing


def even_share(lengths: list[int], budget: int) -> int:
    """The largest cap under which all of them fit."""
    for taken, length in enumerate(sorted(lengths)):
        if length * (len(lengths) - taken) > budget:
            return max(0, budget // (len(lengths) - taken))
        budget -= length
    return max(lengths, default=0)


def _size(text: str) -> int:
    return len(text.encode(errors="replace"))
