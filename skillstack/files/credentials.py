"""Masking of credentials in text that is about to be shown or committed."""

import re
from collections.abc import Iterator
from functools import cache

MASK = "********"
_PIECE_CHARS = 1000  # Some detect-secrets patterns are slow on long text, so they get overlapping pieces.
_RANDOM_BITS = 4.5  # This is the limit of detect-secrets for Base64, in bits of entropy per character.
_RANDOM_WORD = re.compile(r"(?<![\w+/=.~-])[A-Za-z0-9][A-Za-z0-9+/=_-]{23,}")
# detect-secrets misses names such as GITHUB_TOKEN, and values without quotes.
_NAMED_VALUE = re.compile(
    r"""(?ix)
    (?: (?:[_-]|api|access|auth|private) (?:key|token) | ["']token | \btoken(?==) | secret | passw(?:or)?d
      | [_-](?:pass|pwd|pat) | authorization )
    ["']?[ \t]{0,3} [:=] [ \t]{0,3} (?: "([^"\n]{1,500})" | '([^'\n]{1,500})' | (?:(?:bearer|basic)\ )?([^\s"',;&{[]+) )
    | --(?:password|token|api-key)\ (\S+) | \bbearer\ ([\w.~+/=-]{16,})
    | \ (?:-u|--user)[ =]["']?[^\s:]{1,100}:([^\s"']+)
    """
)


def masked(text: str) -> str:
    """Return the text with each password, key and token replaced by stars."""
    parts, done = [], 0
    for start, end in sorted(_places(text)):
        if start >= done:
            parts += [text[done:start], MASK]
        done = max(done, end)
    return "".join([*parts, text[done:]])


def has_known_key(text: str) -> bool:
    """Return True if the text holds a key in the format of a well-known service."""
    pieces = (text[start : start + 2 * _PIECE_CHARS] for start in range(0, len(text), _PIECE_CHARS))
    return any(pattern.search(piece) for piece in pieces for pattern in _known_formats())


def _places(text: str) -> Iterator[tuple[int, int]]:
    """Yield the start and the end of each credential."""
    from detect_secrets.plugins.basic_auth import BasicAuthDetector
    from detect_secrets.plugins.high_entropy_strings import Base64HighEntropyString

    for found in _NAMED_VALUE.finditer(text):
        yield found.span(found.lastindex or 0)
    entropy = Base64HighEntropyString().calculate_shannon_entropy
    for found in _RANDOM_WORD.finditer(text):
        if entropy(found[0]) > _RANDOM_BITS:
            yield found.span()
    for start in range(0, len(text), _PIECE_CHARS):
        end = start + 2 * _PIECE_CHARS
        for pattern in BasicAuthDetector.denylist:
            yield from (found.span(1) for found in pattern.finditer(text, start, end))
        for pattern in _known_formats():
            yield from (found.span() for found in pattern.finditer(text, start, end))


@cache
def _known_formats() -> list[re.Pattern[str]]:
    """Return the detect-secrets patterns for the keys of well-known services."""
    from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
    from detect_secrets.plugins.base import RegexBasedDetector

    # `_places` handles basic authentication separately, and an IP address is not a credential.
    skipped = ("BasicAuthDetector", "IPPublicDetector")
    detectors: dict[str, type] = get_mapping_from_secret_type_to_class()
    patterns: list[re.Pattern[str]] = []
    for detector_class in detectors.values():
        if detector_class.__name__ in skipped:
            continue
        detector = detector_class()
        if isinstance(detector, RegexBasedDetector):
            patterns.extend(detector.denylist)
    return patterns
