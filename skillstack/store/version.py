"""The cache's version is a digest of the code that writes it, so nobody has to remember to raise it."""

import hashlib
from functools import cache
from pathlib import Path

from skillstack.store import names


def _sources(*patterns: str) -> list[Path]:
    return sorted(path for pattern in patterns for path in Path(names.PACKAGE).glob(pattern))


@cache
def code_digest() -> str:
    sources = _sources("*.py", "index/*.py", "routing/*.py", "store/*.py", "vocabulary/*.toml", "models/*.json")
    return hashlib.sha256(b"\0".join(map(Path.read_bytes, sources))).hexdigest()


def reading_code() -> list[Path]:
    """The files that read a view on a prompt. There is no time to hash them then, so a view watches them."""
    return _sources("routing/*.py", "store/*.py")


def library_path(*key: str) -> str:
    return names.cache_file("library", code_digest(), *key)


def project_path(*key: str) -> str:
    return names.cache_file("project", code_digest(), *key)
