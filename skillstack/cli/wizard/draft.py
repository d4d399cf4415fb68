"""The profile while the wizard edits it, with the steps that can be undone."""

import copy
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from skillstack.profile.model import Profile, Route


class IntentChange(NamedTuple):
    """A route's intent before and after one edit."""

    old: str
    new: str | None  # None if the route was dropped.


class Draft:
    """A copy of a profile, and a record of the edits made to it."""

    def __init__(self, profile: Profile) -> None:
        self.profile = copy.deepcopy(profile)
        self.intent_changes: list[IntentChange] = []
        self.open_task = ""  # The words of a new task, until the user has picked its skill.
        self._replaced: set[str] = set()  # These skills lost a route. They stay only if something else needs them.
        self._history: list[tuple[Profile, set[str], list[IntentChange]]] = []

    @property
    def is_edited(self) -> bool:
        return bool(self._history or self.open_task)

    def answers(self) -> Profile:
        """Return the profile as the user has edited it so far."""
        profile = copy.deepcopy(self.profile)
        needed = {name for route in profile.routes for name in route.skills}
        needed.update(lesson.skill for lesson in profile.lessons if lesson.examples)
        for name in self._replaced - needed:
            profile.remove_skill(name)
        return profile

    @contextmanager
    def one_edit(self) -> Iterator[None]:
        """Record what happens inside as one step that can be undone, even if Ctrl-C ends it."""
        profile, replaced, changes = copy.deepcopy((self.profile, self._replaced, self.intent_changes))
        try:
            yield
        finally:
            if self.intent_changes == changes:  # No route was reworded, so an intent that is gone was dropped.
                gone = [route.intent for route in profile.routes if not self.profile.route_for(route.intent)]
                self.intent_changes += [IntentChange(intent, None) for intent in gone]
            if (profile, replaced) != (self.profile, self._replaced):
                self._history.append((profile, replaced, changes))

    def undo(self) -> bool:
        """Take back the last edit. Return False if there is none."""
        if not self._history:
            return False
        self.profile, self._replaced, self.intent_changes = self._history.pop()
        return True

    def set_route(self, route: Route) -> None:
        """Add a route, or put it in place of the one with the same intent."""
        if old := self.profile.route_for(route.intent):
            self._replaced.update(old.skills)
        self.profile.set_route(route)

    def drop_route(self, route: Route) -> None:
        self._replaced.update(route.skills)
        self.profile.drop_route(route.intent)

    def reword(self, old: str, new: str) -> None:
        self.profile.reword(old, new)
        self.intent_changes.append(IntentChange(old, new))

    def add_skill(self, name: str) -> None:
        """Add a skill that stays even without a route."""
        self.profile.add_skill(name)
        self._replaced.discard(name)
