"""Counts of each skill's loads and hints, and the skills that were never used."""

import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import cached_property

from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed
from skillstack.usage.history import DAY, History, Progress

WEEKS = 8


@dataclass
class Use:
    """The loads and hints of one skill."""

    loads: Counter[str] = field(default_factory=Counter)  # The key is who loaded the skill.
    weeks: Counter[int] = field(default_factory=Counter)  # The key is how many weeks ago it was loaded.
    last: float = 0.0
    hinted_in: set[int] = field(default_factory=set)
    loaded_in: set[int] = field(default_factory=set)

    def to_json(self, name: str) -> Json:
        return {
            "name": name,
            "loads": self.loads.total(),
            "loads_by_model": self.loads["model"],
            "loads_by_user": self.loads["user"],
            "hinted": len(self.hinted_in),
            "followed": len(self.hinted_in & self.loaded_in),
            "last_used": moment(self.last),
            "weeks": [self.weeks[ago] for ago in reversed(range(WEEKS))],
        }


def moment(seconds: float) -> str | None:
    """Return a Unix time as ISO 8601 text in UTC, or None if the time is not set."""
    return datetime.fromtimestamp(seconds, UTC).isoformat(timespec="seconds") if seconds > 0 else None


class Tally:
    """The use of every skill, counted from a history."""

    def __init__(self, history: History, progress: Progress = iter, newest_bytes: int = 0) -> None:
        self.history = history
        self.uses: dict[str, Use] = defaultdict(Use)
        self._loaded: set[tuple[Host, str]] = set()
        now = time.time()
        for host, exchanges in history.conversations(progress, newest_first=newest_bytes > 0, most_bytes=newest_bytes):
            for exchange in exchanges:
                for hint in exchange.hints:
                    if name := history.name_of(host, hint):
                        self.uses[name].hinted_in.add(hash(exchange.turn))
                for reference, how in exchange.uses:
                    name = history.name_of(host, reference)
                    if not name or not history.is_new("load", exchange.key, name):
                        continue
                    weeks_ago = max(0, int((now - exchange.time) // (7 * DAY)))
                    use = self.uses[name]
                    use.loads[how] += 1
                    use.weeks[weeks_ago] += 1
                    use.last = max(use.last, exchange.time)
                    use.loaded_in.add(hash(exchange.turn))
                    self._loaded.add((host, name))

    def never_loaded(self, skills: list[Installed]) -> list[Installed]:
        """Return those of the skills that are listed, and that no host loaded."""
        inventory = self.history.workspace.inventory
        # One file may go by different names on two hosts.
        loaded = (inventory(loader).find(name) for loader, name in self._loaded)
        used = {skill.record.real_path for skill in loaded if skill}
        names = {name for _, name in self._loaded}
        listed = (skill for skill in skills if skill.is_listed)
        return [skill for skill in listed if skill.name not in names and skill.record.real_path not in used]

    def doubt(self, skill: Installed) -> str:
        """Return why the skill may be in use although no load was seen, or an empty string."""
        host = self._in_doubt.get(skill.record.real_path)
        return f"{host.title} has transcripts that could not be read" if host else ""

    @cached_property
    def _in_doubt(self) -> dict[str, Host]:
        """Return the real path of each skill that is loaded by a host with unread transcripts, with that host."""
        history = self.history
        hosts = filter(history.has_gaps, [*history.hosts, *history.unsupported])
        skills = ((host, skill) for host in hosts for skill in history.workspace.inventory(host).skills)
        return {skill.record.real_path: host for host, skill in skills if skill.loaded}

    def to_json(self) -> Json:
        history, workspace = self.history, self.history.workspace
        unused: dict[Host, list[Installed]] = defaultdict(list)
        spared: dict[str, set[str]] = defaultdict(set)
        for host, coverage in history.coverage.items():
            if not coverage.prompts and not history.has_gaps(host):
                continue
            for skill in self.never_loaded(workspace.inventory(host).skills):
                if doubt := self.doubt(skill):
                    spared[doubt].add(skill.name)
                else:
                    unused[host].append(skill)

        def cost(host: Host) -> Json:
            skills, gone = workspace.inventory(host).skills, set(map(id, unused[host]))
            rest = [skill for skill in skills if id(skill) not in gone]
            whole, without = (host.skills.listing(each, workspace.project).characters for each in (skills, rest))
            return {"unused": len(gone), "list_characters": whole, "list_characters_without_unused": without}

        rows = (use.to_json(name) for name, use in self.uses.items())
        periods = [coverage for coverage in history.coverage.values() if coverage.first]
        return {
            "skills": sorted(rows, key=lambda row: (-row["loads"], -row["hinted"], row["name"])),
            "unused": sorted({skill.name for skills in unused.values() for skill in skills}),
            "spared": [{"reason": reason, "skills": sorted(names)} for reason, names in spared.items()],
            "period": {
                "from": moment(min((coverage.first for coverage in periods), default=0)),
                "to": moment(max((coverage.last for coverage in periods), default=0)),
            },
            "hosts": [
                {
                    "host": host.name,
                    "transcripts": coverage.files,
                    "prompts": coverage.prompts,
                    "skipped": +coverage.skipped,
                }
                | cost(host)
                for host, coverage in history.coverage.items()
            ],
            "unreadable_hosts": [host.name for host in history.unsupported],
            "warnings": history.warnings(),
        }
