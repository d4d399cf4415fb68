"""The search for groups of skills that do one job.

Similar descriptions are not enough, because authors use one template for many subjects. The names must agree too.
"""

import re
from collections.abc import Iterator

from skillstack.checks.descriptions import Descriptions
from skillstack.index.skill_text import skills_for_other_work, without_disclaimers
from skillstack.language.sentences import sentences
from skillstack.language.tokens import fold, split_humps, terms, words
from skillstack.workspace.search.listing import Entry

# The least cosine similarity of two descriptions. The less the names agree, the more is needed.
SAME_SUBJECT = 0.2  # Both names have the same subject.
MUTUAL_SUBJECTS = 0.45  # Each description's first clause holds the whole subject of the other's name.
LISTED_SUBJECTS = 0.55  # The same for its first sentence, which may only list that subject among many.
NARROWER_SUBJECT = 0.7  # One name adds words to the other.
# These words say what sort of text a skill is, but not what it is about.
FILLER = frozenset(
    terms(
        """
        expert pro senior specialist assistant advisor helper guide guidelines patterns best practices
        principles standards strategy strategies methodology workflow toolkit development copy
        """
    )
)
_JOINING_WORDS = frozenset("a an and as for from in my of on the to with".split())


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
    named = []
    for word in words(fold(name if "-" in name else split_humps(name))):
        if word not in _JOINING_WORDS and not word.isdigit():
            named += terms(word) or [word]  # A search ignores words such as "r" and "before", but a name means them.
    telling = [at for at, term in enumerate(named) if term not in FILLER and not re.fullmatch(r"v\d+", term)]
    if not telling:
        return set(named)
    # Between other words, as in `agent-workflow-designer`, a filler word is part of the subject.
    return set(named[telling[0] : telling[-1] + 1])


def _first_sentence(description: str) -> str:
    """Return a description's first sentence. Later sentences often point to related skills."""
    return next(iter(sentences(without_disclaimers(description))), "")


def _first_clause(description: str) -> str:
    """Return the start of a description, up to where a list of details can begin."""
    return re.split(r"[,;:(]| including ", _first_sentence(description), maxsplit=1)[0]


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
        self.openings = [set(terms(_first_sentence(record.description))) for record in self.records]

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
        if not subject <= self.openings[second] | other_subject:
            return False
        needs, other_needs = set(self.records[first].technologies), set(self.records[second].technologies)
        if needs and other_needs and needs.isdisjoint(other_needs):
            return False
        likeness = self.descriptions.likeness(first, second)
        least = SAME_SUBJECT if subject == other_subject else MUTUAL_SUBJECTS
        if likeness < least or self._points_to(first, second) or self._points_to(second, first):
            return False
        if subject == other_subject:
            return self._agree_beyond_the_name(first, second)
        if self._leads_with(first, other_subject) and self._leads_with(second, subject):
            return True
        if other_subject <= self.openings[first] | subject:
            return likeness >= LISTED_SUBJECTS
        return subject < other_subject and needs == other_needs and likeness >= NARROWER_SUBJECT

    def _points_to(self, number: int, other: int) -> bool:
        """Return True if a skill's author names the other skill as the one for different work."""
        return self.records[other].name in skills_for_other_work(self.records[number].description)

    def _leads_with(self, number: int, subject: set[str]) -> bool:
        """Return True if a skill's name and the first clause of its description hold the whole subject."""
        return subject <= self.subjects[number].union(terms(_first_clause(self.records[number].description)))

    def _agree_beyond_the_name(self, first: int, second: int) -> bool:
        """Return True if two skills of one name share more than the name, or if one of them says nothing more.

        A rare name, such as `init`, makes two short descriptions alike all by itself.
        """
        said, other_said = (self.words[number] - self.subjects[number] - FILLER for number in (first, second))
        return not said or not other_said or not said.isdisjoint(other_said)
