"""Pi's packages: where the source in a `packages` entry is installed, and which of its folders hold skills."""

import os
import re
import shutil
from functools import cached_property
from pathlib import Path

from skillstack import files
from skillstack.files import Json, items, table
from skillstack.hosts.pi import patterns
from skillstack.hosts.shared.added_folders import is_inside, is_within, paths_in, with_home

_NPM = re.compile(r"npm:\s*(?P<name>@?[^@]+)(?:@(?P<ref>.+))?")
# These are git:host/path, git:user@host:path and scheme://user@host:port/path, each with an optional @ref.
_GIT = re.compile(
    r"^(?:git:(?!//)\s*+|(?=\w+://))"
    r"(?P<address>(?P<scheme>\w+://)?(?P<user>[^@/]+@)?(?P<host>[^@/:]+)(?::\d+(?=/))?[:/](?P<path>[^@#]+))"
    r"(?:[@#](?P<ref>.+))?"
)
_KINDS = ("extensions", "skills", "prompts", "themes")


class Package:
    """One entry of `packages` in a settings file. `limit` is the folder that a project's package must stay in."""

    def __init__(self, entry: object, settings_file: Path, limit: str = "") -> None:
        self.options = table(entry)
        self.source = next(iter(paths_in(self.options.get("source") if self.options else entry)), "")
        self.settings_file, self.limit = settings_file, limit
        self.origin: Json = {}
        base = settings_file.parent
        if npm := _NPM.fullmatch(self.source):
            self.id = f"{npm['name'].removeprefix('@')}@npm"
            self.origin = {"ref": npm["ref"]}
            folder = base / "npm" / "node_modules" / npm["name"]
            if not limit and not os.path.exists(folder):
                folder = _installed_globally(npm["name"]) or folder
        elif git := _GIT.fullmatch(self.source):
            path = git["path"].strip("/").removesuffix(".git")
            self.id = f"{git['host']}/{path}"
            is_short = not git["scheme"] and not git["user"]
            self.origin = {"source": f"https://{self.id}" if is_short else git["address"], "ref": git["ref"]}
            folder = base / "git" / self.id
        else:
            folder = base / with_home(self.source)
            self.id = os.path.normpath(folder)
        self.folder = os.path.normpath(folder)
        self.name = os.path.basename(self.folder)
        self.manifest_file = Path(self.folder, "package.json")

    @cached_property
    def may_be_read(self) -> bool:
        return not self.limit or (is_inside(self.folder, self.limit) and is_inside(self.manifest_file, self.limit))

    @property
    def filter(self) -> list[str] | None:
        """Return the entries by which the settings choose among its skills, or None if they take all."""
        return paths_in(self.options["skills"]) if "skills" in self.options else None

    @property
    def only_adjusts(self) -> bool:
        """Return True if the entry loads nothing by itself, and decides only about the skills that it names."""
        return self.options.get("autoload") is False

    @cached_property
    def declared(self) -> list[str]:
        """Return the manifest's entries for skills, or else the usual folder."""
        if not self.may_be_read:
            return []
        manifest = table(files.peek_settings(self.manifest_file), "pi")
        if "skills" in manifest:
            return paths_in(manifest["skills"]) or (["skills"] if self.filter else [])
        declares_other_things = any(kind in manifest for kind in _KINDS)
        return [] if declares_other_things and not self.options else ["skills"]

    def skill_paths(self) -> dict[str, str]:
        """Map each declared path or glob to the file or folder to search for it. None leaves the package."""
        found = {}
        for entry in (entry for entry in self.declared if not entry.startswith(patterns.SIGNS)):
            entry = os.path.normpath(entry).replace(os.sep, "/")
            fixed = re.split(r"[*?]", entry)[0].rpartition("/")[0] if patterns.is_glob(entry) else entry
            path = os.path.normpath(os.path.join(self.folder, fixed))
            if is_within(path, self.folder) and (not self.limit or is_inside(path, self.limit)):
                found[entry] = path
        return found


def _installed_globally(name: str) -> Path | None:
    """Return a package's folder in npm's global one, where older versions of Pi installed it.

    Pi asks npm for that folder. We start no program, so we look beside the programs that npm has installed.
    """
    for program in filter(None, map(shutil.which, ("pi", "npm"))):
        programs = Path(program).parent
        folder = (programs if os.name == "nt" else programs.parent / "lib") / "node_modules" / name
        if folder.is_absolute() and os.path.isdir(folder):
            return folder
    return None


def listed_in(content: Json, settings_file: Path, limit: str = "") -> list[Package]:
    """Return the packages that a settings file lists."""
    found = (Package(entry, settings_file, limit) for entry in items(content.get("packages")))
    return [package for package in found if package.source]


def install_commands(package_id: str, source: str, ref: str) -> list[list[str]]:
    """Return the command that installs a package from git or from npm."""
    version = f"@{ref}" if ref else ""
    if source:
        address = source if ":" in source else f"github.com/{source}"
        return [["pi", "install", f"git:{address}{version}"]]
    name = package_id.removesuffix("@npm")
    if not re.fullmatch(r"(\w[\w.-]*/)?\w[\w.-]*@npm", package_id):
        return []
    return [["pi", "install", f"npm:{'@' if '/' in name else ''}{name}{version}"]]
