"""The rarity of a term, from 0 to 1. A rarer term says more about a text."""

import math

from skillstack.language.tokens import is_unspaced
from skillstack.language.word_frequency import TERMS_BY_RARITY

# A term's rarity blends its IDF with its rarity in programmers' talk. IDF's share grows with the
# library and is half of LIBRARY_SHARE at LIBRARY_TRUST skills.
LIBRARY_SHARE = 0.8
LIBRARY_TRUST = 12
UNSPACED_RARITY = 0.8  # This is the rarity of every pair of Chinese, Japanese or Korean characters.


class _Rarities(dict[str, float]):
    """The general rarity of each term, filled in on demand.

    A prompt needs few terms, and building the whole table takes a millisecond.
    """

    _is_whole = False

    def __missing__(self, term: str) -> float:
        if len(self) > _FEW and not self._is_whole:
            self._is_whole = True
            self.update({known: tenths / 10 for tenths, listed in reversed(_LEVELS) for known in listed.split()})
            return self[term]
        if is_unspaced(term[0]):
            self[term] = UNSPACED_RARITY
        elif self._is_whole:
            self[term] = 1.0
        else:
            levels = (tenths / 10 for tenths, listed in _LEVELS if f" {term} " in listed)
            self[term] = next(levels, 1.0)
        return self[term]


_FEW = 100
_LEVELS = [(tenths, listed.replace("\n", " ")) for tenths, listed in TERMS_BY_RARITY.items()]
# This gives a term's rarity in programmers' everyday talk. It is the same on every machine, whatever is installed.
general_rarity = _Rarities().__getitem__


def idf(holders: int, size: int) -> float:
    """Return the IDF of a term that `holders` of `size` skills hold.

    It is 1 for a term that one skill holds. Unlike Okapi's IDF, it is never negative in a small library.
    """
    return math.log((size + 1) / (holders + 0.5)) / math.log((size + 1) / 1.5)


def rarity(term: str, holders: int, size: int) -> float:
    """Return a term's rarity as a blend of its IDF in the library and its general rarity."""
    share = LIBRARY_SHARE * size / (size + LIBRARY_TRUST)
    return share * idf(holders, size) + (1 - share) * general_rarity(term)
