"""Walk a root and find its skill files, through links and past loops."""

import os
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.places import stamp
from skillstack.skill import Issue, Root

SKILL_FILE = "SKILL.md"
POLICY_FILE = os.path.join("agents", "openai.yaml")
CORPUS = os.path.join("evals", "scenarios.json")
SKILL_SPEC = "skill.spec.yml"
MANIFEST_FOLDERS = (".codex-plugin", ".claude-plugin")
NESTED_DEPTH = 6

_SIDE_FILES = {"agents": POLICY_FILE, "evals": CORPUS, SKILL_SPEC: SKILL_SPEC}
_NEVER_SKILLS = frozenset({".git", ".archive", ".curator_backups", ".hub", "__pycache__"})


@dataclass
class Found:
    root: Root
    path: str
    real_path: str
    folder: str
    plugin: str = ""
    side_files: list[str] = field(default_factory=list)
    issues: list[Issue] = field(default_factory=list)

    @property
    def stamp(self) -> str:
        parts = [self.real_path, self.plugin, *(issue.code for issue in self.issues)]
        return "|".join([*parts, *map(stamp, [self.path, *self.side_files])])


@dataclass(frozen=True)
class _Folder:
    path: str
    real_path: str
    depth: int
    plugin: str
    loads_at: int  # The one depth at which a "children" reader finds a skill.


class Walk:
    def __init__(self, root: Root) -> None:
        self.root = root
        self.folders: list[str] = []
        self.found = list(self._walk())

    def _walk(self) -> Iterator[Found]:
        top = _Folder(self.root.path, os.path.realpath(self.root.path), 0, self.root.plugin, 1)
        if is_too_wide(top.real_path):
            return
        queue = deque([top])
        seen = {top.real_path}
        while queue:
            folder = queue.popleft()
            self.folders.append(folder.path)
            try:
                with os.scandir(folder.path) as listing:
                    entries = {entry.name: entry for entry in listing}
            except OSError as error:
                yield self._unusable(folder.path, "unreadable", f"Cannot open the folder: {error.strerror}.")
                continue
            folder = self._as_plugin(folder, entries)
            skills = list(self._skills_in(folder, entries))
            yield from skills
            if skills and folder.depth >= folder.loads_at and self.root.layout in ("children", "tree"):
                continue
            for entry in self._subfolders(folder, entries):
                linked = entry.is_symlink()
                real = os.path.realpath(entry.path) if linked else os.path.join(folder.real_path, entry.name)
                if linked and not os.path.exists(real):
                    yield self._unusable(entry.path, "broken_link", "The link leads nowhere.")
                elif real not in seen and not (linked and (is_too_wide(real) or _holds(real, folder.real_path))):
                    seen.add(real)
                    queue.append(_Folder(entry.path, real, folder.depth + 1, folder.plugin, folder.loads_at))
            if len(seen) > limits.FOLDERS_PER_ROOT:
                raise SkillstackError(
                    "root_too_large",
                    f"{self.root.path} has over {limits.FOLDERS_PER_ROOT:,} folders.",
                    "Name the folder that holds the skills.",
                )

    def _subfolders(self, folder: _Folder, entries: dict[str, os.DirEntry[str]]) -> list[os.DirEntry[str]]:
        layout = self.root.layout
        if folder.depth >= limits.FOLDER_DEPTH:
            return []
        wanted = [
            entry
            for name, entry in entries.items()
            if name not in _NEVER_SKILLS
            and (name != "node_modules" or layout == "nested")
            and (name[0] != "." or (layout == "children" and folder.depth == 0))
            and (_leads_on(entry, folder.depth) if entry.is_symlink() else entry.is_dir())
        ]
        # A folder is listed under its own name before any link's.
        return sorted(wanted, key=lambda entry: (entry.is_symlink(), entry.name))

    def _as_plugin(self, folder: _Folder, entries: dict[str, os.DirEntry[str]]) -> _Folder:
        wanted = MANIFEST_FOLDERS if self.root.layout == "nested" else MANIFEST_FOLDERS[1:]
        manifests = [Path(folder.path, name, "plugin.json") for name in wanted if name in entries]
        if not folder.depth or not self.root.reader or not any(map(os.path.isfile, manifests)):
            return folder
        name = plugin_manifest(folder.path).get("name") or os.path.basename(folder.path)
        return _Folder(folder.path, folder.real_path, folder.depth, str(name), 3 if folder.depth == 1 else 1)

    def _skills_in(self, folder: _Folder, entries: dict[str, os.DirEntry[str]]) -> Iterator[Found]:
        if self.root.layout == "commands":
            for name in sorted(name for name in entries if name.endswith(".md")):
                path = entries[name].path
                command = os.path.relpath(path, self.root.path).removesuffix(".md").replace(os.sep, ":")
                yield Found(self.root, path, os.path.realpath(path), command, folder.plugin)
            return
        entry = entries.get(SKILL_FILE) or next((e for n, e in entries.items() if n.lower() == "skill.md"), None)
        if not entry:
            return
        found = Found(self.root, entry.path, os.path.join(folder.real_path, entry.name), os.path.basename(folder.path))
        found.plugin = folder.plugin
        found.side_files = [os.path.join(folder.path, side) for name, side in _SIDE_FILES.items() if name in entries]
        if entry.name != SKILL_FILE:
            found.issues.append(Issue("wrong_file_name", f"The file is named {entry.name}.", "Rename it to SKILL.md."))
        if entry.is_symlink():
            found.real_path = os.path.realpath(entry.path)
            found.issues.append(Issue("linked_file", "SKILL.md is itself a link.", "Link its folder instead."))
        if self._is_misplaced(folder):
            where = f"The skill is {folder.depth} folders below {self.root.path}."
            found.issues.append(Issue("wrong_depth", where, "Give it a folder of its own directly in that root."))
        yield found

    def _is_misplaced(self, folder: _Folder) -> bool:
        if self.root.layout == "children":
            return folder.depth not in (1, folder.loads_at) and not (self.root.plugin and folder.depth == 0)
        return self.root.layout == "nested" and folder.depth > NESTED_DEPTH

    def _unusable(self, folder: str, code: str, message: str) -> Found:
        issue = Issue(code, message, "Restore it, or remove it.")
        path = os.path.join(folder, SKILL_FILE)
        return Found(self.root, path, path, os.path.basename(folder), issues=[issue])


def _leads_on(link: os.DirEntry[str], depth: int) -> bool:
    """A link to a folder, or a dead one where a skill would be."""
    return os.path.isdir(link.path) or (depth == 0 and not os.path.exists(link.path) and ".md" not in link.name)


def _holds(outer: str, inner: str) -> bool:
    return inner.startswith(outer + os.sep)


def is_too_wide(real_path: str) -> bool:
    return os.path.dirname(real_path) == real_path


def plugin_manifest(folder: str | Path) -> files.Json:
    manifests = (files.peek_settings(Path(folder, name, "plugin.json")) for name in MANIFEST_FOLDERS)
    return next(filter(None, manifests), {})
