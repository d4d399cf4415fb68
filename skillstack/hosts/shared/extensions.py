"""The extensions of Gemini CLI and Qwen Code. Each is a folder with a manifest, and may have skills."""

import os
from fnmatch import fnmatchcase
from pathlib import Path

from skillstack import files, locations
from skillstack.files import Json, items, table
from skillstack.host_specs import HostSpec
from skillstack.hosts.shared.added_folders import paths_in
from skillstack.index.skill import Root
from skillstack.project import Project

_AGENT_PLUGIN_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"


class Extension:
    """One installed extension. A linked one has its files in the folder that it was linked from."""

    def __init__(self, spec: HostSpec, installed_at: Path) -> None:
        self.spec = spec
        self.install = files.peek_settings(installed_at / f".{spec.name}-extension-install.json")
        linked = paths_in(self.install.get("source")) if self.install.get("type") == "link" else []
        self.folder = installed_at / linked[0] if linked else installed_at
        # Qwen Code also takes a plugin in the Agent Plugins format, whose manifest then comes first.
        schema = files.peek_settings(self.folder / "plugin.json").get("$schema") if spec.name == "qwen" else None
        self.is_agent_plugin = schema == _AGENT_PLUGIN_SCHEMA
        self.manifest_file = self.folder / ("plugin.json" if self.is_agent_plugin else f"{spec.name}-extension.json")
        self.manifest = files.peek_settings(self.manifest_file)
        self.name = str(self.manifest.get("name") or "")

    @property
    def root(self) -> Root:
        path = os.path.normpath(self.folder / "skills")
        return Root(path, "plugin", self.spec.name, "nested", plugin=self.name, plugin_id=self.name)

    @property
    def origin(self) -> Json:
        """Return the fields of its origin. One from a local folder has none that a teammate could use."""
        if self.install.get("type") not in ("git", "github-release"):
            return {}
        fields = {"source": self.install.get("source"), "ref": self.install.get("ref")}
        return {"installer": f"{self.spec.name}-plugin", "plugin": self.name, **fields}


def folder(spec: HostSpec) -> Path:
    return Path(locations.host_home(spec), "extensions")


def switch_file(spec: HostSpec) -> Path:
    return folder(spec) / "extension-enablement.json"


def present(spec: HostSpec) -> list[Extension]:
    """Return an extension for each folder, even if its manifest is missing or broken."""
    top = folder(spec)
    try:
        names = sorted(os.listdir(top))
    except OSError:
        return []
    return [Extension(spec, top / name) for name in names if os.path.isdir(top / name)]


def installed(spec: HostSpec) -> list[Extension]:
    """Return the extensions that have a manifest with a name."""
    return [extension for extension in present(spec) if extension.name]


def names_off(spec: HostSpec, project: Project) -> set[str]:
    """Return the extensions that are off in this folder. The last rule that matches the folder decides."""
    here = project.cwd.as_posix().strip("/")
    here = f"/{here}/" if here else "/"
    off = set()
    for name, entry in files.peek_settings(switch_file(spec)).items():
        rules = [rule for rule in items(table(entry).get("overrides")) if isinstance(rule, str)]
        matching = [rule for rule in rules if _matches(rule.removeprefix("!"), here)]
        if matching and matching[-1].startswith("!"):
            off.add(name)
    return off


def _matches(rule: str, path: str) -> bool:
    """Return True if the path fits the rule, in which only `*` has a special meaning."""
    return fnmatchcase(path, rule.replace("[", "[[]").replace("?", "[?]"))


def install_commands(spec: HostSpec, source: str, ref: str) -> list[list[str]]:
    """Return the command that installs an extension from a repository."""
    if not source:
        return []
    address = source if ":" in source else f"https://github.com/{source}"
    return [[spec.name, "extensions", "install", address, *(["--ref", ref] if ref else [])]]
