"""What a conversation remembers from one run of the hook to the next."""

import os
import time

import pytest
from machine import write

from skillstack.store.memory import Memory


@pytest.fixture
def path(tmp_path):
    return tmp_path / "cache/conversation"


@pytest.fixture
def memory(path):
    """Each call reads the file anew, as each run of the hook does."""
    return lambda: Memory(str(path))


def test_each_host_and_conversation_has_its_own(machine):
    for session in ("a", ""):
        Memory.of("claude", session).note_prompt(["pdf"])
    keys = [("claude", "a"), ("claude", "b"), ("codex", "a"), ("claude", "")]
    assert [Memory.of(*key).known for key in keys] == [["pdf"], [], [], []]


def test_a_hint_lasts_twenty_prompts_from_its_last_mention(memory):
    memory().note_prompt(["once", "told twice"])
    memory().note_prompt(["told twice"])
    for _ in range(18):
        memory().note_prompt([])
    for expected in (["once", "told twice"], ["told twice"], []):
        assert memory().known == expected
        memory().note_prompt([])


def test_without_a_file_it_ages_alike():
    memory, known = Memory(), []
    for told in [["pdf"], *[[]] * 20]:
        memory.note_prompt(told)
        known.append(bool(memory.known))
    assert known == [True] * 20 + [False]


def test_the_start_is_owed_for_one_prompt_after_a_compaction(memory):
    memory().note_prompt(["old"])
    memory().forget(owes_start=True)
    assert (memory().owes_start, memory().known) == (True, [])
    memory().note_prompt(["new"])
    assert (memory().owes_start, memory().known) == (False, ["new"])


def test_the_file_is_in_a_private_folder_and_only_while_there_is_something_to_keep(memory, path):
    memory().note_prompt([])
    assert not path.parent.exists()
    memory().note_prompt(["pdf"])
    assert (path.read_text(), path.parent.stat().st_mode & 0o777) == ("0 pdf\n", 0o700)
    memory().forget()
    assert not path.exists()


def test_a_fault_is_news_once_and_its_text_is_not_kept(memory, path):
    memory().note_prompt(["pdf"])
    assert [memory().is_news(fault) for fault in ("broken \ud800", "broken \ud800", "other")] == [True, False, True]
    assert memory().known == ["pdf"] and "broken" not in path.read_text()
    for _ in range(25):
        memory().note_prompt([])
    memory().forget()
    assert not memory().is_news("other")


def test_a_fault_that_cannot_be_remembered_is_not_told(memory, path):
    write(path.parent, "a file in the folder's place")
    assert (memory().is_news("fault"), Memory().is_news("fault")) == (False, True)


@pytest.mark.parametrize(("hours", "known"), [(71, ["pdf"]), (73, [])])
def test_it_lasts_three_days(memory, path, hours, known):
    os.utime(write(path, "0 pdf\n"), (time.time() - hours * 3600,) * 2)
    assert memory().known == known


@pytest.mark.parametrize(
    ("content", "known"), [(b"\xff junk\n", []), (b"0 pdf\n0 cut sho", ["pdf"]), (b"-1 a\n19 b\n20 c\n", ["b"])]
)
def test_what_is_damaged_is_forgotten(memory, path, content, known):
    write(path, content)
    assert memory().known == known


def test_a_file_that_cannot_be_rewritten_silences_nothing(memory, path, monkeypatch):
    write(path, "0 pdf\n")
    monkeypatch.setattr(os, "access", lambda folder, _: folder != str(path.parent))
    assert memory().known == []


def test_a_link_in_its_place_is_not_written_through(memory, path, tmp_path):
    path.parent.mkdir()
    path.symlink_to(tmp_path / "other")
    memory().note_prompt(["pdf"])
    assert (memory().known, (tmp_path / "other").exists()) == (["pdf"], False)
