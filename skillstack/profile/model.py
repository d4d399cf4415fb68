"""`.codex/skill-stack.json`, schema 1. Edits go to the document itself, so unknown keys survive."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from skillstack import files, limits
from skillstack.changes import documents
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json, schema, untrusted
from skillstack.profile import origins
from skillstack.profile.policy import Rule

VERSION = 1
OPEN_SEARCH = "only-for-uncovered-capabilities"
_CHOICES = ("preference", "outside_search")


@dataclass(frozen=True)
class Route:
    intent: str
    primary: str
    helpers: dict[str, str] = field(default_factory=dict)  # Each with the words at which it joins, if any.
    examples: list[str] = field(default_factory=list)

    @classmethod
    def from_json(cls, stored: Json) -> "Route":
        helpers = dict.fromkeys(stored.get("supporting", ()), "") | stored.get("handoffs", {})
        return cls(stored["intent"], stored["primary"], helpers, stored.get("examples", []))

    @property
    def skills(self) -> list[str]:
        return [self.primary, *self.helpers]

    @property
    def handoffs(self) -> dict[str, str]:
        return {name: words for name, words in self.helpers.items() if words}


@dataclass(frozen=True)
class Lesson:
    skill: str
    examples: list[str]
    not_for: list[str]


@dataclass
class Profile:
    path: Path
    data: Json

    @classmethod
    def new(cls, path: Path) -> "Profile":
        return cls(path, _blank(path.parent.parent.name or "project"))

    @classmethod
    def load(cls, path: Path) -> "Profile":
        untrusted.require_readable(path, path.parent.parent)
        data = files.json_object(files.read_text(path, limits.FILE_BYTES), path, unique_keys=True)
        files.require_version(data, "schema", VERSION, path)
        if "active_skills" not in data and "activeSkills" in data:
            data = _from_camel_case(data, path)
        routing = files.table(data, "routing")
        routing.update({key: routing[key].lower() for key in _CHOICES if isinstance(routing.get(key), str)})
        schema.validate(data, "profile", path)
        return cls(path, data)

    def stage(self, plan: Plan) -> None:
        schema.validate(self.data, "profile", self.path)
        before = plan.read(self.path)
        try:
            if before is not None and Profile.load(self.path).data == self.data:
                return
        except SkillstackError as error:
            if error.code == "newer_format":
                raise
            if os.path.islink(self.path):
                message = f"{self.path} is a link to {self.path.resolve()}, which is no profile and is left alone."
                raise SkillstackError("link_to_other_file", message, "Remove the link, and run this again.") from error
            before = None  # Only `--replace` gets this far with a broken file, which is backed up.

        def replace(content: Json) -> None:
            content.clear()
            content.update(self.data)

        plan.write(self.path, documents.edited(before, self.path, replace), inside=self.folder)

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
    def lessons(self) -> list[Lesson]:
        return [Lesson(name, got.get("examples", []), got.get("not_for", [])) for name, got in self._taught.items()]

    @property
    def _taught(self) -> dict[str, Json]:
        return files.table(self.data, "taught")

    @property
    def rules(self) -> list[Rule]:
        return list(map(Rule.from_json, self.data.get("rules", ())))

    @property
    def skills(self) -> list[str]:
        """A skill that only a route or an example names is active too."""
        routed = (name for route in self.routes for name in route.skills)
        taught = (lesson.skill for lesson in self.lessons if lesson.examples)
        return list(dict.fromkeys([*self.data["active_skills"], *routed, *taught]))

    def origin(self, name: str) -> origins.Origin | None:
        return origins.Origin.checked(files.table(self.data, origins.KEY, name))

    def set_origin(self, name: str, origin: origins.Origin | None) -> None:
        stored = files.table(self.data, origins.KEY)
        if origin:
            self.data[origins.KEY] = stored | {name: origin.to_json()}
        elif name in stored:
            del stored[name]
            if not stored:
                del self.data[origins.KEY]

    @property
    def routing(self) -> Json:
        return files.table(self.data, "routing")

    @property
    def strict(self) -> bool:
        return self.routing.get("outside_search") == "never"

    @property
    def muted(self) -> bool:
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
        self.data["active_skills"] = [other for other in self.data["active_skills"] if other != name]
        self.set_origin(name, None)
        for stored, route in zip(self._routes, self.routes, strict=True):
            if route.primary == name:
                self.data["routes"].remove(stored)
            elif name in route.helpers:
                self._set_helpers(stored, {other: words for other, words in route.helpers.items() if other != name})
        self._unteach(name, "examples", self._taught.get(name, {}).get("examples", []))

    def route_for(self, intent: str) -> Route | None:
        stored = self._stored_route(intent)
        return Route.from_json(stored) if stored else None

    def _stored_route(self, intent: str) -> Json | None:
        return next((route for route in self._routes if route["intent"].casefold() == intent.casefold()), None)

    def set_route(self, route: Route, replacing: str = "") -> None:
        """Add a route, or change the one with its intent or with the intent that it replaces."""
        stored = self._stored_route(replacing or route.intent)
        if replacing and (twin := self._stored_route(route.intent)) and twin is not stored:
            self.drop_route(route.intent)
        if stored is None:
            self.data.setdefault("routes", []).append(stored := {})
        if replacing or not stored:
            stored["intent"] = route.intent
        stored["primary"] = route.primary
        self.add_skill(route.primary)
        self._set_helpers(stored, {name: words for name, words in route.helpers.items() if name != route.primary})

    def set_handoff(self, helper: str, words: str) -> None:
        for stored, route in zip(self._routes, self.routes, strict=True):
            if helper in route.helpers:
                stored.setdefault("handoffs", {})[helper] = words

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
        """The newest lesson about a prompt replaces any that contradict it."""
        if wanted:
            self.add_skill(skill)
            for other in set(self._taught) - {skill}:
                self._unteach(other, "examples", [prompt])
        else:
            for route in self._routes:
                if route["primary"] == skill and prompt in route.get("examples", ()):
                    route["examples"].remove(prompt)
        self._unteach(skill, "not_for" if wanted else "examples", [prompt])
        lesson = self.data.setdefault("taught", {}).setdefault(skill, {})
        prompts = lesson.setdefault("examples" if wanted else "not_for", [])
        if prompt not in prompts:
            prompts.append(prompt)

    def forget(self, prompt: str, skill: str) -> None:
        for key in ("examples", "not_for"):
            self._unteach(skill, key, [prompt])

    def _unteach(self, skill: str, key: str, prompts: list[str]) -> None:
        lesson = self._taught.get(skill, {})
        if any(prompt in prompts for prompt in lesson.get(key, ())):
            lesson[key] = [prompt for prompt in lesson[key] if prompt not in prompts]
            if not any(lesson.values()):
                del self._taught[skill]


def _blank(name: str) -> Json:
    return {
        "schema": VERSION,
        "profile_name": name,
        "active_skills": [],
        "routes": [],
        "routing": {"preference": "profile-first", "outside_search": OPEN_SEARCH},
    }


def _from_camel_case(data: Json, path: Path) -> Json:
    schema.validate(data, "profile", path, "camel_case")
    layered = [name for names in data.get("layers", {}).values() for name in names]
    profile = _blank(data.pop("name", "") or path.parent.parent.name)
    profile["active_skills"] = list(dict.fromkeys([*data.pop("activeSkills"), *layered]))
    if data.pop("allowSearchOutsideProfile", True) is False:
        profile["routing"]["outside_search"] = "never"
    return profile | data
