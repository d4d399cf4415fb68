"""Which Codex is in use, from the files that it leaves. It is never started to ask."""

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


def installed_version() -> tuple[int, ...] | None:
    """By the file that was written last."""
    for _, version in sorted(_witnesses(), reverse=True):
        if found := re.match(r"(\d+)\.(\d+)\.(\d+)", version):
            return tuple(map(int, found.groups()))
    return None


def _witnesses() -> Iterator[tuple[float, str]]:
    program = shutil.which(settings.SPEC.name)
    for manifest in (folder / "package.json" for folder in Path(program).resolve().parents[:4]) if program else ():
        if str((package := files.peek_settings(manifest)).get("name")).startswith("@openai/codex"):
            yield manifest.stat().st_ctime, str(package.get("version"))
    models = settings.home() / "models_cache.json"
    if version := files.peek_settings(models).get("client_version"):
        yield models.stat().st_mtime, str(version)
    newest = settings.home() / "sessions"
    with suppress(OSError, ValueError, RecursionError):
        for pattern in ("[0-9]*", "[0-9]*", "[0-9]*", "rollout-*.jsonl"):  # Year, month, day and session.
            newest = max(files.matching(newest, pattern), key=lambda path: (path.name[:27], os.path.getmtime(path)))
        if not os.path.isfile(newest):
            return
        with newest.open("rb") as file:
            first = json.loads(file.readline(_HEAD_BYTES))
        yield newest.stat().st_mtime, str(files.table(first, "payload").get("cli_version"))
