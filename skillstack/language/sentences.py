"""Functions that split a text into sentences, and a sentence at given words."""

from __future__ import annotations

from skillstack.language.tokens import fold, is_unspaced

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection

_WIDE_ENDINGS = {"。": ". ", "！": "! ", "？": "? ", "；": "; "}
_ENDINGS = (".", "!", "?", ";")
_CLOSING_MARKS = ")\"'`*"
_LONGEST_PHRASE = 3


def sentences(text: str) -> list[str]:
    """Return the sentences of a text, each with its closing mark. The end of a line ends one too."""
    if not text.isascii():
        for wide, plain in _WIDE_ENDINGS.items():
            text = text.replace(wide, plain)
    found: list[list[str]] = []
    for line in text.split("\n"):
        found.append([])
        for chunk in line.split():
            found[-1].append(chunk)
            if chunk.rstrip(_CLOSING_MARKS).endswith(_ENDINGS):
                found.append([])
    return [" ".join(chunks) for chunks in found if chunks]


def split_at(sentence: str, phrases: Collection[str]) -> list[str]:
    """Return the parts of a sentence between the given phrases, which are folded. A part may be empty."""
    if not sentence.isascii():
        for phrase in phrases:
            if is_unspaced(phrase[0]):
                sentence = sentence.replace(phrase, f" {phrase} ")
    chunks = sentence.split()
    words = [fold(chunk).rstrip(",") for chunk in chunks]
    parts: list[list[str]] = [[]]
    at = 0
    while at < len(chunks):
        lengths = (n for n in range(_LONGEST_PHRASE, 0, -1) if " ".join(words[at : at + n]) in phrases)
        length = next(lengths, 0)
        if length:
            parts.append([])
            at += length
        else:
            parts[-1].append(chunks[at])
            at += 1
    return [" ".join(part) for part in parts]
