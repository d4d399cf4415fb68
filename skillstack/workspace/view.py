"""A view: all that routing needs for one host in one folder, worked out ahead. On the hook's path.

It lists the files that it was made from. While none of them changes, a prompt parses no settings,
no profile and no skill.
"""

from __future__ import annotations

import json
import os

from skillstack import places
from skillstack.index.catalog import open_database
from skillstack.routing.hint import hint_text
from skillstack.routing.model import Skill
from skillstack.routing.router import route

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from skillstack.index.catalog import Database
    from skillstack.routing.model import Decision, Guidance, Postings

_VARIABLES_PER_QUERY = 900


class View:
    def __init__(self, database: Database, catalogs: list[Database]) -> None:
        self.database = database
        self.host: str = database.meta["host"]
        self.has_profile: bool = database.meta["has_profile"]
        self.guidance: Guidance = database.meta["guidance"]
        ids = database.connection.execute("SELECT ids FROM candidates").fetchone()[0]
        self.candidates: Sequence[int] = memoryview(ids).cast("I").tolist()
        self.size = 0
        self._catalogs: list[tuple[int, Database]] = []
        for catalog in catalogs:
            self._catalogs.append((self.size, catalog))
            self.size += catalog.meta["size"]
        self._skills: dict[int, Skill | None] = {}

    def decide(self, prompt: str, top: int = 0) -> Decision:
        return route(prompt, self, self.guidance, top)

    def hint(self, decision: Decision) -> str:
        return hint_text(decision.picks, self.host, self.has_profile)

    def postings(self, term: str) -> list[Postings]:
        fields: dict[str, Postings] = {}
        for first_id, catalog in self._catalogs:
            rows = catalog.connection.execute("SELECT field, ids, impacts FROM postings WHERE term = ?", (term,))
            for field, packed_ids, packed_impacts in rows:
                ids: Sequence[int] = memoryview(packed_ids).cast("I")
                impacts: Sequence[float] = memoryview(packed_impacts).cast("f")
                if first_id:
                    _, earlier_ids, earlier_impacts = fields.get(field, (field, (), ()))
                    ids, impacts = [*earlier_ids, *(first_id + i for i in ids)], [*earlier_impacts, *impacts]
                fields[field] = field, ids, impacts
        return list(fields.values())

    def vocabulary(self, first_letter: str) -> set[str]:
        """The terms of names and descriptions that start with a letter."""
        query = "SELECT term FROM postings WHERE term >= ? AND term < ? AND field IN ('name', 'description')"
        bounds = first_letter, chr(ord(first_letter) + 1)
        return {term for _, catalog in self._catalogs for (term,) in catalog.connection.execute(query, bounds)}

    def skill(self, skill_id: int) -> Skill | None:
        if skill_id not in self._skills:
            self._skills[skill_id] = self._load(skill_id)
        return self._skills[skill_id]

    def _load(self, skill_id: int) -> Skill | None:
        query = "SELECT name, path, by_path FROM cards WHERE id = ?"
        card = self.database.connection.execute(query, (skill_id,)).fetchone()
        if not card or not os.path.exists(card[1]):
            return None
        first_id, catalog = self._catalogs[-1 if skill_id >= self._catalogs[-1][0] else 0]
        query = "SELECT name, description, body, signals FROM documents WHERE id = ?"
        name, description, body, signals = catalog.connection.execute(query, (skill_id - first_id,)).fetchone()
        claims = f" {name} | {description} "
        return Skill(
            os.fsdecode(card[0]), os.fsdecode(card[1]), bool(card[2]), claims, f" {body} ", json.loads(signals)
        )

    def named(self, names: Iterable[str]) -> dict[str, int]:
        wanted = [name for name in names if name.isprintable()]
        found: dict[str, int] = {}
        for start in range(0, len(wanted), _VARIABLES_PER_QUERY):
            some = wanted[start : start + _VARIABLES_PER_QUERY]
            query = f"SELECT spelling, id FROM names WHERE spelling IN ({','.join('?' * len(some))})"
            found.update(self.database.connection.execute(query, some))
        return found


def view_path(host: str, cwd: str) -> str:
    return places.cache_file("view", host, cwd)


def current_view(host: str, cwd: str) -> View | None:
    """The saved view, unless something that it was made from has changed."""
    database = open_database(view_path(host, cwd))
    if not database or database.meta["cwd"] != cwd or places.any_changed(database.meta["watch"]):
        return None
    catalogs = []
    for path, digest in database.meta["catalogs"]:
        catalog = open_database(path)
        if not catalog or catalog.meta["digest"] != digest:
            return None
        catalogs.append(catalog)
    return View(database, catalogs)
