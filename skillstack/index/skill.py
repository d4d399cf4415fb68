"""The data types for a skill: its root, its record, and its state on one host."""

import os
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

# How a root is searched. The last three find what one host loads from a shared folder and the others do not: Markdown
# files in the root itself, Markdown files in its subfolders, and the skills that the usual search does not reach.
Layout = Literal["children", "nested", "commands", "tree", "files", "inner_files", "unreached"]
# A "configured" root is named in a host's settings. An "extra" root is named in skillstack's.
RootScope = Literal["project", "user", "configured", "admin", "plugin", "bundled", "extra", "other"]
Visibility = Literal["implicit", "name-only", "manual-only", "off"]

SUMMARY_CHARS = 360


@dataclass(frozen=True)
class Root:
    """A folder of skills. `reader` is the agent that loads it, or "" for a root that the user added."""

    path: str
    origin: RootScope
    reader: str = ""
    layout: Layout = "tree"
    plugin: str = ""
    plugin_id: str = ""
    project: str = ""

    @property
    def repository(self) -> str:
        """Return the project that controls the root's files, or "" if none does.

        A plugin's files belong to the user, even if the plugin is enabled for one project only.
        """
        return "" if self.plugin_id else self.project

    @property
    def has_single_files(self) -> bool:
        """Return True if each skill here is one Markdown file, with no folder of its own."""
        return self.layout in ("commands", "files", "inner_files")

    @property
    def takes_skills(self) -> bool:
        """Return True if this is one of a host's usual folders, in which a new skill or a link can be put."""
        return self.origin in ("user", "project") and self.layout in ("children", "nested", "tree")

    @property
    def place(self) -> tuple[str, str, str, str, bool]:
        """Return a key that is the same for all hosts that share this folder."""
        finds = self.layout if self.has_single_files or self.layout == "unreached" else "folders"
        return self.path, self.plugin, self.plugin_id, finds, self.origin == "extra"


@dataclass(frozen=True)
class Issue:
    """A problem with a skill or a file, and how to fix it."""

    code: str
    message: str
    fix: str


@dataclass
class Record:
    """The facts about one skill on disk, before any host's settings are applied."""

    root: Root
    path: str
    real_path: str
    folder: str
    name: str
    plugin: str = ""
    stated_name: str = ""  # The name in a command's frontmatter. A command's `name` comes from its file.
    description: str = ""
    when_to_use: str = ""
    fingerprint: str = ""
    body_fingerprint: str = ""  # It is the same for a copy under another name, and "" for a very short body.
    body_words: int = 0
    mtime: float = 0.0
    issues: list[Issue] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    kinds: dict[str, float] = field(default_factory=dict)  # How well it fits each kind that it is a general skill for.
    technologies: list[str] = field(default_factory=list)  # A project must use one of these.
    github: dict[str, str] = field(default_factory=dict)  # Its origin, as `gh skill` recorded it.
    platforms: list[str] = field(default_factory=list)
    frontmatter_keys: list[str] = field(default_factory=list)
    references: dict[str, str] = field(default_factory=dict)
    has_boundary: bool = False
    has_skill_spec: bool = False
    is_found_late: bool = False  # Its root has so many folders or files before it that a host may give up first.
    manual_in_frontmatter: bool = False
    manual_in_policy: bool = False
    needs_paths: bool = False
    document: int = 0

    @classmethod
    def from_json(cls, stored: dict[str, Any], root: Root, document: int) -> "Record":
        record = cls(root, **stored, document=document)
        if record.issues:
            record.issues = [Issue(**issue) for issue in stored["issues"]]
        return record

    def to_json(self) -> dict[str, Any]:
        """Return the fields to store. Empty ones are left out, which makes reading faster."""
        stored = {key: value for key, value in vars(self).items() if value or key in ("folder", "name")}
        stored.pop("document", None)
        del stored["root"]
        if self.issues:
            stored["issues"] = [vars(issue) for issue in self.issues]
        return stored

    def describe(self) -> dict[str, Any]:
        """Return the fields that the exported index, `list` and `search` all show."""
        return {
            "id": f"{self.name}:{self.fingerprint[:12]}",
            "name": self.name,
            "display_name": self.name.replace("-", " ").title(),
            "summary": self.summary,
            "kinds": list(self.kinds),
            "technologies": self.technologies,
            "scope": self.scope,
            "project_root": self.root.project or None,
            "origin": self.root.origin,
            "plugin": self.plugin or None,
            "path": self.path,
            "root": self.root.path,
            "mtime": self.mtime,
            "last_local_change": datetime.fromtimestamp(max(0, self.mtime), UTC).isoformat(),
            "fingerprint": self.fingerprint,
            "issues": [vars(issue) for issue in self.issues],
            "technical": {
                "source_root": self.root.path,
                "path": os.path.dirname(self.path),
                "skill_file_fingerprint": self.fingerprint,
            },
        }

    @property
    def real_folder(self) -> Path:
        """Return the real path of the skill's folder. If the skill's file is a link, that link is not followed."""
        return Path(os.path.realpath(os.path.dirname(self.path)))

    @property
    def scope(self) -> str:
        return "project" if self.root.project else "global"

    @property
    def summary(self) -> str:
        text = self.description
        return text if len(text) <= SUMMARY_CHARS else text[: SUMMARY_CHARS - 3] + "..."

    def issue(self, codes: frozenset[str]) -> Issue | None:
        """Return the first issue that has one of these codes, or None."""
        return next((issue for issue in self.issues if issue.code in codes), None)


@dataclass
class Installed:
    """A skill with the name and the visibility that it has on one host in one project."""

    record: Record
    name: str
    visibility: Visibility = "implicit"
    loaded: bool = True
    focus_state: Visibility | None = None  # The visibility that focus mode gave it. It can still be hinted.
    by_path: bool = False
    is_out_of_reach: bool = False  # The host stops searching before it finds the skill. Hints still give its path.
    blocker: Issue | None = None  # Why it is never hinted.

    @property
    def is_native(self) -> bool:
        """Return True unless the skill is in a root that the user added."""
        return self.record.root.origin != "extra"

    @property
    def is_listed(self) -> bool:
        """Return True if the host shows the skill to the model in its list of skills."""
        return self.loaded and self.is_native and self.visibility in ("implicit", "name-only")

    @property
    def spellings(self) -> list[str]:
        """Return the names that a profile or a prompt may use for the skill, the host's own name first."""
        return list(dict.fromkeys([self.name, *spellings(self.record.name, self.record.folder, self.record.plugin)]))


def spellings(name: str, folder: str, plugin: str) -> list[str]:
    """Return a skill's name and folder name. For a plugin's skill, also return both with the plugin's prefix."""
    return [name, folder, f"{plugin}:{name}", f"{plugin}:{folder}"] if plugin else [name, folder]
