"""`.codex/skill-stack.json`, schema 1. Edits go to the document itself, so unknown keys survive."""

from dataclasses import dataclass
from pathlib import Path

from skillstack import files, limits, schema
from skillstack.changes import documents
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json

VERSION = 1
OPEN_SEARCH = "only-for-uncovered-capabilities"
_CHOICES = ("preference", "outside_search")


@dataclass
class Profile:
    path: Path
    data: Json

    @classmethod
    def new(cls, path: Path) -> "Profile":
        return cls(path, _blank(path.parent.parent.name or "project"))

    @classmethod
    def load(cls, path: Path) -> "Profile":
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
    def routes(self) -> list[Json]:
        return list(self.data.get("routes", []))

    @property
    def taught(self) -> dict[str, Json]:
        return files.table(self.data, "taught")

    @property
    def skills(self) -> list[str]:
        """A skill that only a route or an example names is active too."""
        routed = (name for route in self.routes for name in [route["primary"], *helpers(route)])
        taught = (name for name, lesson in self.taught.items() if lesson.get("examples"))
        return list(dict.fromkeys([*self.data["active_skills"], *routed, *taught]))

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
        for route in self.routes:
            if route["primary"] == name:
                self.data["routes"].remove(route)
            elif name in helpers(route):
                self.set_helpers(route, [helper for helper in helpers(route) if helper != name])
        self._unteach(name, "examples", self.taught.get(name, {}).get("examples", []))

    def set_route(self, intent: str, primary: str, supporting: list[str]) -> Json:
        """Add a route, or change the one with this intent."""
        route = next((route for route in self.routes if route["intent"].casefold() == intent.casefold()), None)
        if route is None:
            route = {"intent": intent}
            self.data.setdefault("routes", []).append(route)
        route["primary"] = primary
        self.add_skill(primary)
        self.set_helpers(route, [name for name in dict.fromkeys(supporting) if name != primary])
        return route

    def set_helpers(self, route: Json, names: list[str]) -> None:
        route["supporting"] = names
        for name in names:
            self.add_skill(name)
        for name in set(route.get("handoffs", ())) - set(names):
            del route["handoffs"][name]
        if route.get("handoffs") == {}:
            del route["handoffs"]

    def teach(self, prompt: str, skill: str, *, wanted: bool) -> None:
        """The newest lesson about a prompt replaces any that contradict it."""
        if wanted:
            self.add_skill(skill)
            for other in set(self.taught) - {skill}:
                self._unteach(other, "examples", [prompt])
        else:
            for route in self.routes:
                if route["primary"] == skill and prompt in route.get("examples", ()):
                    route["examples"].remove(prompt)
        self._unteach(skill, "not_for" if wanted else "examples", [prompt])
        lesson = self.data.setdefault("taught", {}).setdefault(skill, {})
        prompts = lesson.setdefault("examples" if wanted else "not_for", [])
        if prompt not in prompts:
            prompts.append(prompt)

    def _unteach(self, skill: str, key: str, prompts: list[str]) -> None:
        lesson = self.taught.get(skill, {})
        if any(prompt in prompts for prompt in lesson.get(key, ())):
            lesson[key] = [prompt for prompt in lesson[key] if prompt not in prompts]
            if not any(lesson.values()):
                del self.taught[skill]


def helpers(route: Json) -> list[str]:
    return list(dict.fromkeys([*route.get("supporting", ()), *route.get("handoffs", ())]))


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
