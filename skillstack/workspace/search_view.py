"""A library of chosen skills, for ranking them without a profile or a host."""

from collections.abc import Iterable, Sequence
from typing import Self

from skillstack.index.skill import Installed
from skillstack.routing.library import Skill
from skillstack.store.view import JoinedCatalogs
from skillstack.workspace.workspace import Workspace


class SearchView(JoinedCatalogs):
    """The workspace's catalogs, with only the documents in `names` as candidates."""

    def __init__(self, workspace: Workspace, names: dict[int, str]) -> None:
        super().__init__(workspace.catalogs)
        self._names = names
        self.candidates: Sequence[int] = sorted(names, key=names.__getitem__)

    @classmethod
    def of(cls, workspace: Workspace, skills: Iterable[Installed]) -> Self:
        return cls(workspace, {skill.record.document: skill.name for skill in skills})

    def _load(self, skill_id: int) -> Skill | None:
        return self._with_text(skill_id, self._names[skill_id], "", False) if skill_id in self._names else None

    def named(self, names: Iterable[str]) -> dict[str, int]:
        """Return nothing. A search reads a skill's name as ordinary words."""
        return {}
