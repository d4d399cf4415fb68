"""The list of all skills in a workspace. A skill appears once, even if several agents load it."""

from contextlib import suppress
from dataclasses import dataclass, field

from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS, named_or_installed
from skillstack.index.skill import Installed, Record, spellings
from skillstack.language.tokens import fold
from skillstack.language.typos import plain_name, unknown
from skillstack.workspace.workspace import Workspace


@dataclass
class Entry:
    """One skill, with the paths of its identical copies and its state on each host."""

    record: Record
    name: str
    paths: list[str] = field(default_factory=list)
    on_hosts: dict[str, Installed] = field(default_factory=dict)
    in_profile: bool = False

    @property
    def hosts(self) -> list[str]:
        """Return the hosts on which the skill can be hinted."""
        return [host for host, skill in self.on_hosts.items() if not skill.blocker]

    def to_json(self) -> Json:
        blockers = {host: skill.blocker.code for host, skill in self.on_hosts.items() if skill.blocker}
        return self.record.describe() | {
            "name": self.name,
            "in_profile": self.in_profile,
            "hosts": self.hosts,
            "not_hinted": blockers,
            "reader": self.record.root.reader or None,
            "copies": [path for path in self.paths if path != self.record.path],
        }


def records_named(workspace: Workspace, name: str) -> list[Record]:
    """Return every copy of the named skill, whether or not an agent loads it. Raise an error if there is none."""
    wanted = plain_name(name)
    records = [
        record
        for record in workspace.records
        if wanted in map(fold, spellings(record.name, record.folder, record.plugin))
    ]
    if not records:
        fix = "If it is in a folder that no agent reads, add that with `skillstack index build --root DIR`."
        raise unknown("skill", name, [record.name for record in workspace.records], fix)
    return records


def entries(workspace: Workspace, hosts: list[Host] | None = None, *, with_unusable: bool = False) -> list[Entry]:
    """Return the skills, sorted by name. With `hosts`, return only those that they can use, unless `with_unusable`."""
    found: dict[tuple[str, str], Entry] = {}
    profile_skills: list[str] = []
    with suppress(SkillstackError):  # A user who is fixing a broken profile must still be able to list skills.
        profile_skills = workspace.profile.skills if workspace.profile else []

    def entry_for(record: Record) -> Entry:
        return found.setdefault((record.name, record.fingerprint or record.path), Entry(record, record.name))

    for name in (host.name for host in hosts or named_or_installed()):
        inventory = workspace.inventory(HOSTS[name])
        active = set(map(id, inventory.candidates_among(profile_skills)))
        for skill in sorted(inventory.skills, key=lambda skill: bool(skill.blocker)):
            entry = entry_for(skill.record)
            # The entry shows the first usable copy, or the first copy if none is usable.
            if not entry.hosts and (not entry.on_hosts or not skill.blocker):
                entry.record, entry.name = skill.record, skill.name
            entry.on_hosts.setdefault(name, skill)
            entry.in_profile |= id(skill) in active
    for record in workspace.records:
        entry_for(record).paths.append(record.path)
    shown = [entry for entry in found.values() if with_unusable or not hosts or entry.hosts]
    return sorted(shown, key=lambda entry: (entry.name.casefold(), entry.record.path))
