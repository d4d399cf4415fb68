"""Edit JSON and TOML text, leaving its style and everything else in it alone."""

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
    plain = (text or "").removeprefix(BOM)
    if path.suffix == ".toml":
        return files.parse_toml(plain, path)
    return files.json_object(plain, path, unique_keys=True)


def edited(text: str | None, path: Path, edit: Edit) -> str | None:
    """The text after `edit` has changed its content. The very same text if it changed nothing."""
    before = parsed(text, path)
    plain = (text or "").removeprefix(BOM).replace("\r\n", "\n")
    if path.suffix == ".toml":
        import tomlkit

        document = tomlkit.parse(plain if plain.endswith("\n") or not plain else plain + "\n")
        edit(document)
        result = _keeping_comments(plain, tomlkit.dumps(document))
        if not _means(result, document.unwrap(), path):
            message = f"{path} is laid out in a way that cannot be edited safely, so it was left alone."
            raise SkillstackError("cannot_edit", message, "Write its dotted keys as [tables], and try again.")
    else:
        content = parsed(text, path)
        edit(content)
        indent = re.search(r"\n([ \t]++)\S", plain)
        step = indent[1] if indent else "  "
        has_comments = (bare := commented_json.plain(plain)) != plain and bare.strip()
        result = commented_json.patched(plain, content, step) if has_comments else files.to_json(content, step) + "\n"
        if not bare.strip() and plain.strip():
            result = plain.rstrip() + "\n" + result
    return text if parsed(result, path) == before else in_style_of(text, result)


def _means(text: str, intended: Json, path: Path) -> bool:
    """tomlkit can put a new table above keys, which then become that table's."""

    def filled(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: inner for key, held in value.items() if (inner := filled(held)) not in ({}, [])}

    try:
        return bool(filled(parsed(text, path)) == filled(intended))
    except SkillstackError:
        return False


def _keeping_comments(old: str, new: str) -> str:
    """tomlkit counts the comments after a table as part of it, and deletes them with it."""
    old_lines, new_lines = old.splitlines(keepends=True), new.splitlines(keepends=True)
    lines = []
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, old_lines, new_lines).get_opcodes():
        lines += new_lines[new_start:new_end]
        if kind in ("delete", "replace"):
            lines += [line for line in old_lines[start:end] if line.lstrip().startswith("#") and line not in new_lines]
    return "".join(lines)


def in_style_of(original: str | None, text: str) -> str:
    original = original or ""
    return BOM * original.startswith(BOM) + (text.replace("\n", "\r\n") if "\r\n" in original else text)


def child(parent: Any, key: str, empty: Any, path: Path) -> Any:
    """The table or list under `key`, made if it is absent."""
    if key not in parent:
        parent[key] = empty
    kind = list if isinstance(empty, list) else MutableMapping
    if not isinstance(parent[key], kind):
        expected = "a list" if kind is list else "an object"
        raise SkillstackError("invalid_settings", f"{path}: `{key}` should be {expected}.", "Mend it by hand.")
    return parent[key]


def reverted(path: Path, before: str | None, after: str | None, now: str | None) -> str | None:
    """Take back one change: to the byte if nothing happened since, and otherwise entry by entry."""
    if now == after:
        return before
    if now is None or path.suffix == ".js":  # A program that loses some of its lines no longer starts.
        return now
    if path.suffix in (".json", ".toml"):
        old, new = parsed(before, path), parsed(after, path)
        return edited(now, path, lambda content: _revert_entries(content, old, new))
    old_lines, new_lines = (before or "").splitlines(), (after or "").splitlines()
    restored = [line for line in old_lines if line not in new_lines]
    lines = []
    for line in now.splitlines():
        if line in old_lines or line not in new_lines:
            lines.append(line)
        elif restored:
            lines.append(restored.pop(0))
    return "".join(line + ("\r\n" if "\r\n" in now else "\n") for line in lines)


def _revert_entries(content: Any, old: Json, new: Json) -> None:
    for key in {**old, **new}:
        if old.get(key) == new.get(key):
            continue
        if key not in new:
            content.setdefault(key, old[key])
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
    for at in reversed(range(len(content))):
        if content[at] in new and content[at] not in old:
            del content[at]
    for item in old:
        if item not in new and item not in content:
            content.append(item)
