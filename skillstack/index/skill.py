"""What we know about one skill on disk, before any host's settings are applied."""

import os
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path
from typing import Any, Literal

Layout = Literal["children", "nested", "commands", "tree"]
RootScope = Literal["project", "user", "admin", "plugin", "bundled", "extra", "other"]
Visibility = Literal["implicit", "name-only", "manual-only", "off"]

SUMMARY_CHARS = 360


@dataclass(frozen=True)
class Root:
    """A folder of skills. `reader` is the agent that loads it; none for a root that the user added."""

    path: str
    origin: RootScope
    reader: str = ""
    layout: Layout = "tree"
    plugin: str = ""
    plugin_id: str = ""
    project: str = ""

    @property
    def repository(self) -> str:
        """The project that controls its files, if any does. A plugin's files are the user's, wherever it is on."""
        return "" if self.plugin_id else self.project

    @property
    def place(self) -> tuple[str, str, str, bool, bool]:
        """Equal for hosts that share the folder."""
        return self.path, self.plugin, self.plugin_id, self.layout == "commands", self.origin == "extra"


@dataclass(frozen=True)
class Issue:
    code: str
    message: str
    fix: str


@dataclass
class Record:
    root: Root
    path: str
    real_path: str
    folder: str
    name: str
    plugin: str = ""
    description: str = ""
    when_to_use: str = ""
    fingerprint: str = ""
    mtime: float = 0.0
    issues: list[Issue] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    kinds: dict[str, float] = field(default_factory=dict)  # Those that it is a general skill for, and how well.
    technologies: list[str] = field(default_factory=list)  # It needs one of them.
    side_subjects: int = 0  # The words of its name beyond its kinds of work and its technologies.
    github: dict[str, str] = field(default_factory=dict)  # Where `gh skill` noted that it came from.
    platforms: list[str] = field(default_factory=list)
    frontmatter_keys: list[str] = field(default_factory=list)
    references: dict[str, str] = field(default_factory=dict)
    has_boundary: bool = False
    has_skill_spec: bool = False
    manual_in_frontmatter: bool = False
    manual_in_policy: bool = False
    needs_paths: bool = False
    document: int = 0

    @classmethod
    def from_json(cls, stored: dict[str, Any], root: Root, document: int) -> "Record":
        issues = [Issue(**issue) for issue in stored["issues"]]
        return cls(**{**stored, "issues": issues}, root=root, document=document)

    def to_json(self) -> dict[str, Any]:
        stored = {key: value for key, value in vars(self).items() if key not in ("root", "document")}
        return {**stored, "issues": [vars(issue) for issue in self.issues]}

    def describe(self) -> dict[str, Any]:
        """The keys that the exported index, `list` and `search` all show."""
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
        """The folder that holds its file. If that file is a link, the link's target has no say in it."""
        return Path(os.path.realpath(os.path.dirname(self.path)))

    @property
    def scope(self) -> str:
        return "project" if self.root.project else "global"

    @property
    def summary(self) -> str:
        text = self.description
        return text if len(text) <= SUMMARY_CHARS else text[: SUMMARY_CHARS - 3] + "..."

    def issue(self, codes: frozenset[str]) -> Issue | None:
        return next((issue for issue in self.issues if issue.code in codes), None)


@dataclass
class Installed:
    """A record as one host treats it in one project."""

    record: Record
    name: str
    visibility: Visibility = "implicit"
    loaded: bool = True
    focus_state: Visibility | None = None  # What focus made of it; it stays a candidate.
    by_path: bool = False
    blocker: Issue | None = None  # Why it is never hinted.

    @property
    def is_native(self) -> bool:
        return self.record.root.origin != "extra"

    @property
    def is_listed(self) -> bool:
        return self.loaded and self.is_native and self.visibility in ("implicit", "name-only")

    @property
    def spellings(self) -> list[str]:
        """What a profile or a prompt may call it, the host's own name first."""
        return list(dict.fromkeys([self.name, *spellings(self.record.name, self.record.folder, self.record.plugin)]))


def spellings(name: str, folder: str, plugin: str) -> list[str]:
    return [name, folder, f"{plugin}:{name}", f"{plugin}:{folder}"] if plugin else [name, folder]
