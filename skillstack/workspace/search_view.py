"""A library of chosen skills, for ranking them without a profile or a host."""

from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Self

from skillstack.index.outline import Stored
from skillstack.index.skill import Installed
from skillstack.routing.library import Skill
from skillstack.store.view import JoinedCatalogs
from skillstack.workspace.workspace import Workspace


class SearchView(JoinedCatalogs):
    """The workspace's catalogs, with only the documents in `names` as candidates."""

    def __init__(self, workspace: Workspace, names: dict[int, str]) -> None:
        super().__init__(workspace.catalogs)
        self._workspace = workspace
        self._names = names
        self.candidates: Sequence[int] = sorted(names, key=names.__getitem__)

    @classmethod
    def of(cls, workspace: Workspace, skills: Iterable[Installed]) -> Self:
        return cls(workspace, {skill.record.document: skill.name for skill in skills})

    def summary(self, skill_id: int) -> str:
        """Return a skill's name and description in lower case. Unlike its terms, these words are not stemmed."""
        record = self._stored[skill_id].record()
        return f"{record.name} {record.description}".lower()

    @cached_property
    def _stored(self) -> dict[int, Stored]:
        return {skill.document: skill for skill in self._workspace.stored_skills}

    def _load(self, skill_id: int) -> Skill | None:
        return self._with_text(skill_id, self._names[skill_id], "", False) if skill_id in self._names else None

    def named(self, names: Iterable[str]) -> dict[str, int]:
        """Return nothing. A search reads a skill's name as ordinary words."""
        return {}
