"""Which folders of which plugins Claude Code loads."""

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
    moved = table(files.peek_settings(settings.user_settings()), "env").get(FOLDER_VARIABLE)
    usual = locations.folder_from(FOLDER_VARIABLE, str(settings.home() / "plugins"))
    folder = Path(os.path.expanduser(moved) if moved and isinstance(moved, str) else usual)
    return [folder / "installed_plugins.json", folder / "known_marketplaces.json"]


def roots(project: Project | None) -> list[Root]:
    owner = str(project.root) if project else ""
    return [root for plugin_id, folder, entry in _enabled(project) for root in _roots(folder, entry, plugin_id, owner)]


def roots_among_skills(skills: Path, owner: str = "") -> list[Root]:
    """A folder with a manifest is a plugin even in a folder of skills. A SKILL.md beside it stays a plain skill."""
    names = os.listdir(skills) if os.path.isdir(skills) and os.access(skills, os.R_OK) else []
    # A glob takes ten times as long, on every refresh.
    folders = [skills / n for n in sorted(names) if os.access(f"{skills}/{n}/{MANIFEST_FOLDER}/plugin.json", os.F_OK)]
    return [root for folder in folders for root in _roots(folder, {}, "", owner) if root.path != str(folder)]


def missing(project: Project) -> list[Issue]:
    return [
        Issue("plugin_missing", f"The plugin {name} is enabled, but its files are gone from {folder}.", "Reinstall it.")
        for name, folder, _ in _enabled(project)
        if not os.path.isdir(folder)
    ]


def origin(plugin_id: str) -> Json:
    """A marketplace in a local folder gives no source."""
    name, _, market = plugin_id.partition("@")
    known = table(files.peek_settings(registries()[1]), market)
    source = table(known, "source")
    catalog = files.peek_settings(Path(str(known.get("installLocation")), MANIFEST_FOLDER, "marketplace.json"))
    own = next(
        (table(entry, "source") for entry in map(table, items(catalog.get("plugins"))) if entry.get("name") == name), {}
    )
    found = {"source": source.get("repo") or source.get("url"), "upstream": own.get("repo") or own.get("url")}
    return {"installer": "claude-plugin", "plugin": plugin_id, "ref": source.get("ref"), **found}


def _enabled(project: Project | None) -> Iterator[tuple[str, Path, Json]]:
    """Each plugin's id, its active copy, and its entry in its marketplace."""
    installed, markets = map(files.peek_settings, registries())
    layers = settings.layers(project).values()
    here = [str(folder) for folder in project.ancestors] if project else []
    offers: dict[Path, list[Json]] = {}
    for plugin_id, is_on in {k: v for layer in layers for k, v in table(layer, "enabledPlugins").items()}.items():
        if is_on is not True:
            continue
        name, _, market = plugin_id.partition("@")
        source = table(markets, market, "source")
        is_in_place = source.get("source") == "directory"
        shop = Path(str(source.get("path") if is_in_place else table(markets, market).get("installLocation")))
        if shop not in offers:
            catalog = files.peek_settings(shop / MANIFEST_FOLDER / "marketplace.json") if shop.is_absolute() else {}
            offers[shop] = list(map(table, items(catalog.get("plugins"))))
        entry = next((entry for entry in offers[shop] if entry.get("name") == name), {})
        copies = [c for c in map(table, items(table(installed, "plugins").get(plugin_id))) if c.get("installPath")]
        copies.sort(key=lambda copy: (copy.get("projectPath") not in here, "projectPath" in copy))
        folders = plugin_folders(shop, entry.get("source")) if is_in_place else []
        if folders := folders or [str(copy["installPath"]) for copy in copies]:
            yield plugin_id, Path(folders[0]), entry


def _roots(folder: Path, entry: Json, plugin_id: str, owner: str) -> list[Root]:
    manifest = files.peek_settings(folder / MANIFEST_FOLDER / "plugin.json")
    if (
        manifest
        and entry.get("strict") is False
        and not entry.keys().isdisjoint(("skills", "commands", "agents", "hooks"))
    ):
        return []  # Two definitions of one plugin are a conflict.
    name = str(manifest.get("name") or plugin_id.partition("@")[0] or folder.name)
    offered = plugin_folders(folder, entry.get("skills"))
    declared = [*plugin_folders(folder, manifest.get("skills")), *offered]
    if offered and isinstance(entry.get("source"), str) and os.path.normpath(entry["source"]) == ".":
        skills = offered  # Plugins that share a repository each get only what their entry names.
    elif declared or os.path.isdir(folder / "skills") or not os.path.isfile(folder / "SKILL.md"):
        skills = [str(folder / "skills"), *declared]
    else:
        skills = [str(folder)]
    commands = plugin_folders(folder, manifest.get("commands", "commands")) + plugin_folders(
        folder, entry.get("commands")
    )
    host = settings.SPEC.name
    return [
        *(Root(path, "plugin", host, "children", name, plugin_id, owner) for path in dict.fromkeys(skills)),
        *(Root(path, "plugin", host, "commands", name, plugin_id, owner) for path in dict.fromkeys(commands)),
    ]
