"""Readers for the dependencies in package manifests. A manifest that cannot be read is skipped without an error."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from fnmatch import fnmatch
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.files import commented_json, safe_yaml, untrusted

Reader = Callable[[str, Path], Iterator[str]]

# These are watched even before they exist.
_ENCODINGS = ["utf_8", "utf_16", "cp1252"]
_REQUIREMENT_CHARS = 1000


def _requirement(line: str) -> Iterator[str]:
    """Yield the package name in a Python requirement line, or nothing if the line is not a requirement."""
    from packaging.requirements import InvalidRequirement, Requirement
    from packaging.utils import canonicalize_name

    requirement = re.split(r"\s(?:#|\\|--)", line[:_REQUIREMENT_CHARS])[0]  # Drop comments and pip options.
    with suppress(InvalidRequirement):
        yield canonicalize_name(Requirement(requirement.strip()).name)


def _listed(value: Any, is_listing: bool = False) -> Iterator[str]:
    """Yield the names under every key that lists dependencies, at any depth, including groups and extras.

    `is_listing` is True if `value` is already under such a key.
    """
    for key, inner in files.table(value).items():
        is_list = is_listing or bool(re.search("(?i)dependenc|^require|packages$", key))
        if is_listing:
            renamed = files.table(inner).get("package")  # Cargo lets a project rename a dependency.
            yield renamed if isinstance(renamed, str) else key
        if isinstance(inner, list) and is_list:
            yield from (name for line in inner if isinstance(line, str) for name in _requirement(line))
        elif isinstance(inner, dict) and (not is_listing or "version" not in inner):
            yield from _listed(inner, is_list)


def _json(text: str, path: Path) -> Iterator[str]:
    return _listed(files.json_object(text, path))


def _toml(text: str, path: Path) -> Iterator[str]:
    return _listed(files.parse_toml(text, path))


def _yaml(text: str, path: Path) -> Iterator[str]:
    return _listed(safe_yaml.load(text, path))


def _requirements(text: str, path: Path) -> Iterator[str]:
    return (name for line in text.splitlines() for name in _requirement(line))


def _xml(text: str, path: Path) -> Iterator[str]:
    """Yield the packages of a Maven or .NET project."""
    for element in ElementTree.fromstring(text.lstrip()).iter():
        tag = element.tag.rpartition("}")[2]
        if tag in ("PackageReference", "FrameworkReference"):
            yield element.get("Include", "")
        elif tag in ("dependency", "parent", "plugin"):
            yield from (element.findtext("{*}" + part, "").strip() for part in ("groupId", "artifactId"))


def _go_modules(text: str, path: Path) -> Iterator[str]:
    """Yield the modules that a `go.mod` requires directly."""
    block = ""
    for line in text.splitlines():
        code, _, comment = line.partition("//")
        words = code.replace("(", " ( ").split()
        if words[1:] == ["("]:
            block = words[0]
            continue
        if words == [")"]:
            block = ""
            continue
        if block:
            words = [block, *words]
        if len(words) == 3 and words[0] == "require" and not comment.strip().startswith("indirect"):
            yield words[1].strip('"')


def _gradle(text: str, path: Path) -> Iterator[str]:
    """Return the quoted strings in a Gradle script that look like package names.

    The script is a program, so it is only searched. Its strings and comments are written as in JSON with comments.
    """
    return iter(re.findall(r"""["']([a-z][\w-]*+\.[\w.:-]+)""", commented_json.without_comments(text)))


def _version_catalog(text: str, path: Path) -> Iterator[str]:
    """Yield the libraries and plugins in a Gradle version catalog."""
    catalog = files.parse_toml(text, path)
    for entry in [*files.table(catalog, "libraries").values(), *files.table(catalog, "plugins").values()]:
        if isinstance(entry, dict):
            entry = entry.get("module") or entry.get("id") or f"{entry.get('group')}:{entry.get('name')}"
        yield str(entry)


def _gems(text: str, path: Path) -> Iterator[str]:
    return iter(re.findall(r"""(?m)^[ \t]*+gem[ (]["']([\w-]+)""", text))


def _mix(text: str, path: Path) -> Iterator[str]:
    return (name for line in text.splitlines() for name in re.findall(r"\{:(\w+),", line.partition("#")[0]))


# Each key is a pattern for the end of a path. Its value is the manifest's language and its reader.
_MANIFESTS: dict[str, tuple[str, Reader]] = {
    "package.json": ("javascript", _json),
    "composer.json": ("php", _json),
    "pyproject.toml": ("python", _toml),
    "pipfile": ("python", _toml),
    "*requirements*.txt": ("python", _requirements),
    "requirements/*.txt": ("python", _requirements),
    "cargo.toml": ("rust", _toml),
    "go.mod": ("go", _go_modules),
    "gemfile": ("ruby", _gems),
    "pom.xml": ("java", _xml),
    "build.gradle*": ("java", _gradle),
    "*.versions.toml": ("java", _version_catalog),
    "*.csproj": ("dotnet", _xml),
    "pubspec.yaml": ("dart", _yaml),
    "mix.exs": ("elixir", _mix),
}


def _format_of(path: Path) -> tuple[str, Reader] | None:
    """Return a manifest's language and reader, or None if the file is not a manifest."""
    name = path.name.lower()
    for pattern, found in _MANIFESTS.items():
        path_end = f"{path.parent.name.lower()}/{name}" if "/" in pattern else name
        if fnmatch(path_end, pattern):
            return found
    return None


def language_of(path: Path) -> str | None:
    """Return a manifest's language, or None if the file is not a manifest."""
    found = _format_of(path)
    return found[0] if found else None


def packages(path: Path, project: Path) -> list[str]:
    """Return the packages that a manifest lists, with those of the requirements files that it includes."""
    _, read = _format_of(path) or ("", _requirements)
    names: list[str] = []
    paths = [path]
    for current in paths:
        with suppress(SkillstackError, RecursionError, ElementTree.ParseError):
            untrusted.require_readable(current, project)
            text = _text_of(current)
            names += read(text, current)
            if read is _requirements and len(paths) < limits.INCLUDED_FILES:
                included = dict.fromkeys(_included(text, current))
                paths += [other for other in included if other.is_relative_to(project) and other not in paths]
    return list(dict.fromkeys(name.lower() for name in names if name))


def _included(text: str, path: Path) -> Iterator[Path]:
    """Yield the files that a requirements file includes with `-r`."""
    for name in re.findall(r"(?m)^(?:-r|--requirement)[ =]*+([\w./-]++)", text)[: limits.INCLUDED_FILES]:
        yield Path(os.path.normpath(path.parent / name))


def _text_of(path: Path) -> str:
    """Return a file's text in the encoding that fits it best, or "" if none fits."""
    from charset_normalizer import from_bytes

    data = files.read_bytes(path, limits.FILE_BYTES)
    return str(from_bytes(data, cp_isolation=_ENCODINGS, threshold=10).best() or "")
