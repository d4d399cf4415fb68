"""The hosts' past conversations, within a period and perhaps one project."""

import math
import os
import time
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from itertools import chain
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.hosts.exchange import Exchange, SkillRef
from skillstack.hosts.registry import installed_hosts
from skillstack.hosts.transcripts import COMPRESSED, UNREADABLE, UNRECOGNISED, Transcript, Transcripts
from skillstack.project import Project
from skillstack.routing.prompt.pasted import own_part
from skillstack.workspace.workspace import Workspace

DAY = 86400
Source = tuple[Host, Transcripts, Transcript]
Progress = Callable[[list[Source]], Iterable[Source]]


@dataclass
class Coverage:
    """The amount of history that one host's transcripts hold."""

    files: int = 0
    prompts: int = 0
    prompts_here: int = 0
    first: float = 0.0
    last: float = 0.0
    is_recognised: bool = False
    skipped: Counter[str] = field(default_factory=Counter)
    unread_example: str = ""

    @property
    def unread(self) -> int:
        """Return the number of transcripts that could not be read."""
        return sum(self.skipped[cause] for cause in (COMPRESSED, UNREADABLE, UNRECOGNISED))

    @property
    def days(self) -> int:
        return math.ceil((self.last - self.first) / DAY)

    @property
    def amount(self) -> str:
        """Return the amount of history in words, such as "12 prompts over 1 day"."""
        prompts, days = "prompt" if self.prompts == 1 else "prompts", "day" if self.days == 1 else "days"
        return f"{self.prompts:,} {prompts} over {self.days} {days}"


class History:
    """A reader of the hosts' transcripts, which also counts how much it has read."""

    def __init__(self, workspace: Workspace, hosts: list[Host], days: int | None = None, *, here: bool = False) -> None:
        self.workspace = workspace
        self.hosts = [host for host in hosts if host.transcripts]
        self.unsupported = [host for host in hosts if not host.transcripts]
        self.coverage = {host: Coverage() for host in self.hosts}
        self.since = time.time() - days * DAY if days else 0.0
        self._only_here = here
        self._is_here = cache(partial(_is_in, _checkouts(workspace.project)))
        self._seen: set[int] = set()
        self.name_of = cache(self._name_of)
        self._by_path = cache(self._paths_on)

    @cached_property
    def _transcripts(self) -> list[Source]:
        """Return each transcript with its host and its reader, including those from before the period."""
        readers = {host: host.transcripts for host in self.hosts if host.transcripts}
        return [(host, reader, transcript) for host, reader in readers.items() for transcript in reader.find()]

    def conversations(
        self, progress: Progress = iter, *, newest_first: bool = False, most_bytes: int = 0
    ) -> Iterator[tuple[Host, Iterator[Exchange]]]:
        """Yield the host and the exchanges of each conversation. With `most_bytes`, stop after about that many."""
        found = [source for source in self._transcripts if source[2].changed >= self.since]
        if newest_first:
            found.sort(key=lambda source: source[2].changed, reverse=True)
        spent = 0
        for host, reader, transcript in progress(found):
            coverage = self.coverage[host]
            if self._only_here:
                folder = reader.folder_of(transcript)
                if folder and not self._is_here(folder):
                    continue
            coverage.files += 1
            unread = coverage.unread
            exchanges = reader.read(transcript, coverage.skipped)
            if first := next(exchanges, None):
                coverage.is_recognised = True
                if not self._only_here or self._is_here(first.cwd):
                    yield host, self._within_period(host, chain([first], exchanges))
            if coverage.unread > unread:
                coverage.unread_example = str(transcript.path)
            spent += transcript.size
            if 0 < most_bytes < spent:
                return

    def working_folders(self) -> set[str]:
        """Return the folders in which any conversation took place, also before the period."""
        return {reader.folder_of(transcript) for _, reader, transcript in self._transcripts} - {""}

    def has_gaps(self, host: Host) -> bool:
        """Return True if the host may have used a skill in a transcript that could not be read."""
        if not host.transcripts:
            return host in installed_hosts()
        coverage = self.coverage.get(host)
        return not coverage or bool(coverage.unread) or (coverage.files > 0 and not coverage.is_recognised)

    def is_new(self, *what: str) -> bool:
        """Return True the first time that these values are seen.

        A resumed or forked conversation copies exchanges from an earlier one, and they must count only once.
        """
        known = len(self._seen)
        self._seen.add(hash(what))
        return len(self._seen) > known

    def warnings(self) -> list[str]:
        """Return warnings about transcripts that could not be read."""
        found = [
            f"skillstack cannot read {host.title}'s transcripts, so they are left out." for host in self.unsupported
        ]
        for host, coverage in self.coverage.items():
            if coverage.files and not coverage.is_recognised and not coverage.skipped[UNREADABLE]:
                found.append(
                    f"Nothing was recognised in {host.title}'s transcripts ({coverage.files:,}), so its skills are not "
                    "judged. Their format may have changed, or they may be compressed."
                )
            elif coverage.unread:
                found.append(
                    f"{coverage.unread:,} of {host.title}'s transcripts could not be read, and may hold other uses. "
                    f"One is {coverage.unread_example}; --days leaves out older ones."
                )
        return found

    def _within_period(self, host: Host, exchanges: Iterator[Exchange]) -> Iterator[Exchange]:
        """Yield the exchanges that are within the period, and count them in the host's coverage."""
        coverage = self.coverage[host]
        for exchange in exchanges:
            if exchange.time < self.since:
                continue
            if exchange.time:
                coverage.first = min(coverage.first or exchange.time, exchange.time)
                coverage.last = max(coverage.last, exchange.time)
            if any(call.name.startswith("/") and not self.name_of(host, call) for call, _ in exchange.loads):
                exchange.prompt = None  # This is one of the host's own commands, not a prompt.
            if exchange.prompt:  # An attached file must be neither shown as the prompt nor kept in a lesson.
                exchange.prompt = own_part(exchange.prompt).strip()
            if exchange.prompt is not None and self.is_new("prompt", exchange.key):
                coverage.prompts += 1
                if self._is_here(exchange.cwd):
                    coverage.prompts_here += 1
            yield exchange

    def _name_of(self, host: Host, reference: SkillRef) -> str:
        """Return the name of the skill that a transcript refers to, or "" if it is not a skill.

        A skill that is no longer installed keeps the name that it had.
        """
        inventory, path = self.workspace.inventory(host), reference.path
        if path and (name := self._by_path(host).get(os.path.realpath(path))):
            return name
        if not reference.name and os.path.basename(path) != "SKILL.md":
            return ""
        folder = os.path.basename(os.path.dirname(path))
        if not reference.name and ("skills" not in Path(path).parts or set("*?${") & set(folder)):
            return ""
        skill = inventory.find(reference.name or folder)
        if skill:
            return skill.name
        if reference.name.startswith("/"):
            return ""
        return reference.name or folder

    def _paths_on(self, host: Host) -> dict[str, str]:
        """Return the host's skill names by real path. If two skills share a path, the first wins."""
        return {skill.record.real_path: skill.name for skill in reversed(self.workspace.inventory(host).skills)}


def _is_in(checkouts: list[Path], folder: str) -> bool:
    """Return True if the folder is in one of the checkouts. A repository inside one is another project."""
    for each in (Path(folder), *Path(folder).parents):
        if each in checkouts:
            return True
        if os.path.exists(each / ".git"):
            return False
    return False


def _checkouts(project: Project) -> list[Path]:
    """Return the project's root, its main checkout and all its git worktrees."""
    folders = [project.root, project.main_checkout]
    if project.git_dir and project.root == project.git_root:
        for pointer in files.matching(project.git_dir, "worktrees/*/gitdir"):
            with suppress(SkillstackError, OSError, ValueError):
                git_file = pointer.parent / files.read_text(pointer, limits.FILE_BYTES).strip()
                if git_file.name == ".git":
                    folders.append(git_file.parent.resolve())
    return [folder for folder in folders if folder]
