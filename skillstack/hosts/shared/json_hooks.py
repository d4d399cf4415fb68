"""Hooks as most hosts store them: under `hooks`, each event has groups, and each group has handlers."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skillstack import files, limits
from skillstack.changes import documents
from skillstack.files import Json, items, table
from skillstack.hosts import command_line
from skillstack.hosts.base import Handler, Hooks, is_ours
from skillstack.project import Project


class JsonHooks(Hooks):
    """The hooks of a host that uses the common layout of events, groups and handlers."""

    def runner(self, event: str, argv: list[str]) -> Json:
        """Return the keys of a handler that run its command."""
        return {"type": "command", "command": command_line.for_posix(self.spec, event, argv)}

    def options(self, event: str) -> Json:
        """Return the other keys of a handler. The user may change their values."""
        return {"timeout": limits.HOST_TIMEOUT_SECONDS}

    def group(self, event: str, handler: Json) -> Json:
        """Return a new group that holds the handler."""
        return {"hooks": [handler]}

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
                    _update(ours[0], runner, options)
                    _remove_from(groups, keep=ours[0])
                elif groups:
                    groups.append(self.group(event, runner | options))
                else:
                    events[event] = [self.group(event, runner | options)]

        return documents.edited(text, path, add)

    def without_ours(self, text: str | None, path: Path) -> str | None:
        return documents.edited(text, path, _remove_ours)


def _update(entry: Any, runner: Json, options: Json) -> None:
    """Make an installed handler run the right command. The user's options and spelling of the command stay."""
    command = command_line.in_users_spelling(runner["command"], entry)
    if command != entry.get("command"):
        for key in {"args", "shell"} - runner.keys():  # These belong to the command that is replaced.
            entry.pop(key, None)
    wanted = {**options, **entry, **runner, "command": command}
    entry.update({key: value for key, value in wanted.items() if entry.get(key) != value})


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
