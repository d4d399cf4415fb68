"""A view that remembers what it has read. The hook routes one prompt, but a replay reads the same rows many times."""

from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from skillstack.routing.library import Skill
from skillstack.store.view import View

if TYPE_CHECKING:
    from skillstack.routing.library import Postings

_KEPT_TERMS, _KEPT_ENTRIES = 5_000, 100_000


class CachedLibrary:
    """A library for routing, with the same answers as its view."""

    def __init__(self, view: View) -> None:
        self.size, self.candidates, self.guidance = view.size, view.candidates, view.guidance
        self.id_limit = view.id_limit
        self._view = view
        self._postings = lru_cache(_KEPT_TERMS)(view.postings)
        self._entries: dict[str, Any] = {}  # The value is None for a key that has no entry.

    def postings(self, term: str) -> "list[Postings]":
        return self._postings(term)

    def skill(self, skill_id: int) -> Skill | None:
        return self._view.skill(skill_id)

    def named(self, names: Iterable[str]) -> dict[str, int]:
        return self._view.named(names)

    def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
        if len(self._entries) > _KEPT_ENTRIES:
            self._entries.clear()
        entries, wanted = self._entries, sorted(keys)  # The view answers in this order.
        if missing := [key for key in wanted if key not in entries]:
            entries.update(dict.fromkeys(missing) | self._view.look_up(missing))
        return {key: entries[key] for key in wanted if entries[key] is not None}
