"""The cache's version. It is a digest of the code that writes the cache, so nobody has to raise it by hand."""

import hashlib
from functools import cache
from pathlib import Path

from skillstack.store import cache_files


def _sources(*packages: str) -> list[Path]:
    """Return the code and data files in these packages, at any depth."""
    found = (path for package in packages for path in Path(cache_files.PACKAGE, package).rglob("*"))
    return sorted(path for path in found if path.suffix in (".py", ".toml", ".json"))


@cache
def code_digest() -> str:
    """Return a digest of all the code and data that decide what a catalog holds."""
    top_level = sorted(Path(cache_files.PACKAGE).glob("*.py"))
    sources = [*top_level, *_sources("files", "index", "language", "routing", "store")]
    return hashlib.sha256(b"\0".join(map(Path.read_bytes, sources))).hexdigest()


def reading_code() -> list[Path]:
    """Return the source files that read a view during a prompt. A view watches them, as hashing is too slow."""
    return [path for path in _sources("language", "routing", "store") if path.suffix == ".py"]


def library_path(*key: str) -> str:
    return cache_files.cache_file("library", code_digest(), *key)


def project_path(*key: str) -> str:
    return cache_files.cache_file("project", code_digest(), *key)
