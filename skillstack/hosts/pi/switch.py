"""Pi's switch for one skill: a `-path` entry in the list `skills`, or in the filter of the skill's package."""

import os
from pathlib import Path

from skillstack.changes import documents
from skillstack.files import Json, items, table
from skillstack.hosts.pi import patterns
from skillstack.hosts.pi.packages import Package
from skillstack.hosts.pi.skills import in_home, trusts
from skillstack.hosts.shared.added_folders import is_within, with_home
from skillstack.hosts.switches import Switch
from skillstack.index.skill import Installed
from skillstack.project import Project


class PiSwitch(Switch):
    """The `-path` entries. A skill's key is the path of its file."""

    def user_file(self) -> Path:
        return in_home("settings.json")

    def file(self, skill: Installed, project: Project, here: bool) -> Path | None:
        root = skill.record.root
        if not here and not root.project:
            return self.user_file()
        # Pi asks the user's packages before the project's list, so that list cannot switch their skills off.
        return project.cwd / ".pi/settings.json" if trusts(project) and not root.plugin_id else None

    def key(self, skill: Installed) -> str:
        return skill.record.path

    def with_off(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        def add(content: Json) -> None:
            for key in keys:
                if found := _package_of(key, content, path):
                    position, package = found
                    entry = content["packages"][position] = package.options or {"source": package.source}
                    listed = documents.child(entry, "skills", [], path)
                    entries = [f"-{Path(key).relative_to(package.folder).as_posix()}"] if package.filter != [] else []
                else:
                    listed = documents.child(content, "skills", [], path)
                    # A project can switch off one of the user's skills only after it has named that skill itself.
                    entries = [f"-{key}"] if path == self.user_file() else [key, f"-{key}"]
                listed += [entry for entry in entries if entry not in listed]

        return documents.edited(text, path, add)

    def with_on(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        def remove(content: Json) -> None:
            for key in keys:
                if not (found := _package_of(key, content, path)):
                    # In a usual folder, a relative path starts above `skills`.
                    above_skills = key.rpartition(f"{os.sep}skills{os.sep}")[0] or str(path.parent)
                    _remove_switch(content, key, [str(path.parent), above_skills])
                    continue
                position, package = found
                if _remove_switch(package.options, key, [package.folder]) and not package.options["skills"]:
                    del package.options["skills"]  # An empty filter would switch all its skills off.
                    if list(package.options) == ["source"]:
                        content["packages"][position] = package.source

        return documents.edited(text, path, remove)


def _package_of(key: str, content: Json, path: Path) -> tuple[int, Package] | None:
    """Return the package that has this skill, with its position in the list."""
    limit = "" if path == in_home("settings.json") else str(path.parent.parent)
    listed = content.get("packages")
    for position, entry in enumerate(listed if isinstance(listed, list) else []):
        package = Package(entry, path, limit)
        if package.source and any(is_within(key, folder) for folder in package.skill_paths().values()):
            return position, package
    return None


def _remove_switch(holder: Json, key: str, bases: list[str]) -> bool:
    """Remove the entries in `skills` that switch off this one skill. Return True if there was one."""
    paths = {spelling for base in bases for spelling in patterns.spellings(key, base)}
    listed = items(table(holder).get("skills"))
    signed = [entry for entry in listed if isinstance(entry, str) and entry.startswith("-")]
    unwanted = [entry for entry in signed if with_home(entry[1:]).removeprefix("./") in paths]
    listed[:] = [entry for entry in listed if entry not in unwanted]
    return bool(unwanted)
