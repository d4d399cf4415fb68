"""What is on disk under some roots, and how that differs from a catalog."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property

from skillstack import limits
from skillstack.errors import SkillstackError
from skillstack.index.corpus import Overlays
from skillstack.index.discovery import Found, Walk
from skillstack.index.outline import stored_skills
from skillstack.index.skill import Root
from skillstack.store.catalog import Catalog

Progress = Callable[[list[Found]], Iterable[Found]]  # It may show a bar while the skills are looped over.


@dataclass
class Changes:
    """The paths of the skills that were added, changed or removed since a catalog was built."""

    new: list[str] = field(default_factory=list)
    changed: list[str] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)


class Survey:
    """The skills that are on disk now, found by listing folders and calling `stat`. No skill file is read."""

    def __init__(self, roots: list[Root], overlays: Overlays) -> None:
        self.roots = roots
        self.overlays = overlays
        walks = [Walk(root) for root in roots]
        self.folders = {walk.root: walk.folders for walk in walks}
        self.found = [found for walk in walks for found in walk.found]
        if len(self.found) > limits.SKILLS:
            message = f"Found {len(self.found):,} skills; the limit is {limits.SKILLS:,}."
            raise SkillstackError("too_many_skills", message, "Remove a root with `index build --forget-root DIR`.")
        self.stamps: list[str] = []
        for walk in walks:
            root_stamp = _digest(repr(walk.root))[:12]
            self.stamps += [f"{root_stamp}|{found.stamp}" for found in walk.found]

    @property
    def paths(self) -> list[str]:
        """Return every folder and file that was looked at."""
        folders = [folder for listed in self.folders.values() for folder in listed]
        return folders + [path for found in self.found for path in (found.path, *found.side_files)]

    @cached_property
    def digest(self) -> str:
        """Return a hash that changes whenever a root, an overlay or a skill's file changes."""
        return _digest("\0".join([repr(self.roots), self.overlays.stamp, *self.stamps]))

    def changes_since(self, catalog: Catalog | None) -> Changes:
        stored = stored_skills(catalog)
        old_stamps = {skill.outline.stamp for skill in stored}
        before = dict.fromkeys(skill.outline.path for skill in stored)
        now = {found.path: stamp for found, stamp in zip(self.found, self.stamps, strict=True)}
        return Changes(
            new=[path for path in now if path not in before],
            changed=[path for path in now if path in before and now[path] not in old_stamps],
            missing=[path for path in before if path not in now],
        )


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()
