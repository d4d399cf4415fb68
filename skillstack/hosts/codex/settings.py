"""Codex's config files, and how they are layered."""

from pathlib import Path

from skillstack import files, locations
from skillstack.files import Json, table
from skillstack.host_specs import SPECS
from skillstack.hosts.base import system_folder
from skillstack.index.skill import Issue
from skillstack.project import Project

SPEC = SPECS["codex"]


def home() -> Path:
    return Path(locations.host_home(SPEC))


def user_config() -> Path:
    return home() / "config.toml"


def config_files(project: Project | None) -> list[Path]:
    """Return Codex's config files. Later files override earlier ones."""
    folders = reversed(project.folders) if project else ()
    own = [user_config(), *(folder / ".codex" / "config.toml" for folder in folders)]
    return [system_file("config.toml"), *own, system_file("managed_config.toml"), system_file("requirements.toml")]


def system_file(name: str) -> Path:
    return system_folder() / "codex" / name


def trust_keys(project: Project) -> list[tuple[str, ...]]:
    """Return the config keys that can hold the project's trust level: its own, then its main checkout's."""
    return [("projects", str(folder), "trust_level") for folder in (project.root, project.main_checkout) if folder]


def trusts(project: Project) -> bool:
    """Return True if the user's config marks the project as trusted."""
    config = files.peek_settings(user_config())
    for keys in trust_keys(project):
        if level := table(config, *keys[:-1]).get(keys[-1]):
            return bool(level == "trusted")
    return False


def untrusted(project: Project) -> Issue:
    """Return the issue to report for a project that Codex does not trust."""
    message = f"Codex does not trust {project.root}, so it ignores the project's config and hooks."
    return Issue("project_untrusted", message, "Start Codex in the project and answer that you trust it.")


def layers(project: Project | None, instead: dict[Path, Json] | None = None) -> list[Json]:
    """Return the content of each config file, lowest priority first. An untrusted project's files are left out.

    `instead` replaces the content of some files, to show what a change would do.
    """
    trusted_project = project if project and trusts(project) else None
    contents = {path: files.peek_settings(path) for path in config_files(trusted_project)}
    return list((contents | (instead or {})).values())


def value(layers: list[Json], *keys: str) -> object:
    """Return the value at `keys` from the layer with the highest priority that sets it, or None."""
    for layer in reversed(layers):
        found = table(layer, *keys[:-1]).get(keys[-1])
        if found is not None:
            return found
    return None


def hooks_switch(project: Project) -> tuple[str, Path] | None:
    """Return the key and the file that switch hooks off, or None if hooks are on."""
    for path in reversed(config_files(project if trusts(project) else None)):
        features = table(files.peek_settings(path), "features")
        for key in ("hooks", "codex_hooks"):
            if key in features:
                return (key, path) if features[key] is False else None
    return None
