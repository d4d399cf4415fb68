"""A measure of how alike the descriptions of two skills are."""

import math
from collections import Counter, defaultdict

# Neighbours are found through a description's rarest words, to avoid comparing every pair of skills.
_RAREST = 12
_MAX_HOLDERS = 200
_NEIGHBOURS = 4


class Descriptions:
    """An index of the words in skill descriptions, used to find similar ones."""

    def __init__(self, words: dict[int, set[str]]) -> None:
        self.words = words
        self.holders: dict[str, list[int]] = defaultdict(list)
        for number, held in words.items():
            for word in held:
                self.holders[word].append(number)
        # Count at least 20 skills, so that a shared word still has weight in a very small library.
        self.weights = {word: math.log(1 + max(len(words), 20) / len(ids)) ** 2 for word, ids in self.holders.items()}
        self.norms = {number: math.sqrt(sum(map(self.weights.__getitem__, held))) for number, held in words.items()}

    def likeness(self, first: int, second: int) -> float:
        """Return the cosine similarity of two descriptions that share a word."""
        shared_weight = sum(self.weights[word] for word in self.words[first] & self.words[second])
        return shared_weight / self.norms[first] / self.norms[second]

    def nearest(self, number: int) -> list[tuple[int, float]]:
        """Return the ids and cosine similarities of the most similar descriptions, best first."""
        held = self.words.get(number, set())
        shared = [word for word in held if len(self.holders[word]) > 1]
        shared.sort(key=lambda word: (len(self.holders[word]), word))
        votes = Counter[int]()
        for word in shared[:_RAREST]:
            votes.update(self.holders[word][:_MAX_HOLDERS])
        del votes[number]
        likeness = {other: self.likeness(number, other) for other, _ in votes.most_common(3 * _NEIGHBOURS)}
        return sorted(likeness.items(), key=lambda pair: -pair[1])[:_NEIGHBOURS]
