"""The look-up table in which routing finds the compiled vocabulary and the models' weights."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, Protocol, TypedDict

    class Pattern(TypedDict):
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
        def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
            """Return entries of the compiled vocabulary and models."""


GATE_KEY = "#gate"  # The key for the gate's weights.
LIST_KEY = "#list "  # Before the name of a grammar list, the key for its phrases in all languages.
RARITY_KEY = "#rarity "  # Before a term, the key for its rarity in prompts. Any other term has 1.
WEIGHTS_KEY = "="  # Before a feature's name, the key for its weight in each kind of work.
