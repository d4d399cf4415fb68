"""The subjects that a search names in everyday words, or in another language than the skills use."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from skillstack.language import tokens
from skillstack.workspace.search.situations import ARTICLES
from skillstack.workspace.search.spelling import is_common
from skillstack.workspace.search_view import SearchView

GLOSSARY = Path(__file__).with_name("glossary.txt")
VERB = "to "  # A line that starts with this is for a common verb.
MAX_WORDS = 100
SHORTEST_PART = 5  # From this length, a name with a star is also found inside a compound, as German writes them.


@dataclass
class Mention:
    """A place where a query has a name of the glossary."""

    start: int
    end: int
    ending: str  # What follows in the same word, where the name has a star.
    said: str  # The whole words that the name is part of.
    subjects: list[str]  # The ways in which skills name it, the usual one first. A filler word has none.
    is_foreign: bool

    @property
    def is_verb(self) -> bool:
        return self.subjects[0].startswith(VERB)


class Words:
    """The folded words of a query, and the names of the glossary among them."""

    def __init__(self, query: str, view: SearchView) -> None:
        self._typed = query.lower()
        self._view = view
        self.text = " ".join(run for word in tokens.words(query)[:MAX_WORDS] for run in tokens.split_scripts(word))
        found = list(self._all_mentions())
        # "Red" is Spanish only among Spanish words.
        foreign_words = [word for mention in found if mention.is_foreign for word in mention.said.split()]
        self.is_foreign = not query.isascii() or not all(map(self.is_english, foreign_words))
        self.mentions = _longest([mention for mention in found if self.is_foreign or not mention.is_foreign])

    @property
    def rest(self) -> str:
        """Return the text with spaces in place of the words that the glossary explains."""
        rest = self.text
        for mention in self.mentions:
            end = mention.end + len(mention.ending)
            rest = rest[: mention.start] + " " * (end - mention.start) + rest[end:]
        return rest

    def is_english(self, word: str) -> bool:
        return word.isascii() and word in self._typed and is_common(word, self._view)

    def has_object(self, word: str) -> bool:
        """Return True if the query starts with this word and then "a", "the" or "my". Such a word is a verb."""
        return self.text.startswith(tuple(f"{word} {small} " for small in (*ARTICLES, "my", "our")))

    def has_lost_accents(self, word: str) -> bool:
        """Return True if the word looks like an English one only because it was folded."""
        return word.isascii() and word not in self._typed and is_common(word, self._view)

    def _all_mentions(self) -> Iterator[Mention]:
        may_be_foreign = not all(map(self.is_english, self.text.split()))
        for name, subjects, is_foreign in _names_to_try(self.text, may_be_foreign):
            for place in re.finditer(_pattern(name), self.text):
                before, after = "", ""
                if not tokens.is_unspaced(name[0]) and not tokens.is_unspaced(name[-1]):
                    before = self.text[: place.start()].rpartition(" ")[2]
                    after = self.text[place.end() :].partition(" ")[0]
                said = before + place[0] + after
                if not before or (is_foreign and not self.is_english(said)):
                    yield Mention(*place.span(), after, said, subjects.split(", ") if subjects else [], is_foreign)


def _longest(mentions: list[Mention]) -> list[Mention]:
    """Return the mentions that no longer one overlaps, in order. The Chinese for "database" holds that for "data"."""
    kept: list[Mention] = []
    for mention in sorted(mentions, key=lambda mention: (mention.start - mention.end, mention.is_foreign)):
        rival = next((other for other in kept if other.start < mention.end and mention.start < other.end), None)
        if not rival:
            kept.append(mention)
        elif (rival.start, rival.end, rival.is_foreign) == (mention.start, mention.end, mention.is_foreign):
            rival.subjects += mention.subjects  # The name has several meanings.
    return sorted(kept, key=lambda mention: mention.start)


@cache
def _names_to_try(text: str, with_foreign: bool) -> list[tuple[str, str, bool]]:
    """Return the names whose parts are all in the text, each with its subjects and whether it is foreign.

    Few names pass this test, which is much faster than their patterns.
    """
    found = []
    for line in _lines(with_foreign):
        subjects, _, names = line.partition(":")
        english, _, foreign = names.partition("|")
        own_names = subjects.removeprefix(VERB).replace(" ", "-").replace(",-", " ")
        for is_foreign, listed in ((False, f"{own_names} {english}"), (True, foreign if with_foreign else "")):
            likely = [name for name in listed.split() if name.partition("-")[0].rstrip("*") in text]
            for name in likely:
                if all(part in text for part in re.split("[-*]", name)):
                    found.append((name, subjects, is_foreign))
    return found


def _pattern(name: str) -> str:
    """Return the regular expression for a name. It leaves out the ending that a last star stands for."""
    pattern = name.rstrip("*").replace("*", r"\w*").replace("-", r"(?: \w{1,3} | )?")
    if not tokens.is_unspaced(name[0]) and not (name.endswith("*") and len(name) > SHORTEST_PART):
        pattern = rf"\b{pattern}"
    if not tokens.is_unspaced(name[-1]) and not name.endswith("*"):
        pattern += r"(?:e?s|e?d|ing)?\b" if len(name) > 3 else r"s?\b"
    return pattern


@cache
def _lines(folded: bool = True) -> list[str]:
    """Return the glossary's lines. Only its foreign names need folding."""
    text = GLOSSARY.read_text(encoding="utf-8")
    if folded:
        # Folding each accented letter once is much faster than folding the text.
        for letter in set(re.findall("[ß-ÿйё]", text)):
            text = text.replace(letter, tokens.fold(letter))
    return [line for line in text.splitlines() if line and not line.startswith("#")]
