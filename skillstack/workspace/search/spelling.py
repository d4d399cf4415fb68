"""The correction of typos in a search, towards the words of the skills and of the vocabulary."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, cached_property
from string import ascii_lowercase

from skillstack import files
from skillstack.language import kinds, tokens
from skillstack.language.lookup import RARITY_KEY
from skillstack.language.patterns import STEM_CHARS
from skillstack.language.rarity import general_rarity
from skillstack.workspace.search_view import SearchView

SHORTEST_TYPO, LONGEST_TYPO = 3, 30
SHORT_WORD = 4  # Up to this length, very many real words are one slip away from a word of the skills.
SHORTEST_BEGINNING = 6  # From this length, the beginning of a word stands for the word.
LONG_WORD = 7  # From this length, any one wrong letter is a typo. A shorter word is too often another real word.
VERY_LONG_WORD = 9  # From this length, a word may have two wrong letters.
SKILLS_PER_STRAY_TYPO = 200  # One skill in this many may have the same typo in its body.
MOST_READ = 20  # At most this many skills are read to confirm a correction.

SLIP, MISTAKE = 1, 2  # The cost of a slip of the fingers, and of any other wrong letter.
_VOWELS = "aeiouy"
_CONFUSED = "qwertyuiop asdfghjkl zxcvbnm kc cs sz iy"  # The rows of the keyboard, then pairs that sound alike.


class Speller:
    """The words that a search knows: those of the skills, of the vocabulary, and of programmers' talk."""

    def __init__(self, library: SearchView, summaries: Callable[[], list[str]]) -> None:
        """`summaries` gives the name and description of each skill. It is called only for a typo."""
        self._library = library
        self._summaries = summaries

    def corrections(self, words: list[str], query: list[str]) -> dict[str, str]:
        """Return each of `words` that is a typo, with the word that was meant. `query` has all words, in order."""
        suspects = [word for word in dict.fromkeys(words) if self._may_be_typo(word)]
        doubtful = [word for word in suspects if self._is_doubtful(word)]
        found = {word: self._closest(word, 2 * MISTAKE) for word in suspects if word not in doubtful}
        # Doubtful words come last, because their neighbours may be typos too.
        telling = [word for word in query if tokens.units(word)]
        for word in filter(telling.__contains__, doubtful):
            at = telling.index(word)
            neighbours = [found.get(other) or other for other in telling[max(0, at - 1) : at + 2] if other != word]
            found[word] = self._confirmed(word, neighbours)
        return {typed: meant for typed, meant in found.items() if meant}

    def slips(self, word: str) -> dict[str, str]:
        """Return the word with the one that was meant, if it is unknown and only one slip away. Else return nothing."""
        if not self._may_be_typo(word) or self._is_doubtful(word):
            return {}
        meant = self._closest(word, SLIP)
        return {word: meant} if meant else {}

    def _is_doubtful(self, word: str) -> bool:
        """Return True if the word may well be a real one, though the skills do not use it."""
        return len(word) <= SHORT_WORD or self._is_known(word)

    def _may_be_typo(self, word: str) -> bool:
        if not SHORTEST_TYPO <= len(word) <= LONGEST_TYPO or not word.isalpha():
            return False
        return not any(map(tokens.is_unspaced, word)) and not is_common(word, self._library)

    def _is_known(self, word: str) -> bool:
        """Return True if the vocabulary or the prompts have the word. Both also have some frequent typos."""
        if self._library.look_up([word, RARITY_KEY + tokens.stem(word)]):
            return True
        return word in _words_in(_vocabulary_text(), word[0])

    def _confirmed(self, word: str, neighbours: list[str]) -> str | None:
        """Return what was meant by a doubtful word, if the skills give a reason to think so.

        Either they say the meant word beside a neighbour ("pul request"), or the slip is a typical one and the meant
        word is in a skill's name.
        """
        least_pairs = 1 if len(word) >= SHORT_WORD else 2
        choices = []
        for meant in _one_slip_away(word):
            holders = skills_with(meant, ("name", "description"), self._library)
            if not holders:
                continue
            pairs = sum(self._count_pairs(meant, neighbour, holders) for neighbour in neighbours)
            is_typical = self._is_typical_slip(word, meant) and skills_with(meant, ("name",), self._library)
            if pairs < least_pairs and not is_typical:
                continue
            # The index has only stems, so the skills' text must show that this form is a word.
            summaries = map(self._library.summary, sorted(holders)[:MOST_READ])
            if any(meant in tokens.words(summary) for summary in summaries):
                choices.append((pairs, len(holders), meant))
        return max(choices)[2] if choices else None

    def _is_typical_slip(self, word: str, meant: str) -> bool:
        """Return True if a double letter was typed once, or if an unknown word has no wrong letter."""
        if len(word) < SHORT_WORD:
            return False
        if any(word[: at + 1] + word[at:] == meant for at in range(len(word))):
            return True
        has_wrong_letter = len(word) == len(meant) and sorted(word) != sorted(meant)
        return not has_wrong_letter and not self._is_known(word)

    def _count_pairs(self, word: str, neighbour: str, holders: set[int]) -> int:
        """Return how many descriptions and bodies of these skills have the two words side by side, in either order."""
        first, second = tokens.stem(word), tokens.stem(neighbour)
        both = sorted(holders & skills_with(neighbour, ("body",), self._library))
        skills = filter(None, map(self._library.skill, both[:MOST_READ]))
        texts = [text for skill in skills for text in (skill.description, skill.body)]
        return sum(f" {first} {second} " in text or f" {second} {first} " in text for text in texts)

    def _closest(self, word: str, most_cost: int) -> str | None:
        """Return the word that an unknown one is a typo of, or None. Of equally close words, the commoner wins."""
        allowed = min(most_cost, _allowed_cost(word))
        choices = []
        for first_letter in set(word[:2]):
            choices += _close_words(word, _words_in(self._skills_text, first_letter), allowed)
        if not _has_known_stem(word, self._library):  # Such a word would only become another form of itself.
            # The vocabulary has nine languages, so a word that is further away is often just another word.
            choices += _close_words(word, _words_in(_vocabulary_text(), word[0]), SLIP)
        return min(choices)[2] if choices else None

    @cached_property
    def _skills_text(self) -> str:
        return " ".join(self._summaries()).lower()


def _close_words(word: str, counts: Counter[str], allowed: int) -> list[tuple[int, int, str]]:
    """Return the words that `word` may be a typo of, each after its cost and its negated count."""
    letters = set(word)
    choices = []
    for other, count in counts.items():
        if len(word) >= SHORTEST_BEGINNING and other.startswith(word):
            choices.append((allowed, -count, other))
        # These checks are much faster than the cost, and few words pass them.
        if abs(len(other) - len(word)) > 2 or len(letters ^ set(other)) > 4 or len(other) < SHORT_WORD:
            continue
        if len(word) < LONG_WORD and count == 1:  # Most short words are close to some stray word.
            continue
        cost = _typing_cost(word.replace("ph", "f"), other.replace("ph", "f"))
        if cost <= allowed:
            choices.append((cost, -count, other))
    return choices


def _one_slip_away(word: str) -> set[str]:
    """Return all spellings that become this word by a letter left out, a swap, or the key beside the right one."""
    found: set[str] = set()
    for at in range(1, len(word) + 1):  # The first letter is seldom wrong.
        start, rest = word[:at], word[at:]
        found.update(start + letter + rest for letter in ascii_lowercase)
        if rest:
            found.add(start + rest[1:2] + rest[0] + rest[2:])
        if rest and len(word) >= SHORT_WORD:  # With one of three letters wrong, too little of a word is left.
            found.update(start + letter + rest[1:] for letter in ascii_lowercase if _are_confused(letter, rest[0]))
    return found - {word}


def skills_with(word: str, fields: tuple[str, ...], library: SearchView) -> set[int]:
    """Return the skills that have the word in one of these fields."""
    postings = library.postings(tokens.stem(word))
    return {skill_id for field, ids, _ in postings if field in fields for skill_id in ids}


def is_common(word: str, library: SearchView) -> bool:
    """Return True if the word is usual among these skills or in programmers' talk."""
    term = tokens.stem(word)
    for field, ids, _ in library.postings(term):
        if field in ("name", "description") or len(ids) > library.size // SKILLS_PER_STRAY_TYPO:
            return True
    return word in tokens.STOP_WORDS or general_rarity(term) < 1


def _has_known_stem(word: str, library: SearchView) -> bool:
    """Return True if the word starts with a stem of the vocabulary."""
    for phrases in library.look_up([word[:STEM_CHARS] + "*"]).values():
        if any(word.startswith(phrase[0].rstrip("*")) for phrase, _ in phrases):
            return True
    return False


@cache
def _vocabulary_text() -> str:
    """Return the text of the vocabulary's files. Reading them as TOML would be much slower."""
    paths = sorted(files.matching(kinds.FOLDER, "*.toml"))
    return " ".join(path.read_text(encoding="utf-8") for path in paths).lower()


@cache
def _words_in(text: str, first_letter: str) -> Counter[str]:
    """Count a text's whole words with this first letter. Splitting the whole text would be much slower."""
    letter = re.escape(first_letter)
    found = re.findall(rf"{letter}(?<!\w{letter})[^\W\d_]+(?![\w*])", text)
    return Counter(map(tokens.fold, found))


def _allowed_cost(word: str) -> int:
    if len(word) >= VERY_LONG_WORD:
        return 2 * MISTAKE
    return MISTAKE if len(word) >= LONG_WORD else SLIP


def _typing_cost(typed: str, meant: str) -> int:
    """Return the edit distance between two words.

    A slip is a letter left out, two letters swapped, a key pressed twice, the key beside the right one, or
    a letter of the same sound. In a long word, so is one vowel for another.
    """
    costs = [[SLIP * length for length in range(len(meant) + 1)]]
    for i, letter in enumerate(typed):
        extra = SLIP if i and (letter == typed[i - 1] or _are_confused(letter, typed[i - 1])) else MISTAKE
        above = costs[i]
        row = [above[0] + extra]
        for j, wanted in enumerate(meant):
            if letter == wanted:
                replaced = 0
            elif len(typed) >= LONG_WORD and letter in _VOWELS and wanted in _VOWELS:
                replaced = SLIP
            else:
                replaced = SLIP if _are_confused(letter, wanted) else MISTAKE
            cost = min(above[j] + replaced, above[j + 1] + extra, row[j] + SLIP)
            if i and j and letter == meant[j - 1] and typed[i - 1] == wanted:
                cost = min(cost, costs[i - 1][j - 1] + SLIP)
            row.append(cost)
        costs.append(row)
    return costs[-1][-1]


def _are_confused(first: str, second: str) -> bool:
    return first + second in _CONFUSED or second + first in _CONFUSED
