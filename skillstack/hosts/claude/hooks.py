"""Claude Code's hook settings."""

from pathlib import Path

from skillstack.files import Json
from skillstack.hosts import command_line
from skillstack.hosts.base import Handler, Scope, usual_events
from skillstack.hosts.claude import settings
from skillstack.hosts.shared.json_hooks import JsonHooks
from skillstack.index.skill import Issue
from skillstack.project import Project


class ClaudeHooks(JsonHooks):
    """The files in which Claude Code keeps hooks, and the settings that stop it from running them."""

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
        if command_line.ON_WINDOWS:  # The shell on Windows depends on what is installed, and `args` needs no shell.
            return {"type": "command", "command": argv[0], "args": argv[1:]}
        return super().runner(event, argv)

    def file_fault(self, path: Path, content: Json) -> Issue | None:
        return settings.fault(path, content)

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        is_managed = handler.path in settings.managed_files()
        ban = "" if is_managed else settings.managed_ban("hooks")
        if ban:
            message = f"Your administrator's settings do not let Claude Code run your own hooks (`{ban}`)."
            return Issue("hooks_managed", message, "Ask them to install the hook, or to remove that setting.")
        if settings.setting(project, "disableAllHooks") is True:
            fix = "Remove `disableAllHooks` from its settings."
            return Issue("hooks_off", "Claude Code has hooks switched off.", fix)
        return None
