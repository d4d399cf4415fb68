"""How much a term tells, from 0 to 1."""

import math

from skillstack.routing import weights
from skillstack.routing.tokens import is_unspaced
from skillstack.routing.word_frequency import TERMS_BY_RARITY

_COMMON: dict[str, float] = {}
for _tenths, _terms in TERMS_BY_RARITY.items():
    _COMMON.update(dict.fromkeys(_terms.split(), _tenths / 10))


def general_rarity(term: str) -> float:
    """In programmers' everyday talk. The same on every machine, whatever is installed."""
    return _COMMON.get(term) or (weights.UNSPACED_RARITY if is_unspaced(term[0]) else 1.0)


def idf(holders: int, size: int) -> float:
    """Never negative, unlike Okapi's in a small library, and 1 for a term that one skill holds."""
    return math.log((size + 1) / (holders + 0.5)) / math.log((size + 1) / 1.5)


def rarity(term: str, holders: int, size: int) -> float:
    share = weights.LIBRARY_SHARE * size / (size + weights.LIBRARY_TRUST)
    return share * idf(holders, size) + (1 - share) * general_rarity(term)
