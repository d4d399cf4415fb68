"""The version of Codex in use, read from its files. skillstack never starts Codex to ask."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from skillstack import files
from skillstack.hosts.codex import settings

_HEAD_BYTES = 500_000
_DATED_NAME_CHARS = len("rollout-2000-01-01T00-00-00")


def is_at_least(wanted: tuple[int, int, int]) -> bool:
    """Return True if Codex has this version or a later one. An unknown version is taken to be the newest."""
    version = installed_version()
    return version is None or version >= wanted


def installed_version() -> tuple[int, ...] | None:
    """Return Codex's version from the newest file that records it, or None."""
    for _, version in sorted(_recorded_versions(), reverse=True):
        if found := re.match(r"(\d+)\.(\d+)\.(\d+)", version):
            return tuple(map(int, found.groups()))
    return None


def _recorded_versions() -> Iterator[tuple[float, str]]:
    """Yield (file time, version) from Codex's npm package, its model cache and its newest transcript."""
    program = shutil.which(settings.SPEC.name)
    if program:
        for folder in Path(program).resolve().parents[:4]:
            manifest = folder / "package.json"
            package = files.peek_settings(manifest)
            if str(package.get("name")).startswith("@openai/codex"):
                yield manifest.stat().st_ctime, str(package.get("version"))
    models = settings.home() / "models_cache.json"
    if version := files.peek_settings(models).get("client_version"):
        yield models.stat().st_mtime, str(version)
    newest = settings.home() / "sessions"
    with suppress(OSError, ValueError, RecursionError):
        for pattern in ("[0-9]*", "[0-9]*", "[0-9]*", "rollout-*.jsonl"):  # Year, month, day and session.
            children = files.matching(newest, pattern)
            newest = max(children, key=lambda path: (path.name[:_DATED_NAME_CHARS], os.path.getmtime(path)))
        if not os.path.isfile(newest):
            return
        with newest.open("rb") as file:
            first = json.loads(file.readline(_HEAD_BYTES))
        yield newest.stat().st_mtime, str(files.table(first, "payload").get("cli_version"))
