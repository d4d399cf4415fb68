"""Tell whether the files that something was made from have changed since, in a way that matters."""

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
    # By path: the stamp, the keys that matter (none if all of the file does), and their values.
    Watch = dict[str, tuple[str, Keys, str]]

_CLOCK_TICK_NS = 20_000_000  # File times lag the clock by up to a tick of the kernel's.


def taken(paths: Iterable[tuple[object, Keys]], read_from_ns: int | None = None) -> Watch:
    """A file that changed after reading began may have been read before that, so it counts as changed."""
    import time

    watch: Watch = {}
    for path, keys in ((str(path), keys) for path, keys in paths):
        values, stamp = _values(path, keys) if keys else "", locations.stamp(path)
        is_racy = read_from_ns and stamp and read_from_ns - _CLOCK_TICK_NS <= int(stamp.split(":")[1]) <= time.time_ns()
        watch[path] = ("racy", (), "") if is_racy else (stamp, keys, values)
    return watch


def has_changed(watch: Watch) -> bool:
    """Hosts rewrite their settings all day, mostly in parts that have nothing to do with skills."""
    return any(
        locations.stamp(path) != stamp and (not keys or _values(path, keys) != values)
        for path, (stamp, keys, values) in watch.items()
    )


def _values(path: str, keys: Keys) -> str:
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
    if not os.path.isfile(path):
        return {}
    with open(path, encoding="utf-8-sig") as file:
        text = file.read(min(os.path.getsize(path), limits.SETTINGS_BYTES))
    if path.endswith(".toml"):
        from pathlib import Path

        from skillstack.files import parse_toml

        return parse_toml(text, Path(path))
    return quick_json.loads(text)
