"""Watches, which tell whether the files that something was made from have changed in a way that matters."""

from __future__ import annotations

import os

from skillstack import limits, locations
from skillstack.errors import SkillstackError
from skillstack.store import quick_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    Keys = Sequence[Sequence[str]]  # Each is a path into a settings file.
    # A watch maps each path to its stamp, the keys that matter and their values. No keys means the whole file.
    Watch = dict[str, tuple[str, Keys, str]]

_CLOCK_TICK_NS = 20_000_000  # File times lag the clock by up to a tick of the kernel's.


def taken(paths: Iterable[tuple[object, Keys]], read_from_ns: int | None = None) -> Watch:
    """Return a watch on the current state of these files.

    A file that changed after `read_from_ns` may have been read before that change, so it counts as changed.
    """
    import time

    watch: Watch = {}
    for given, keys in paths:
        path = str(given)
        values = _values(path, keys) if keys else ""
        stamp = locations.stamp(path)
        watch[path] = (stamp, keys, values)
        if read_from_ns and stamp:
            changed_ns = int(stamp.split(":")[1])
            if read_from_ns - _CLOCK_TICK_NS <= changed_ns <= time.time_ns():
                watch[path] = ("racy", (), "")  # No real stamp equals this one.
    return watch


def has_changed(watch: Watch) -> bool:
    """Return True if a watched file has changed. If the watch has keys for a file, only their values count.

    Hosts often rewrite their settings, mostly in parts that have nothing to do with skills.
    """
    return any(
        locations.stamp(path) != stamp and (not keys or _values(path, keys) != values)
        for path, (stamp, keys, values) in watch.items()
    )


def _values(path: str, keys: Keys) -> str:
    """Return the values of these keys in a settings file as one string, or the file's stamp if it is unreadable."""
    try:
        content = _content(path)
    except (OSError, ValueError, RecursionError, SkillstackError):
        return locations.stamp(path)
    found = []
    for steps in keys:
        value = content
        for step in steps:
            value = value.get(step) if isinstance(value, dict) else None
        found.append(value)
    return repr(found)


def _content(path: str) -> Any:
    """Return the content of a JSON or TOML file, or an empty dict if it is missing."""
    if not os.path.isfile(path):
        return {}
    with open(path, encoding="utf-8-sig") as file:
        text = file.read(min(os.path.getsize(path), limits.SETTINGS_BYTES))
    if path.endswith(".toml"):
        from pathlib import Path

        from skillstack.files import parse_toml

        return parse_toml(text, Path(path))
    return quick_json.loads(text)
