import os
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from machine import add_skill, write
from samples import BEES, PDF


def refreshes(machine):
    """The ids of this machine's background refreshes."""
    found = set()
    for path in Path("/proc").glob("[0-9]*/cmdline"):
        try:
            line = path.read_bytes()
        except OSError:
            continue
        if b"skillstack.hook.refresh" in line and bytes(machine.project) in line:
            found.add(path.parent.name)
    return found


def test_a_missing_index_is_built_in_the_background(library):
    assert library.hook(PDF, is_real=True) == ""
    library.wait_for_refresh()
    assert "/pdf-tools" in library.hook(PDF)


def test_it_follows_added_edited_and_deleted_skills(ready):
    path = add_skill(ready.claude_skills, "bees", "Glaze pottery in a kiln.")
    ready.hook(BEES)
    ready.wait_for_refresh()
    assert "/bees" in ready.hook("glaze the pottery")
    add_skill(ready.claude_skills, "bees", BEES)
    ready.hook(BEES)
    ready.wait_for_refresh()
    assert ready.hook(BEES) == ""  # The content was checked less than a minute ago.
    ready.hook(BEES, env=os.environ | {"SKILL_ROUTER_DEEP_CHECK_MS": "0"})
    ready.wait_for_refresh()
    assert "/bees" in ready.hook(BEES)
    path.unlink()
    assert ready.hook(BEES) == ""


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
    machine.run("index", "build")
    assert machine.hook("add tests for it") == ""
    machine.wait_for_refresh()
    write(machine.project / "go.mod", "module example.com/x\n")
    machine.hook("add tests for it")
    machine.wait_for_refresh()
    assert "/go-testing" in machine.hook("add tests for it")
