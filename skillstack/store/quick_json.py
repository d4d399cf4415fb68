"""JSON through the standard library's C module. Importing `json` loads `re`, which takes 20% of a prompt's time."""

from __future__ import annotations

from _json import encode_basestring_ascii, make_scanner

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


class _Settings:
    """The attributes of a `json.JSONDecoder` that the C scanner reads."""

    strict = True
    object_hook = object_pairs_hook = array_hook = None
    parse_float = parse_constant = float
    parse_int = int


_scan = make_scanner(_Settings())  # type: ignore[arg-type]


def loads(text: str) -> Any:
    text = text.strip(" \t\r\n")
    try:
        value, end = _scan(text, 0)
    except (StopIteration, SystemError) as error:  # The scanner's usual error class is in `json`, which is not loaded.
        raise ValueError("not valid JSON") from error
    if end < len(text):
        raise ValueError("text after the JSON")
    return value


def dumps(value: str | dict[str, Any]) -> str:
    """Return ASCII JSON for a string, or for nested dicts of strings."""
    if isinstance(value, str):
        return encode_basestring_ascii(value)
    return "{" + ", ".join(f"{dumps(key)}: {dumps(inner)}" for key, inner in value.items()) + "}"
