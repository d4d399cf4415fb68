"""Replacing a file in one step."""

import errno
import os
import subprocess
import time

import pytest
from machine import write

from skillstack.files import atomic


@pytest.fixture(autouse=True)
def usual_umask():
    before = os.umask(0o022)
    yield
    os.umask(before)


@pytest.mark.parametrize(
    ("before", "private", "after"),
    [(None, False, 0o644), (None, True, 0o600), (0o750, False, 0o750), (0o644, True, 0o600)],
)
def test_the_mode_is_kept_unless_the_file_must_be_private(tmp_path, before, private, after):
    path = tmp_path / "a/b/file"
    if before:
        write(path, "old").chmod(before)
    atomic.write(path, b"new", **({"private": True} if private else {}))
    assert (path.read_bytes(), path.stat().st_mode & 0o777, os.listdir(path.parent)) == (b"new", after, ["file"])


def test_a_draft_is_private_and_whole_when_it_is_synced(tmp_path, monkeypatch):
    path, seen = write(tmp_path / "file", "old"), []
    monkeypatch.setattr(os, "fsync", lambda file: seen.append((os.fstat(file), path.read_text())))
    atomic.write(path, b"newer")
    assert [(draft.st_mode & 0o777, draft.st_size, text) for draft, text in seen] == [(0o600, 5, "old")]


@pytest.mark.skipif(os.geteuid() != 0, reason="Only root can give a file away.")
def test_root_keeps_the_owner(tmp_path):
    os.chown(path := write(tmp_path / "file", "old"), 1234, 5678)
    atomic.write(path, b"new")
    assert (path.stat().st_uid, path.stat().st_gid) == (1234, 5678)


def test_a_link_stays_a_link(tmp_path):
    (link := tmp_path / "link").symlink_to("dotfiles/file")
    atomic.write(link, b"new")
    assert link.is_symlink() and (tmp_path / "dotfiles/file").read_bytes() == b"new"


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path, monkeypatch):
    def fail(_):
        monkeypatch.undo()
        raise OSError(errno.ENOSPC, "No space left")

    path = write(tmp_path / "file", "old")
    monkeypatch.setattr(os, "fsync", fail)
    with pytest.raises(OSError, match="No space"):
        atomic.write(path, b"new")
    assert (path.read_text(), os.listdir(tmp_path)) == ("old", ["file"])


def test_drafts_on_another_file_system_are_made_again_beside_the_file(tmp_path, monkeypatch):
    def within_one_folder(draft, path):
        if draft.parent != path.parent:
            raise OSError(errno.EXDEV, "Cross-device link")
        os.rename(draft, path)

    (drafts := tmp_path / "drafts").mkdir()
    monkeypatch.setattr(os, "replace", within_one_folder)
    atomic.write(tmp_path / "file", b"new", drafts=drafts)
    assert ((tmp_path / "file").read_text(), os.listdir(drafts)) == ("new", [])


def test_a_link_in_the_drafts_place_is_not_written_through(tmp_path):
    other = write(tmp_path / "other", "theirs")
    (tmp_path / f".file.{os.getpid()}{atomic.SUFFIX}").symlink_to(other)
    atomic.write(tmp_path / "file", b"new")
    assert (other.read_text(), (tmp_path / "file").read_text()) == ("theirs", "new")


def test_a_sweep_takes_only_our_drafts_that_nobody_is_writing(tmp_path):
    with subprocess.Popen(["/bin/sh", "-c", ":"]) as ended:
        pass
    running = f"{os.getpid()}{atomic.SUFFIX}"
    kept = {f".a.json.{running}": 50, f".file.{ended.pid}.tmp": 999, f".file.word{atomic.SUFFIX}": 999}
    for name, minutes in (kept | {f".b.json.{running}": 70, f".c.json.{ended.pid}{atomic.SUFFIX}": 0}).items():
        os.utime(write(tmp_path / name, ""), (time.time() - 60 * minutes,) * 2)
    atomic.sweep(tmp_path)
    assert set(os.listdir(tmp_path)) == set(kept)


def test_a_file_written_in_pieces_is_always_private(tmp_path):
    path = tmp_path / "a/b/file"
    for _ in ("new", "replaced"):
        atomic.write_private(path, [b"one", b"two"])
        assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"onetwo", 0o600)
        path.chmod(0o644)


def test_only_root_tries_to_keep_the_owner(tmp_path, monkeypatch):
    monkeypatch.setattr(os, "geteuid", lambda: 1000)
    monkeypatch.setattr(os, "chown", lambda *_: pytest.fail("A user may not give a file away."))
    atomic.write(path := write(tmp_path / "file", "old"), b"new")
    assert path.read_text() == "new"
