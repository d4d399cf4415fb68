"""The changes to a profile that command-line flags ask for."""

from contextlib import suppress
from dataclasses import replace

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

    def reword(self, text: str) -> None:
        """Give a route another intent, from text written as `old=new`."""
        found = self._routes_at_start(text)
        if not found and "=" in text:
            raise self._unknown_route(text.partition("=")[0].strip())
        if not found or not found[0][1]:
            raise SkillstackError("invalid_route", f"Cannot read the rewording {text!r}.", "Write old intent=new one.")
        route, intent = found[0]
        self.profile.reword(route.intent, intent)

    def remove_route(self, intent: str) -> None:
        """Remove a route. Its skills stay in the profile."""
        if not self.profile.route_for(intent):
            raise self._unknown_route(intent)
        self.profile.drop_route(intent)

    def add_handoff(self, text: str) -> None:
        """Set a helper's hand-off words, from `helper=words` in all its routes or `intent=helper=words` in one."""
        for route, rest in self._routes_at_start(text):
            name, equals_sign, words = (part.strip() for part in rest.partition("="))
            if equals_sign:
                with suppress(SkillstackError):
                    name = self.spelling(name)
                if name in route.helpers:
                    self._set_words(route, name, words)
                    return
                if route.intent not in self.profile.skills:  # Otherwise the text may be `helper=words`.
                    message = f"The route {route.intent!r} has no helper {name!r}."
                    raise SkillstackError("unknown_helper", message, "Make it one with --route intent=primary,helper.")
        name, _, words = (part.strip() for part in text.partition("="))
        if not words:
            raise SkillstackError("invalid_route", f"Cannot read the hand-off {text!r}.", "Write helper=words.")
        helper = self.spelling(name)
        routes = [route for route in self.profile.routes if helper in route.helpers]
        if not routes:
            known = [other for route in self.profile.routes for other in route.helpers]
            raise unknown("helper", name, known, "Make it one with --route intent=primary,helper.")
        for route in routes:
            self._set_words(route, helper, words)

    def _set_words(self, route: Route, helper: str, words: str) -> None:
        self.profile.set_route(replace(route, helpers=route.helpers | {helper: words}))

    def _routes_at_start(self, text: str) -> list[tuple[Route, str]]:
        """Return each route whose intent stands before a `=` of the text, with the rest. The longest comes first.

        An intent may itself hold a `=`, so the text cannot be split at a fixed place.
        """
        parts = text.split("=")
        found = []
        for count in reversed(range(1, len(parts))):
            if route := self.profile.route_for("=".join(parts[:count]).strip()):
                found.append((route, "=".join(parts[count:]).strip()))
        return found

    def _unknown_route(self, intent: str) -> SkillstackError:
        known = [route.intent for route in self.profile.routes]
        return unknown("route", intent, known, "`skillstack profile show` lists the routes.")
