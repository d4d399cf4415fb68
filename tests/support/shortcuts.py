"""Do once the work that hundreds of tests would repeat with the same result. A new interpreter takes none of these."""

import copy
import gc
import importlib
import json
import os
import pkgutil
import sqlite3
import subprocess
from contextlib import closing
from functools import cache, lru_cache
from types import SimpleNamespace

import inline_hook
import typer
from machine import EXAMPLES

import skillstack
from skillstack.cli.main import COMMANDS, LazyCommands
from skillstack.files import credentials
from skillstack.index import names_lexicon, parsing
from skillstack.index.traits import Traits
from skillstack.language import vocabulary
from skillstack.setup import probe
from skillstack.store import writing
from skillstack.store.catalog_writer import CatalogWriter

_IMPORTED_LATE = ("filelock", "identify.identify", "jsonschema", "questionary", "rich.progress", "tomlkit", "yaml")
_EXAMPLE_NAMES = set(os.listdir(EXAMPLES / "skills"))
_example_traits = {}
_commands = {}
_program = lru_cache(typer.main.get_command)
_build_command = LazyCommands.get_command


def warm_up():
    """Load what each fork would load again."""
    ours = (module.name for module in pkgutil.walk_packages(skillstack.__path__, "skillstack."))
    for name in [*_IMPORTED_LATE, *ours]:
        if not name.endswith("__main__"):
            importlib.import_module(name)
    credentials.masked("This loads the detectors.")
    vocabulary.compiled(names_only=True)
    vocabulary.stored_tables()
    _commands.update({name: _build_command(None, None, name) for name in COMMANDS})
    gc.freeze()


def prepare_vocabulary(folder):
    """Return the path of a database whose vocabulary the real writer has filled, and the rows that it was given."""
    path, writer, rows = str(folder / "prepared"), CatalogWriter(), vocabulary.stored_tables()
    writer.add_vocabulary(rows)
    writer._connection.commit()
    with closing(writer._connection), closing(sqlite3.connect(path)) as file:
        writer._connection.backup(file)
    return path, rows


def take(monkeypatch, prepared_vocabulary):
    (path, prepared_rows), add = prepared_vocabulary, CatalogWriter.add_vocabulary

    def copy_vocabulary(self, rows):
        if rows is not prepared_rows:
            return add(self, rows)
        assert not self._connection.total_changes, "Copying the pages would overwrite what the writer holds."
        with closing(sqlite3.connect(path)) as prepared:
            prepared.backup(self._connection)

    monkeypatch.setattr(CatalogWriter, "add_vocabulary", copy_vocabulary)
    monkeypatch.setattr(parsing, "Traits", _traits)
    monkeypatch.setattr(writing, "json", SimpleNamespace(dumps=_dumps))
    # No test cuts the power, so none has to wait for the disk.
    monkeypatch.setattr(os, "fsync", lambda file: None)
    monkeypatch.setattr(writing, "sqlite3", SimpleNamespace(connect=_connect_unsynced, Error=sqlite3.Error))
    monkeypatch.setattr(typer.main, "get_command", _program)
    monkeypatch.setattr(LazyCommands, "get_command", _get_command)
    monkeypatch.setattr(probe, "subprocess", SimpleNamespace(**vars(subprocess) | {"run": inline_hook.run_probe}))


def _connect_unsynced(path):
    connection = sqlite3.connect(path)
    connection.execute("PRAGMA synchronous = OFF")
    return connection


def _get_command(self, context, name):
    """Typer builds each command once."""
    return _commands.get(name) or _build_command(self, context, name)


def _dumps(content):
    """The lexicon, which is saved in each home, is encoded once."""
    return _lexicon_text() if content is names_lexicon.lexicon().entries else json.dumps(content)


@cache
def _lexicon_text():
    return json.dumps(names_lexicon.lexicon().entries)


def _traits(name, description, body, counts, folder=""):
    """Each example skill's text is judged once."""
    if name not in _EXAMPLE_NAMES:
        return Traits(name, description, body, counts, folder)
    if (key := (name, description, body, folder)) not in _example_traits:
        traits = _example_traits[key] = Traits(name, description, body, counts, folder)
        signals = traits.signals()
        traits.signals = lambda: copy.deepcopy(signals)
    return _example_traits[key]
