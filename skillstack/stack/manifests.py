"""The packages that a manifest depends on. A manifest only suggests, so one that cannot be read is passed over."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from skillstack import files, limits
from skillstack.errors import SkillstackError

Reader = Callable[[str, Path], Iterator[str]]


def _requirement(line: str) -> Iterator[str]:
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    with suppress(InvalidRequirement):
        yield canonicalize_name(Requirement(re.split(r"\s+(?:#|\\|--)", line)[0]).name)


def _listed(value: Any, is_listing: bool = False) -> Iterator[str]:
    """Whatever stands under a key that speaks of dependencies, at any depth: groups and extras too."""
    for key, inner in files.table(value).items():
        is_list = is_listing or bool(re.search("(?i)dependenc|^require|packages$", key))
        if is_listing:
            yield key
        if isinstance(inner, list) and is_list:
            yield from (name for line in inner if isinstance(line, str) for name in _requirement(line))
        elif isinstance(inner, dict) and (not is_listing or "version" not in inner):
            yield from _listed(inner, is_list)


def _json(text: str, path: Path) -> Iterator[str]:
    return _listed(files.json_object(text, path))


def _toml(text: str, path: Path) -> Iterator[str]:
    return _listed(files.parse_toml(text, path))


def _requirements(text: str, path: Path) -> Iterator[str]:
    return (name for line in text.splitlines() for name in _requirement(line))


def _pattern(pattern: str) -> Reader:
    return lambda text, path: iter(re.findall(pattern, text, re.MULTILINE))


# By file name: the language that it stands for, and its reader.
_MANIFESTS: dict[str, tuple[str, Reader]] = {
    "package.json": ("javascript", _json),
    "composer.json": ("php", _json),
    "pyproject.toml": ("python", _toml),
    "pipfile": ("python", _toml),
    "requirements*.txt": ("python", _requirements),
    "cargo.toml": ("rust", _toml),
    "go.mod": ("go", _pattern(r"^[ \t]*(?:require )?([\w.-]+/\S+) v\S+[ \t\r]*$")),
    "gemfile": ("ruby", _pattern(r"""^[ \t]*gem ["']([\w-]+)""")),
    "pom.xml": ("java", _pattern(r"<(?:groupId|artifactId)>([\w.-]+)")),
    "build.gradle*": ("java", _pattern(r"""["']([a-z][\w-]*\.[\w.:-]+)""")),
    "*.csproj": ("dotnet", _pattern(r'PackageReference Include="([\w.-]+)')),
    "pubspec.yaml": ("dart", _pattern(r"^  (\w+):")),
    "mix.exs": ("elixir", _pattern(r"\{:(\w+),")),
}
USUAL_MANIFESTS = ("package.json", "pyproject.toml", "go.mod", "Cargo.toml")  # Watched for before they exist.


def language_of(name: str) -> str | None:
    """None if the file is no manifest."""
    return next((language for pattern, (language, _) in _MANIFESTS.items() if fnmatch(name.lower(), pattern)), None)


def packages(path: Path) -> list[str]:
    read = next(read for pattern, (_, read) in _MANIFESTS.items() if fnmatch(path.name.lower(), pattern))
    try:
        return list(dict.fromkeys(name.lower() for name in read(files.read_text(path, limits.FILE_BYTES), path)))
    except (SkillstackError, RecursionError):
        return []
