"""The pack of a skill: the repository or the plugin that it was installed from."""

from collections.abc import Iterable
from functools import cache

from skillstack import files
from skillstack.index.skill import Record
from skillstack.language.typos import unknown
from skillstack.profile.origins import Origin
from skillstack.project import Project
from skillstack.workspace import provenance


class Packs:
    """The packs of many skills. Each lock file is read once, and Git is asked once for each clone."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._read_lock = cache(files.peek_settings)
        self._shared: dict[object, Origin | None] = {}

    def _origin(self, record: Record) -> Origin | None:
        """Return an origin with the skill's source. Its other fields may be those of another skill in the pack."""
        if not record.root.plugin_id and (noted := provenance.noted_origin(record, self._project, self._read_lock)):
            return noted
        key = (record.root, record.root.plugin_id or Project(record.real_folder).git_root)
        if key not in self._shared:
            self._shared[key] = provenance.origin_of(record, self._project)
        return self._shared[key]

    def name_of(self, record: Record) -> str | None:
        """Return the name of the skill's pack, or None if its source is unknown."""
        if record.plugin:
            return record.root.plugin_id or record.plugin
        origin = self._origin(record)
        return origin.source if origin else None

    def paths_in(self, pack: str, records: Iterable[Record]) -> set[str]:
        """Return the paths of the skills in a pack. Raise an error if there is no such pack.

        `pack` is a plugin's name, or a repository as `owner/name` or as any of its addresses.
        """
        paths, known = set(), set()
        for record in records:
            name, origin = self.name_of(record), self._origin(record)
            if not name:
                continue
            known.add(name)
            is_named = pack.lower() in (name.lower(), record.plugin.lower())
            if is_named or (origin and origin.source and origin.is_same_source(Origin("", pack))):
                paths.add(record.path)
        if not paths:
            raise unknown("pack", pack, sorted(known), "`skillstack list` shows each skill's pack.")
        return paths
