"""The user's settings, and the sources that `index build` was told to remember."""

import os
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

import platformdirs

from skillstack import files
from skillstack.errors import SkillstackError
from skillstack.files import Json, atomic, schema

VERSION = 1


def config_path() -> Path:
    return platformdirs.user_config_path("skillstack", appauthor=False) / "config.toml"


def state_folder() -> Path:
    return platformdirs.user_state_path("skillstack", appauthor=False)


def data_folder() -> Path:
    return platformdirs.user_data_path("skillstack", appauthor=False)


def sources_path() -> Path:
    return state_folder() / "sources.json"


def disabled_skills() -> Path:
    return state_folder() / "disabled.json"


def visibility_manifest() -> Path:
    return state_folder() / "visibility-manifest.json"


def load_config() -> Json:
    """Return the user's validated config, or an empty dict if there is none."""
    path = config_path()
    config = files.read_settings(path)
    if config:
        files.require_version(config, "version", VERSION, path)
        schema.validate(config, "config", path)
    return config


def valid_settings() -> Json:
    """Return those settings of a faulty config that are valid by themselves."""
    stored, valid = files.peek_settings(config_path()), {}
    for key, value in stored.items():
        with suppress(SkillstackError):
            schema.validate({key: value}, "config", config_path())
            valid[key] = value
    if "policies" not in valid:
        valid.pop("active_policy", None)
    return valid


def expand(path: str | Path, base: Path | None = None) -> str:
    """Return an absolute path with `~` and variables expanded. A relative path starts at `base`."""
    return os.path.abspath(os.path.join(base or "", os.path.expandvars(os.path.expanduser(path))))


def configured_folders(config: Json, key: str, *variables: str) -> list[str]:
    """Return the folders listed in the environment variables, followed by those under `key` in the config."""
    from_environment = [part for name in variables for part in os.environ.get(name, "").split(os.pathsep) if part]
    return [*map(expand, from_environment), *(expand(path, config_path().parent) for path in config.get(key, []))]


@dataclass
class Sources:
    """The extra places that the index is built from.

    `roots` maps a folder to the one project that it serves, or to "" if it serves all projects.
    """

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
        """Return the saved sources."""
        return cls.from_json(files.read_settings(sources_path()), sources_path())

    def add_pack(self, pack: str) -> str:
        """Add a pack's agents folder if it has one, and return the path of its skills folder."""
        skills, agents = os.path.join(pack, "skills"), os.path.join(pack, "agents")
        if not os.path.isdir(skills) and not os.path.isdir(agents):
            raise SkillstackError("not_a_pack", f"{pack} has no skills/ or agents/ folder.", "Use --root instead.")
        if os.path.isdir(agents) and agents not in self.agent_folders:
            self.agent_folders.append(agents)
        return skills

    def forget(self, path: str) -> None:
        """Remove a root, a pack or a manifest. Raise an error if the path is not among the sources."""
        before = self.to_json()
        meant = (path, os.path.join(path, "skills"), os.path.join(path, "agents"))
        self.roots = {root: project for root, project in self.roots.items() if root not in meant}
        self.agent_folders = [folder for folder in self.agent_folders if folder not in meant]
        if self.visibility_manifest == path:
            self.visibility_manifest = ""
        if self.to_json() == before:
            raise SkillstackError("unknown_root", f"{path} was not remembered.", "See `skillstack index status`.")

    def save(self) -> None:
        atomic.write(sources_path(), files.to_json(self.to_json()).encode(), private=True)

    def to_json(self) -> Json:
        return {"version": VERSION, **asdict(self)}
