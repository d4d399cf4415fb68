"""A view: all that routing needs for one host in one folder, worked out ahead.

It watches the files that it was made from. While none of them changes, a prompt parses no profile and no skill.
"""

from __future__ import annotations

import os

from skillstack import locations
from skillstack.routing.library import Skill
from skillstack.store import cache_files, watch
from skillstack.store.catalog import Catalog
from skillstack.store.database import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from skillstack.host_specs import HostSpec
    from skillstack.routing.library import Guidance, Postings


class View:
    def __init__(self, database: Database, catalogs: list[Catalog]) -> None:
        self._database = database
        self.meta = database.meta
        self.guidance: Guidance = self.meta["guidance"]
        (ids,) = database.rows("SELECT ids FROM candidates", (), lambda ids: memoryview(ids).cast("I").tolist())
        self.candidates: Sequence[int] = ids
        self.size = 0
        self._catalogs: list[tuple[int, Catalog]] = []
        for catalog in catalogs:
            self._catalogs.append((self.size, catalog))
            self.size += catalog.size
        self._skills: dict[int, Skill | None] = {}

    def postings(self, term: str) -> list[Postings]:
        fields: dict[str, Postings] = {}
        for first_id, catalog in self._catalogs:
            for field, ids, impacts in catalog.postings(term):
                if first_id:
                    _, earlier_ids, earlier_impacts = fields.get(field, (field, (), ()))
                    ids, impacts = [*earlier_ids, *(first_id + i for i in ids)], [*earlier_impacts, *impacts]
                fields[field] = field, ids, impacts
        return list(fields.values())

    def terms_from(self, first_letter: str) -> set[str]:
        return {term for _, catalog in self._catalogs for term in catalog.terms_from(first_letter)}

    def skill(self, skill_id: int) -> Skill | None:
        if skill_id not in self._skills:
            self._skills[skill_id] = self._load(skill_id)
        return self._skills[skill_id]

    def _load(self, skill_id: int) -> Skill | None:
        for name, path, by_path in self._database.rows(
            "SELECT name, path, by_path FROM cards WHERE id = ?", [skill_id]
        ):
            if os.path.exists(path):
                first_id, catalog = self._catalogs[-1 if skill_id >= self._catalogs[-1][0] else 0]
                return Skill(
                    os.fsdecode(name), os.fsdecode(path), bool(by_path), *catalog.document(skill_id - first_id)
                )
        return None

    def named(self, names: Iterable[str]) -> dict[str, int]:
        return dict(self._database.rows_among("SELECT spelling, id FROM names WHERE spelling IN", names))

    def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
        return self._catalogs[0][1].look_up(keys)

    def serves(self, spec: HostSpec, cwd: str) -> bool:
        """Whether it holds in its own folder, or in a bare one below that, as `shared_folder` finds them."""
        folder, twin = self.meta["folder"], self.meta["twin"]
        if cwd == folder:
            return True
        if any((cwd + os.sep).startswith(apart + os.sep) for apart in self.meta["apart"]):
            return False
        return not twin or len(_nearest_marked(spec, twin + cwd[len(folder) :])) <= len(twin)


def shared_folder(spec: HostSpec, cwd: str) -> str:
    """In a repository, folders with nothing of their own share the view of the nearest one that has something."""
    marked = above = _nearest_marked(spec, cwd)
    while not os.path.exists(os.path.join(above, ".git")):
        if above == (above := os.path.dirname(above)):
            return cwd
    return marked if spec.looks_up and above != os.path.realpath(locations.home()) else cwd


def _nearest_marked(spec: HostSpec, folder: str) -> str:
    marks = {".git", locations.PROFILE_FOLDER, *spec.project_folders}
    while not any(os.path.lexists(os.path.join(folder, mark)) for mark in marks) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder


def current_view(spec: HostSpec, cwd: str) -> View | None:
    """A saved view, unless something that it was made from has changed."""
    view = _saved(spec, cwd)
    if not view and (folder := shared_folder(spec, cwd)) != cwd:
        view = _saved(spec, folder)
    return view if view and view.serves(spec, cwd) else None


def _saved(spec: HostSpec, folder: str) -> View | None:
    database = Database.open(cache_files.view(spec.name, folder))
    if not database or database.meta["folder"] != folder or watch.has_changed(database.meta["watch"]):
        return None
    catalogs = []
    for path, digest in database.meta["catalogs"]:
        catalog = Catalog.open(path)
        if not catalog or catalog.digest != digest:
            return None
        catalogs.append(catalog)
    return View(database, catalogs)
