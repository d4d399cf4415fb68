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
    """Return the settings files with their scopes. Later files override earlier ones."""
    folders = []
    if project:
        folders = [folder for folder in dict.fromkeys([project.root, project.cwd]) if folder in project.ancestors]
    found: list[tuple[Scope, Path]] = [("user", user_settings())]
    for name in ("settings.json", "settings.local.json"):
        found += [("project", folder / ".claude" / name) for folder in folders]
    return found + [("user", path) for path in managed_files()]


def managed_folder() -> Path:
    return system_folder() / "claude-code"


def managed_files() -> list[Path]:
    """Return the administrator's settings files."""
    more = files.matching(managed_folder() / "managed-settings.d", "[!.]*.json")
    return [managed_folder() / "managed-settings.json", *more]


def managed_ban(part: str) -> str:
    """Return the administrator's key that forbids the user's own "hooks" or "skills", or an empty string."""
    managed = {key: value for path in managed_files() for key, value in files.peek_settings(path).items()}
    locked = managed.get(PLUGINS_ONLY)
    if locked is True or part in files.items(locked):
        return PLUGINS_ONLY
    if part == "hooks" and managed.get("allowManagedHooksOnly") is True:
        return "allowManagedHooksOnly"
    return ""


def trusts(project: Project) -> bool:
    """Return True if the user has accepted the trust dialog for the working folder or a folder above it."""
    state_folder = home() if os.environ.get(SPEC.home_variable) else Path(locations.home())
    projects = table(files.peek_settings(state_folder / ".claude.json"), "projects")
    folders = (project.cwd, *project.cwd.parents)
    return any(table(projects, str(folder)).get("hasTrustDialogAccepted") for folder in folders)


def fault(path: Path, content: Json) -> Issue | None:
    """Return an issue if an invalid `skillOverrides` value makes Claude Code ignore the whole file."""
    for name, value in table(content, OVERRIDES).items():
        if not isinstance(value, str) or value not in STATES:
            message = f"Claude Code ignores all of {path}, as `{OVERRIDES}` gives {name!r} the value {value!r}."
            return Issue("settings_void", message, f"Use one of: {', '.join(STATES)}.")
    return None


def layers(project: Project | None) -> dict[Path, Json]:
    """Return the content of each settings file that Claude Code accepts. Later files override earlier ones."""
    found = {path: files.peek_settings(path) for _, path in sources(project)}
    return {path: content for path, content in found.items() if not fault(path, content)}


def setting(project: Project, key: str) -> object:
    """Return the key's value from the file with the highest priority that sets it, or None."""
    return next((layer[key] for layer in reversed(layers(project).values()) if key in layer), None)


def overrides(project: Project) -> tuple[dict[str, tuple[Visibility, Path | None]], dict[str, Visibility]]:
    """Return two maps by skill name: the states that the user set, each with its file, and those that focus set."""
    found, local = layers(project), local_settings(project)
    set_by_focus: dict[str, Visibility] = {}
    if local in found and (record := undo.load(local, FOCUS)):
        before = table(documents.parsed(record.before, local), OVERRIDES)
        after = table(documents.parsed(record.after, local), OVERRIDES)
        without_focus = {}
        for name, value in table(found[local], OVERRIDES).items():
            if value == after.get(name) and value != before.get(name):
                set_by_focus[name] = STATES[value]
                without_focus[name] = before.get(name)
            else:
                without_focus[name] = value
        found[local] = {OVERRIDES: {name: value for name, value in without_focus.items() if value in STATES}}
    set_by_user: dict[str, tuple[Visibility, Path | None]] = {}
    for path, layer in found.items():
        for name, value in table(layer, OVERRIDES).items():
            set_by_user[name] = (STATES[value], path)
    return set_by_user, set_by_focus
