"""What a project is made of, from its README, its manifests and its file types."""

import os
import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from skillstack import files, limits
from skillstack.errors import SkillstackError

MAX_FOLDERS = 2000
README_CHARS = 600
_SKIPPED = {"node_modules", "venv", "vendor", "target", "dist", "build", "__pycache__"}
_FILE_TYPES = {
    "python": ".py",
    "typescript": ".ts .tsx",
    "javascript": ".js .jsx .mjs",
    "rust": ".rs",
    "golang": ".go",
    "java": ".java",
    "kotlin": ".kt",
    "swift": ".swift",
    "ruby": ".rb",
    "php": ".php",
    "csharp": ".cs",
    "cpp": ".cpp .cc",
    "dart": ".dart",
    "vue": ".vue",
    "svelte": ".svelte",
    "sql": ".sql",
    "terraform": ".tf",
    "docker": "dockerfile compose.yaml docker-compose.yml",
    "helm": "chart.yaml",
    "jupyter": ".ipynb",
    "latex": ".tex",
    "pdf": ".pdf",
    "docx": ".docx",
    "xlsx": ".xlsx",
    "pptx": ".pptx",
    "csv": ".csv",
    "openapi": "openapi.yaml openapi.json",
}
_KIND_OF = {mark: kind for kind, marks in _FILE_TYPES.items() for mark in marks.split()}
_DEPENDENCY_TABLES: dict[str, list[tuple[str, ...]]] = {
    "package.json": [("dependencies",), ("devDependencies",)],
    "composer.json": [("require",)],
    "Cargo.toml": [("dependencies",)],
    "pyproject.toml": [("tool", "poetry", "dependencies")],
}
_DEPENDENCY_LINES = {
    "requirements.txt": r"(?m)^([A-Za-z][\w.-]*)",
    "Gemfile": r"""(?m)^\s*gem ["']([\w-]+)""",
    "go.mod": r"(?m)^\s*(?:require )?[\w.-]+/[\w.-]+/([\w-]+)",
}


@dataclass
class Traits:
    about: str
    # A language, tool or format, and how we know that the project uses it.
    technologies: dict[str, str]


def read_traits(folder: Path) -> Traits:
    found = {name: f"{manifest} lists {name}" for manifest, name in _dependencies(folder)}
    for kind, number in _file_types(folder).most_common():
        found.setdefault(kind, f"the project has {number:,} {kind} file{'s' * (number > 1)}")
    return Traits(_about(folder), found)


def _text(path: Path) -> str:
    """These files only suggest, so one that cannot be read is passed over."""
    with suppress(SkillstackError):
        return files.read_text(path, limits.FILE_BYTES)
    return ""


def _about(folder: Path) -> str:
    readme = next((path for path in sorted(folder.iterdir()) if path.stem.lower() == "readme"), None)
    lines = (line.strip() for line in _text(readme).split("```")[0].splitlines()) if readme else ()
    return " ".join(line.lstrip("# ") for line in lines if not line.startswith(("[!", "![", "<")))[:README_CHARS]


def _dependencies(folder: Path) -> list[tuple[str, str]]:
    found: list[tuple[str, str]] = []
    for manifest, tables in _DEPENDENCY_TABLES.items():
        content = files.peek_settings(folder / manifest)
        found += [(manifest, name) for keys in tables for name in files.table(content, *keys)]
        found += [(manifest, str(name)) for name in files.items(files.table(content, "project").get("dependencies"))]
    for manifest, pattern in _DEPENDENCY_LINES.items():
        found += [(manifest, name) for name in re.findall(pattern, _text(folder / manifest))]
    plain = ((manifest, re.match(r"@?([\w.-]+)", name)) for manifest, name in found)
    return [(manifest, name[1].lower()) for manifest, name in plain if name and name[1] != "types"]


def _file_types(folder: Path) -> Counter[str]:
    kinds = Counter[str]()
    for _, folders, names in islice(os.walk(folder), MAX_FOLDERS):
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _SKIPPED)
        marks = (_KIND_OF.get(name) or _KIND_OF.get(os.path.splitext(name)[1]) for name in map(str.lower, names))
        kinds.update(filter(None, marks))
    return kinds
