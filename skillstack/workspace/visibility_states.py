"""Read skillspec's visibility manifest, which is also where `visibility` records its changes."""

import os
from pathlib import Path
from typing import cast, get_args

from skillstack import files
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.index.skill import Record, Visibility

SCHEMA = "skillspec/visibility-manifest/v1"


def load(path: Path, text: str | None = None) -> Json:
    """Read a visibility manifest, or its `text`. Raise an error if it has another schema or the wrong shape."""
    manifest = files.json_object(text or files.read_text(path), path)
    if manifest.get("schema", SCHEMA) != SCHEMA:
        message = f"{path} has the schema {manifest['schema']!r}; this skillstack reads {SCHEMA}."
        raise SkillstackError("newer_format", message, "Upgrade skillstack, or check the path.")
    changes = manifest.get("changes")
    if not isinstance(changes, list) or not all(isinstance(change, dict) for change in changes):
        raise SkillstackError("invalid_manifest", f"{path}: `changes` must be a list of objects.", "Check the path.")
    return manifest


class States:
    """The last state that a manifest gives each skill on one host."""

    def __init__(self, manifest: Json, host: str) -> None:
        self._by_path: dict[str, Visibility] = {}
        self._by_name: dict[str, Visibility] = {}
        for change in manifest.get("changes", []):
            if change.get("harness", host) != host:
                continue
            given = change.get("after_visibility") or files.table(change, "after").get("visibility")
            state = cast(Visibility, given if given in get_args(Visibility) else "implicit")
            path = change.get("skill_file") or change.get("path") or change.get("skill_dir")
            if isinstance(path, str):
                real = os.path.realpath(path)
                self._by_path[real if real.endswith(".md") else os.path.join(real, "SKILL.md")] = state
            else:
                self._by_name[str(change.get("skill"))] = state

    def of(self, record: Record) -> Visibility | None:
        """Return the skill's state, found by its path or else by its name, or None."""
        return self._by_path.get(record.real_path) or self._by_name.get(record.name) or self._by_name.get(record.folder)
