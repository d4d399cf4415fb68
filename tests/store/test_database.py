"""What happens to a cache file that is damaged or locked."""

import io
import json
import os
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

import pytest
from caches import warm
from machine import add_skill
from samples import BEES, PDF

from skillstack.errors import SkillstackError
from skillstack.store.database import Database


def the(machine, kind):
    (path,) = machine.cache.glob(f"{kind}-" + "?" * 16)
    return path


def behind_our_back(path, change):
    """Change a file, and leave its seal whole."""
    status = path.stat()
    change(path)
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def overwrite_middle(path):
    data = path.read_bytes()
    path.write_bytes(data[:8192] + b"\xff" * (len(data) - 8192))


def sql(statement):
    def run(path):
        with closing(sqlite3.connect(path)) as connection, connection:
            connection.execute(statement)

    return run


@pytest.mark.parametrize("damage", [lambda path: path.write_bytes(b"junk"), overwrite_middle, Path.unlink])
def test_a_damaged_catalog_heals_and_no_other_file_goes(ready, damage):
    add_skill(ready.project / ".claude/skills", "bees", BEES)
    warm(ready)
    own = the(ready, "project").stat()
    (damage if damage is Path.unlink else lambda path: behind_our_back(path, damage))(the(ready, "library"))
    assert ready.hook(PDF) == ""
    ready.wait_for_refresh()
    assert "/pdf-tools" in ready.hook(PDF)
    assert the(ready, "project").stat().st_ctime_ns == own.st_ctime_ns


@pytest.mark.parametrize(
    "damage",
    [overwrite_middle, sql("DROP TABLE cards"), sql("UPDATE meta SET json = json_remove(json, '$.guidance.rules')")],
)
def test_a_view_of_another_shape_costs_no_hint(ready, damage):
    warm(ready)
    behind_our_back(the(ready, "view"), damage)
    assert "/pdf-tools" in ready.hook(PDF)


@pytest.mark.parametrize(
    "damage", [overwrite_middle, sql("DROP TABLE postings"), sql("UPDATE documents SET signals = '{'")]
)
def test_a_batch_from_standard_input_survives_damage(ready, monkeypatch, damage):
    behind_our_back(the(ready, "library"), damage)
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(json.dumps({"query": PDF}).encode())))
    assert ready.run("route", "--batch", "-").out == "1: pdf-tools\n"


def test_a_locked_database_is_not_a_damaged_one(ready):
    path = the(ready, "library")
    reader = Database(sqlite3.connect(path, timeout=0), str(path))
    with closing(sqlite3.connect(path)) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        assert "/pdf-tools" in ready.hook(PDF)
        with pytest.raises(SkillstackError, match="locked"):
            reader.rows("SELECT id FROM documents")
    assert path.exists()
