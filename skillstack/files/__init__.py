"""Read users' files. A fault names the file, the line and the cause."""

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

# tomllib's time and memory grow with the square of a key's parts.
_DEEP_TOML_KEY = re.compile(r"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){30}""")


def read_bytes(path: Path, limit: int = limits.SETTINGS_BYTES) -> bytes:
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


def matching(folder: Path, pattern: str) -> list[Path]:
    """Return the paths in a folder that match a glob, sorted. A folder that cannot be entered holds none."""
    return sorted(folder / name for name in glob.glob(pattern, root_dir=folder, recursive=True, include_hidden=True))


def closed_folder(path: Path) -> Path | None:
    """Return the folder at or above a path that this user may not enter, if there is one."""
    return next((up for up in (path, *path.parents) if os.path.isdir(up) and not os.access(up, os.X_OK)), None)


def decode(data: bytes, path: Path) -> str:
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
        where = f"{path}, line {text.count(chr(10), 0, at) + first_line}"
        raise SkillstackError("invalid_json", f"{where}: not valid JSON ({cause}).", fix) from error
    except (RecursionError, ValueError) as error:
        raise SkillstackError("invalid_json", f"{path}: a value is too deep or too long.", "Simplify it.") from error


def _refuse_conflict(text: str, path: Path) -> None:
    """Raise an error if the text holds git's conflict markers."""
    if marker := re.search(r"(?m)^<{7}(?: |\r?$)", text):
        line = text.count("\n", 0, marker.start()) + 1
        raise SkillstackError("merge_conflict", f"{path} has a merge conflict at line {line}.", "Resolve it.")


def _json_fault(text: str, error: json.JSONDecodeError) -> tuple[int, str, str]:
    """The parser reports what it expected after a stray comma or at a comment. Say what is there."""
    rest, before = text[error.pos :], text[: error.pos].rstrip()
    if rest.startswith(("//", "/*", "#")):
        return error.pos, "a comment", "This file cannot hold comments. Remove it."
    if (before.endswith(",") and rest.startswith(("]", "}"))) or "trailing comma" in error.msg:
        return len(before) - before.endswith(","), "a trailing comma", "Remove the comma after the last entry."
    if rest.startswith(("'", "“", "‘")):
        return error.pos, "the wrong kind of quotation mark", 'Use straight double quotes (").'
    return error.pos, error.msg, "Mend that line."


def allows_comments(path: Path) -> bool:
    return any(
        path.name.startswith(spec.name)
        or path.parent.name == spec.home_folder
        or str(path.parent) == locations.host_home(spec)
        for spec in SPECS.values()
        if path.name in spec.commented_files
    )


def json_object(text: str, path: Path, *, unique_keys: bool = False) -> Json:
    text = commented_json.plain(text) if allows_comments(path) else text
    value = parse_json(text, path, unique_keys=unique_keys) if text.strip() else {}
    if not isinstance(value, dict):
        raise SkillstackError("invalid_json", f"{path}: expected a JSON object.", "Wrap its content in { }.")
    return value


def json_lines(text: str, path: Path) -> list[tuple[int, Any]]:
    lines = enumerate(text.split("\n"), 1)
    return [(number, parse_json(line, path, number)) for number, line in lines if line.strip()]


def parse_toml(text: str, path: Path) -> Json:
    if _DEEP_TOML_KEY.search(text):
        raise SkillstackError("invalid_toml", f"{path}: a key has over 30 parts.", "Simplify it.")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        _refuse_conflict(text, path)
        raise SkillstackError("invalid_toml", f"{path}: not valid TOML: {error}.", "Mend that line.") from error


def read_settings(path: Path) -> Json:
    """A JSON or TOML file's content; nothing if it is absent."""
    if not os.path.exists(path):
        return {}
    return (parse_toml if path.suffix == ".toml" else json_object)(read_text(path), path)


def peek_settings(path: Path) -> Json:
    """Like the hosts, go on without another program's broken file. `doctor` reports it."""
    try:
        return read_settings(path)
    except (SkillstackError, OSError):
        return {}


def table(value: Any, *keys: str) -> Json:
    """The mapping under `keys`, or an empty one if anything on the way is no mapping."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    """A setting that may be one value or a list of them."""
    return value if isinstance(value, list) else [] if value is None else [value]


def to_json(value: Any, indent: int | str | None = 2) -> str:
    """Readable JSON. A lone surrogate, which UTF-8 cannot hold, stays an escape."""
    text = json.dumps(value, indent=indent, ensure_ascii=False)
    return text if text.isascii() else re.sub("[\ud800-\udfff]", lambda found: f"\\u{ord(found[0]):04x}", text)


def require_version(document: Json, key: str, newest: int, path: Path) -> None:
    version = document.get(key)
    if isinstance(version, int) and version > newest:
        raise SkillstackError(
            "newer_format",
            f"{path} comes from a newer skillstack ({key} {version}; this one reads up to {newest}).",
            "Upgrade skillstack. The file was left as it is.",
        )


def bundled(name: str) -> Path:
    """Schemas, templates and examples: inside the package when installed, beside it in a checkout."""
    package = Path(__file__).parent.parent
    return package / "data" / name if os.path.isdir(package / "data") else package.parent / name
