"""Hooks as most hosts store them: under `hooks`, each event has groups, and each group has handlers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skillstack import files, limits
from skillstack.changes import documents
from skillstack.files import Json, items, table
from skillstack.hosts.base import Handler, Hooks, is_ours, shell_command
from skillstack.project import Project


class JsonHooks(Hooks):
    """The hooks of a host that uses the common layout of events, groups and handlers."""

    def runner(self, event: str, argv: list[str]) -> Json:
        """Return the keys of a handler that run its command."""
        return {"type": "command", "command": shell_command(self.spec, event, argv)}

    def options(self, event: str) -> Json:
        """Return the other keys of a handler. The user may change their values."""
        return {"timeout": limits.HOST_TIMEOUT_SECONDS}

    def handlers(self, project: Project) -> Iterator[Handler]:
        for scope, path in self.sources(project):
            hooks = table(files.peek_settings(path), "hooks")
            for event in self.events:
                for number, group in enumerate(map(table, items(hooks.get(event)))):
                    for position, entry in enumerate(map(table, items(group.get("hooks")))):
                        yield Handler(path, scope, event, number, position, entry, group.get("matcher"))

    def with_ours(self, text: str | None, path: Path, argv: list[str]) -> str | None:
        def add(content: Json) -> None:
            events = documents.child(content, "hooks", {}, path)
            for event in self.events:
                groups = documents.child(events, event, [], path) if event in events else []
                entries = [entry for group in groups for entry in items(table(group).get("hooks"))]
                ours = [entry for entry in entries if is_ours(table(entry))]
                runner, options = self.runner(event, argv), self.options(event)
                if ours:
                    # Update the handler in place, because a host may tie its approval to the position.
                    wanted = {**options, **ours[0], **runner}
                    ours[0].update({key: value for key, value in wanted.items() if ours[0].get(key) != value})
                    _remove_from(groups, keep=ours[0])
                elif groups:
                    groups.append({"hooks": [runner | options]})
                else:
                    events[event] = [{"hooks": [runner | options]}]

        return documents.edited(text, path, add)

    def without_ours(self, text: str | None, path: Path) -> str | None:
        return documents.edited(text, path, _remove_ours)


def _remove_ours(settings: Any) -> None:
    """Remove our handlers from the settings, and each event that this leaves empty."""
    events = table(settings, "hooks")
    for event, groups in list(events.items()):
        if isinstance(groups, list) and groups:
            _remove_from(groups)
            if not groups:
                del events[event]


def _remove_from(groups: list[Any], keep: object = None) -> None:
    """Remove our handlers, except `keep`, from one event's groups. Remove each group that this leaves empty."""
    for number in reversed(range(len(groups))):
        entries = items(table(groups[number]).get("hooks"))
        ours = [at for at, entry in enumerate(entries) if is_ours(table(entry)) and entry is not keep]
        for at in reversed(ours):
            del entries[at]
        if ours and not entries:
            del groups[number]
