"""Pinning a profile's skills, and finding the copies that differ from their pins."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from skillstack.changes import shell
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.index.skill import Issue, Record
from skillstack.profile.digests import Digests, describe
from skillstack.profile.model import Profile
from skillstack.workspace import pins
from skillstack.workspace.workspace import Workspace


@dataclass
class Outcome:
    """What pinning or vendoring does with one skill. `record` is the copy that was read."""

    name: str
    state: str
    record: Record | None = None
    changes: dict[str, str] = field(default_factory=dict)  # Each file is "added", "changed" or "removed".
    left_out: dict[str, str] = field(default_factory=dict)


def copies(workspace: Workspace, profile: Profile, name: str, hosts: list[Host]) -> list[Record]:
    """Return the project's copies of a skill, and then those that these hosts use.

    If there are none, return those of the other hosts. Links to one copy count once.
    """
    found = {host: skill.record for host in HOSTS.values() if (skill := workspace.inventory(host).find(name))}
    own = [record for record in found.values() if pins.is_in_project(record, profile)]
    used = [found[host] for host in hosts if host in found]
    unique: dict[tuple[Path, str], Record] = {}
    for record in [*own, *used] or found.values():
        unique.setdefault((record.real_folder, record.real_path), record)
    return list(unique.values())


def plan_pins(plan: Plan, workspace: Workspace, profile: Profile, names: list[str], hosts: list[Host]) -> list[Outcome]:
    """Pin these skills as they are now. The states are `new`, `changed`, `unchanged` and `refused`."""
    outcomes = []
    for name in names:
        try:
            outcomes.append(_pin(workspace, profile, name, hosts))
        except SkillstackError as error:
            outcomes.append(Outcome(name, "refused"))
            plan.warnings.append(f"{name} cannot be pinned. {error.message} {error.fix}")
        else:
            plan.warnings += [f"{fault.message} {fault.fix}" for fault in faults(workspace, profile, name, hosts)]
    for name in profile.pinned_names:
        if name not in profile.skills:
            profile.set_pin(name, None)
    profile.stage(plan)
    return outcomes


def _pin(workspace: Workspace, profile: Profile, name: str, hosts: list[Host]) -> Outcome:
    found = [record for record in copies(workspace, profile, name, hosts) if record.fingerprint]
    if not found:
        raise not_installed()
    contents, digests = pins.read(found[0], profile)
    earlier = profile.pin(name)
    if earlier and digests.matches(earlier):
        digests = earlier
    for other in found[1:]:  # An original may have links that its vendored copy lacks.
        with suppress(SkillstackError):
            digests = replace(digests, links=digests.links | pins.read(other, profile)[1].links)
    profile.set_pin(name, digests)
    if not earlier:
        return Outcome(name, "new", found[0], dict.fromkeys(digests.by_file, "added"), contents.left_out)
    state = "unchanged" if digests.matches(earlier) else "changed"
    return Outcome(name, state, found[0], digests.changes_since(earlier), contents.left_out)


def not_installed() -> SkillstackError:
    return SkillstackError("skill_not_installed", "It is not installed here.", "See `skillstack profile check`.")


def faults(workspace: Workspace, profile: Profile, name: str, hosts: list[Host]) -> Iterator[Issue]:
    """Yield an issue for each copy of a skill that differs from its pin."""
    pin = profile.pin(name)
    if not pin:
        return
    found = copies(workspace, profile, name, hosts)
    for record in found:
        difference = _difference(record, profile, pin)
        if not difference:
            continue
        if record is found[0]:
            fix = f"Restore it, or read the change and accept it with `{shell.ours('profile pin', name, apply=True)}`."
        elif pins.is_in_project(found[0], profile):
            fix = f"Remove that copy, or update the project's with `{shell.ours('profile vendor', name, apply=True)}`."
        else:
            fix = f"Remove that copy, or make it equal to {found[0].real_folder}."
        yield Issue("skill_changed", f"{name} in {record.real_folder} differs from its pin. {difference}", fix)


def _difference(record: Record, profile: Profile, pin: Digests) -> str:
    """Return a sentence on how a copy differs from the pin, or "" if it does not."""
    try:
        _, digests = pins.read(record, profile)
    except SkillstackError as error:
        return error.message
    if digests.matches(pin):
        return ""
    changes = digests.changes_since(pin)
    return f"Files: {describe(changes)}." if changes else "The pin's digest does not fit its own list of files."
