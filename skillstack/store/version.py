"""The cache's version is a digest of the code that writes it, so nobody has to remember to raise it."""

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
    """Return a digest of all that decides what a catalog holds."""
    loose = sorted(Path(cache_files.PACKAGE).glob("*.py"))
    sources = [*loose, *_sources("files", "index", "language", "routing", "store")]
    return hashlib.sha256(b"\0".join(map(Path.read_bytes, sources))).hexdigest()


def reading_code() -> list[Path]:
    """Return the files that read a view on a prompt. There is no time to hash them then, so a view watches them."""
    return [path for path in _sources("language", "routing", "store") if path.suffix == ".py"]


def library_path(*key: str) -> str:
    return cache_files.cache_file("library", code_digest(), *key)


def project_path(*key: str) -> str:
    return cache_files.cache_file("project", code_digest(), *key)
