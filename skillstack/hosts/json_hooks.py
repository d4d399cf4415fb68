"""Hooks as most hosts store them: under `hooks`, each event has groups, and each group has handlers."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skillstack import files, limits
from skillstack.changes import documents
from skillstack.files import Json, items, table
from skillstack.hosts.base import Handler, Hooks, is_ours
from skillstack.project import Project


class JsonHooks(Hooks):
    @abstractmethod
    def entry(self, argv: list[str]) -> Json:
        """The handler that runs a command, in such a way that it cannot block a prompt."""

    def handlers(self, project: Project) -> Iterator[Handler]:
        for scope, path in self.sources(project):
            hooks = table(files.peek_settings(path), "hooks")
            for event in (self.spec.prompt_event, self.spec.session_event):
                for number, group in enumerate(map(table, items(hooks.get(event)))):
                    for position, entry in enumerate(map(table, items(group.get("hooks")))):
                        yield Handler(path, scope, event, number, position, entry, group.get("matcher"))

    def with_ours(self, text: str | None, path: Path, argv: list[str]) -> str | None:
        entry = self.entry(argv) | {"timeout": limits.HOST_TIMEOUT_SECONDS}

        def add(settings: Json) -> None:
            for event in self.events:
                groups = documents.child(documents.child(settings, "hooks", {}, path), event, [], path)
                ours = [e for group in groups for e in items(table(group).get("hooks")) if is_ours(table(e))]
                # In place or last, since a host may tie each approval to a handler's position.
                if not ours:
                    groups.append({"hooks": [entry]})
                for existing in ours:
                    existing.update(entry | {"timeout": existing.get("timeout", entry["timeout"])})

        return documents.edited(text, path, add)

    def without_ours(self, text: str | None, path: Path) -> str | None:
        return documents.edited(text, path, _remove_ours)


def _remove_ours(settings: Any) -> None:
    events = table(settings, "hooks")
    for event, groups in list(events.items()):
        for group in list(items(groups)):
            entries = items(table(group).get("hooks"))
            for entry in [entry for entry in entries if is_ours(table(entry))]:
                entries.remove(entry)
                if not entries and isinstance(groups, list):
                    groups.remove(group)
                if not groups:
                    del events[event]
