import os
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from machine import add_skill, write
from samples import BEES, PDF

from skillstack.hook import check
from skillstack.store import cache_files


def refreshes(machine):
    """The ids of this machine's background refreshes."""
    found = set()
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            line = path.read_bytes()
        except OSError:
            continue
        if b"skillstack.hook.check" in line and bytes(machine.project) in line:
            found.add(path.parent.name)
    return found


def test_a_missing_index_is_built_in_the_background(library):
    assert library.hook(PDF, is_real=True) == ""
    library.wait_for_refresh()
    assert "/pdf-tools" in library.hook(PDF)


def rename(path):
    write(path, path.read_text().replace("name: bees", "name: hives"))
    path.parent.rename(path.parent.with_name("hives"))


def make_manual(path):
    write(path.parent / "agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n")


@pytest.mark.parametrize(
    ("change", "hinted"),
    [
        (lambda path: add_skill(path.parent.parent, "bees", "Glaze pottery in a kiln."), ""),
        (lambda path: write(path.parent / "agents/other.yaml", "x: 1"), "$bees"),
        (rename, "$hives"),
        (make_manual, ""),
    ],
    ids=["edited", "untouched", "renamed", "manual"],
)
def test_a_change_deep_in_a_pack_counts_by_the_second_prompt(ready, change, hinted):
    def second_prompt():
        ready.hook(BEES, "codex")
        return "".join(word.rstrip(":") for word in ready.hook(BEES, "codex").split() if word.startswith("$"))

    pack = ready.home / ".agents/skills/pack/farm"
    add_skill(pack, "goats", "Milk goats.")
    assert second_prompt() == ""
    path = add_skill(pack, "bees", BEES)
    assert second_prompt() == "$bees"
    change(path)
    assert second_prompt() == hinted


def test_a_deleted_skill_is_gone_at_once(ready):
    assert "pdf-tools" in ready.hook(PDF)
    (ready.claude_skills / "pdf-tools/SKILL.md").unlink()
    assert "pdf-tools" not in ready.hook(PDF)


def test_a_conversations_start_catches_up_first(ready):
    ready.hook(PDF)
    add_skill(ready.claude_skills, "bees", BEES)
    ready.start(is_real=True)
    assert "/bees" in ready.hook(BEES)


def test_nothing_is_refreshed_while_nothing_changes(ready):
    time.sleep(0.03)  # A file that was written this instant counts as changing.
    ready.hook(PDF)
    assert not check.is_due("claude", str(ready.project))
    os.environ["SKILL_ROUTER_DEEP_CHECK_MS"] = "0"
    assert check.is_due("claude", str(ready.project))


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="it counts processes in /proc")
def test_twenty_hooks_during_a_rebuild(ready):
    from filelock import FileLock

    ready.hook(PDF)
    add_skill(ready.claude_skills, "bees", BEES)
    (catalog,) = ready.cache.glob("library-" + "?" * 16)
    with FileLock(f"{catalog}.lock"), ThreadPoolExecutor(20) as pool:  # Holds the rebuild open.
        assert all("/pdf-tools" in hint for hint in pool.map(lambda _: ready.hook(PDF, is_real=True), range(20)))
        assert len(refreshes(ready)) == 1
    ready.wait_for_refresh()
    assert "/bees" in ready.hook(BEES)
    ready.wait_until(lambda: not refreshes(ready))


def test_the_hook_learns_the_stack_in_the_background(machine):
    add_skill(machine.claude_skills, "go-testing", "Write unit tests in Go (golang).")
    write(machine.project / "services/api/README.md", "An API.")
    machine.run("index", "build")
    assert machine.hook("add tests for it") == ""
    machine.wait_for_refresh()
    write(machine.project / "services/api/go.mod", "module example.com/x\n")
    machine.hook("add tests for it")
    machine.wait_for_refresh()
    assert "/go-testing" in machine.hook("add tests for it")


def test_a_killed_check_does_not_delay_the_next(ready):
    ended = subprocess.Popen(["/bin/true"])
    ended.wait()
    write(Path(cache_files.refresh_claim()), str(ended.pid))
    add_skill(ready.claude_skills, "bees", BEES)
    ready.hook(BEES)
    assert "/bees" in ready.hook(BEES)


def test_a_folder_notices_that_another_rebuilt_the_catalog_from_other_roots(machine):
    os.environ["SKILLSTACK_ROOTS"] = "../team"
    for name in "ab":
        (machine.folder / name).mkdir()
    first, second = machine.new_project("a/app"), machine.new_project("b/app")
    add_skill(first.parent / "team", "bees", BEES)
    add_skill(second.parent / "team", "kiln", "Glaze pottery in a kiln.")
    time.sleep(0.03)  # A file that was written this instant counts as changing.
    for folder in (first, second, first):
        machine.project = folder
        machine.hook(BEES)
    assert "bees" in machine.hook(BEES)
