"""When a view is remade, and what happens to a cache file that is damaged or from other code."""

import io
import json
import os
import shutil
import sqlite3
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest
from machine import add_skill, write

import skillstack
from skillstack.errors import SkillstackError
from skillstack.host_specs import SPECS
from skillstack.store.database import Database
from skillstack.store.view import current_view

PDF = "merge the PDF pages"
BEES = "inspect the beehives for varroa mites"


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


def has_view(machine, host="claude", cwd=None):
    return bool(current_view(SPECS[host], str(cwd or machine.project)))


def warm(machine, host="claude", cwd=None):
    time.sleep(0.03)  # A file that was written this instant counts as changing.
    assert "pdf-tools" in machine.hook(PDF, host, cwd)
    machine.wait_for_refresh()
    assert has_view(machine, host, cwd)


def test_settings_that_decide_no_skill_keep_the_view(ready):
    warm(ready)
    warm(ready, "codex")
    write(ready.project / ".claude/settings.local.json", {"permissions": {"allow": ["Bash(make)"]}})
    config = ready.codex / "config.toml"
    write(config, 'model = "other"\n' + config.read_text())
    assert has_view(ready) and has_view(ready, "codex")
    write(config, config.read_text() + '[[skills.config]]\nname = "pdf-tools"\nenabled = false\n')
    assert has_view(ready) and ready.hook(PDF, "codex") == ""
    write(ready.project / ".claude/settings.local.json", {"skillOverrides": {"pdf-tools": "off"}})
    assert ready.hook(PDF) == ""


def test_a_bare_subfolder_shares_the_view_until_it_has_something_of_its_own(ready):
    warm(ready)
    deep = ready.project / "apps" / "web"
    deep.mkdir(parents=True)
    assert has_view(ready, cwd=deep)
    add_skill(deep.parent / ".claude/skills", "bees", BEES)
    assert "/bees" in ready.hook(BEES, cwd=deep)
    assert ready.hook(BEES) == ""


def test_a_root_that_was_added_for_a_subfolder(ready):
    part = ready.project / "part"
    add_skill(part / "extra", "bees", BEES)
    ready.run("index", "build", "--root", part / "extra", "--project-root", part)
    warm(ready)
    assert "/bees" in ready.hook(BEES, cwd=part)
    assert ready.hook(BEES) == ""


def test_a_worktrees_subfolder_takes_the_main_checkouts_profile(ready):
    write(ready.project / "part/file", "x")
    ready.git("add", "part")
    ready.git("commit", "-m", "start")
    ready.git("worktree", "add", ready.folder / "tree")
    warm(ready, cwd=ready.folder / "tree")
    profile = {"schema": 1, "active_skills": [], "routing": {"hints": False}}
    write(ready.project / "part/.codex/skill-stack.json", profile)
    assert ready.hook(PDF, cwd=ready.folder / "tree/part") == ""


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


def test_changed_code_needs_no_version_bump(ready):
    """Here the new code stems every word differently, so that an old catalog would match nothing."""
    copy = shutil.copytree(Path(skillstack.__file__).parent, ready.folder / "code" / "skillstack")
    shutil.copytree(Path(skillstack.__file__).parent.parent / "schemas", copy.parent / "schemas")
    command = f"cd {copy.parent} && {sys.executable} -m skillstack.hook --host claude"
    # The refresh takes no path from its caller, so the copy starts its own.
    freshness = copy / "hook/freshness.py"
    write(freshness, freshness.read_text().replace('"-P", ', ""))
    for change in ("", "\n_stem = str.upper\n"):
        write(copy / "routing/tokens.py", (copy / "routing/tokens.py").read_text() + change)
        ready.hook(PDF, command=command)
        ready.wait_for_refresh()
        assert "/pdf-tools" in ready.hook(PDF, command=command)
