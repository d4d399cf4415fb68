"""JSON straight from the standard library's C core. Importing `json` loads `re`: a fifth of a prompt's time."""

from __future__ import annotations

from _json import encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Settings:
    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = make_scanner(_Settings())  # type: ignore[arg-type]


def loads(text: str) -> Any:
    text = text.strip(" \t\r\n")
    try:
        value, end = _scan(text, 0)
    except (StopIteration, SystemError) as error:  # Its own error class lives in `json`.
        raise ValueError("not valid JSON") from error
    if end < len(text):
        raise ValueError("text after the JSON")
    return value


def dumps(value: str | dict[str, Any]) -> str:
    """Text, or objects of it, in ASCII."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    return "{" + ", ".join(f"{dumps(key)}: {dumps(inner)}" for key, inner in value.items()) + "}"
