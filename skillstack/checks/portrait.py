"""All that a user needs to decide about one skill, gathered for `show`."""

from dataclasses import asdict

from skillstack.checks import overlaps, same_job
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.registry import named_or_installed
from skillstack.index.abilities import reading
from skillstack.usage.history import History, Progress
from skillstack.usage.tally import Tally, Use, moment
from skillstack.workspace import provenance
from skillstack.workspace.search import listing
from skillstack.workspace.search.listing import Entry
from skillstack.workspace.workspace import Workspace

HISTORY_BYTES = 200_000_000  # Only the newest transcripts are read, so that the answer comes quickly.
CLEARLY_GENERAL = 0.8


def describe(workspace: Workspace, name: str, host_name: str | None, progress: Progress = iter) -> Json:
    """Return the facts about the named skill. If several skills have the name, choose one that an agent uses."""
    hosts = named_or_installed(host_name)
    paths = {record.path for record in listing.records_named(workspace, name)}
    entries = listing.entries(workspace, hosts, with_unusable=True)
    versions = [entry for entry in entries if paths.intersection(entry.paths)]
    entry = max(versions, key=lambda entry: (entry.name == name, len(entry.hosts), entry.in_profile))
    record = entry.record
    origin = provenance.origin_of(record, workspace.project)
    abilities = reading.of_skill(record)
    return entry.to_json() | {
        "description": record.description,
        "when_to_use": record.when_to_use,
        "installed_from": origin.to_json() if origin else None,
        "files": [{"path": path, "bytes": size} for path, size in abilities.sizes.items()],
        "bytes": sum(abilities.sizes.values()),
        "agents": [_on_host(entry, host) for host in hosts],
        "use": _use(workspace, entry, hosts, progress),
        "same_job": _same_job(entry, entries),
        "other_versions": [other.record.path for other in versions if other is not entry],
        "abilities": list(map(asdict, abilities.facts)),
    }


def _on_host(entry: Entry, host: Host) -> Json:
    """Return whether a host loads the skill, with a note if anything limits it there."""
    skill = entry.on_hosts.get(host.name)
    if not skill:
        return {"host": host.name, "loads": False, "note": "not_in_its_folders"}
    note = None
    if skill.blocker:
        note = skill.blocker.code
    elif not skill.is_native or skill.is_out_of_reach:
        note = "hinted_by_path"
    elif skill.visibility != "implicit":
        note = skill.visibility.replace("-", "_")
    loads = skill.loaded and skill.is_native and not skill.is_out_of_reach and skill.visibility != "off"
    return {"host": host.name, "loads": loads, "note": note}


def _use(workspace: Workspace, entry: Entry, hosts: list[Host], progress: Progress) -> Json | None:
    """Return the skill's loads and hints in the newest transcripts, or None if those hold no prompt."""
    history = History(workspace, hosts)
    uses = Tally(history, progress, HISTORY_BYTES).uses
    periods = [coverage for coverage in history.coverage.values() if coverage.first]
    if not periods:
        return None
    total = Use()
    for name in {skill.name for skill in entry.on_hosts.values()} & uses.keys():  # Hosts may name it differently.
        use = uses[name]
        total.loads += use.loads
        total.weeks += use.weeks
        total.last = max(total.last, use.last)
        total.hinted_in |= use.hinted_in
        total.loaded_in |= use.loaded_in
    return total.to_json(entry.name) | {
        "prompts": sum(coverage.prompts for coverage in periods),
        "since": moment(min(coverage.first for coverage in periods)),
    }


def _same_job(entry: Entry, entries: list[Entry]) -> list[Json]:
    """Return the skills with other names that do the same job, each with what tells it apart."""
    group = next((group for group in same_job.groups(entries) if any(member is entry for member in group)), [])
    alike = [*group, *(other for other in entries if _is_for_the_same_work(entry, other))]
    others = {id(other): other for other in alike if other.name != entry.name}
    if not others:
        return []
    members = overlaps.members([entry, *others.values()])
    return list(map(asdict, members[1:]))


def _is_for_the_same_work(entry: Entry, other: Entry) -> bool:
    """Return True if both are clearly general skills for the same kinds of work and the same technologies."""
    ours, theirs = (
        {kind for kind, fit in each.record.kinds.items() if fit >= CLEARLY_GENERAL} for each in (entry, other)
    )
    return bool(ours) and ours == theirs and set(entry.record.technologies) == set(other.record.technologies)
