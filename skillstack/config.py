"""The user's settings, and the sources that `index build` was told to remember."""

import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

import platformdirs

from skillstack import files, schema
from skillstack.files import Json

VERSION = 1


def config_path() -> Path:
    return platformdirs.user_config_path("skillstack", appauthor=False) / "config.toml"


def state_folder() -> Path:
    return platformdirs.user_state_path("skillstack", appauthor=False)


def sources_path() -> Path:
    return state_folder() / "sources.json"


def load_config() -> Json:
    path = config_path()
    config = files.read_settings(path)
    if config:
        files.require_version(config, "version", VERSION, path)
        schema.validate(config, "config", path)
    return config


def expand(path: str | Path, base: Path | None = None) -> str:
    return os.path.abspath(os.path.join(base or "", os.path.expandvars(os.path.expanduser(path))))


def configured_folders(config: Json, key: str, *variables: str) -> list[str]:
    from_environment = [part for name in variables for part in os.environ.get(name, "").split(os.pathsep) if part]
    return [*map(expand, from_environment), *(expand(path, config_path().parent) for path in config.get(key, []))]


@dataclass
class Sources:
    """`roots` maps a folder to the one project it serves, or to "" if it serves all."""

    roots: dict[str, str] = field(default_factory=dict)
    agent_folders: list[str] = field(default_factory=list)
    visibility_manifest: str = ""

    @classmethod
    def from_json(cls, stored: Json, path: Path) -> "Sources":
        files.require_version(stored, "version", VERSION, path)
        return cls(
            {root: str(project) for root, project in files.table(stored, "roots").items()},
            [str(folder) for folder in files.items(stored.get("agent_folders"))],
            str(stored.get("visibility_manifest", "")),
        )

    @classmethod
    def remembered(cls) -> "Sources":
        return cls.from_json(files.read_settings(sources_path()), sources_path())

    def to_json(self) -> Json:
        return {"version": VERSION, **asdict(self)}
