"""The search for the vocabulary's patterns in a list of words.

The vocabulary is compiled into look-ups, so only the phrases that start with one of the words are ever loaded.
A slot is a set of phrases, and a pattern is a row of slots with gaps between them.
"""

from __future__ import annotations

from skillstack.language.lookup import LIST_KEY
from skillstack.language.tokens import is_unspaced
from skillstack.language.wording import PAUSE, STOP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from skillstack.language.lookup import Lexicon, Pattern

    Starts = dict[str, list[tuple[list[str], list[str]]]]  # For each word, the phrases it begins, and their slots.

STEM_CHARS = 3  # A phrase that starts with `word*` is filed under this many of its letters.
ENDINGS = ("*ing", "*ed")  # These match any English verb with that ending.
NEAR, FAR = 4, 9  # The words that `~` and `~~` may skip. A character of Chinese, Japanese or Korean is half a word.
_GUARD_BEFORE, _FORBID_BEFORE, _GUARD_AFTER = 4, 2, 1.5  # How many words may stand between a guard and a cue.
_GUARDS = {"asks": "not_asked", "reports": "not_so", "hints": "not_so"}


class Cue:
    """One match of a pattern, with the positions of the words where it starts and ends."""

    def __init__(self, pattern: Pattern, start: int, end: int) -> None:
        self.meaning = pattern["meaning"]
        self.form = pattern["form"]
        self.pattern = pattern["text"]
        self.start = start
        self.end = end

    def overlaps(self, other: Cue) -> bool:
        return self.start < other.end and other.start < self.end


def grammar_list(lexicon: Lexicon, name: str) -> frozenset[str]:
    """Return the folded phrases of a grammar list, in all languages."""
    return frozenset(lexicon.look_up([LIST_KEY + name]).get(LIST_KEY + name, ()))


def longest(cues: list[Cue]) -> list[Cue]:
    """Return the cues that no longer cue overlaps. "Release notes" is not about releases."""
    return [
        cue
        for cue in cues
        if not any(cue.overlaps(other) and other.end - other.start > cue.end - cue.start for other in cues)
    ]


class Scan:
    """The places in a list of words where the vocabulary's slots occur."""

    def __init__(self, words: list[str], lexicon: Lexicon, starts: Starts | None = None) -> None:
        """Find the slots in the words. Scans with the same lexicon can share `starts` as a cache."""
        self.words = words
        self._lexicon = lexicon
        self._slots: dict[str, list[tuple[int, int]]] = {}  # The start and end of each place where a slot occurs.
        self.declined: set[str] = set()  # The kinds that `cues` found refused, asked about, described or not meant.
        self.forbidden: set[str] = set()  # The declined kinds that the text forbids, as in "don't commit".
        starts = {} if starts is None else starts
        stems = {word: word[:STEM_CHARS] + "*" for word in words if word not in starts}
        filed = lexicon.look_up({*stems, *stems.values(), *ENDINGS})
        for word, stem in stems.items():
            starts[word] = list(filed.get(word, ()))
            for entry in filed.get(stem, ()):
                first_word = entry[0][0]
                if word.startswith(first_word[:-1]):  # The slice drops the `*`.
                    starts[word].append(entry)
            if word.endswith(("ing", "ed")) and len(word) > 4 and not word.endswith(("thing", "eed")):
                starts[word] += filed.get("*ed" if word.endswith("ed") else "*ing", ())
        for at, word in enumerate(words):
            for phrase, slots in starts[word]:
                if len(phrase) == 1 or self._goes_on(phrase, at):
                    for slot in slots:
                        self._slots.setdefault(slot, []).append((at, at + len(phrase)))

    def cues(self, *, with_cancelled: bool = False) -> list[Cue]:
        """Return the matches that are not negated or supposed, and that no `unless` pattern cancels."""
        by_first_slot = self._lexicon.look_up(self._slots)
        patterns = (p for group in by_first_slot.values() for p in group if all(s in self._slots for s in p["slots"]))
        found = [cue for pattern in patterns if self._is_in_its_language(pattern) for cue in self._matches(pattern)]
        if with_cancelled:
            return found
        others = [cue for cue in found if cue.form == "unless"]
        self.declined.update(other.meaning for other in others)
        return [
            cue for cue in found if not any(cue.meaning == other.meaning and cue.overlaps(other) for other in others)
        ]

    def _is_in_its_language(self, pattern: Pattern) -> bool:
        """Return True if the text may be in the pattern's language.

        Other languages borrow words such as "debug" and "commit", and their patterns must not match English text.
        """
        if pattern["language"] in ("", "en") or pattern["form"] not in _GUARDS:
            return True
        if pattern["unspaced"]:
            return is_unspaced(max(self.words)[0])
        own, english = (len(self._slots.get(f"#{language}.markers", ())) for language in (pattern["language"], "en"))
        return own >= english

    def _goes_on(self, phrase: list[str], at: int) -> bool:
        """Return True if the rest of a phrase follows its first word."""
        if at + len(phrase) > len(self.words):
            return False
        for offset in range(1, len(phrase)):
            said, wanted = self.words[at + offset], phrase[offset]
            if said != wanted and not (wanted[-1] == "*" and said.startswith(wanted[:-1])):
                return False
        return True

    def _matches(self, pattern: Pattern) -> Iterator[Cue]:
        """Yield the pattern's cues. A match that is forbidden, negated or only described is recorded as declined."""
        language, guard = pattern["language"], _GUARDS.get(pattern["form"])
        for start, end in self._slots[pattern["slots"][0]]:
            ends = {end}
            for slot, gap in zip(pattern["slots"][1:], pattern["gaps"], strict=True):
                ends = {
                    slot_end
                    for slot_start, slot_end in self._slots[slot]
                    for reached in ends
                    if reached <= slot_start and self._skips(reached, slot_start, gap, language)
                }
            end = min((last for last in ends if not pattern["closes"] or self._closes(last, language)), default=0)
            if not end:
                continue
            is_request = pattern["form"] == "asks"
            if is_request and self._is_guarded(start, end, language, "forbids"):
                self.forbidden.add(pattern["meaning"])
                self.declined.add(pattern["meaning"])
            elif (guard and self._is_guarded(start, end, language, guard)) or (
                is_request and self._is_described(start, language)
            ):
                self.declined.add(pattern["meaning"])
            elif not pattern["opens"] or self._opens(start, language):
                yield Cue(pattern, start, end)

    def _width(self, start: int, end: int) -> float:
        """Return the number of words in a range. A character of an unspaced script counts as half a word."""
        return sum(0.5 if is_unspaced(word[0]) else 1 for word in self.words[start:end])

    def _skips(self, start: int, end: int, gap: int, language: str) -> bool:
        """Return True if a gap may skip these words.

        A near gap stays within one noun phrase, and a far gap within the sentence.
        """
        if start == end:
            return True
        if end - start > 2 * gap or self._width(start, end) > gap or STOP in self.words[start:end]:
            return False
        return gap == FAR or not any(self._breaks_at(at, language) for at in range(start, end))

    def _breaks_at(self, at: int, language: str) -> bool:
        """Return True if the word at this position ends a noun phrase."""
        return self.words[at] in (STOP, PAUSE) or any(a == at for a, _ in self._slots.get(f"#{language}.breaks", ()))

    def _closes(self, end: int, language: str) -> bool:
        """Return True if a pattern that ends with `$` may end here."""
        return (
            end == len(self.words) or self._breaks_at(end, language) or self.words[end] in ("number", "md", "codename")
        )

    def _opens(self, start: int, language: str) -> bool:
        """Return True if a request can begin here: "commit", "ok commit" and "can you commit", but not "the commit"."""
        if not start or self.words[start - 1] in (STOP, PAUSE, "number"):
            return True
        if any(end == start for _, end in self._slots.get(f"#{language}.openers", ())):
            return True
        fillers = self._slots.get(f"#{language}.fillers", ())
        return any(end == start and self._opens(before, language) for before, end in fillers)

    def _is_described(self, start: int, language: str) -> bool:
        """Return True if the words here only describe something.

        In "add a button that opens a pull request", the rest of the sentence is what the button does.
        """
        return any(
            end <= start and STOP not in self.words[end:start]
            for _, end in self._slots.get(f"#{language}.describes", ())
        )

    def _is_guarded(self, start: int, end: int, language: str, guard: str) -> bool:
        """Return True if a phrase of the guard list, such as "do not", stands close before or after the match."""
        before, after, openers = (
            self._slots.get(f"#{language}.{name}", ()) for name in (guard, f"{guard}_after", "openers")
        )
        # "Do" can open a request, but not as the start of "do not".
        if guard != "not_so" and any(first == start and last > start + 1 for first, last in before):
            return True

        # "Don't forget to" is a single opener, so its "don't" forbids nothing.
        begin = min((first for first, last in openers if last == start), default=start)

        reach = _FORBID_BEFORE if guard == "forbids" else _GUARD_BEFORE

        def is_close(first: int, last: int, width: float) -> bool:
            if not 0 <= last - first <= 2 * width:
                return False
            return self._width(first, last) <= width and {STOP, PAUSE}.isdisjoint(self.words[first:last])

        for first, last in before:
            is_inside_opener = begin <= first < last < start
            if not is_inside_opener and is_close(last, start, reach):
                return True
        return any(last > end and is_close(end, max(first, end), _GUARD_AFTER) for first, last in after)
