"""Hooks as most hosts store them: under `hooks`, each event has groups, and each group has handlers."""

import shlex
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from skillstack import files, limits
from skillstack.changes import documents
from skillstack.files import Json, items, table
from skillstack.hosts.base import Duty, Handler, Hooks, is_ours
from skillstack.project import Project


class JsonHooks(Hooks):
    def runner(self, argv: list[str]) -> Json:
        """The keys that run a command. Some exit codes would block the prompt, even after skillstack is removed."""
        return {"type": "command", "command": shlex.join(argv) + "; exit 0"}

    def options(self, duty: Duty) -> Json:
        """The other keys of a new handler. Those of an old one stay, since a host may have approved them."""
        return {"timeout": limits.HOST_TIMEOUT_SECONDS}

    def handlers(self, project: Project) -> Iterator[Handler]:
        for scope, path in self.sources(project):
            hooks = table(files.peek_settings(path), "hooks")
            for event in dict.fromkeys(duty.event for duty in self.duties):
                for number, group in enumerate(map(table, items(hooks.get(event)))):
                    for position, entry in enumerate(map(table, items(group.get("hooks")))):
                        yield Handler(path, scope, event, number, position, entry, group.get("matcher"))

    def with_ours(self, text: str | None, path: Path, argv: list[str]) -> str | None:
        def add(content: Json) -> None:
            events = documents.child(content, "hooks", {}, path)
            for duty in self.duties:
                groups = documents.child(events, duty.event, [], path) if duty.event in events else []
                ours = [e for group in groups for e in items(table(group).get("hooks")) if is_ours(table(e))]
                for entry in ours:
                    flags = [
                        d.flag for d in self.duties if d.flag and d.flag in f"{entry['command']} {entry.get('args')}"
                    ]
                    entry.update({k: v for k, v in self.runner([*argv, *flags]).items() if entry.get(k) != v})
                if not any(map(duty.is_done_by, ours)):
                    # Last, since a host may tie each approval to a handler's position.
                    group = {"hooks": [self.runner([*argv, *filter(None, [duty.flag])]) | self.options(duty)]}
                    if groups:
                        groups.append(group)
                    else:
                        events[duty.event] = [group]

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
