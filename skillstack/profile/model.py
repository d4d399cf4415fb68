"""The profile in `.codex/skill-stack.json`, schema 1. Edits change the document itself, so unknown keys are kept."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from skillstack import files, limits
from skillstack.changes import documents
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json, schema, untrusted
from skillstack.profile import origins, taught
from skillstack.profile.digests import Digests, Vendored
from skillstack.profile.policy import Rule

VERSION = 1
OPEN_SEARCH = "only-for-uncovered-capabilities"
_CHOICES = ("preference", "outside_search")


@dataclass(frozen=True)
class Route:
    """An intent, with the primary skill and the helper skills that serve it."""

    intent: str
    primary: str
    helpers: dict[str, str] = field(default_factory=dict)  # Each helper maps to the words that bring it in, or to "".
    examples: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, stored: Json) -> "Route":
        helpers = dict.fromkeys(stored.get("supporting", ()), "") | stored.get("handoffs", {})
        return cls(stored["intent"], stored["primary"], helpers, stored.get("examples", []))

    @property
    def skills(self) -> list[str]:
        """Return the primary skill, followed by its helpers."""
        return [self.primary, *self.helpers]

    @property
    def handoffs(self) -> dict[str, str]:
        """Return the helpers that have words to bring them in, with those words."""
        return {name: words for name, words in self.helpers.items() if words}


@dataclass
class Profile:
    """A project's profile: the path of its file, and its JSON content."""

    path: Path
    data: Json

    @classmethod
    def new(cls, path: Path) -> "Profile":
        return cls(path, _blank(path.parent.parent.name or "project"))

    @classmethod
    def load(cls, path: Path) -> "Profile":
        """Read and validate a profile. One in the camelCase format is converted."""
        untrusted.require_readable(path, path.parent.parent)
        data = files.json_object(files.read_text(path, limits.FILE_BYTES), path, unique_keys=True)
        files.require_version(data, "schema", VERSION, path)
        if "active_skills" not in data and "activeSkills" in data:
            data = _from_camel_case(data, path)
        routing = files.table(data, "routing")
        for key in _CHOICES:
            if isinstance(routing.get(key), str):
                routing[key] = routing[key].lower()
        schema.validate(data, "profile", path)
        return cls(path, data)

    def stage(self, plan: Plan) -> None:
        """Validate the profile and plan to write it, unless the file already has this content."""
        schema.validate(self.data, "profile", self.path)
        before = plan.read(self.path)
        try:
            if before is not None and Profile.load(self.path).data == self.data:
                return
        except SkillstackError as error:
            if error.code == "newer_format":
                raise
            if os.path.islink(self.path):
                message = f"{self.path} is a link to {self.path.resolve()}, which is not a profile and is left alone."
                raise SkillstackError("link_to_other_file", message, "Remove the link, and run this again.") from error
            before = None  # Only `--replace` gets this far with a broken file, which is backed up.

        def replace(content: Json) -> None:
            content.clear()
            content.update(self.data)

        text = documents.edited(before, self.path, replace)
        if len((text or "").encode(errors="replace")) > limits.FILE_BYTES:
            message = f"{self.path} would have over {limits.FILE_BYTES:,} bytes, and could not be read again."
            raise SkillstackError("too_large", message, "Pin or vendor fewer skills.")
        plan.write(self.path, text, inside=self.folder)

    @property
    def folder(self) -> Path:
        return self.path.parent.parent

    @property
    def name(self) -> str:
        return str(self.data.get("profile_name") or self.folder.name)

    @property
    def routes(self) -> list[Route]:
        return list(map(Route.from_json, self._routes))

    @property
    def _routes(self) -> list[Json]:
        return list(self.data.get("routes", []))

    @property
    def lessons(self) -> list[taught.Lesson]:
        return taught.lessons(self._taught)

    @property
    def _taught(self) -> dict[str, Json]:
        return files.table(self.data, "taught")

    @property
    def rules(self) -> list[Rule]:
        return list(map(Rule.from_json, self.data.get("rules", ())))

    @property
    def skills(self) -> list[str]:
        """Return the names of the active skills, including those that only a route or a taught example names."""
        routed = (name for route in self.routes for name in route.skills)
        wanted = (lesson.skill for lesson in self.lessons if lesson.examples)
        return list(dict.fromkeys([*self.data["active_skills"], *routed, *wanted]))

    def origin(self, name: str) -> origins.Origin | None:
        return origins.Origin.checked(files.table(self.data, origins.KEY, name))

    def set_origin(self, name: str, origin: origins.Origin | None) -> None:
        """Store where a skill came from, or remove that entry if `origin` is None."""
        self._set_entry(origins.KEY, name, origin)

    @property
    def pinned_names(self) -> list[str]:
        """Return the names that have a pin which this version can read."""
        return [name for name in files.table(self.data, "pins") if self.pin(name)]

    def pin(self, name: str) -> Digests | None:
        return Digests.checked(files.table(self.data, "pins", name))

    def set_pin(self, name: str, digests: Digests | None) -> None:
        self._set_entry("pins", name, digests)

    @property
    def vendored(self) -> dict[str, Vendored]:
        """Return what `profile vendor` wrote, by the name of each copy's folder."""
        entries = {folder: Vendored.checked(entry) for folder, entry in files.table(self.data, "vendored").items()}
        return {folder: entry for folder, entry in entries.items() if entry}

    def set_vendored(self, folder: str, vendored: Vendored) -> None:
        self._set_entry("vendored", folder, vendored)

    def _set_entry(self, key: str, name: str, entry: origins.Origin | Digests | Vendored | None) -> None:
        """Store an entry in the table `key`. If it is None, remove it, and the table with its last entry."""
        stored = files.table(self.data, key)
        if entry:
            self.data[key] = stored | {name: entry.to_json()}
        elif name in stored:
            del stored[name]
            if not stored:
                del self.data[key]

    @property
    def routing(self) -> Json:
        return files.table(self.data, "routing")

    @property
    def strict(self) -> bool:
        """Return True if the profile forbids searching for skills outside it."""
        return self.routing.get("outside_search") == "never"

    @property
    def muted(self) -> bool:
        """Return True if the profile turns hints off."""
        return self.routing.get("hints") is False

    def set_strict(self, strict: bool) -> None:
        if strict != self.strict:
            self.data.setdefault("routing", {})["outside_search"] = "never" if strict else OPEN_SEARCH

    def set_muted(self, muted: bool) -> None:
        if muted:
            self.data.setdefault("routing", {})["hints"] = False
        elif self.muted:
            del self.routing["hints"]

    def add_skill(self, name: str) -> None:
        if name not in self.data["active_skills"]:
            self.data["active_skills"].append(name)

    def remove_skill(self, name: str) -> None:
        """Remove a skill with its origin, pin and examples, the routes that it leads, and its place as a helper."""
        self.data["active_skills"] = [other for other in self.data["active_skills"] if other != name]
        self.set_origin(name, None)
        self.set_pin(name, None)
        for stored, route in zip(self._routes, self.routes, strict=True):
            if route.primary == name:
                self.data["routes"].remove(stored)
            elif name in route.helpers:
                self._set_helpers(stored, {other: words for other, words in route.helpers.items() if other != name})
        taught.forget_examples(self._taught, name)

    def route_for(self, intent: str) -> Route | None:
        stored = self._stored_route(intent)
        return Route.from_json(stored) if stored else None

    def _stored_route(self, intent: str) -> Json | None:
        return next((route for route in self._routes if route["intent"].casefold() == intent.casefold()), None)

    def set_route(self, route: Route) -> None:
        """Add a route, or give its skills to the one with the same intent."""
        stored = self._stored_route(route.intent)
        if stored is None:
            stored = {"intent": route.intent}
            self.data.setdefault("routes", []).append(stored)
        stored["primary"] = route.primary
        self.add_skill(route.primary)
        self._set_helpers(stored, {name: words for name, words in route.helpers.items() if name != route.primary})

    def can_reword(self, old: str, new: str) -> bool:
        """Return True if a route has the old intent, and no other route has the new one."""
        stored = self._stored_route(old)
        return stored is not None and self._stored_route(new) in (None, stored)

    def reword(self, old: str, new: str) -> None:
        """Give a route another intent, and keep all else of it."""
        stored = self._stored_route(old)
        if stored is None or not self.can_reword(old, new):
            message = f"Cannot reword {old!r}, as another route has the intent {new!r}."
            raise SkillstackError("invalid_route", message, "Choose other words, or remove that route first.")
        stored["intent"] = new

    def drop_route(self, intent: str) -> None:
        self.data["routes"].remove(self._stored_route(intent))

    def _set_helpers(self, stored: Json, helpers: dict[str, str]) -> None:
        stored["supporting"] = list(helpers)
        for name in helpers:
            self.add_skill(name)
        stored["handoffs"] = {name: words for name, words in helpers.items() if words}
        if not stored["handoffs"]:
            del stored["handoffs"]

    def teach(self, prompt: str, skill: str, *, wanted: bool) -> None:
        """Record that a skill is or is not wanted for a prompt, and remove earlier lessons that contradict this."""
        if wanted:
            self.add_skill(skill)
        else:
            for route in self._routes:
                if route["primary"] == skill and prompt in route.get("examples", ()):
                    route["examples"].remove(prompt)
        taught.teach(self.data.setdefault("taught", {}), prompt, skill, wanted=wanted)

    def forget(self, prompt: str, skill: str) -> None:
        """Remove a prompt from a skill's lessons."""
        taught.forget(self._taught, prompt, skill)


def _blank(name: str) -> Json:
    return {
        "schema": VERSION,
        "profile_name": name,
        "active_skills": [],
        "routes": [],
        "routing": {"preference": "profile-first", "outside_search": OPEN_SEARCH},
    }


def _from_camel_case(data: Json, path: Path) -> Json:
    """Return a profile in the camelCase format converted to the current format."""
    schema.validate(data, "profile", path, "camel_case")
    layered = [name for names in data.get("layers", {}).values() for name in names]
    profile = _blank(data.pop("name", "") or path.parent.parent.name)
    profile["active_skills"] = list(dict.fromkeys([*data.pop("activeSkills"), *layered]))
    if data.pop("allowSearchOutsideProfile", True) is False:
        profile["routing"]["outside_search"] = "never"
    return profile | data
