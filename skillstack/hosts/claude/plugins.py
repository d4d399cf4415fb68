"""The plugins that Claude Code loads, and their skill folders."""

import os
from collections.abc import Iterator
from pathlib import Path

from skillstack import files, locations
from skillstack.files import Json, items, table
from skillstack.hosts.base import plugin_folders
from skillstack.hosts.claude import settings
from skillstack.index.skill import Issue, Root
from skillstack.project import Project

MANIFEST_FOLDER = ".claude-plugin"
FOLDER_VARIABLE = "CLAUDE_CODE_PLUGIN_CACHE_DIR"


def registries() -> list[Path]:
    """Return the two files in which Claude Code records its installed plugins and its marketplaces."""
    moved = table(files.peek_settings(settings.user_settings()), "env").get(FOLDER_VARIABLE)
    usual = locations.folder_from(FOLDER_VARIABLE, str(settings.home() / "plugins"))
    folder = Path(os.path.expanduser(moved) if moved and isinstance(moved, str) else usual)
    return [folder / "installed_plugins.json", folder / "known_marketplaces.json"]


def roots(project: Project | None) -> list[Root]:
    """Return the skill and command folders of all enabled plugins."""
    owner = str(project.root) if project else ""
    found = []
    for plugin_id, folder, entry in _enabled(project):
        found += _roots(folder, entry, plugin_id, owner)
    return found


def roots_among_skills(skills: Path, owner: str = "") -> list[Root]:
    """Return the skill and command folders of the plugins that are placed inside a skills folder.

    A folder with a manifest is a plugin even there. A SKILL.md at the top of that folder stays a plain skill.
    """
    names = os.listdir(skills) if os.path.isdir(skills) and os.access(skills, os.R_OK) else []
    found = []
    for name in sorted(names):  # This runs on every refresh, and a glob would take ten times as long.
        if os.access(f"{skills}/{name}/{MANIFEST_FOLDER}/plugin.json", os.F_OK):
            folder = skills / name
            found += [root for root in _roots(folder, {}, "", owner) if root.path != str(folder)]
    return found


def missing(project: Project) -> list[Issue]:
    """Return an issue for each enabled plugin whose folder is gone."""
    return [
        Issue("plugin_missing", f"The plugin {name} is enabled, but its files are gone from {folder}.", "Reinstall it.")
        for name, folder, _ in _enabled(project)
        if not os.path.isdir(folder)
    ]


def origin(plugin_id: str) -> Json:
    """Return where the plugin came from. The source is None for a marketplace in a local folder."""
    name, _, market = plugin_id.partition("@")
    known = table(files.peek_settings(registries()[1]), market)
    source = table(known, "source")
    catalog = files.peek_settings(Path(str(known.get("installLocation")), MANIFEST_FOLDER, "marketplace.json"))
    entries = map(table, items(catalog.get("plugins")))
    entry = next((entry for entry in entries if entry.get("name") == name), {})
    upstream = table(entry, "source")
    return {
        "installer": "claude-plugin",
        "plugin": plugin_id,
        "ref": source.get("ref"),
        "source": source.get("repo") or source.get("url"),
        "upstream": upstream.get("repo") or upstream.get("url"),
    }


def _enabled(project: Project | None) -> Iterator[tuple[str, Path, Json]]:
    """Yield each enabled plugin's id, the folder of its active copy, and its entry in its marketplace."""
    installed, markets = map(files.peek_settings, registries())
    switches: Json = {}
    for layer in settings.layers(project).values():
        switches.update(table(layer, "enabledPlugins"))
    project_paths = [str(folder) for folder in project.ancestors] if project else []
    offers: dict[Path, list[Json]] = {}
    for plugin_id, is_on in switches.items():
        if is_on is not True:
            continue
        name, _, market = plugin_id.partition("@")
        source = table(markets, market, "source")
        is_in_place = source.get("source") == "directory"
        location = source.get("path") if is_in_place else table(markets, market).get("installLocation")
        market_folder = Path(str(location))
        if market_folder not in offers:
            offers[market_folder] = _marketplace_entries(market_folder)
        entry = next((entry for entry in offers[market_folder] if entry.get("name") == name), {})
        folders = plugin_folders(market_folder, entry.get("source")) if is_in_place else []
        if not folders:
            folders = _installed_copies(installed, plugin_id, project_paths)
        if folders:
            yield plugin_id, Path(folders[0]), entry


def _marketplace_entries(folder: Path) -> list[Json]:
    """Return the plugins that the marketplace in this folder offers."""
    if not folder.is_absolute():
        return []
    catalog = files.peek_settings(folder / MANIFEST_FOLDER / "marketplace.json")
    return [table(entry) for entry in items(catalog.get("plugins"))]


def _installed_copies(installed: Json, plugin_id: str, project_paths: list[str]) -> list[str]:
    """Return the folders of a plugin's copies: this project's first, then the user's, then other projects'."""
    recorded = map(table, items(table(installed, "plugins").get(plugin_id)))
    copies = [copy for copy in recorded if copy.get("installPath")]
    copies.sort(key=lambda copy: (copy.get("projectPath") not in project_paths, "projectPath" in copy))
    return [str(copy["installPath"]) for copy in copies]


def _roots(folder: Path, entry: Json, plugin_id: str, owner: str) -> list[Root]:
    """Return one plugin's skill and command folders, from its manifest and its marketplace entry."""
    manifest = files.peek_settings(folder / MANIFEST_FOLDER / "plugin.json")
    entry_has_parts = any(key in entry for key in ("skills", "commands", "agents", "hooks"))
    if manifest and entry.get("strict") is False and entry_has_parts:
        return []  # Claude Code does not load a plugin that both its manifest and its entry define.
    name = str(manifest.get("name") or plugin_id.partition("@")[0] or folder.name)
    offered = plugin_folders(folder, entry.get("skills"))
    declared = [*plugin_folders(folder, manifest.get("skills")), *offered]
    if offered and isinstance(entry.get("source"), str) and os.path.normpath(entry["source"]) == ".":
        skills = offered  # Plugins that share a repository each get only what their entry names.
    elif declared or os.path.isdir(folder / "skills") or not os.path.isfile(folder / "SKILL.md"):
        skills = [str(folder / "skills"), *declared]
    else:
        skills = [str(folder)]
    commands = plugin_folders(folder, manifest.get("commands", "commands"))
    commands += plugin_folders(folder, entry.get("commands"))
    host = settings.SPEC.name
    return [
        *(Root(path, "plugin", host, "children", name, plugin_id, owner) for path in dict.fromkeys(skills)),
        *(Root(path, "plugin", host, "commands", name, plugin_id, owner) for path in dict.fromkeys(commands)),
    ]
