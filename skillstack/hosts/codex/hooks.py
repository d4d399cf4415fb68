"""Codex's hook settings, and its approval of hooks."""

import hashlib
import json
from pathlib import Path

from skillstack import files
from skillstack.files import Json, table
from skillstack.hosts import command_line
from skillstack.hosts.base import Handler, Scope, is_ours
from skillstack.hosts.codex import settings
from skillstack.hosts.hook_events import SUBAGENT_EVENT
from skillstack.hosts.shared.json_hooks import JsonHooks
from skillstack.index.skill import Issue
from skillstack.project import Project

_EVENT_KEYS = {
    "UserPromptSubmit": "user_prompt_submit",
    "SessionStart": "session_start",
    SUBAGENT_EVENT: "subagent_start",
}
_LIMIT_KEY = "additionalContextLimit"  # Codex cuts a text of over 10,000 bytes unless this is set to 0.


class CodexHooks(JsonHooks):
    """The files in which Codex keeps hooks, and the settings that stop it from running them."""

    spec = settings.SPEC
    events = (spec.prompt_event, spec.session_event, SUBAGENT_EVENT)
    asks_approval = True

    def file(self, scope: Scope, project: Project) -> Path:
        """Return the file that has our hook, or else the one that has other hooks, or else hooks.json.

        Codex warns at each start if both files of a folder have hooks.
        """
        folder = settings.home() if scope == "user" else project.require_root() / ".codex"
        paths = [folder / "hooks.json", folder / "config.toml"]
        for handler in self.handlers(project):
            if handler.path in paths and is_ours(handler.entry):
                return handler.path
        for path in paths:
            hooks = table(files.peek_settings(path), "hooks")
            if any(groups for key, groups in hooks.items() if key != "state"):
                return path
        return paths[0]

    def sources(self, project: Project) -> list[tuple[Scope, Path]]:
        folders: list[tuple[Scope, Path]] = [("user", settings.home())]
        folders += [("project", folder / ".codex") for folder in project.folders]
        return [(scope, folder / name) for scope, folder in folders for name in ("hooks.json", "config.toml")]

    def runner(self, event: str, argv: list[str]) -> Json:
        keys = super().runner(event, argv)
        if command_line.ON_WINDOWS:
            keys["commandWindows"] = command_line.for_powershell(argv)
        return keys

    def options(self, event: str) -> Json:
        """Return the other keys of a handler. Codex also shows `statusMessage` as its title in /hooks."""
        keys = super().options(event) | {"statusMessage": "skillstack"}
        if event != self.spec.prompt_event:
            keys[_LIMIT_KEY] = 0
        return keys

    def file_fault(self, path: Path, content: Json) -> Issue | None:
        if path.name != "hooks.json":
            return None
        if unknown := sorted(set(content) - {"description", "hooks"}):
            return Issue("settings_void", f"Codex ignores {path}, as it has the key {unknown[0]!r}.", "Remove the key.")
        groups = [table(group) for groups in table(content, "hooks").values() for group in files.items(groups)]
        if any(table(entry).get("type") == "http" for group in groups for entry in files.items(group.get("hooks"))):
            return Issue("settings_void", f"Codex ignores {path}, as it has an http handler.", "Remove that handler.")
        return None

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        requirements = settings.system_file("requirements.toml")
        if files.peek_settings(requirements).get("allow_managed_hooks_only") is True:
            message = (
                "Your administrator does not let Codex run your own hooks "
                f"(`allow_managed_hooks_only` in {requirements})."
            )
            return Issue("hooks_managed", message, "Ask them to install the hook, or to remove that setting.")
        if switch := settings.hooks_switch(project):
            key, path = switch
            return Issue("hooks_off", "Codex has hooks switched off.", f"Remove `features.{key} = false` from {path}.")
        if handler.scope == "project" and not settings.trusts(project):
            return settings.untrusted(project)
        state = _stored_state(handler)
        if state.get("enabled") is False:
            return Issue("hooks_off", f"The {handler.event} hook is switched off.", "Switch it on in Codex's /hooks.")
        if state.get("trusted_hash") != approval_hash(handler):
            message = f"Codex has not approved the {handler.event} hook in its current form, and skips it silently."
            return Issue("hook_untrusted", message, "Start Codex, type /hooks, and approve skillstack's entries.")
        return None


def _stored_state(handler: Handler) -> Json:
    """Return what the user's config records about the handler: whether it is enabled, and its approved hash."""
    states = table(files.peek_settings(settings.user_config()), "hooks", "state")
    place = f"{_EVENT_KEYS[handler.event]}:{handler.group}:{handler.position}"
    if state := table(states, f"{handler.path}:{place}"):
        return state
    resolved_path = handler.path.parent.resolve() / handler.path.name
    return table(states, f"{resolved_path}:{place}")


def approval_hash(handler: Handler) -> str:
    """Return the hash that Codex stores when the user approves a handler. skillstack never writes it."""
    entry = {"timeout": 600, "async": False, **handler.entry}
    if windows_command := entry.pop("commandWindows", None):
        entry["command"] = windows_command if command_line.ON_WINDOWS else entry["command"]
    identity = {"event_name": _EVENT_KEYS[handler.event], "hooks": [entry]}
    if handler.matcher is not None and handler.event != settings.SPEC.prompt_event:
        identity["matcher"] = handler.matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=str)
    return "sha256:" + hashlib.sha256(canonical.encode(errors="replace")).hexdigest()
