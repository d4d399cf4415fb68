"""The search for groups of skills that do one job.

Similar descriptions are not enough, because authors use one template for many subjects. The names must agree too.
"""

import re
from collections.abc import Iterator

from skillstack.checks.descriptions import Descriptions
from skillstack.index.skill_text import without_disclaimers
from skillstack.language.sentences import sentences
from skillstack.language.tokens import split_humps, terms
from skillstack.workspace.search.listing import Entry

# The least cosine similarity of two descriptions. The less the names agree, the more is needed.
SAME_SUBJECT = 0.2  # Both names have the same subject.
MUTUAL_SUBJECTS = 0.45  # Each description opens with the whole subject of the other's name.
NARROWER_SUBJECT = 0.65  # One name adds words to the other.
# These words say what sort of text a skill is, but not what it is about.
FILLER = frozenset(
    terms(
        """
        expert pro senior specialist assistant advisor helper guide guidelines patterns best practices
        principles standards strategy strategies methodology workflow toolkit development copy
        """
    )
)


def groups(entries: list[Entry]) -> list[list[Entry]]:
    """Return each group of two or more skills that do one job, in the order of `entries`."""
    group_of = {number: [number] for number in range(len(entries))}
    for first, second in _Library(entries).pairs():
        if group_of[first] is not group_of[second]:
            group_of[first].extend(group_of[second])
            group_of.update(dict.fromkeys(group_of[second], group_of[first]))
    distinct = {id(group): group for group in group_of.values() if len(group) > 1}
    return [[entries[number] for number in sorted(group)] for group in distinct.values()]


def _subject(name: str) -> set[str]:
    """Return the terms of a name that say what the skill is about."""
    name = name.removesuffix("-skill")  # Anywhere else, as in `skill-creator`, the word is the subject.
    named = set(terms(name if "-" in name else split_humps(name)))
    return {term for term in named - FILLER if not re.fullmatch(r"v\d+", term)} or named


def _opening(description: str) -> set[str]:
    """Return the terms of a description's first sentence. Later sentences often point to related skills."""
    return set(terms(next(iter(sentences(without_disclaimers(description))), "")))


class _Library:
    """The skills to compare. Each is known by its position in the list."""

    def __init__(self, entries: list[Entry]) -> None:
        self.records = [entry.record for entry in entries]
        self.subjects = [_subject(record.name) for record in self.records]
        self.words = {
            number: set(terms(without_disclaimers(record.description))) | self.subjects[number]
            for number, record in enumerate(self.records)
        }
        self.descriptions = Descriptions(self.words)
        self.openings = [
            _opening(record.description) | subject for record, subject in zip(self.records, self.subjects, strict=True)
        ]

    def pairs(self) -> Iterator[tuple[int, int]]:
        """Yield the pairs of skills that have the same body, or that describe the same job."""
        with_body: dict[str, int] = {}
        for number, record in enumerate(self.records):
            if record.body_fingerprint:
                yield with_body.setdefault(record.body_fingerprint, number), number
            holders = (self.descriptions.holders[term] for term in self.subjects[number])
            for other in min(holders, key=len, default=[]):
                if other != number and self._is_same_job(number, other):
                    yield number, other

    def _is_same_job(self, first: int, second: int) -> bool:
        """Return True if the second skill covers the subject of the first, and the descriptions are alike."""
        subject, other_subject = self.subjects[first], self.subjects[second]
        if not subject <= self.openings[second]:
            return False
        needs, other_needs = set(self.records[first].technologies), set(self.records[second].technologies)
        if needs and other_needs and needs.isdisjoint(other_needs):
            return False
        likeness = self.descriptions.likeness(first, second)
        if subject == other_subject:
            return likeness >= SAME_SUBJECT
        if other_subject <= self.openings[first]:
            return likeness >= MUTUAL_SUBJECTS
        return subject < other_subject and needs == other_needs and likeness >= NARROWER_SUBJECT
