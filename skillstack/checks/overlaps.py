"""The finding for a group of skills that do one job: what tells them apart, and how to keep one."""

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from skillstack.changes import shell
from skillstack.checks import same_job
from skillstack.checks.finding import Finding
from skillstack.errors import SkillstackError
from skillstack.index import frontmatter
from skillstack.index.skill import Record
from skillstack.index.skill_text import headings, without_disclaimers
from skillstack.language.rarity import general_rarity
from skillstack.language.tokens import terms, written_forms
from skillstack.workspace.search.listing import Entry

OWN_WORDS = 4
LEAST_RARITY = 0.7  # A more common word, such as "check", tells nothing apart.
LEAST_USES = 3  # A word that a skill uses less often, such as "robust", is not one of its subjects.
SHORT_BODY_WORDS = 150  # A shorter skill has no room to repeat its subjects.


@dataclass(frozen=True)
class Member:
    """One skill of a group, with what tells it from the others."""

    name: str
    path: str
    difference: str


@dataclass(frozen=True)
class Overlap(Finding):
    """A finding about a group. The first member is the one that the fix keeps."""

    members: tuple[Member, ...] = ()


def findings(entries: list[Entry]) -> Iterator[Overlap]:
    """Yield a finding for each group in which one agent has several skills under different names."""
    for group in same_job.groups(entries):
        group.sort(key=_reasons_to_keep, reverse=True)
        if commands := _commands_to_keep_first(group):
            kept = group[0]
            message = f"{len(group):,} skills do the same job."
            fix = f"To keep only {kept.name}, run `{' && '.join(commands)}`."
            yield Overlap("overlap", "info", message, fix, kept.record.path, kept.name, members=members(group))


def _reasons_to_keep(entry: Entry) -> tuple[bool, bool, bool, int, int, int]:
    """Return a sort key. A plugin's or an agent's own skill comes early, because it is harder to switch off."""
    record = entry.record
    is_supplied = record.root.origin in ("plugin", "bundled")
    is_own = bool(record.root.repository)
    return entry.in_profile, is_own, is_supplied, len(entry.hosts), record.body_words, -len(entry.name)


def _commands_to_keep_first(group: list[Entry]) -> list[str]:
    """Return the commands that switch the other skills off, but only in the agents that have the first."""
    kept, *others = group
    names: dict[str | None, dict[str, None]] = {}  # The key is one agent, or None for all.
    for other in others:
        shared = [host for host in other.hosts if host in kept.hosts]
        if other.name == kept.name:  # Switching it off would switch off both.
            continue
        if shared == other.hosts:
            names.setdefault(None, {})[other.name] = None
            continue
        for host in shared:
            names.setdefault(host, {})[other.on_hosts[host].name] = None
    return [shell.ours("disable", *found, host=host, apply=True) for host, found in names.items()]


def members(group: list[Entry]) -> tuple[Member, ...]:
    """Return the skills of a group, each with its length and the subjects that only it covers."""
    texts = [_Text(entry.record) for entry in group]
    first_with_body: dict[str, Entry] = {}
    technologies_differ = len({tuple(entry.record.technologies) for entry in group}) > 1
    found = []
    for entry, text in zip(group, texts, strict=True):
        record = entry.record
        facts = ["in the profile"] if entry.in_profile else []
        original = first_with_body.setdefault(record.body_fingerprint or record.path, entry)
        facts.append(f"{record.body_words:,} words" if original is entry else f"the same body as {original.name}")
        if record.technologies and technologies_differ:
            facts.append(f"for {', '.join(record.technologies)}")
        if own := text.subjects_not_in([other for other in texts if other is not text]):
            facts.append(f"only it mentions {', '.join(own[:OWN_WORDS])}")
        found.append(Member(entry.name, record.path, "; ".join(facts)))
    return tuple(found)


class _Text:
    """The words of one skill's description and body."""

    def __init__(self, record: Record) -> None:
        body = ""
        with suppress(SkillstackError):
            body = frontmatter.read_body(record)
        description = without_disclaimers(record.description)
        self.uses = Counter(terms(f"{description}\n{body}"))
        self._announced = written_forms("\n".join([description, *headings(body)]))
        self._no_subjects = same_job.FILLER.union(terms(record.name))
        self._least_uses = LEAST_USES if record.body_words >= SHORT_BODY_WORDS else 1

    def subjects_not_in(self, others: "list[_Text]") -> list[str]:
        """Return the words that this skill announces and keeps using, and the others never use. Most used first."""
        own = [
            term
            for term in self._announced
            if self.uses[term] >= self._least_uses
            and term not in self._no_subjects
            and general_rarity(term) >= LEAST_RARITY
            and not any(other.uses[term] for other in others)
        ]
        own.sort(key=lambda term: (-self.uses[term] * general_rarity(term), term))
        return [self._announced[term] for term in own]
