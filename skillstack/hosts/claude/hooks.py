"""When Claude Code runs a hook."""

import os
from pathlib import Path

from skillstack.files import Json
from skillstack.hosts.base import Handler, Scope, usual_events
from skillstack.hosts.claude import settings
from skillstack.hosts.shared.json_hooks import JsonHooks
from skillstack.index.skill import Issue
from skillstack.project import Project


class ClaudeHooks(JsonHooks):
    spec = settings.SPEC
    events = usual_events(spec)

    def file(self, scope: Scope, project: Project) -> Path:
        if scope == "user":
            return settings.user_settings()
        project.require_root()
        return settings.local_settings(project)

    def sources(self, project: Project) -> list[tuple[Scope, Path]]:
        return settings.sources(project)

    def runner(self, event: str, argv: list[str]) -> Json:
        if os.name == "nt":  # Its shell there depends on what is installed; `args` uses none.
            return {"type": "command", "command": argv[0], "args": argv[1:]}
        return super().runner(event, argv)

    def file_fault(self, path: Path, content: Json) -> Issue | None:
        return settings.fault(path, content)

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        if handler.path not in settings.managed_files() and (key := settings.managed_ban("hooks")):
            message = f"Your administrator's settings let Claude Code run no hook of your own (`{key}`)."
            return Issue("hooks_managed", message, "Ask them to install the hook, or to lift that.")
        if settings.setting(project, "disableAllHooks") is True:
            fix = "Remove `disableAllHooks` from its settings."
            return Issue("hooks_off", "Claude Code has hooks switched off.", fix)
        return None
