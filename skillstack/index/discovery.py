"""The search for skill files under a root. It follows links, and visits each folder only once."""

import os
import re
from collections import deque
from collections.abc import Container, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.files import untrusted
from skillstack.index.skill import Issue, Root
from skillstack.locations import stamp

SKILL_FILE = "SKILL.md"
POLICY_FILE = os.path.join("agents", "openai.yaml")
CORPUS = os.path.join("evals", "scenarios.json")
SKILL_SPEC = "skill.spec.yml"
MANIFEST_FOLDERS = (".codex-plugin", ".claude-plugin", ".cursor-plugin")
NESTED_DEPTH = 6
EARLY_FOLDERS, EARLY_ENTRIES = 2000, 20_000  # Codex stops its search of a root at either number.

_SIDE_FILES = {"agents": POLICY_FILE, "evals": CORPUS, SKILL_SPEC: SKILL_SPEC}
_NEAR_NAMES = ("skill.md", "skill.md.txt")
_NEVER_SKILLS = frozenset({".git", ".archive", ".curator_backups", ".hub", "__pycache__"})


@dataclass
class Found:
    """A skill file that was found but has not been read yet."""

    root: Root
    path: str
    real_path: str
    folder: str
    plugin: str = ""
    side_files: list[str] = field(default_factory=list)
    issues: list[Issue] = field(default_factory=list)
    is_found_late: bool = False

    @property
    def stamp(self) -> str:
        """Return a text that changes when the skill's path, its files, its plugin or its issues change."""
        text = f"{self.path}|{stamp(self.path)}|{self.plugin}"
        if self.real_path != self.path:
            text += f"|{self.real_path}"
        if self.is_found_late:
            text += "|late"
        for issue in self.issues:
            text += f"|{issue.code}"
        for path in self.side_files:
            text += f"|{stamp(path)}"
        return text


class _Folder(NamedTuple):
    """A folder to list, and its depth below the root."""

    path: str
    real_path: str
    depth: int
    name: str


class Walk:
    """A breadth-first search of one root. `found` has the skills, and `folders` has every folder that was visited."""

    def __init__(self, root: Root) -> None:
        self.root = root
        self.folders: list[str] = []
        self._plugins: dict[str, str] = {}
        self._unreached: set[str] = set()  # Folders below which the usual search does not go.
        self.found = list(self._walk())
        if root.layout in ("files", "inner_files", "unreached"):  # The usual search reports the folders' faults.
            self.found = [found for found in self.found if os.path.isfile(found.path)]

    def _walk(self) -> Iterator[Found]:
        top = _Folder(self.root.path, os.path.realpath(self.root.path), 0, os.path.basename(self.root.path))
        if is_too_wide(top.real_path) or _holds(top.real_path, self.root.repository):
            return
        if self.root.has_single_files and os.path.isfile(top.path):
            yield Found(self.root, top.path, top.real_path, Path(top.path).stem, self.root.plugin)
            return
        queue = deque([top])
        seen = {top.real_path}
        entry_count = 0
        while queue:
            folder = queue.popleft()
            self.folders.append(folder.path)
            try:
                with os.scandir(folder.path) as listing:
                    entries = {entry.name: entry for entry in listing}
            except OSError as error:
                yield self._unusable(folder.path, "unreadable", f"Cannot open the folder: {error.strerror}.")
                continue
            skills = list(self._skills_in(folder, entries))
            for found in skills:
                found.is_found_late = len(self.folders) > EARLY_FOLDERS or entry_count >= EARLY_ENTRIES
            entry_count += len(entries)
            yield from skills
            if self._stops_at(folder, entries, has_skills=bool(skills)):
                continue
            for entry in self._subfolders(folder, entries):
                linked = entry.is_symlink()
                real = os.path.realpath(entry.path) if linked else folder.real_path + os.sep + entry.name
                if linked and not os.path.exists(real):
                    yield self._unusable(entry.path, "broken_link", "The link's target does not exist.")
                    continue
                leads_upward = linked and (is_too_wide(real) or _holds(real, folder.real_path))
                if real not in seen and not leads_upward:
                    seen.add(real)
                    queue.append(_Folder(entry.path, real, folder.depth + 1, entry.name))
            if len(seen) > limits.FOLDERS_PER_ROOT:
                if self.root.origin == "configured" or self.root.layout in ("inner_files", "unreached"):
                    return  # One host's setting must not stop the hints for all.
                raise SkillstackError(
                    "root_too_large",
                    f"{self.root.path} has over {limits.FOLDERS_PER_ROOT:,} folders.",
                    "Name the folder that holds the skills.",
                )

    def _stops_at(self, folder: _Folder, entries: Container[str], *, has_skills: bool) -> bool:
        """Return True if the folder is one skill or one plugin, so that its subfolders are not searched."""
        if self.root.layout in ("files", "inner_files"):
            return self.root.layout == "files" or SKILL_FILE in entries
        if self.root.layout not in ("children", "tree"):
            return False
        if folder.depth == 0:
            return has_skills and bool(self.root.plugin)
        is_plugin = self.root.layout == "children" and ".claude-plugin" in entries  # A plugin has its own roots.
        return has_skills or is_plugin

    def _subfolders(self, folder: _Folder, entries: dict[str, os.DirEntry[str]]) -> list[os.DirEntry[str]]:
        """Return the subfolders to search, in order."""
        layout = self.root.layout
        if folder.depth >= limits.FOLDER_DEPTH:
            return []
        wanted = [
            entry
            for name, entry in entries.items()
            if name not in _NEVER_SKILLS
            and (name != "node_modules" or layout == "nested")
            and (name[0] != "." or layout == "unreached" or (layout == "children" and folder.depth == 0))
            and (_leads_on(entry, folder.depth) if entry.is_symlink() else entry.is_dir())
        ]
        # Links come last, so that a folder is found under its own name rather than under a link's.
        return sorted(wanted, key=lambda entry: (entry.is_symlink(), entry.name))

    def _plugin_around(self, real_path: str, entries: Container[str] = MANIFEST_FOLDERS) -> str:
        """Return the plugin name from the nearest manifest at or above a real path, or "" if there is none."""
        if real_path not in self._plugins:
            manifest = plugin_manifest(real_path) if any(name in entries for name in MANIFEST_FOLDERS) else None
            if manifest is not None:
                self._plugins[real_path] = str(manifest.get("name") or os.path.basename(real_path))
            elif is_too_wide(real_path):
                self._plugins[real_path] = ""
            else:
                self._plugins[real_path] = self._plugin_around(os.path.dirname(real_path))
        return self._plugins[real_path]

    def _skills_in(self, folder: _Folder, entries: dict[str, os.DirEntry[str]]) -> Iterator[Found]:
        """Yield the folder's skill, if it has one. In a root of commands, yield every Markdown file."""
        if self.root.layout == "commands":
            for name in sorted(name for name in entries if name.endswith(".md")):
                path = entries[name].path
                command = os.path.relpath(path, self.root.path).removesuffix(".md").replace(os.sep, ":")
                yield Found(self.root, path, os.path.realpath(path), command, self.root.plugin)
            return
        if self.root.has_single_files:
            yield from self._files_in(folder, entries)
            return
        if self.root.layout == "unreached" and self._is_usually_reached(folder, entries):
            return
        entry = entries.get(SKILL_FILE)
        if not entry:
            entry = next((misnamed for name, misnamed in entries.items() if name.lower() in _NEAR_NAMES), None)
        if not entry:
            return
        found = Found(self.root, entry.path, folder.real_path + os.sep + entry.name, folder.name, self.root.plugin)
        if self.root.layout == "nested" and not found.plugin:
            found.plugin = self._plugin_around(folder.real_path, entries)
        for name, side in _SIDE_FILES.items():
            if name in entries:
                found.side_files.append(os.path.join(folder.path, side))
        if entry.name != SKILL_FILE:
            code = "wrong_file_name" if entry.name.lower() == "skill.md" else "wrong_extension"
            found.issues.append(Issue(code, f"The file is named {entry.name}.", "Rename it to SKILL.md."))
        if entry.is_symlink():
            found.real_path = os.path.realpath(entry.path)
            found.issues.append(Issue("linked_file", "SKILL.md is itself a link.", "Link its folder instead."))
        if self._is_misplaced(folder):
            where = f"The skill is {folder.depth} folders below {self.root.path}."
            found.issues.append(Issue("wrong_depth", where, "Give it a folder of its own directly in that root."))
        yield found

    def _files_in(self, folder: _Folder, entries: dict[str, os.DirEntry[str]]) -> Iterator[Found]:
        """Yield the Markdown files that have a description. A skill's own folder has none that count."""
        if SKILL_FILE in entries or (self.root.layout == "inner_files" and folder.depth == 0):
            return
        for name in sorted(name for name in entries if name.endswith(".md") and name[0] != "."):
            path = entries[name].path
            is_misnamed_skill = folder.depth > 0 and name.lower() in _NEAR_NAMES
            if not is_misnamed_skill and _has_description(path, self.root.repository):
                yield Found(self.root, path, os.path.realpath(path), name.removesuffix(".md"), self.root.plugin)

    def _is_usually_reached(self, folder: _Folder, entries: Container[str]) -> bool:
        """Return True if the root's usual search finds this folder. Parents must be asked about first."""
        # The "children" layout searches .claude/skills, and "nested" all other shared folders.
        has_children = os.path.basename(os.path.dirname(self.root.path)) == ".claude"
        parent, name = os.path.split(folder.path)
        is_hidden = name.startswith(".") and folder.depth > (1 if has_children else 0)
        is_reached = not is_hidden and parent not in self._unreached
        stops_here = has_children and folder.depth > 0 and (SKILL_FILE in entries or ".claude-plugin" in entries)
        if stops_here or not is_reached:
            self._unreached.add(folder.path)
        return is_reached

    def _is_misplaced(self, folder: _Folder) -> bool:
        """Return True if the host does not look for skills at this folder's depth."""
        if self.root.layout == "children":
            return folder.depth != 1 and not (self.root.plugin and folder.depth == 0)
        return self.root.layout == "nested" and folder.depth > NESTED_DEPTH

    def _unusable(self, folder: str, code: str, message: str) -> Found:
        """Return a placeholder skill that reports why a folder cannot be read."""
        issue = Issue(code, message, "Restore it, or remove it.")
        path = os.path.join(folder, SKILL_FILE)
        return Found(self.root, path, path, os.path.basename(folder), issues=[issue])


def _has_description(path: str, repository: str) -> bool:
    """Return True if a Markdown file starts with frontmatter that has a description, which a README lacks."""
    try:
        untrusted.require_readable(path, repository)
        text = files.read_text(Path(path), limits.FILE_BYTES)
    except SkillstackError:
        return False
    return text.startswith("---") and bool(re.search(r"(?m)^description\s*:", text.partition("\n---")[0]))


def _leads_on(link: os.DirEntry[str], depth: int) -> bool:
    """Return True if a link points to a folder, or is broken and is where a skill's folder would be."""
    return os.path.isdir(link.path) or (depth == 0 and not os.path.exists(link.path) and ".md" not in link.name)


def _holds(outer: str, inner: str) -> bool:
    """Return True if the path `inner` is below the folder `outer`."""
    return inner.startswith(outer + os.sep)


def is_too_wide(real_path: str) -> bool:
    """Return True if the path is the top of a file system, such as `/`."""
    return os.path.dirname(real_path) == real_path


def plugin_manifest(folder: str | Path) -> files.Json | None:
    """Return the folder's first readable `plugin.json`, or None."""
    for path in (Path(folder, name, "plugin.json") for name in MANIFEST_FOLDERS):
        with suppress(SkillstackError):
            if os.path.isfile(path):
                return files.read_settings(path)
    return None
