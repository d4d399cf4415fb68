"""Taking a change back, whatever has happened to the file or its project since."""

import shutil

import pytest
from machine import read_json, write

from skillstack.changes import undo
from skillstack.changes.plan import BOM, Plan
from skillstack.errors import SkillstackError

THEIRS = '{"theirs":1}'
OURS = dict.fromkeys("abcdefghij", "off")


def edit(path, entries, purpose="focus", **options):
    plan = Plan()
    undo.edit(plan, path, purpose, lambda content: content.update(entries), **options)
    plan.apply()
    return plan


def take_back(path, purpose="focus"):
    plan = Plan()
    undo.take_back(plan, path, purpose)
    plan.apply()
    return plan


@pytest.fixture
def path(machine):
    return write(machine.project / ".claude/settings.json", THEIRS)


@pytest.mark.parametrize(
    ("name", "text"), [("a.json", f'{BOM}{{"x":1}}\r\n'), ("a.toml", "x=1 # mine"), ("a.json", "")]
)
def test_a_file_is_restored_to_the_byte(machine, name, text):
    path = write(machine.home / name, text)
    assert [change.path for change in edit(path, {"ours": 1}).visible] == [path]
    assert (undo.paths_with("focus"), undo.paths_with("hook")) == ([path], [])
    assert [change.path for change in take_back(path).visible] == [path]
    assert (path.read_bytes(), undo.all_records()) == (text.encode(), [])


def test_a_file_that_we_made_goes_again(machine):
    edit(path := machine.home / "a.json", {"ours": 1})
    take_back(path)
    assert not path.exists()


def test_a_second_edit_replaces_the_first(path):
    edit(path, {"first": 1})
    edit(path, {"second": 2})
    assert read_json(path) == {"theirs": 1, "second": 2}
    take_back(path)
    assert path.read_text() == THEIRS


def test_later_edits_and_other_purposes_survive(path):
    edit(path, {"focus": 1})
    edit(path, {"hook": 1}, "hook")
    write(path, read_json(path) | {"later": 1})
    take_back(path)
    assert (read_json(path), undo.paths_with("hook")) == ({"theirs": 1, "hook": 1, "later": 1}, [path])


def test_what_changes_nothing_is_not_recorded(path):
    assert edit(path, {"theirs": 1}).changes == take_back(path).changes == []
    edit(path, {"ours": 1})
    write(path, '{"ours":1,"theirs":1}')
    assert edit(path, {"ours": 1}).changes == []


def test_a_new_mode_changes_the_record_alone(path):
    edit(path, {"ours": 1}, mode="names")
    write(path, '{"ours":1,"theirs":1}')
    assert edit(path, {"ours": 1}, mode="hide").visible == []
    assert undo.load(path, "focus").mode == "hide"


@pytest.mark.parametrize("earlier", [{}, {"first": 1}])
def test_a_run_that_ended_between_the_record_and_the_file_is_taken_back(path, earlier):
    edit(path, earlier)
    unwritten = path.read_bytes()
    edit(path, {"second": 2})
    write(path, unwritten)
    take_back(path)
    assert path.read_text() == THEIRS


def test_a_file_that_the_user_deleted_stays_deleted(path):
    edit(path, {"ours": 1})
    path.unlink()
    take_back(path)
    assert (path.exists(), undo.all_records()) == (False, [])


@pytest.mark.parametrize(("kept", "is_known"), [(10, True), (9, True), (8, False)])
def test_a_moved_project_is_known_by_most_of_our_lines(machine, path, kept, is_known):
    write(path, {"theirs": 1})
    edit(path, OURS)
    left = {"theirs": 1, **dict(list(OURS.items())[:kept]), "later": 1}
    moved = write(machine.home / "moved/.claude/settings.json", left)
    path.unlink()
    take_back(moved)
    assert read_json(moved) == ({"theirs": 1, "later": 1} if is_known else left)
    assert undo.paths_with("focus") == ([] if is_known else [path])


def test_an_edit_in_a_moved_project_moves_the_record(machine, path):
    edit(path, OURS)
    moved = machine.project.rename(machine.folder / "moved") / ".claude/settings.json"
    edit(moved, {"other": 1})
    assert (undo.paths_with("focus"), undo.load(moved, "focus").before) == ([moved], THEIRS)


def test_a_copy_is_restored_and_leaves_the_originals_record(machine, path):
    edit(path, OURS)
    copy = write(machine.home / "copy/.claude/settings.json", path.read_bytes())
    take_back(copy)
    assert (copy.read_text(), undo.paths_with("focus")) == (THEIRS, [path])


def test_a_file_that_only_resembles_ours_has_no_record(machine, path):
    edit(path, OURS)
    similar = write(machine.home / "other/.claude/settings.json", read_json(path) | {"more": 1})
    other_host = write(machine.home / "other/.gemini/settings.json", path.read_bytes())
    copy = write(machine.home / "copy/.claude/settings.json", path.read_bytes())
    assert [undo.load(similar, "focus"), undo.load(other_host, "focus"), undo.load(copy, "hook")] == [None] * 3
    clone = machine.new_project("clone")
    shutil.copytree(path.parent, clone / ".claude")
    machine.git("add", "-f", ".claude", cwd=clone)
    assert undo.load(clone / ".claude/settings.json", "focus") is None


@pytest.mark.parametrize(("record", "words"), [({"version": 1}, "lacks the key"), ({"version": 99}, "version")])
def test_a_damaged_or_newer_record_is_refused(path, record, words):
    write(undo.record_path(path, "focus"), record)
    with pytest.raises(SkillstackError, match=words):
        take_back(path)


@pytest.mark.parametrize(("before", "stays"), [(None, False), ("{}", True), ('{"$version": 3}', True)])
def test_a_file_with_only_a_hosts_stamp_left_stays_if_it_was_the_users(machine, before, stays):
    path = machine.home / "settings.json"
    if before:
        write(path, before)
    edit(path, {"ours": 1})
    write(path, {"ours": 1, "$version": 4})
    take_back(path)
    assert path.exists() == stays


def test_a_file_that_we_made_for_two_purposes_goes_with_the_last(machine):
    edit(path := machine.home / "settings.json", {"focus": 1})
    edit(path, {"hook": 1}, "hook")
    take_back(path)
    take_back(path, "hook")
    assert not path.exists()


def test_a_file_that_the_user_moved_behind_a_link_stays(machine):
    edit(path := machine.home / "settings.json", {"ours": 1})
    path.unlink()
    path.symlink_to(write(machine.home / "dotfiles.json", {"ours": 1, "$version": 4}))
    take_back(path)
    assert read_json(path) == {"$version": 4}


def test_neither_an_edit_nor_its_undo_follows_a_link_out_of_the_project(machine, path):
    edit(path, OURS)
    path.symlink_to(path.rename(machine.home / "outside.json"))
    with pytest.raises(SkillstackError, match="will not write"):
        edit(path, {"other": 1}, inside=machine.project)
    with pytest.raises(SkillstackError, match="will not write"):
        undo.take_back(Plan(), path, "focus", machine.project)
