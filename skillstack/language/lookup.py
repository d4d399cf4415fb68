"""The look-up table in which routing finds the compiled vocabulary and the models' weights."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Protocol, TypedDict

    class Pattern(TypedDict):
        """A compiled pattern of the vocabulary: a row of slots, and how many words may stand between them."""

        meaning: str  # A kind of work, or a technology.
        form: str
        text: str
        language: str
        slots: list[str]
        gaps: list[int]
        opens: bool
        closes: bool
        unspaced: bool

    class Lexicon(Protocol):
        """A table of the compiled vocabulary and the models' weights."""

        def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
            """Return entries of the compiled vocabulary and models."""


GATE_KEY = "#gate"  # This key gives the gate's weights.
LIST_KEY = "#list "  # This prefix plus the name of a grammar list gives its phrases in all languages.
RARITY_KEY = "#rarity "  # This prefix plus a term gives its rarity in prompts. A term with no entry has rarity 1.
WEIGHTS_KEY = "="  # This prefix plus a feature's name gives its weight for each kind of work.
