"""The code shared by Gemini CLI and its fork Qwen Code.

Both read one settings.json for the user, one in the folder where they start, and two files of an administrator.
"""

from pathlib import Path

from skillstack import files, locations
from skillstack.changes import documents, undo
from skillstack.files import Json, items, table
from skillstack.host_specs import HostSpec
from skillstack.hosts import command_line
from skillstack.hosts.base import FOCUS, Handler, Keys, Scope, system_folder
from skillstack.hosts.shared import extensions
from skillstack.hosts.shared.folder_skills import FolderSkills, plugin_off
from skillstack.hosts.shared.hiding_controls import HidingControls
from skillstack.hosts.shared.json_hooks import JsonHooks
from skillstack.hosts.switches import ListSwitch
from skillstack.index.skill import Installed, Issue, Root
from skillstack.project import Project

_NAME = "settings.json"


def user_file(spec: HostSpec) -> Path:
    return Path(locations.host_home(spec), _NAME)


def project_file(spec: HostSpec, project: Project) -> Path:
    return project.cwd / spec.home_folder / _NAME


def sources(spec: HostSpec, project: Project | None) -> list[tuple[Scope, Path]]:
    """Return the settings files that the user may edit, with their scopes. Later files override earlier ones."""
    if project and project.cwd in project.ancestors:
        return [("user", user_file(spec)), ("project", project_file(spec, project))]
    return [("user", user_file(spec))]


def all_sources(spec: HostSpec, project: Project | None) -> list[tuple[Scope, Path]]:
    """Return `sources` between the administrator's defaults and the administrator's overrides."""
    prefix = spec.system_folder.upper().replace("-", "_")
    overrides_variable, defaults_variable = f"{prefix}_SYSTEM_SETTINGS_PATH", f"{prefix}_SYSTEM_DEFAULTS_PATH"
    overrides = Path(locations.folder_from(overrides_variable, str(system_folder() / spec.system_folder / _NAME)))
    defaults = Path(locations.folder_from(defaults_variable, str(overrides.parent / "system-defaults.json")))
    return [("user", defaults), *sources(spec, project), ("user", overrides)]


def setting(spec: HostSpec, project: Project | None, *keys: str) -> object:
    """Return the value at `keys` from the file with the highest priority that sets it, or None."""
    for _, path in reversed(all_sources(spec, project)):
        value = table(files.peek_settings(path), *keys[:-1]).get(keys[-1])
        if value is not None:
            return value
    return None


def _disabled(content: Json) -> set[str]:
    """Return the names in `skills.disabled`, in lower case."""
    return {str(name).lower() for name in items(table(content, "skills").get("disabled"))}


def is_named(skill: Installed, names: set[str]) -> bool:
    """Return True if the lower-case names have the skill's, with or without its extension's prefix."""
    return skill.name.lower() in names or skill.record.name.lower() in names


class SettingsSkills(FolderSkills):
    """The skills of a host that switches them off with `skills.disabled` in settings.json, and has extensions."""

    max_depth = 1
    deciding_keys: tuple[tuple[str, ...], ...] = (("skills",), ("security", "folderTrust"))

    def plugin_roots(self) -> list[Root]:
        # On a name clash, the later extension wins.
        return [extension.root for extension in reversed(extensions.installed(self.spec))]

    def plugin_origin(self, plugin_id: str) -> Json:
        return next((found.origin for found in extensions.installed(self.spec) if found.name == plugin_id), {})

    def plugin_commands(self, plugin_id: str, source: str, ref: str) -> list[list[str]]:
        return extensions.install_commands(self.spec, source, ref)

    def ignores_settings(self, project: Project) -> bool:
        """Return True if the host ignores the project's settings, because it does not trust the project."""
        return bool(self.distrusts(project))

    def settings_files(self, project: Project | None) -> list[tuple[Scope, Path]]:
        """Return the settings files that the host obeys."""
        return all_sources(self.spec, None if project and self.ignores_settings(project) else project)

    def skipped_roots(self, project: Project, roots: list[Root]) -> dict[Root, Issue]:
        off = extensions.names_off(self.spec, project)
        return {root: plugin_off(extensions.switch_file(self.spec)) for root in roots if root.plugin_id in off}

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        found: dict[Path, Keys] = {path: list(self.deciding_keys) for _, path in all_sources(self.spec, project)}
        found[extensions.folder(self.spec)] = found[extensions.switch_file(self.spec)] = []
        for extension in extensions.present(self.spec):
            found[extension.manifest_file] = []
        if project:
            found[undo.record_path(project_file(self.spec, project), FOCUS)] = []
        return found

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, str]:
        found: dict[str, str] = {}
        for scope, path in self.settings_files(project):
            names = _disabled(files.peek_settings(path))
            if scope == "project":
                names -= self._disabled_by_focus(project)
            found |= {skill.record.path: str(path) for skill in skills if is_named(skill, names)}
        return found

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        if self.ignores_settings(project):
            return set()
        ours = self._disabled_by_focus(project) & _disabled(files.peek_settings(project_file(self.spec, project)))
        return {skill.name for skill in skills if is_named(skill, ours)}

    def _disabled_by_focus(self, project: Project) -> set[str]:
        """Return the names that focus added to the project's `skills.disabled`, in lower case."""
        path = project_file(self.spec, project)
        if not (record := undo.load(path, FOCUS)):
            return set()
        return _disabled(documents.parsed(record.after, path)) - _disabled(documents.parsed(record.before, path))


class SettingsHooks(JsonHooks):
    """The hooks of a host that keeps them in settings.json. On Windows, they run in PowerShell."""

    def runner(self, event: str, argv: list[str]) -> Json:
        if command_line.ON_WINDOWS:
            return {"type": "command", "command": command_line.for_powershell(argv)}
        return super().runner(event, argv)

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        if command_line.is_for_powershell(handler.command) == command_line.ON_WINDOWS:
            return None
        message = f"The hook in {handler.path} is written for another shell, so {self.spec.title} cannot run it."
        return Issue("wrong_shell", message, "Run `skillstack hook install --apply` again.")

    def file(self, scope: Scope, project: Project) -> Path:
        if scope == "user":
            return user_file(self.spec)
        project.require_root()
        return project_file(self.spec, project)

    def sources(self, project: Project) -> list[tuple[Scope, Path]]:
        return sources(self.spec, project)


class SettingsControls(HidingControls):
    """Controls that hide skills with `skills.disabled` in the project's settings.json."""

    def focus_file(self, project: Project) -> Path:
        return project_file(self.skills.spec, project)

    def hide(self, content: Json, project: Project, kept: list[Installed], others: list[Installed]) -> None:
        path = self.focus_file(project)
        disabled = documents.child(documents.child(content, "skills", {}, path), "disabled", [], path)
        known = set(map(str, disabled))
        disabled += sorted({skill.name for skill in others} - known)


class SettingsSwitch(ListSwitch):
    """The list `skills.disabled`. The host adds the project's list to the user's."""

    list_at = ("skills", "disabled")

    def __init__(self, spec: HostSpec) -> None:
        self.spec = spec

    def user_file(self) -> Path:
        return user_file(self.spec)

    def file(self, skill: Installed, project: Project, here: bool) -> Path | None:
        return project_file(self.spec, project) if here else self.user_file()
