"""Staging changes to files and links, and writing them."""

import errno
import os
from contextlib import suppress

import pytest
from filelock import FileLock, Timeout
from machine import snapshot, write

from skillstack import config
from skillstack.changes.plan import BOM, KEPT_BACKUPS, Change, Plan, back_up
from skillstack.errors import SkillstackError
from skillstack.files import atomic


def refusal(call, *arguments, **options):
    with pytest.raises(SkillstackError) as raised:
        call(*arguments, **options)
    return raised.value


def staged(texts, **options):
    plan = Plan()
    for path, text in texts.items():
        plan.write(path, text, **options)
    return plan


def mode(path):
    return path.stat().st_mode & 0o777


def test_nothing_is_written_until_the_plan_is_applied(machine):
    new, old, gone, same = (machine.home / name for name in ("a/b/new", "old", "gone", "same"))
    for path in (old, gone, same):
        write(path, path.name)
    before = snapshot(machine.folder)
    plan = staged({new: "1", old: "2", gone: None, same: "same"})
    assert [(c.path, c.action) for c in plan.changes] == [(new, "create"), (old, "update"), (gone, "delete")]
    assert (plan.read(old), snapshot(machine.folder)) == ("2", before)
    backups = plan.apply()
    assert (new.read_text(), old.read_text(), gone.exists()) == ("1", "2", False)
    assert [(copy.read_text(), mode(copy)) for copy in backups] == [("old", 0o600), ("gone", 0o600)]
    assert mode(config.state_folder()) == mode(config.state_folder() / "backups") == 0o700


def test_a_backup_is_exact_to_the_byte(machine):
    path = write(machine.home / "file", text := f"{BOM}é\r\n")
    (copy,) = staged({path: "new"}).apply()
    assert copy.read_bytes() == text.encode()


def test_a_record_is_private_and_neither_shown_nor_backed_up(machine):
    record = write(machine.home / "record", "old")
    plan = staged({record: "new"}, is_record=True)
    assert (plan.visible, plan.apply(), record.read_text(), mode(record)) == ([], [], "new", 0o600)
    assert not (config.state_folder() / "backups").exists()


def test_a_diff_shows_the_change_and_no_credential(tmp_path):
    assert Change(tmp_path, f"{BOM}a\r\nb\r\n", "a\nc\n").diff == "@@ -1,2 +1,2 @@\n a\n-b\n+c"
    secret = "ghp_" + "a1B2" * 9
    diff = Change(tmp_path, None, f'"GITHUB_TOKEN": "{secret}"').diff
    assert "GITHUB_TOKEN" in diff and secret not in diff


@pytest.mark.parametrize(("before", "since"), [("old", "edited"), (None, "made"), ("old", f"{BOM}old"), (None, "")])
def test_a_change_after_the_preview_stops_every_write(machine, before, since):
    first, second = machine.home / "first", machine.home / "second"
    if before:
        write(second, before)
    plan = staged({first: "ours", second: "ours"})
    write(second, since)
    assert refusal(plan.apply).code == "changed_since_preview"
    assert (first.exists(), second.read_bytes()) == (False, since.encode())


@pytest.mark.parametrize("locked", ["folder/file", "folder"])
def test_a_read_only_place_stops_every_write(machine, monkeypatch, locked):
    first, second = machine.home / "first", write(machine.home / "folder/file", "old")
    plan = staged({first: "new", second: "new"})
    # Root may write anywhere, whatever the mode says.
    monkeypatch.setattr(os, "access", lambda path, _: path != machine.home / locked)
    error = refusal(plan.apply)
    assert (error.code, error.message) == ("cannot_write", f"Cannot write {second}: it is read-only.")
    assert (first.exists(), second.read_text()) == (False, "old")


def test_a_folder_that_may_not_be_entered_is_refused_in_the_preview(machine, monkeypatch):
    path = write(machine.home / "closed/file", "old")
    monkeypatch.setattr(os, "access", lambda asked, _: asked != path.parent)
    assert refusal(Plan().write, path, "new").code == "cannot_write"


def test_a_failed_write_has_its_backup_and_its_record(machine, monkeypatch):
    path, obsolete = write(machine.home / "file", "old"), write(machine.home / "obsolete", "record")
    plan, real_write = Plan(), atomic.write
    plan.write(obsolete, None, is_record=True)
    plan.write(path, "new")
    plan.write(machine.home / "record", "record", is_record=True)

    def full_disk(target, *arguments, **options):
        if target == path:
            raise OSError(errno.ENOSPC, "No space left")
        real_write(target, *arguments, **options)

    monkeypatch.setattr(atomic, "write", full_disk)
    error = refusal(plan.apply)
    assert error.message == f"Cannot write {path}: No space left." and "Free some space" in error.fix
    assert obsolete.exists() and (machine.home / "record").exists()
    assert [copy.read_text() for copy in config.state_folder().glob("backups/*/*")] == ["old"]


def test_a_linked_file_is_written_and_deleted_through_its_link(machine):
    real, link = write(machine.home / "dotfiles/file", "old"), machine.home / "file"
    link.symlink_to(real)
    plan = staged({link: "new", machine.home / "plain": "new"})
    assert [change.target for change in plan.changes] == [real, None]
    plan.apply()
    assert link.is_symlink() and real.read_text() == "new"
    staged({link: None}).apply()
    assert link.is_symlink() and not real.exists()


@pytest.mark.parametrize("target", ["../home/other.json", ".git/other.json", "src/main.py"])
def test_a_projects_link_is_not_followed_outside_into_git_or_to_another_kind_of_file(machine, target):
    victim, path = write(machine.project / target, "theirs"), machine.project / "settings.json"
    path.symlink_to(target)
    assert refusal(Plan().write, path, "{}", inside=machine.project).code == "link_leaves_project"
    assert victim.read_text() == "theirs"


def test_a_projects_link_to_a_like_file_of_its_own_is_followed(machine):
    real, path = write(machine.project / "shared/other.json", "old"), machine.project / "settings.json"
    path.symlink_to(real)
    staged({path: "new"}, inside=machine.project).apply()
    assert real.read_text() == "new"


def test_a_folder_that_becomes_a_link_after_the_preview_is_not_followed(machine):
    folder = machine.project / ".claude"
    plan = staged({folder / "settings.json": "{}"}, inside=machine.project)
    folder.symlink_to(machine.home)
    assert refusal(plan.apply).code == "link_leaves_project"
    assert refusal(Plan().link, folder / "skill", "target", inside=machine.project).code == "link_leaves_project"
    assert not (machine.home / "settings.json").exists()


def test_a_projects_file_is_drafted_outside_it(machine, monkeypatch):
    drafts, replace = [], os.replace
    monkeypatch.setattr(os, "replace", lambda draft, path: (drafts.append(draft.parent), replace(draft, path)))
    staged({machine.project / "file": "new"}, inside=machine.project).apply()
    assert drafts == [config.state_folder()]


def test_old_drafts_are_swept(machine):
    name = f".other.{os.getpid()}{atomic.SUFFIX}"
    drafts = [write(folder / name, "") for folder in (machine.home, config.state_folder())]
    for draft in drafts:
        os.utime(draft, (0, 0))
    staged({machine.home / "file": "new"}).apply()
    assert not any(draft.exists() for draft in drafts)


def test_a_link_is_made_aimed_elsewhere_and_removed_without_harm_to_its_target(machine):
    one, two = (write(machine.home / name / "SKILL.md", name).parent for name in ("one", "two"))
    link = machine.home / "new/skills/link"
    for target, shown in ((one, ("link", f"+{one}")), (two, ("link", f"+{two}")), (None, ("unlink", f"-{two}"))):
        plan = Plan()
        plan.link(link, target and str(target))
        assert [(change.action, change.diff, change.target) for change in plan.visible] == [(*shown, None)]
        assert plan.apply() == []
        assert (link.readlink() if link.is_symlink() else None) == target
    assert (two / "SKILL.md").exists() and not (machine.home / "new").exists()


def test_a_link_never_replaces_a_file_made_after_the_preview(machine):
    plan, path = Plan(), machine.home / "link"
    plan.link(path, "target")
    write(path, "theirs")
    assert (refusal(plan.apply).code, path.read_text()) == ("changed_since_preview", "theirs")


def test_files_of_one_name_each_have_a_backup(machine):
    copies = back_up({machine.home / top / ".claude/settings.json": top.encode() for top in "ab"})
    assert [copy.read_text() for copy in copies] == ["a", "b"]


def test_the_oldest_backups_go_and_first_those_dated_in_the_future(machine):
    folder = config.state_folder() / "backups"
    past = [f"20000101-{number:06}-x" for number in range(KEPT_BACKUPS)]
    for name in [*past, "99990101-000000-x", "notes"]:
        write(folder / name / "file", "")
    (copy,) = back_up({machine.home / "file": b"text"})
    assert set(os.listdir(folder)) == {*past[1:], copy.parent.name, "notes"}


def test_a_new_backup_outlives_older_ones(machine):
    (copy,) = back_up({machine.home / "file": b"text"})
    for number in range(KEPT_BACKUPS):
        write(config.state_folder() / f"backups/20000101-{number:06}-x/file", "")
    back_up({machine.home / "file": b"later"})
    assert copy.exists()


def test_no_other_command_can_write_meanwhile(machine, monkeypatch):
    def try_the_lock(*_, **__):
        with pytest.raises(Timeout):
            FileLock(config.state_folder() / "changes.lock").acquire(timeout=0)
        tries.append("refused")

    tries = []
    monkeypatch.setattr(atomic, "write", try_the_lock)
    staged({machine.home / "file": "new"}).apply()
    assert tries == ["refused"]


@pytest.mark.parametrize("link", ["folder", "folder/file", None])
def test_the_preview_and_a_refusal_name_where_a_link_leads(machine, monkeypatch, link):
    real, path = write(machine.home / "dotfiles/folder/file", "old"), machine.home / "folder/file"
    if link:
        (machine.home / link).parent.mkdir(exist_ok=True)
        (machine.home / link).symlink_to(machine.home / "dotfiles" / link)
    plan = staged({path: "new"})
    assert plan.changes[0].target == (real if link else None)
    monkeypatch.setattr(os, "access", lambda *_: False)
    error = refusal(plan.apply)
    assert (str(real) in error.message, "permissions" in error.fix) == (bool(link), not link)


@pytest.mark.parametrize(("locked", "is_removed"), [("skill", True), ("links", False)])
def test_a_link_needs_its_own_folder_writable_and_not_its_target(machine, monkeypatch, locked, is_removed):
    link, plan = write(machine.home / "links/other", "").with_name("link"), Plan()
    link.symlink_to(write(machine.home / "skill/SKILL.md", "").parent)
    plan.link(link, None)
    monkeypatch.setattr(os, "access", lambda path, _: path != machine.home / locked)
    with suppress(SkillstackError):
        plan.apply()
    assert link.is_symlink() != is_removed


def test_our_own_backups_count_towards_the_limit(machine, monkeypatch):
    monkeypatch.setattr("skillstack.changes.plan.KEPT_BACKUPS", 2)
    for _ in range(3):
        back_up({machine.home / "file": b"text"})
    assert len(os.listdir(config.state_folder() / "backups")) == 2
