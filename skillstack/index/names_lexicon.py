"""The vocabulary for reading a skill's text. It is cached, because compiling it takes longer than a small update."""

import os
from functools import cache
from pathlib import Path

from skillstack import files
from skillstack.language import vocabulary
from skillstack.language.vocabulary import CompiledLexicon
from skillstack.store import cache_files, version, writing


@cache
def lexicon() -> CompiledLexicon:
    """Return the names of the kinds of work and of the technologies."""
    saved = CompiledLexicon()
    saved.entries = files.peek_settings(Path(_path()))
    return saved if saved.entries else vocabulary.compiled(names_only=True)


def save() -> None:
    """Write the lexicon to the cache, unless it is there."""
    if not os.path.exists(_path()):
        writing.write_note(_path(), lexicon().entries)


def _path() -> str:
    return cache_files.cache_file("names", version.code_digest())
