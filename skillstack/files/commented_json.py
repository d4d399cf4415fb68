"""JSON with comments and trailing commas, as some hosts allow it. An edit touches only the entries that change."""

import json
import re
from typing import Any

_STRING = r'"(?:[^"\\\n]|\\.)*+"?'  # An unclosed one runs to the end of its line, so that it is read only once.
_COMMENT = re.compile(rf"{_STRING}|(//[^\n]*|/\*[\s\S]*?(?:\*/|\Z))")
_TRAILING_COMMA = re.compile(rf"{_STRING}|[\[{{]\s*+,|(,)(?=\s*[\]}}])")
_SPACE = " \t\r\n"  # Python knows more kinds of space than JSON does, and a comment may end in one.
_GAP = re.compile(r"[\s,:]*")
_read = json.JSONDecoder().raw_decode


def _blanked(pattern: re.Pattern[str], text: str) -> str:
    return pattern.sub(lambda found: re.sub(r"[^\n]", " ", found[0]) if found[1] else found[0], text)


def without_comments(text: str) -> str:
    """Of the same length, so that lines and places stay."""
    return _blanked(_COMMENT, text)


def plain(text: str) -> str:
    return _blanked(_TRAILING_COMMA, without_comments(text))


def patched(text: str, new: Any, indent: str) -> str:
    """Each round makes the first change that is still missing."""
    while True:
        bare = plain(text)
        edits = _edits(text, bare, len(bare) - len(bare.lstrip()), new, indent)
        if not edits:
            return text
        for start, end, replacement in sorted(edits, reverse=True):
            text = text[:start] + replacement + text[end:]


def _edits(text: str, bare: str, start: int, new: Any, indent: str) -> list[tuple[int, int, str]]:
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
    if isinstance(old, dict):
        gone, added = [key for key in old if key not in new], {key: new[key] for key in new if key not in old}
    else:
        wanted = {json.dumps(item, sort_keys=True) for item in new}
        surplus = [at for at, item in enumerate(old) if json.dumps(item, sort_keys=True) not in wanted]
        surplus += list(range(len(new), len(old)))
        gone, added = surplus[: max(0, len(old) - len(new))], new[len(old) :]
    if gone:
        return _removal(text, members, gone, margin + indent)
    if added:
        last = max((member[2] for member in members.values()), default=0)
        closing = len(text[: end - 1].rstrip(_SPACE))
        has_comma = not last or "," in without_comments(text)[last:closing]
        body = written(added)[1:-1].rstrip() + ("" if "\n" in text[closing:end] else margin)
        return [(closing, closing, body)] if has_comma else [(last, closing, "," + text[last:closing] + body)]
    key = next(key for key in members if old[key] != new[key])
    return _edits(text, bare, members[key][1], new[key], indent)


def _members(bare: str, start: int, container: Any) -> dict[Any, tuple[int, int, int]]:
    """By key or position: where each entry starts, where its value starts, and where it ends."""
    found, at = {}, start + 1
    for key in container if isinstance(container, dict) else range(len(container)):
        first = value = _after_gap(bare, at)
        if isinstance(container, dict):
            value = _after_gap(bare, _read(bare, first)[1])
        at = _read(bare, value)[1]
        found[key] = first, value, at
    return found


def _after_gap(bare: str, at: int) -> int:
    return found.end() if (found := _GAP.match(bare, at)) else at


def _removal(
    text: str, members: dict[Any, tuple[int, int, int]], gone: list[Any], margin: str
) -> list[tuple[int, int, str]]:
    """Return the edits that remove entries with their commas, and keep the comments inside them."""
    bare, leaving = without_comments(text), set(gone)
    edits = []
    for start, _, end in map(members.__getitem__, leaving):
        if comments := _comments_in(text[start:end], margin):
            edits.append((start, end, comments))
        else:
            edits.append((_start_of_space(text, bare, start), end, ""))
    last = [*members][-1]
    for key in leaving | set([key for key in members if key not in leaving][-1:]):
        end = members[key][2]
        comma = bare.find(",", end, _after_gap(bare, end))
        if comma >= 0 and (key in leaving or last in leaving):
            edits.append((comma, comma + 1, ""))
    return edits


def _comments_in(text: str, margin: str) -> str:
    """Return the comments of a piece of JSON, each followed by a line break."""
    return "".join(found[1] + margin for found in _COMMENT.finditer(text) if found[1])


def _start_of_space(text: str, bare: str, at: int) -> int:
    """Return where the space before an entry starts. After a comment it stays, as a line comment needs its break."""
    start = at
    while text[start - 1] in _SPACE:
        start -= 1
    follows_comment = bare[start - 1] != text[start - 1]
    return at if follows_comment else start
