"""Edits to JSON and TOML text that keep its style and all other content."""

import difflib
import re
from collections.abc import Callable, MutableMapping
from pathlib import Path
from typing import Any

from skillstack import files
from skillstack.changes.plan import BOM
from skillstack.errors import SkillstackError
from skillstack.files import Json, commented_json

Edit = Callable[[Any], object]


def parsed(text: str | None, path: Path) -> Json:
    """Return the content of JSON or TOML text. The suffix of `path` decides the format."""
    plain = (text or "").removeprefix(BOM)
    if path.suffix == ".toml":
        return files.parse_toml(plain, path)
    return files.json_object(plain, path, unique_keys=True)


def edited(text: str | None, path: Path, edit: Edit) -> str | None:
    """Return the text after `edit` has changed its content. If the content is unchanged, return the same text."""
    before = parsed(text, path)
    plain = (text or "").removeprefix(BOM).replace("\r\n", "\n")
    if path.suffix == ".toml":
        result = _edited_toml(plain, path, edit)
    else:
        content = parsed(text, path)
        edit(content)
        result = _updated_json(plain, content)
    return text if parsed(result, path) == before else in_style_of(text, result)


def _edited_toml(text: str, path: Path, edit: Edit) -> str:
    """Return TOML text after an edit. Raise an error if the new text would not hold the edited content."""
    import tomlkit

    document = tomlkit.parse(text if text.endswith("\n") or not text else text + "\n")
    edit(document)
    result = _keeping_comments(text, tomlkit.dumps(document))
    if not _parses_to(result, document.unwrap(), path):
        message = f"{path} is laid out in a way that cannot be edited safely, so it was left alone."
        raise SkillstackError("cannot_edit", message, "Write its dotted keys as [tables], and try again.")
    return result


def _updated_json(text: str, content: Json) -> str:
    """Return JSON text that holds `content`, with the indentation and the comments of `text`."""
    first_indented = re.search(r"\n([ \t]++)\S", text)
    indent = first_indented[1] if first_indented else "  "
    bare = commented_json.plain(text)
    if bare != text and bare.strip():
        return commented_json.patched(text, content, indent)
    result = files.to_json(content, indent) + "\n"
    has_only_comments = text.strip() and not bare.strip()
    return text.rstrip() + "\n" + result if has_only_comments else result


def _parses_to(text: str, intended: Json, path: Path) -> bool:
    """Return True if the text holds the intended content, ignoring empty tables and lists.

    tomlkit can put a new table above existing keys, which then become part of that table.
    """
    try:
        return bool(_without_empty(parsed(text, path)) == _without_empty(intended))
    except SkillstackError:
        return False


def _without_empty(value: Any) -> Any:
    """Return a value without the keys that hold an empty table or list, in nested tables too."""
    if not isinstance(value, dict):
        return value
    cleaned = {key: _without_empty(inner) for key, inner in value.items()}
    return {key: inner for key, inner in cleaned.items() if inner not in ({}, [])}


def _keeping_comments(old: str, new: str) -> str:
    """Return `new` with the comment lines of `old` that it lost.

    tomlkit treats the comments after a table as part of that table, and deletes them with it.
    """
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    lines = []
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        lines += new_lines[new_start:new_end]
        if kind in ("delete", "replace"):
            lines += [line for line in old_lines[start:end] if line.lstrip().startswith("#") and line not in new_lines]
    return "".join(lines)


def in_style_of(original: str | None, text: str) -> str:
    """Return the text with the line endings and the byte order mark of `original`."""
    original = original or ""
    if "\r\n" in original:
        text = text.replace("\n", "\r\n")
    return BOM + text if original.startswith(BOM) else text


def child(parent: Any, key: str, empty: Any, path: Path) -> Any:
    """Return the table or list under `key`. If the key is missing, set it to `empty` first."""
    if key not in parent:
        parent[key] = empty
    kind = list if isinstance(empty, list) else MutableMapping
    if not isinstance(parent[key], kind):
        expected = "a list" if kind is list else "an object"
        raise SkillstackError("invalid_settings", f"{path}: `{key}` should be {expected}.", "Fix it by hand.")
    return parent[key]


def reverted(path: Path, before: str | None, after: str | None, now: str | None) -> str | None:
    """Return the text `now` with the change from `before` to `after` undone.

    If the file has not changed since, the result is exactly `before`. Otherwise each entry or line is undone
    separately.
    """
    if now == after:
        return before
    if now is None or path.suffix == ".js":  # A program that loses some of its lines no longer starts.
        return now
    if path.suffix in (".json", ".toml"):
        old, new = parsed(before, path), parsed(after, path)
        return edited(now, path, lambda content: _revert_entries(content, old, new))
    return _reverted_lines(before or "", after or "", now)


def _reverted_lines(before: str, after: str, now: str) -> str:
    """Return `now` without the lines that a change added. Lines that the change removed take their places."""
    old_lines, new_lines = before.splitlines(), after.splitlines()
    restored = [line for line in old_lines if line not in new_lines]
    lines = []
    for line in now.splitlines():
        if line in old_lines or line not in new_lines:
            lines.append(line)
        elif restored:
            lines.append(restored.pop(0))
    line_end = "\r\n" if "\r\n" in now else "\n"
    return "".join(line + line_end for line in lines)


def _revert_entries(content: Any, old: Json, new: Json) -> None:
    """Undo in `content` the differences between `old` and `new`. Values that were changed later stay."""
    for key in {**old, **new}:
        if old.get(key) == new.get(key):
            continue
        if key not in new:
            content.setdefault(key, old[key])
        elif isinstance(old.get(key), str) and isinstance(new[key], dict) and isinstance(content.get(key), dict):
            # A short form, such as "ask", was written out as a table. The entries that hold its value stay.
            written_out = {name: value for name, value in new[key].items() if value == old[key]}
            _revert_entries(content[key], written_out, new[key])
            if content[key] == written_out:
                content[key] = old[key]
        elif isinstance(new[key], dict) and isinstance(content.get(key), MutableMapping):
            _revert_entries(content[key], files.table(old, key), new[key])
        elif isinstance(new[key], list) and isinstance(content.get(key), list):
            _revert_items(content[key], files.items(old.get(key)), new[key])
        elif content.get(key) == new[key]:
            if key in old:
                content[key] = old[key]
            else:
                del content[key]
        if key not in old and isinstance(content.get(key), MutableMapping | list) and not content[key]:
            del content[key]


def _revert_items(content: list[Any], old: list[Any], new: list[Any]) -> None:
    """Remove from `content` the items that `new` added to `old`, and put back those that it removed."""
    for at in reversed(range(len(content))):
        if content[at] in new and content[at] not in old:
            del content[at]
    for item in old:
        if item not in new and item not in content:
            content.append(item)
