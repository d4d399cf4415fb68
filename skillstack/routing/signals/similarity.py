"""Comparisons of a request with what people wrote: example prompts, intents and trigger phrases."""

from __future__ import annotations

import math

from skillstack.language.rarity import general_rarity
from skillstack.language.tokens import terms
from skillstack.routing import weights

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

# These words fit any work, so an intent made of them says nothing.
_VAGUE_WORDS = """
    main primary secondary general generic default common usual regular routine daily weekly everyday
    task work job thing stuff misc miscellaneous everything anything something help helper assist support
    project workflow process step core basic extra good better best improve quality
    review check write make create get handle use run fix update change add new
"""


def similarity(first: Collection[str], second: Collection[str]) -> float:
    """Return the cosine similarity of two sets of terms, weighted by general rarity."""
    shared = sum(general_rarity(term) for term in first if term in second)
    if not shared:
        return 0.0
    return shared / math.sqrt(sum(map(general_rarity, first)) * sum(map(general_rarity, second)))


def nearest(request: Collection[str], examples: Iterable[Collection[str]]) -> float:
    """Return the request's similarity to the most similar example, or 0 if there is none."""
    return max((similarity(example, request) for example in examples), default=0.0)


def holds_half(request: Collection[str], example: Collection[str]) -> bool:
    """Return True if the request has at least half of the example's terms, weighted by general rarity."""
    shared = sum(general_rarity(term) for term in example if term in request)
    return 2 * shared >= sum(map(general_rarity, example))


def is_vague(text: str) -> bool:
    """Return True if the text has only words that fit any work."""
    return set(terms(_VAGUE_WORDS)).issuperset(terms(text))


def intent_terms(intent: str) -> list[str]:
    """Return the terms by which an intent matches. A vague intent, or a single common word, has none."""
    found = list(dict.fromkeys(terms(intent)))
    is_distinctive = not is_vague(intent) and (len(found) > 1 or general_rarity(found[0]) >= weights.LONE_WORD_RARITY)
    return found if is_distinctive else []


def states_intent(request: Collection[str], intent: list[str], request_length: int) -> bool:
    """Return True if the request holds most of the intent's terms. A one-word intent needs a short request."""
    present = [term for term in intent if term in request]
    if len(present) < 2:
        return len(intent) == len(present) == 1 and request_length <= weights.LONE_WORD_TERMS
    return sum(map(general_rarity, present)) >= weights.INTENT_SHARE * sum(map(general_rarity, intent))


def holds_phrase(request: Collection[str], phrase: list[str]) -> bool:
    """Return True if the request holds every term of the phrase, in any order."""
    return bool(phrase) and all(term in request for term in phrase)
