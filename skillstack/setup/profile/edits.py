"""The changes to a profile that command-line flags ask for."""

from contextlib import suppress

from skillstack.errors import SkillstackError
from skillstack.hosts.registry import HOSTS
from skillstack.language.tokens import fold
from skillstack.language.typos import plain_name, unknown
from skillstack.profile.lessons import require_subject
from skillstack.profile.model import Profile, Route
from skillstack.workspace.workspace import Workspace


class Editor:
    """An editor that changes a profile in memory and checks skill names against the installed skills."""

    def __init__(self, workspace: Workspace, profile: Profile) -> None:
        self.workspace = workspace
        self.profile = profile

    def spelling(self, name: str) -> str:
        """Return the name that the profile should use for a skill.

        This is the name that it already uses, or else the typed name in the skill's own letter case.
        """
        if name in self.profile.skills:
            return name
        copies = self.workspace.copies(name)
        for known in [*self.profile.skills, *(lesson.skill for lesson in self.profile.lessons)]:
            if any(self.workspace.inventory(HOSTS[host]).find(known) is skill for host, skill in copies.items()):
                return known
        spellings = [spelling for skill in copies.values() for spelling in skill.spellings]
        return next((spelling for spelling in spellings if fold(spelling) == plain_name(name)), spellings[0])

    def add(self, name: str) -> None:
        self.profile.add_skill(self.spelling(name))

    def note_origins(self, anew: list[str]) -> None:
        """Record where each skill came from.

        An origin that is already recorded, perhaps by a teammate, is kept unless the skill is in `anew`.
        """
        again = set(map(self.spelling, anew))
        for name in self.profile.skills:
            if name in again or not self.profile.origin(name):
                with suppress(SkillstackError):
                    for skill in self.workspace.copies(name).values():
                        if origin := self.workspace.origin_of(skill):
                            self.profile.set_origin(name, origin)
                            break

    def teach(self, prompt: str, skill: str, *, wanted: bool) -> str:
        """Record whether a prompt should lead to a skill, and return the skill's name as the profile writes it."""
        require_subject(prompt)
        name = self.spelling(skill)
        self.profile.teach(prompt, name, wanted=wanted)
        return name

    def remove(self, name: str) -> None:
        spelling = self.spelling(name)
        if spelling in self.profile.skills:
            self.profile.remove_skill(spelling)

    def add_route(self, text: str) -> None:
        """Add or replace a route written as `intent=primary[,helper]`. Its helpers keep their hand-off words."""
        intent, _, names = (part.strip() for part in text.rpartition("="))
        skills = [self.spelling(name.strip()) for name in names.split(",") if intent and name.strip()]
        if not intent or not skills:
            raise SkillstackError("invalid_route", f"Cannot read the route {text!r}.", "Write intent=primary[,helper].")
        existing = self.profile.route_for(intent)
        handoffs = existing.helpers if existing else {}
        self.profile.set_route(Route(intent, skills[0], {name: handoffs.get(name, "") for name in skills[1:]}))

    def remove_route(self, intent: str) -> None:
        """Remove a route. Its skills stay in the profile."""
        if not self.profile.route_for(intent):
            known = [route.intent for route in self.profile.routes]
            raise unknown("route", intent, known, "`skillstack profile show` lists the routes.")
        self.profile.drop_route(intent)

    def add_handoff(self, text: str) -> None:
        """Set a helper's hand-off words from text written as `helper=words`."""
        name, _, phrase = (part.strip() for part in text.partition("="))
        if not phrase:
            raise SkillstackError("invalid_route", f"Cannot read the hand-off {text!r}.", "Write helper=words.")
        helper = self.spelling(name)
        known = [other for route in self.profile.routes for other in route.helpers]
        if helper not in known:
            raise unknown("helper", name, known, "Make it one with --route intent=primary,helper.")
        self.profile.set_handoff(helper, phrase)
