"""Views: everything that routing needs for one host in one folder, computed in advance.

A view watches the files that it was made from. While none of them changes, a prompt parses no profile and no skill.
"""

from __future__ import annotations

import os

from skillstack import locations
from skillstack.routing.library import Skill
from skillstack.store import cache_files, watch
from skillstack.store.catalog import open_catalog
from skillstack.store.database import Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from typing import Any

    from skillstack.host_specs import HostSpec
    from skillstack.routing.library import Guidance, Postings
    from skillstack.store.catalog import Catalog


class JoinedCatalogs:
    """The user's catalog and the project's, with their documents in one range of ids."""

    def __init__(self, catalogs: list[Catalog]) -> None:
        self.size = self.id_limit = 0
        self._catalogs: list[tuple[int, Catalog]] = []
        for catalog in catalogs:
            self._catalogs.append((self.id_limit, catalog))
            self.id_limit += catalog.id_limit
            self.size += catalog.size
        self._skills: dict[int, Skill | None] = {}

    def postings(self, term: str) -> list[Postings]:
        """Return a term's postings from all catalogs, merged by field."""
        fields: dict[str, Postings] = {}
        for first_id, catalog in self._catalogs:
            for field, ids, impacts in catalog.postings(term):
                if first_id:
                    _, earlier_ids, earlier_impacts = fields.get(field, (field, (), ()))
                    ids, impacts = [*earlier_ids, *(first_id + i for i in ids)], [*earlier_impacts, *impacts]
                fields[field] = field, ids, impacts
        return [fields[field] for field in sorted(fields)]  # A fixed order gives the same sums to the last digit.

    def skill(self, skill_id: int) -> Skill | None:
        if skill_id not in self._skills:
            self._skills[skill_id] = self._load(skill_id)
        return self._skills[skill_id]

    def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
        return self._catalogs[0][1].look_up(keys)

    def _load(self, skill_id: int) -> Skill | None:
        """Read a skill, or return None if it is not a candidate. Each subclass has its own candidates."""
        raise NotImplementedError

    def _with_text(self, skill_id: int, name: str, path: str, by_path: bool) -> Skill:
        """Return a skill with the text and the signals of its document."""
        first_id, catalog = self._catalogs[-1]
        if skill_id < first_id:
            first_id, catalog = self._catalogs[0]
        return Skill(name, path, by_path, *catalog.document(skill_id - first_id))


class View(JoinedCatalogs):
    """The skills that one host can use in one folder."""

    def __init__(self, database: Database, catalogs: list[Catalog]) -> None:
        super().__init__(catalogs)
        self._database = database
        self.meta = database.meta
        self.guidance: Guidance = self.meta["guidance"]
        (ids,) = database.rows("SELECT ids FROM candidates", (), lambda ids: memoryview(ids).cast("I").tolist())
        self.candidates: Sequence[int] = ids

    def _load(self, skill_id: int) -> Skill | None:
        """Read a skill. Return None if it is not in this view, or if its file no longer exists."""
        cards = self._database.rows("SELECT name, path, by_path FROM cards WHERE id = ?", [skill_id])
        if not cards:
            return None
        name, path, by_path = cards[0]
        if not os.path.exists(path):
            return None
        return self._with_text(skill_id, os.fsdecode(name), os.fsdecode(path), bool(by_path))

    def named(self, names: Iterable[str]) -> dict[str, int]:
        """Return the skill id for each of these spellings that names a skill."""
        return dict(self._database.rows_among("SELECT spelling, id FROM names WHERE spelling IN", names))

    def serves(self, spec: HostSpec, cwd: str) -> bool:
        """Return True if this view is valid in `cwd`.

        `cwd` must be the view's own folder, or a subfolder that `shared_folder` maps to it. A subfolder needs its own
        view if a root was added for it, or if it has settings in the main checkout of this worktree.
        """
        folder, twin = self.meta["folder"], self.meta["twin"]
        if cwd == folder:
            return True
        if any((cwd + os.sep).startswith(apart + os.sep) for apart in self.meta["apart"]):
            return False
        if not twin:
            return True
        cwd_in_main_checkout = twin + cwd[len(folder) :]
        return len(_nearest_marked(spec, cwd_in_main_checkout)) <= len(twin)


def shared_folder(spec: HostSpec, cwd: str) -> str:
    """Return the folder whose view `cwd` can use.

    In a repository, a folder without settings or skills shares the view of the nearest folder above that has some.
    """
    marked = above = _nearest_marked(spec, cwd)
    while not os.path.exists(os.path.join(above, ".git")):
        parent = os.path.dirname(above)
        if parent == above:
            return cwd
        above = parent
    return marked if spec.looks_up and above != os.path.realpath(locations.home()) else cwd


def _nearest_marked(spec: HostSpec, folder: str) -> str:
    """Return the nearest folder at or above this one with `.git` or a settings folder, or else the top folder."""
    marks = {".git", locations.PROFILE_FOLDER, *spec.project_folders}
    while not any(os.path.lexists(os.path.join(folder, mark)) for mark in marks) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    return folder


def current_view(spec: HostSpec, cwd: str) -> View | None:
    """Return the saved view for `cwd`, or None if there is none or a file that it was made from has changed."""
    view = _saved(spec, cwd)
    if not view:
        folder = shared_folder(spec, cwd)
        if folder != cwd:
            view = _saved(spec, folder)
    return view if view and view.serves(spec, cwd) else None


def _saved(spec: HostSpec, folder: str) -> View | None:
    """Return the view that was saved for exactly this folder, or None if it is missing or out of date."""
    database = Database.open(cache_files.view(spec.name, folder))
    if not database or database.meta["folder"] != folder or watch.has_changed(database.meta["watch"]):
        return None
    catalogs = []
    for path, numbering in database.meta["catalogs"]:
        catalog = open_catalog(path)
        if not catalog or catalog.numbering != numbering:
            return None
        catalogs.append(catalog)
    return View(database, catalogs)
