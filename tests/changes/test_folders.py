"""Only folders that we made are removed, and only when they are empty."""

from pathlib import Path

from machine import write

from skillstack import config
from skillstack.changes import folders


def make(folder):
    folders.note_if_new(folder)
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def test_our_folders_go_and_the_users_empty_one_stays(machine):
    (theirs := machine.home / "theirs").mkdir()
    ours = make(theirs / "a/b")
    assert list(map(folders.is_ours, (ours, ours.parent, theirs))) == [True, True, False]
    folders.remove_if_ours_and_empty(ours)
    assert list(theirs.iterdir()) == []


def test_a_folder_that_holds_something_stays_ours(machine):
    ours = make(machine.home / "a/b")
    theirs = write(ours.parent / "file", "text")
    folders.remove_if_ours_and_empty(ours)
    assert (ours.exists(), theirs.exists(), folders.is_ours(ours.parent)) == (False, True, True)


def test_a_folder_that_the_user_makes_again_is_theirs(machine):
    folders.remove_if_ours_and_empty(folder := make(machine.home / "a"))
    folder.mkdir()
    folders.remove_if_ours_and_empty(folder)
    assert folder.exists()


def test_the_state_folder_and_those_above_it_are_never_ours(machine):
    state = make(config.state_folder())
    assert not any(map(folders.is_ours, [state, *state.parents]))


def test_a_stored_marker_is_still_found(machine):
    write(config.state_folder() / "folders/cb67f5c962407ad591a8", "")
    assert folders.is_ours(Path("/home/me/.claude"))
