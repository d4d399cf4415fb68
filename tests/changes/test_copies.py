"""Staging and writing the files of a copied folder, which may hold any bytes."""

import os

import pytest
from machine import write

from skillstack import config
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError

BINARY = b"\xff\0"


@pytest.fixture
def folder(machine):
    return machine.project / "skills"


def staged(folder, contents, **options):
    plan = Plan()
    for name, data in contents.items():
        plan.copy(folder / name, data, inside=folder, **options)
    return plan


def test_any_bytes_are_copied_and_backed_up(folder):
    write(folder / "logo", BINARY)
    (backup,) = staged(folder, {"logo": BINARY * 2}).apply()
    assert (backup.read_bytes(), (folder / "logo").read_bytes()) == (BINARY, BINARY * 2)


@pytest.mark.parametrize(("before", "runs", "after"), [(0o640, True, 0o750), (0o755, False, 0o644)])
def test_the_run_bit_may_be_all_that_changes(folder, before, runs, after):
    write(folder / "script", "same").chmod(before)
    staged(folder, {"script": b"same"}, runs=runs).apply()
    assert (folder / "script").stat().st_mode & 0o777 == after


@pytest.mark.parametrize(
    ("before", "after", "diff"),
    [
        (None, b"new", ""),
        (b"old", None, ""),
        (b"same", b"same", "@@ it gets its run bit @@"),
        (b"old", BINARY, "@@ binary data @@"),
        (b"old", b"new", "@@ -1 +1 @@\n-old\n+new"),
    ],
)
def test_only_updated_text_is_shown(folder, before, after, diff):
    if before:
        write(folder / "file", before)
    assert [change.diff for change in staged(folder, {"file": after}, runs=True).visible] == [diff]


def test_a_deletion_takes_the_folders_that_it_empties(folder):
    write(folder / "a/b/file", "old")
    staged(folder, {"a/b/file": None}).apply()
    assert os.listdir(folder) == []


def test_deletions_come_first_and_the_list_of_copies_last(machine, folder, monkeypatch):
    write(folder / "notes", "a file, whose name a folder takes")
    plan, written, replace = Plan(), [], os.replace
    plan.write(machine.project / "list", "notes/one", inside=machine.project)
    plan.copy(folder / "notes/one", b"new", inside=folder)
    plan.copy(folder / "notes", None, inside=folder)
    monkeypatch.setattr(os, "replace", lambda draft, path: (written.append((draft.parent, path)), replace(draft, path)))
    plan.apply()
    drafts = config.state_folder()
    assert written[-2:] == [(drafts, folder / "notes/one"), (drafts, machine.project / "list")]


@pytest.mark.parametrize("meanwhile", ["edited", "linked"])
def test_a_change_after_the_preview_stops_the_copy(machine, folder, meanwhile):
    path = write(folder / "a/file", "old")
    plan = staged(folder, {"a/file": b"new"})
    if meanwhile == "edited":
        write(path, "theirs")
    else:
        path.parent.symlink_to(path.parent.rename(machine.home / "elsewhere"))
    with pytest.raises(SkillstackError, match="changed after the preview"):
        plan.apply()
    assert path.read_text() != "new"
