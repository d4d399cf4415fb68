"""When Codex runs a hook."""

import hashlib
import json
import os
import shlex
from pathlib import Path

from skillstack import files
from skillstack.files import Json, table
from skillstack.hosts.base import Handler, Scope
from skillstack.hosts.codex import settings
from skillstack.hosts.json_hooks import JsonHooks
from skillstack.project import Project
from skillstack.skill import Issue

_EVENT_KEYS = {"UserPromptSubmit": "user_prompt_submit", "SessionStart": "session_start"}


class CodexHooks(JsonHooks):
    spec = settings.SPEC
    events = (spec.prompt_event, spec.session_event)
    asks_approval = True

    def file(self, scope: Scope, project: Project) -> Path:
        return (settings.home() if scope == "user" else project.require_root() / ".codex") / "hooks.json"

    def sources(self, project: Project) -> list[tuple[Scope, Path]]:
        folders: list[tuple[Scope, Path]] = [("user", settings.home())]
        folders += [("project", folder / ".codex") for folder in project.folders]
        return [(scope, folder / name) for scope, folder in folders for name in ("hooks.json", "config.toml")]

    def entry(self, argv: list[str]) -> Json:
        entry = {"type": "command", "command": shlex.join(argv) + "; exit 0"}
        if os.name == "nt":
            quoted = " ".join("'" + part.replace("'", "''") + "'" for part in argv)
            entry["commandWindows"] = f"& {quoted}; exit 0"
        return entry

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
        if settings.setting(project, "features", "hooks") is False:
            return Issue(
                "hooks_off", "Codex has hooks switched off.", "Remove `features.hooks = false` from its config."
            )
        if handler.scope == "project" and not settings.trusts(project):
            return settings.untrusted(project)
        states = table(files.peek_settings(settings.user_config()), "hooks", "state")
        place = f"{_EVENT_KEYS[handler.event]}:{handler.group}:{handler.position}"
        state = table(states, f"{handler.path}:{place}") or table(
            states, f"{handler.path.parent.resolve() / handler.path.name}:{place}"
        )
        if state.get("enabled") is False:
            return Issue("hooks_off", f"The {handler.event} hook is switched off.", "Switch it on in Codex's /hooks.")
        if state.get("trusted_hash") != approval_hash(handler):
            message = f"Codex has not approved the {handler.event} hook as it now stands, and skips it silently."
            return Issue("hook_untrusted", message, "Start Codex, type /hooks, and approve skillstack's entries.")
        return None


def approval_hash(handler: Handler) -> str:
    """The fingerprint that Codex stores when the user approves a handler. We only ever compare it."""
    entry = {"timeout": 600, "async": False, **handler.entry}
    if windows_command := entry.pop("commandWindows", None):
        entry["command"] = windows_command if os.name == "nt" else entry["command"]
    identity = {"event_name": _EVENT_KEYS[handler.event], "hooks": [entry]}
    if handler.matcher is not None and handler.event != settings.SPEC.prompt_event:
        identity["matcher"] = handler.matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=str)
    return "sha256:" + hashlib.sha256(canonical.encode(errors="replace")).hexdigest()
