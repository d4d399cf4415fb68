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
    """Weakest first."""
    folders = reversed(project.folders) if project else ()
    own = [user_config(), *(folder / ".codex" / "config.toml" for folder in folders)]
    return [system_file("config.toml"), *own, system_file("managed_config.toml"), system_file("requirements.toml")]


def system_file(name: str) -> Path:
    return system_folder() / "codex" / name


def trust_keys(project: Project) -> list[tuple[str, ...]]:
    return [("projects", str(folder), "trust_level") for folder in (project.root, project.main_checkout) if folder]


def trusts(project: Project) -> bool:
    config = files.peek_settings(user_config())
    levels = (table(config, *keys[:-1]).get(keys[-1]) for keys in trust_keys(project))
    return next(filter(None, levels), None) == "trusted"


def untrusted(project: Project) -> Issue:
    message = f"Codex does not trust {project.root}, so it ignores the project's config and hooks."
    return Issue("project_untrusted", message, "Start Codex in the project and answer that you trust it.")


def layers(project: Project | None) -> list[Json]:
    """An untrusted project's config is ignored."""
    return list(map(files.peek_settings, config_files(project if project and trusts(project) else None)))


def setting(project: Project, *keys: str) -> object:
    values = (table(layer, *keys[:-1]).get(keys[-1]) for layer in reversed(layers(project)))
    return next((value for value in values if value is not None), None)


def hooks_switch(project: Project) -> tuple[str, Path] | None:
    """The key and the file that switch hooks off, if any do."""
    for path in reversed(config_files(project if trusts(project) else None)):
        features = table(files.peek_settings(path), "features")
        if key := next((key for key in ("hooks", "codex_hooks") if key in features), None):
            return (key, path) if features[key] is False else None
    return None
