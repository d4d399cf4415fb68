"""JSON with comments and trailing commas, as some hosts allow it. An edit touches only the entries that change."""

import json
import re
from typing import Any

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'  # An unclosed string ends with its line, so that it is scanned only once.
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*+,|(,)(?=\s*[\]}}])")
_SPACE = " \t\r\n"  # Python knows more kinds of space than JSON does, and a comment may end in one.
_GAP = re.compile(r"[\s,:]*")
_read = json.JSONDecoder().raw_decode


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    """Replace with spaces each match in which the pattern's first group took part. Line breaks stay."""
    return pattern.sub(lambda found: re.sub(r"[^\n]", " ", found[0]) if found[1] else found[0], text)


def without_comments(text: str) -> str:
    """Return the text with its comments replaced by spaces, so that line numbers and positions stay the same."""
    return _blanked(_COMMENT, text)


def plain(text: str) -> str:
    """Return the text as standard JSON, with comments and trailing commas replaced by spaces."""
    return _blanked(_TRAILING_COMMA, without_comments(text))


def patched(text: str, new: Any, indent: str) -> str:
    """Return the text, edited so that it holds the value `new`. Each round fixes the first remaining difference."""
    while True:
        bare = plain(text)
        edits = _edits(text, bare, len(bare) - len(bare.lstrip()), new, indent)
        if not edits:
            return text
        for start, end, replacement in sorted(edits, reverse=True):
            text = text[:start] + replacement + text[end:]


def _edits(text: str, bare: str, start: int, new: Any, indent: str) -> list[tuple[int, int, str]]:
    """Return the edits that fix the first difference between the value at `start` and `new`.

    Each edit is a start, an end and a replacement. `bare` is the result of `plain(text)`.
    """
    old, end = _read(bare, start)
    line = bare[bare.rfind("\n", 0, start) + 1 : start]
    margin = "\n" + line[: len(line) - len(line.lstrip())]

    def written(value: Any) -> str:
        return json.dumps(value, indent=indent, ensure_ascii=False).replace("\n", margin)

    if old == new:
        return []
    if type(old) is not type(new) or not isinstance(old, dict | list):
        return [(start, end, _comments_in(text[start:end], margin) + written(new))]
    members = _members(bare, start, old)
    gone, added = _removed_and_added(old, new)
    if gone:
        return _removal(text, members, gone, margin + indent)
    if added:
        last = max((member[2] for member in members.values()), default=0)
        closing = len(text[: end - 1].rstrip(_SPACE))
        has_comma = not last or "," in without_comments(text)[last:closing]
        body = written(added)[1:-1].rstrip()
        if "\n" not in text[closing:end]:
            body += margin
        if has_comma:
            return [(closing, closing, body)]
        return [(last, closing, "," + text[last:closing] + body)]
    key = next(key for key in members if old[key] != new[key])
    return _edits(text, bare, members[key][1], new[key], indent)


def _removed_and_added(old: Any, new: Any) -> tuple[list[Any], Any]:
    """Compare two dicts or two lists. Return the keys or indexes to remove, and the entries to add."""
    if isinstance(old, dict):
        return [key for key in old if key not in new], {key: new[key] for key in new if key not in old}
    wanted = {json.dumps(item, sort_keys=True) for item in new}
    surplus = [at for at, item in enumerate(old) if json.dumps(item, sort_keys=True) not in wanted]
    surplus += list(range(len(new), len(old)))
    return surplus[: max(0, len(old) - len(new))], new[len(old) :]


def _members(bare: str, start: int, container: Any) -> dict[Any, tuple[int, int, int]]:
    """Map each key or list index to where its entry starts, where its value starts, and where the value ends."""
    found, at = {}, start + 1
    keys = container if isinstance(container, dict) else range(len(container))
    for key in keys:
        first = value = _after_gap(bare, at)
        if isinstance(container, dict):
            value = _after_gap(bare, _read(bare, first)[1])
        at = _read(bare, value)[1]
        found[key] = first, value, at
    return found


def _after_gap(bare: str, at: int) -> int:
    """Return the position after any spaces, commas and colons that start at `at`."""
    gap = _GAP.match(bare, at)
    return gap.end() if gap else at


def _removal(
    text: str, members: dict[Any, tuple[int, int, int]], gone: list[Any], margin: str
) -> list[tuple[int, int, str]]:
    """Return the edits that remove entries with their commas, and keep the comments inside them."""
    bare, leaving = without_comments(text), set(gone)
    edits = []
    for key in leaving:
        start, _, end = members[key]
        if comments := _comments_in(text[start:end], margin):
            edits.append((start, end, comments))
        else:
            edits.append((_start_of_space(text, bare, start), end, ""))
    losing_comma = set(leaving)
    staying = [key for key in members if key not in leaving]
    if staying and list(members)[-1] in leaving:
        losing_comma.add(staying[-1])  # This entry becomes the last one.
    for key in losing_comma:
        end = members[key][2]
        comma = bare.find(",", end, _after_gap(bare, end))
        if comma >= 0:
            edits.append((comma, comma + 1, ""))
    return edits


def _comments_in(text: str, margin: str) -> str:
    """Return the comments of a piece of JSON, each followed by a line break."""
    return "".join(found[1] + margin for found in _COMMENT.finditer(text) if found[1])


def _start_of_space(text: str, bare: str, at: int) -> int:
    """Return where the space before an entry starts.

    After a comment, return `at` itself, because a line comment needs its line break.
    """
    start = at
    while text[start - 1] in _SPACE:
        start -= 1
    follows_comment = bare[start - 1] != text[start - 1]
    return at if follows_comment else start
