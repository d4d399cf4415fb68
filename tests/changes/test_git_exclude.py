"""Hiding this machine's settings from git for as long as a checkout has them."""

import shutil

import pytest
from machine import write

from skillstack import config
from skillstack.changes import undo
from skillstack.changes.git_exclude import keep_out_of_git, let_git_see
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.project import Project

NAME = ".claude/settings.local.json"


@pytest.fixture
def exclude(machine):
    return write(machine.project / ".git/info/exclude", "*.log")


def set_up(root, name=NAME, purpose="focus"):
    plan = Plan()
    keep_out_of_git(plan, Project(root), root / name)
    undo.edit(plan, root / name, purpose, lambda content: content.update({purpose: True}), root)
    plan.apply()


def take_down(root, *names, purpose="focus"):
    plan = Plan()
    for name in names:
        undo.take_back(plan, root / name, purpose, root)
    let_git_see(plan, Project(root))
    plan.apply()


@pytest.mark.parametrize("before", [None, "", "*.log", "*.log\n"])
def test_files_are_hidden_and_the_exclusions_restored_to_the_byte(machine, exclude, before):
    exclude.unlink() if before is None else write(exclude, before)
    names = [NAME, "b.json", "c.json"]
    for name in names:
        set_up(machine.project, name)
    assert exclude.read_text() == "*.log\n" * bool(before) + "".join(f"/{name}\n" for name in names)
    assert machine.git("status", "--porcelain") == ""
    take_down(machine.project, *names)
    assert (exclude.read_text() if exclude.exists() else None, undo.all_records()) == (before, [])


def test_signs_in_a_path_hide_nothing_else(machine, exclude):
    write(machine.project / "a-other/s.json", "{}")
    set_up(machine.project, "[a]*/s.json")
    take_down(machine.project)
    assert machine.git("status", "--porcelain") == "?? a-other/\n"


def test_a_tracked_file_is_refused(machine):
    write(machine.project / NAME, "{}")
    machine.git("add", "-f", NAME)
    with pytest.raises(SkillstackError) as raised:
        set_up(machine.project)
    assert raised.value.code == "tracked_file" and f"git rm --cached -- {NAME}" in raised.value.fix


def test_a_link_that_leaves_the_project_is_refused(machine):
    (machine.project / ".claude").symlink_to(machine.home)
    with pytest.raises(SkillstackError, match="will not write"):
        set_up(machine.project)


def test_a_folder_without_git_needs_nothing(machine):
    plan, project = Plan(), Project(machine.home / "plain")
    keep_out_of_git(plan, project, project.root / NAME)
    let_git_see(plan, project)
    assert plan.changes == []


def test_the_users_own_line_stays(machine, exclude):
    write(exclude, f"/{NAME}\n")
    set_up(machine.project)
    assert exclude.read_text() == f"/{NAME}\n"
    take_down(machine.project, NAME)
    assert exclude.read_text() == f"/{NAME}\n"


@pytest.mark.parametrize(("first", "last"), [("focus", "hook"), ("hook", "focus")])
def test_a_line_stays_until_its_last_use_ends(machine, exclude, first, last):
    for purpose in (last, first):
        set_up(machine.project, purpose=purpose)
    take_down(machine.project, NAME, purpose=first)
    assert NAME in exclude.read_text()
    take_down(machine.project, NAME, purpose=last)
    assert exclude.read_text() == "*.log"


def test_a_line_stays_while_the_file_switches_a_skill_off(machine, exclude):
    set_up(machine.project)
    write(config.visibility_manifest(), {"files": [str(machine.project / NAME)]})
    take_down(machine.project, NAME)
    assert NAME in exclude.read_text()


def test_a_line_stays_while_any_worktree_needs_it(machine, exclude):
    machine.git("commit", "--allow-empty", "-m", "Start")
    machine.git("worktree", "add", tree := machine.folder / "tree")
    set_up(machine.project)
    take_down(tree)
    assert NAME in exclude.read_text()
    set_up(tree)
    take_down(machine.project, NAME)
    assert NAME in exclude.read_text()
    shutil.rmtree(tree)
    take_down(machine.project)
    assert exclude.read_text() == "*.log"


def test_another_projects_lines_are_left_alone(machine, exclude):
    set_up(machine.project)
    other = machine.new_project("other")
    theirs = write(other / ".git/info/exclude", exclude.read_text())
    take_down(other)
    assert NAME in exclude.read_text() and theirs.read_text() == exclude.read_text()


def test_a_moved_project_loses_its_line(machine, exclude):
    set_up(machine.project)
    moved = machine.project.rename(machine.folder / "moved")
    take_down(moved, NAME)
    assert ((moved / ".git/info/exclude").read_text(), undo.all_records()) == ("*.log", [])


def test_the_record_of_a_project_that_is_away_is_kept(machine, exclude):
    set_up(other := machine.new_project("other"))
    other.rename(machine.folder / "away")
    write(exclude, "*.log\n")
    plan = Plan()
    let_git_see(plan, Project(machine.project))
    assert plan.changes == []
