"""The finding for a group of skills that do one job: what tells them apart, and how to keep one."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from skillstack.changes import shell
from skillstack.checks import same_job
from skillstack.checks.finding import Finding
from skillstack.index.skill_text import without_disclaimers
from skillstack.language.rarity import rarity
from skillstack.language.tokens import terms, written_forms
from skillstack.workspace.search.listing import Entry

OWN_WORDS = 4
LEAST_RARITY = 0.5  # A more common word, such as "comprehensive", tells nothing apart.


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
    rarities = word_rarities(entries)
    for group in same_job.groups(entries):
        group.sort(key=_reasons_to_keep, reverse=True)
        if commands := _commands_to_keep_first(group):
            kept = group[0]
            message = f"{len(group):,} skills do the same job."
            fix = f"To keep only {kept.name}, run `{' && '.join(commands)}`."
            yield Overlap(
                "overlap", "info", message, fix, kept.record.path, kept.name, members=members(group, rarities)
            )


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


def word_rarities(entries: list[Entry]) -> dict[str, float]:
    """Return the rarity of each term in the skills' descriptions."""
    holders = Counter(term for entry in entries for term in set(terms(entry.record.description)))
    return {term: rarity(term, count, len(entries)) for term, count in holders.items()}


def members(group: list[Entry], rarities: dict[str, float]) -> tuple[Member, ...]:
    """Return the skills of a group, each with its length and the words that only its description has."""
    written = [written_forms(without_disclaimers(entry.record.description)) for entry in group]
    mentions = Counter(term for forms in written for term in forms)
    first_with_body: dict[str, Entry] = {}
    technologies_differ = len({tuple(entry.record.technologies) for entry in group}) > 1
    found = []
    for entry, forms in zip(group, written, strict=True):
        record = entry.record
        facts = ["in the profile"] if entry.in_profile else []
        original = first_with_body.setdefault(record.body_fingerprint or record.path, entry)
        facts.append(f"{record.body_words:,} words" if original is entry else f"the same body as {original.name}")
        if record.technologies and technologies_differ:
            facts.append(f"for {', '.join(record.technologies)}")
        own = [term for term in forms if mentions[term] == 1 and term not in terms(record.name)]
        own = [term for term in own if rarities.get(term, 0) >= LEAST_RARITY and term not in same_job.FILLER]
        own.sort(key=lambda term: (-rarities[term], term))
        if own:
            facts.append(f"only it mentions {', '.join(forms[term] for term in own[:OWN_WORDS])}")
        found.append(Member(entry.name, record.path, "; ".join(facts)))
    return tuple(found)
