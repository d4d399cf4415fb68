"""The comparison of installed skills with the profile's pins."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.index import contents
from skillstack.index.contents import Contents
from skillstack.index.skill import Record
from skillstack.profile.digests import Digests
from skillstack.profile.model import Profile
from skillstack.workspace.workspace import Workspace


def is_in_project(record: Record, profile: Profile) -> bool:
    """Return True if the skill's files are in the profile's project, and are not just linked from there."""
    return bool(record.root.project) and record.real_folder.is_relative_to(os.path.realpath(profile.folder))


def read(record: Record, profile: Profile) -> tuple[Contents, Digests]:
    """Return a skill's contents and the digests that a pin holds. Raise an error if it cannot be read whole."""
    found = contents.of_skill(record)
    paths = dict(found.files)
    vendored = profile.vendored.get(record.real_folder.name) if is_in_project(record, profile) else None
    if vendored:
        # A copy must match its original, which lacks these licences. Once one is edited, it counts.
        added = Digests.of({name: paths[name] for name in vendored.licences if name in paths})
        for name, digest in added.by_file.items():
            if digest == vendored.digests.by_file.get(name):
                paths.pop(name, None)
    return found, Digests.of(paths, found.stray_links)


@dataclass
class Notice:
    """What the hook tells the user about pins, and the paths that it rests on, the most telling first."""

    text: str = ""
    paths: list[Path] = field(default_factory=list)


def notice(workspace: Workspace, host: Host, profile: Profile) -> Notice:
    """Compare the pinned skills that this host may be told about. The text names skills, and never a file."""
    changed = set()
    main_files: list[Path] = []
    folders: list[Path] = []
    other_files: list[Path] = []
    for name in profile.skills:
        pin = profile.pin(name)
        skill = workspace.inventory(host).candidate(name) if pin else None
        if not pin or not skill:
            continue
        main_files += [Path(skill.record.path), Path(skill.record.path).parent]
        try:
            found, digests = read(skill.record, profile)
        except SkillstackError:
            changed.add(skill.name)
            continue
        folders += found.folders
        other_files += found.files.values()
        if not digests.matches(pin):
            changed.add(skill.name)
    text = f"Changed since the profile pinned it, and still hinted: {', '.join(sorted(changed))}." if changed else ""
    return Notice(text, list(dict.fromkeys([*main_files, *folders, *other_files])))
