"""OpenCode's hooks and its switch for single skills."""

import os
from pathlib import Path

from skillstack import locations
from skillstack.changes import documents
from skillstack.files import Json, table
from skillstack.hosts.base import Host, Scope, usual_events
from skillstack.hosts.opencode.config import user_files
from skillstack.hosts.opencode.controls import SCHEMA, OpenCodeControls
from skillstack.hosts.opencode.skills import SPEC, OpenCodeSkills, focus_file_of
from skillstack.hosts.shared.script_hooks import ScriptHooks
from skillstack.hosts.switches import Switch
from skillstack.index.skill import Installed
from skillstack.project import Project


class OpenCodeHooks(ScriptHooks):
    """The hook as an OpenCode plugin."""

    spec = SPEC
    events = usual_events(SPEC)

    def folder(self, scope: Scope, project: Project) -> Path:
        if scope == "user":
            return Path(locations.host_home(SPEC), "plugins")
        return project.require_root() / ".opencode" / "plugins"


class OpenCodeSwitch(Switch):
    """The `deny` rules in `permission.skill`."""

    def user_file(self) -> Path:
        plain, commented = user_files()
        return commented if os.path.exists(commented) else plain

    def file(self, skill: Installed, project: Project, here: bool) -> Path | None:
        if "*" in skill.name or "?" in skill.name:  # As a rule, such a name would match other skills too.
            return None
        return focus_file_of(project) if here else self.user_file()

    def with_off(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        def deny(content: Json) -> None:
            content.setdefault("$schema", SCHEMA)
            rules = content
            for name in ("permission", "skill"):
                if isinstance(rules.get(name), str):  # This is the short form of one rule for everything.
                    rules[name] = {"*": rules[name]}
                rules = documents.child(rules, name, {}, path)
            for key in keys:
                rules.pop(key, None)  # The last rule that matches decides, so ours must go to the end.
                rules[key] = "deny"

        return documents.edited(text, path, deny)

    def with_on(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        def allow(content: Json) -> None:
            rules = table(content, "permission", "skill")
            for key in keys:
                if rules.get(key) == "deny":
                    del rules[key]

        return documents.edited(text, path, allow)


_SKILLS = OpenCodeSkills()
HOST = Host(_SKILLS, OpenCodeHooks(), OpenCodeControls(_SKILLS), switch=OpenCodeSwitch())
