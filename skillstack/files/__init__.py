"""Functions that read users' files. Each error names the file, the line and the cause."""

import codecs
import glob
import json
import os
import re
import stat
import tomllib
from pathlib import Path
from typing import Any

from skillstack import limits, locations
from skillstack.errors import SkillstackError
from skillstack.files import commented_json
from skillstack.host_specs import SPECS

Json = dict[str, Any]

# tomllib's time and memory grow with the square of the number of parts in a key.
_DEEP_TOML_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){30}""")


def read_bytes(path: Path, limit: int = limits.SETTINGS_BYTES) -> bytes:
    """Return a file's bytes. Raise an error unless it is a readable regular file of at most `limit` bytes."""
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise SkillstackError("not_a_file", f"{path} is not a regular file.", "Put a text file there.")
        if status.st_size > limit:
            raise SkillstackError(
                "too_large", f"{path} has {status.st_size:,} bytes; the limit is {limit:,}.", "Make it smaller."
            )
        with path.open("rb") as file:
            return file.read(status.st_size + 1)
    except OSError as error:
        raise SkillstackError(
            "unreadable", f"Cannot read {path}: {error.strerror}.", "Check the path and its permissions."
        ) from error


def runs(path: Path) -> bool:
    """Return True if a file has its owner's run bit, which is the one that git records."""
    return os.path.isfile(path) and bool(path.stat().st_mode & stat.S_IXUSR)


def matching(folder: Path, pattern: str) -> list[Path]:
    """Return the sorted paths in a folder that match a glob. Folders that cannot be entered are skipped."""
    return sorted(folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True, include_hidden=True))


def closed_folder(path: Path) -> Path | None:
    """Return the folder at or above a path that this user may not enter, if there is one."""
    for folder in (path, *path.parents):
        if os.path.isdir(folder) and not os.access(folder, os.X_OK):
            return folder
    return None


def decode(data: bytes, path: Path) -> str:
    """Return UTF-8 bytes as text, without a byte order mark. `path` is only for error messages."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise SkillstackError("utf16", f"{path} is UTF-16 text, as PowerShell's `>` writes it.", "Save it as UTF-8.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise SkillstackError("not_utf8", f"{path}, line {line}: not UTF-8 text.", "Save it as UTF-8.") from error


def read_text(path: Path, limit: int = limits.SETTINGS_BYTES) -> str:
    return decode(read_bytes(path, limit), path)


def parse_json(text: str, path: Path, first_line: int = 1, *, unique_keys: bool = False) -> Any:
    """Return the value in JSON text. `path` and `first_line` tell error messages where the text comes from."""

    def without_repeats(pairs: list[tuple[str, Any]]) -> Json:
        table: Json = {}
        for key, value in pairs:
            if key in table:
                raise SkillstackError("duplicate_key", f"{path}: the key {key!r} appears twice.", "Keep one.")
            table[key] = value
        return table

    try:
        return json.loads(text, object_pairs_hook=without_repeats if unique_keys else None)
    except json.JSONDecodeError as error:
        _refuse_conflict(text, path)
        at, cause, fix = _json_fault(text, error)
        line = first_line + text.count("\n", 0, at)
        raise SkillstackError("invalid_json", f"{path}, line {line}: not valid JSON ({cause}).", fix) from error
    except (RecursionError, ValueError) as error:
        raise SkillstackError("invalid_json", f"{path}: a value is too deep or too long.", "Simplify it.") from error


def _refuse_conflict(text: str, path: Path) -> None:
    """Raise an error if the text holds git's conflict markers."""
    if marker := re.search(r"(?m)^<{7}(?: |\r?$)", text):
        line = text.count("\n", 0, marker.start()) + 1
        raise SkillstackError("merge_conflict", f"{path} has a merge conflict at line {line}.", "Resolve it.")


def _json_fault(text: str, error: json.JSONDecodeError) -> tuple[int, str, str]:
    """Return the position, the cause and the fix of a JSON syntax error.

    The parser only says what it expected. For common mistakes, this says what is there instead.
    """
    rest, before = text[error.pos :], text[: error.pos].rstrip()
    if rest.startswith(("//", "/*", "#")):
        return error.pos, "a comment", "This file cannot hold comments. Remove it."
    if (before.endswith(",") and rest.startswith(("]", "}"))) or "trailing comma" in error.msg:
        comma_at = len(before.removesuffix(","))
        return comma_at, "a trailing comma", "Remove the comma after the last entry."
    if rest.startswith(("'", "“", "‘")):
        return error.pos, "the wrong kind of quotation mark", 'Use straight double quotes (").'
    return error.pos, error.msg, "Fix that line."


def allows_comments(path: Path) -> bool:
    """Return True if this is a host's JSON file in which that host accepts comments."""
    named = (os.environ.get(variable) for spec in SPECS.values() for variable in spec.variables)
    if str(path) in (os.path.abspath(given) for given in named if given):  # A variable can name a file of any name.
        return True
    return any(
        path.name.startswith(spec.name)
        or path.parent.name in (spec.home_folder, spec.system_folder or spec.home_folder)
        or str(path.parent) == locations.host_home(spec)
        for spec in SPECS.values()
        if path.name in spec.commented_files
    )


def json_object(text: str, path: Path, *, unique_keys: bool = False) -> Json:
    """Return the JSON object in a file's text. Blank text counts as an empty object."""
    text = commented_json.plain(text) if allows_comments(path) else text
    value = parse_json(text, path, unique_keys=unique_keys) if text.strip() else {}
    if not isinstance(value, dict):
        raise SkillstackError("invalid_json", f"{path}: expected a JSON object.", "Wrap its content in { }.")
    return value


def json_lines(text: str, path: Path) -> list[tuple[int, Any]]:
    """Return the line number and the value of each non-blank line of JSON Lines text."""
    lines = enumerate(text.split("\n"), 1)
    return [(number, parse_json(line, path, number)) for number, line in lines if line.strip()]


def parse_toml(text: str, path: Path) -> Json:
    if _DEEP_TOML_KEY.search(text):
        raise SkillstackError("invalid_toml", f"{path}: a key has over 30 parts.", "Simplify it.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        _refuse_conflict(text, path)
        raise SkillstackError("invalid_toml", f"{path}: not valid TOML: {error}.", "Fix that line.") from error


def read_settings(path: Path) -> Json:
    """Return the content of a JSON or TOML file, or an empty dict if the file is missing."""
    if not os.path.exists(path):
        return {}
    text = read_text(path)
    return parse_toml(text, path) if path.suffix == ".toml" else json_object(text, path)


def peek_settings(path: Path) -> Json:
    """Return the content of a settings file, or an empty dict if it is missing or broken.

    The hosts also continue without a broken file. `doctor` reports it.
    """
    try:
        return read_settings(path)
    except (SkillstackError, OSError):
        return {}


def table(value: Any, *keys: str) -> Json:
    """Return the dict found by following `keys`, or an empty one if a value on the way is not a dict."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    """Return a setting as a list. The setting may be a list, one value or None."""
    if value is None:
        return []
    return value if isinstance(value, list) else [value]


def to_json(value: Any, indent: int | str | None = 2) -> str:
    """Return readable JSON. A lone surrogate is written as an escape, because UTF-8 cannot hold it."""
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    return text if text.isascii() else re.sub("[\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def require_version(document: Json, key: str, newest: int, path: Path) -> None:
    """Raise an error if the format version under `key` is higher than `newest`."""
    version = document.get(key)
    if isinstance(version, int) and version > newest:
        raise SkillstackError(
            "newer_format",
            f"{path} comes from a newer skillstack ({key} {version}; this one reads up to {newest}).",
            "Upgrade skillstack. The file was left as it is.",
        )


def bundled(name: str) -> Path:
    """Return the path of bundled schemas, templates or examples.

    They are inside the package when it is installed, and beside it in a checkout.
    """
    package = Path(__file__).parent.parent
    return package / "data" / name if os.path.isdir(package / "data") else package.parent / name
