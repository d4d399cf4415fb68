"""Codex's plugins: which ones are on, and where their skills are."""

import os
import re
from pathlib import Path

from skillstack import files
from skillstack.files import table
from skillstack.hosts import base
from skillstack.hosts.codex import settings
from skillstack.index.discovery import plugin_manifest
from skillstack.index.skill import Root
from skillstack.project import Project

FROM_ACCOUNT = "account_plugin"  # The code of the reason why a skill of the account's plugin gets no hints.
_ACCOUNT_MARK = ".codex-remote-plugin-install.json"


def switches(project: Project | None) -> dict[str, bool]:
    """Return, for the id of each plugin that the config files name, whether it is on."""
    return {
        plugin: table(entry).get("enabled", True) is True
        for layer in settings.layers(project)
        for plugin, entry in table(layer, "plugins").items()
    }


def possibly_on(project: Project | None) -> list[str]:
    """Return the ids of the plugins that the config files switch on, and of those that the user's account installed.

    No file says whether the account has switched one of its plugins off.
    """
    marks = files.matching(_cache(), f"*/*/{_ACCOUNT_MARK}")
    from_account = {f"{mark.parent.name}@{mark.parent.parent.name}": True for mark in sorted(marks)}
    return [plugin for plugin, is_on in (from_account | switches(project)).items() if is_on]


def cache_folders() -> list[Path]:
    """Return the folders that change when the account installs or removes a plugin."""
    return [_cache(), *files.matching(_cache(), "*")]


def roots(plugin_id: str, project: str) -> list[Root]:
    """Return the skill folders of the plugin's active copy in Codex's cache."""
    name, _, market = plugin_id.partition("@")
    if not re.fullmatch(r"[\w-][\w.-]*@[\w-][\w.-]*", plugin_id):
        return []
    copies = [copy for copy in files.matching(_cache() / market / name, "*") if os.path.isdir(copy)]
    if not copies:
        return []
    active = max(copies, key=lambda copy: _version_order(copy.name))
    manifest = plugin_manifest(active)
    if manifest is None:
        return []
    folders = base.plugin_folders(active, manifest.get("skills")) or [str(active / "skills")]
    # Codex converts the plugin's commands to skills and puts them in this folder.
    folders.append(str(active / ".codex-plugin" / "migrated-command-skills"))
    prefix = str(manifest.get("name") or name)
    return [Root(folder, "plugin", settings.SPEC.name, "nested", prefix, plugin_id, project) for folder in folders]


def _cache() -> Path:
    return settings.home() / "plugins" / "cache"


def _version_order(name: str) -> tuple[bool, list[tuple[bool, int, str]]]:
    """Return the sort key of a version folder. `local` is highest, and a text part is higher than a number."""
    parts = re.split(r"[.+-]", name)
    return name == "local", [(False, int(part), "") if part.isdecimal() else (True, 0, part) for part in parts]
