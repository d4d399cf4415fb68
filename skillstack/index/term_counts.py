"""The counted terms of one field of a skill."""

from array import array
from collections import Counter
from typing import NamedTuple


class TermCounts(NamedTuple):
    """The different terms of a text and how often each occurs, in a form that is quick to send between processes."""

    terms: str
    counts: "array[int]"
    length: int

    @classmethod
    def of(cls, counts: Counter[str]) -> "TermCounts":
        return cls(" ".join(counts), array("I", list(counts.values())), counts.total())
