"""Copilot CLI's hooks and off switch.

There are no controls, because its setting for one project does not change what the model is sent.
"""

from collections.abc import Iterator
from pathlib import Path

from skillstack import files, limits
from skillstack.changes import documents
from skillstack.files import Json, items, table
from skillstack.hosts import command_line
from skillstack.hosts.base import Handler, Hooks, Host, Scope, is_ours, usual_events
from skillstack.hosts.copilot.settings import in_home, trusts
from skillstack.hosts.copilot.skills import SPEC, CopilotSkills
from skillstack.hosts.switches import ListSwitch
from skillstack.index.skill import Installed, Issue
from skillstack.project import Project


class CopilotHooks(Hooks):
    """Copilot CLI's hook settings. It reads every JSON file in its hooks folder, so skillstack uses its own file."""

    spec = SPEC
    events = usual_events(SPEC)

    def file(self, scope: Scope, project: Project) -> Path:
        folder = in_home("hooks") if scope == "user" else project.require_root() / ".github" / "hooks"
        return folder / "skillstack.json"

    def sources(self, project: Project) -> list[tuple[Scope, Path]]:
        scopes: list[Scope] = ["user", "project"] if project.root in project.ancestors else ["user"]
        found: list[tuple[Scope, Path]] = []
        for scope in scopes:
            our_file = self.file(scope, project)
            paths = {our_file, *files.matching(our_file.parent, "*.json")}
            found += [(scope, path) for path in sorted(paths)]
        return found

    def handlers(self, project: Project) -> Iterator[Handler]:
        for scope, path in self.sources(project):
            events = table(files.peek_settings(path), "hooks")
            for event in self.events:
                for number, entry in enumerate(items(events.get(event))):
                    yield Handler(path, scope, event, number, 0, table(entry))

    def with_ours(self, text: str | None, path: Path, argv: list[str]) -> str | None:
        def add(content: Json) -> None:
            content.setdefault("version", 1)
            for event in self.events:
                entries = documents.child(documents.child(content, "hooks", {}, path), event, [], path)
                installed = next(filter(is_ours, map(table, entries)), {})
                command = command_line.in_users_spelling(command_line.for_posix(SPEC, event, argv), installed)
                entry = {"type": "command", "timeoutSec": limits.HOST_TIMEOUT_SECONDS, **installed, "command": command}
                if command_line.ON_WINDOWS:
                    entry["powershell"] = command_line.for_powershell(argv)
                entries[:] = [*(other for other in entries if not is_ours(table(other))), entry]

        return documents.edited(text, path, add)

    def without_ours(self, text: str | None, path: Path) -> str | None:
        def remove(content: Json) -> None:
            for entries in map(items, table(content, "hooks").values()):
                entries[:] = [entry for entry in entries if not is_ours(table(entry))]

        return documents.edited(text, path, remove)

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        if files.peek_settings(in_home("settings.json")).get("disableAllHooks") is True:
            return Issue(
                "hooks_off", "Copilot CLI has hooks switched off.", "Remove `disableAllHooks` from its settings."
            )
        if handler.scope == "project" and not trusts(project):
            message = f"Copilot CLI does not trust {project.root}, so it ignores the project's hooks."
            return Issue("project_untrusted", message, "Start it in the project and answer that you trust the folder.")
        return None


class CopilotSwitch(ListSwitch):
    """The user's list `disabledSkills`. In a project's settings, that key does not change what the model is sent."""

    list_at = ("disabledSkills",)

    def user_file(self) -> Path:
        return in_home("settings.json")

    def file(self, skill: Installed, project: Project, here: bool) -> Path | None:
        return None if here else self.user_file()


HOST = Host(CopilotSkills(), CopilotHooks(), switch=CopilotSwitch())
