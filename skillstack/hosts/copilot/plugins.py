"""Copilot CLI's plugins: those that it has copied, and those that it loads from a marketplace in a local folder."""

import os
from pathlib import Path

from skillstack import files
from skillstack.files import Json, items, table
from skillstack.host_specs import SPECS
from skillstack.hosts.base import plugin_folders
from skillstack.hosts.copilot.settings import in_home, project_files
from skillstack.hosts.shared.added_folders import paths_in
from skillstack.index.skill import Root
from skillstack.project import Project

SPEC = SPECS["copilot"]
_MANIFEST_FOLDERS = (".plugin", ".", ".github/plugin", ".claude-plugin")


def _manifest_file(folder: Path, name: str) -> Path:
    """Return the first manifest of this name that exists, or else the plain path."""
    paths = (folder / inner / name for inner in _MANIFEST_FOLDERS)
    return next((path for path in paths if os.path.isfile(path)), folder / name)


class Plugin:
    """One plugin. Its id is `name@marketplace`, or only its name if it was installed directly."""

    def __init__(self, plugin_id: str, folder: Path, is_on: bool, source: Json) -> None:
        self.id = plugin_id
        self.folder = Path(os.path.normpath(folder))
        self.is_on = is_on
        self.source = source
        self.manifest_file = _manifest_file(self.folder, "plugin.json")

    @property
    def roots(self) -> list[Root]:
        """Return the folders of its skills and commands. Those that the manifest names replace the usual ones."""
        manifest, name = files.peek_settings(self.manifest_file), self.id.partition("@")[0]
        is_one_skill = not os.path.isdir(self.folder / "skills") and os.path.isfile(self.folder / "SKILL.md")
        skills = plugin_folders(self.folder, paths_in(manifest.get("skills")) or ("." if is_one_skill else "skills"))
        commands = plugin_folders(self.folder, paths_in(manifest.get("commands")) or "commands")
        return [
            *(Root(path, "plugin", SPEC.name, "tree", name, self.id) for path in skills),
            *(Root(path, "plugin", SPEC.name, "commands", name, self.id) for path in commands),
        ]

    @property
    def origin(self) -> Json:
        """Return the fields of its origin. Its source is the marketplace's, if it has one."""
        source = self.source.get("repo") or self.source.get("url")
        if not source and "@" not in self.id:
            return {}
        return {"installer": "copilot-plugin", "plugin": self.id, "source": source, "ref": self.source.get("ref")}


def installed(project: Project | None = None) -> list[Plugin]:
    """Return the plugins, including those that are off for the user or in the project."""
    settings = files.peek_settings(in_home("settings.json"))
    switches, markets = table(settings, "enabledPlugins"), table(settings, "extraKnownMarketplaces")
    for path in project_files(project) if project and project.git_root else ():  # Without git, they switch none.
        switches = switches | table(files.peek_settings(path), "enabledPlugins")
    found: dict[str, Plugin] = {}
    for entry in map(table, items(files.peek_settings(in_home("config.json")).get("installedPlugins"))):
        name, market = entry.get("name"), entry.get("marketplace")
        for folder in map(in_home, paths_in(entry.get("cache_path"))):
            if market:
                plugin_id, source = f"{name}@{market}", table(markets, str(market), "source")
                # The entry's own switch counts only until Copilot CLI has moved the switches into the settings.
                by_default = "enabledPlugins" not in settings and entry.get("enabled")
                found[plugin_id] = Plugin(plugin_id, folder, switches.get(plugin_id, by_default) is True, source)
            else:
                found[str(name)] = Plugin(str(name), folder, entry.get("enabled") is True, table(entry, "source"))
    for plugin_id, is_on in switches.items():
        name, _, market = plugin_id.partition("@")
        if live := _live_folder(name, table(markets, market, "source")):
            found[plugin_id] = Plugin(plugin_id, live, is_on is True, {})
    return [found[plugin_id] for plugin_id in sorted(found)]


def _live_folder(name: str, market: Json) -> Path | None:
    """Return the plugin's folder if its marketplace is a local folder, from which Copilot CLI copies nothing."""
    if market.get("source") != "directory" or not (paths := paths_in(market.get("path"))):
        return None
    top = in_home(paths[0])
    catalog = files.peek_settings(_manifest_file(top, "marketplace.json"))
    for entry in map(table, items(catalog.get("plugins"))):
        if entry.get("name") == name and (sources := paths_in(entry.get("source"))):
            return top.joinpath(*paths_in(table(catalog, "metadata").get("pluginRoot")), sources[0])
    return None


def install_commands(plugin_id: str, source: str) -> list[list[str]]:
    """Return the commands that install the plugin, with its marketplace if it has one."""
    if "@" not in plugin_id:
        return [["copilot", "plugin", "install", source]] if source else []
    install = ["copilot", "plugin", "install", plugin_id]
    return [["copilot", "plugin", "marketplace", "add", source], install] if source else [install]
