"""Claude Code's settings files, and how they are layered."""

import os
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import documents, undo
from skillstack.files import Json, table
from skillstack.host_specs import SPECS
from skillstack.hosts.base import FOCUS, Scope, system_folder
from skillstack.index.skill import Issue, Visibility
from skillstack.project import Project

SPEC = SPECS["claude"]
PLUGINS_ONLY = "strictPluginOnlyCustomization"
OVERRIDES = "skillOverrides"
STATES: dict[str, Visibility] = {
    "on": "implicit",
    "name-only": "name-only",
    "user-invocable-only": "manual-only",
    "off": "off",
}


def home() -> Path:
    return Path(locations.host_home(SPEC))


def user_settings() -> Path:
    return home() / "settings.json"


def local_settings(project: Project) -> Path:
    return project.root / ".claude" / "settings.local.json"


def sources(project: Project | None) -> list[tuple[Scope, Path]]:
    """Weakest first."""
    folders = [f for f in dict.fromkeys([project.root, project.cwd]) if f in project.ancestors] if project else []
    found: list[tuple[Scope, Path]] = [("user", user_settings())]
    found += [("project", f / ".claude" / name) for name in ("settings.json", "settings.local.json") for f in folders]
    return found + [("user", path) for path in managed_files()]


def managed_folder() -> Path:
    return system_folder() / "claude-code"


def managed_files() -> list[Path]:
    more = files.matching(managed_folder() / "managed-settings.d", "[!.]*.json")
    return [managed_folder() / "managed-settings.json", *more]


def managed_ban(part: str) -> str:
    """The administrator's key that keeps the user's own hooks or skills out, if any does."""
    managed = {key: value for path in managed_files() for key, value in files.peek_settings(path).items()}
    if (locked := managed.get(PLUGINS_ONLY)) is True or part in files.items(locked):
        return PLUGINS_ONLY
    return "allowManagedHooksOnly" * (part == "hooks" and managed.get("allowManagedHooksOnly") is True)


def trusts(project: Project) -> bool:
    state = (home() if os.environ.get(SPEC.home_variable) else Path(locations.home())) / ".claude.json"
    projects = table(files.peek_settings(state), "projects")
    return any(table(projects, str(f)).get("hasTrustDialogAccepted") for f in (project.cwd, *project.cwd.parents))


def fault(path: Path, content: Json) -> Issue | None:
    for name, value in table(content, OVERRIDES).items():
        if not isinstance(value, str) or value not in STATES:
            message = f"Claude Code ignores all of {path}, as `{OVERRIDES}` gives {name!r} the value {value!r}."
            return Issue("settings_void", message, f"Use one of: {', '.join(STATES)}.")
    return None


def layers(project: Project | None) -> dict[Path, Json]:
    found = {path: files.peek_settings(path) for _, path in sources(project)}
    return {path: content for path, content in found.items() if not fault(path, content)}


def setting(project: Project, key: str) -> object:
    return next((layer[key] for layer in reversed(layers(project).values()) if key in layer), None)


def overrides(project: Project) -> tuple[dict[str, tuple[Visibility, Path | None]], dict[str, Visibility]]:
    """The user's own states, each with its file; and those that focus laid over them."""
    found, local = layers(project), local_settings(project)
    ours: dict[str, Visibility] = {}
    if local in found and (record := undo.load(local, FOCUS)):
        before, after = (table(documents.parsed(text, local), OVERRIDES) for text in (record.before, record.after))
        now = table(found[local], OVERRIDES)
        ours = {name: STATES[value] for name, value in now.items() if value == after.get(name) != before.get(name)}
        theirs = {name: before.get(name) if name in ours else value for name, value in now.items()}
        found[local] = {OVERRIDES: {name: value for name, value in theirs.items() if value in STATES}}
    users = {
        name: (STATES[value], path) for path, layer in found.items() for name, value in table(layer, OVERRIDES).items()
    }
    return dict(users), ours
