"""The subjects that a search describes by a goal or a symptom, with none of their own terms."""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from pathlib import Path

from skillstack.language import tokens
from skillstack.language.rarity import general_rarity, idf

SITUATIONS = Path(__file__).with_name("situations.txt")
MOST_SITUATIONS = 3
MOST_CLUES = 100  # The rest of a longer query is not read.
MAIN_WORDS = 3  # A line is measured against this many of the query's rarest words, so a long query can match too.
UNKNOWN_WORD = 2.0  # The weight of a word that no line has. It is high, because such a query is often off topic.
SHARED_PAIR = 0.7  # Two words that are neighbours in the query and in a line add this share of their rarity.
WHOLE_PHRASE = 0.5  # The words of a phrase gain this share if the query has all of them.
LONE_WORD = 0.5  # A line keeps this share if it has only one word of the query.
ARTICLES = ("a", "an", "the")  # These make no pair, because "the house" says no more than "house".


@dataclass
class Situation:
    """A subject that a search may describe."""

    subjects: list[str]  # The ways in which skills name it.
    likeness: float  # About 1 if its line has the query's main words, and more if it has them in the same order.


def described_by(query: str) -> list[Situation]:
    """Return the situations that are most like the query, best first."""
    terms = _weights([term for term in tokens.terms(query) if term.isascii()])
    if not terms:
        return []
    for term in terms:
        terms[term] *= (1 + general_rarity(term)) / 2
    # Pairs keep their small words, because "went down" and "too much" depend on them.
    stems = map(tokens.stem, tokens.words(query))
    pairs = _weights([f"{first} {second}" for first, second in pairwise(stems) if first not in ARTICLES])
    main_weight = sum(sorted(terms.values(), reverse=True)[:MAIN_WORDS])
    situations = []
    for line, line_stems in _lines().items():
        if score := _score(line_stems, terms, pairs):
            situations.append(Situation(line.partition(":")[0].split(", "), score / main_weight))
    return sorted(situations, key=lambda situation: -situation.likeness)[:MOST_SITUATIONS]


def _weights(clues: list[str]) -> dict[str, float]:
    """Return the rarity of each term, or pair of stems, among the lines."""
    weights = {}
    for clue in clues[:MOST_CLUES]:
        spaced = f" {clue} "
        holders = sum(spaced in stems for stems in _lines().values())
        weights[clue] = idf(holders, len(_lines())) if holders else UNKNOWN_WORD
    return weights


def _score(stems: str, terms: dict[str, float], pairs: dict[str, float]) -> float:
    """Return the weight of what a line shares with the query."""
    shared = {term: weight for term, weight in terms.items() if f" {term} " in stems}
    if not shared:
        return 0.0
    shared_pairs = [weight for pair, weight in pairs.items() if f" {pair} " in stems]
    phrases = [set(phrase.split()) - _small_words() for phrase in stems.partition(":")[2].split(",")]
    whole = [sum(shared[term] for term in sorted(phrase)) for phrase in phrases if phrase.issubset(shared)]
    score = sum(shared.values()) + SHARED_PAIR * sum(shared_pairs) + WHOLE_PHRASE * max(whole, default=0.0)
    return score if len(shared) + len(shared_pairs) > 1 else score * LONE_WORD


@cache
def _small_words() -> set[str]:
    """Return the stems of the words that are no terms, with what is left of "can't", "it's" and "I'm"."""
    return {"t", "s", "m", *map(tokens.stem, tokens.STOP_WORDS)}


@cache
def _lines() -> dict[str, str]:
    """Return each line with the stems of its words. Each stem, comma and colon has a space on both sides."""
    lines = {}
    for line in SITUATIONS.read_text(encoding="utf-8").splitlines():
        if line and not line.startswith("#"):
            words = line.lower().replace("'", " ").replace(",", " ,").replace(":", " :").split()
            lines[line] = f" {' '.join(map(tokens.stem, words))} "
    return lines
