"""A command that is killed at any step leaves each file old or new, and can be run again."""

import itertools
import os
import re
import shutil
import stat
import sys

import forks
import pytest
from machine import APPLY, add_skill, read_json, snapshot, write

FOCUS_ON = ("focus", "on", "--hide")
DISABLE = ("disable", "pdf-tools")


def die_at(step, *arguments):
    """Run skillstack, and die without any clean-up just before its Nth change to a file outside the cache."""
    steps = itertools.count()

    def count(event, details):
        is_change = event == "os.symlink" or (event in ("os.rename", "os.remove") and os.path.lexists(details[0]))
        if is_change and ".cache" not in str(details[0]) and next(steps) == step:
            os._exit(99)

    sys.addaudithook(count)
    forks.command(*arguments)


def state_of(machine):
    """Return the mode and the content of each file, link and folder outside the cache."""
    state = {}
    for path in [*machine.home.rglob("*"), *machine.project.rglob("*")]:
        if ".cache" not in path.relative_to(machine.folder).parts:
            mode = path.lstat().st_mode
            content = path.read_bytes() if stat.S_ISREG(mode) else None
            state[path] = (mode, os.readlink(path) if stat.S_ISLNK(mode) else content)
    return state


def go_back(machine, start):
    """Restore a state. What is unchanged is left alone, or all skills would be indexed again."""
    now = state_of(machine)
    for path in sorted((path for path in now if now[path] != start.get(path)), reverse=True):
        if stat.S_ISDIR(now[path][0]):
            path.rmdir()
        else:
            path.unlink()
    for path in sorted(path for path in start if start[path] != now.get(path)):
        mode, content = start[path]
        if stat.S_ISLNK(mode):
            path.symlink_to(content)
        elif stat.S_ISDIR(mode):
            path.mkdir(stat.S_IMODE(mode))
        else:
            write(path, content).chmod(mode)


def users_files(machine):
    found = snapshot(machine.project) | snapshot(machine.home)
    links = {path: os.readlink(path) for path in found if os.path.islink(path)}
    is_ours = re.compile(r"skill-index|/\.cache/|/\.local/").search
    return {path: data for path, data in (found | links).items() if data is not None and not is_ours(path)}


@pytest.mark.parametrize(
    ("earlier", "command", "undo"),
    [
        ((), ("profile", "--skill", "pdf-tools"), ()),
        ((), ("profile", "teach", "feed the sourdough", "api-docs"), ()),
        ((), ("profile", "mute"), ("profile", "unmute")),
        ((), ("policy", "set", "work"), ()),
        (("policy", "set", "work"), ("policy", "set-rule", "r", "--policy", "work", "--forbid", "tag:x"), ()),
        ((), ("visibility", "plan", "off"), ("visibility", "restore")),
        ((), ("hook", "install", "--scope", "project"), ("hook", "uninstall", "--scope", "project")),
        (FOCUS_ON, ("hook", "uninstall"), ()),
        ((), FOCUS_ON, ("focus", "off")),
        (FOCUS_ON, ("focus", "off"), ()),
        ((), DISABLE, ("visibility", "restore")),
        (DISABLE, ("visibility", "restore"), ()),
        ((), ("profile", "--suggest", "--start-cases"), ()),
        ((), ("link", "bees"), ("link", "bees", "--remove")),
        (("link", "bees"), ("link", "bees", "--remove"), ()),
        ((), ("link", "skillstack"), ("link", "skillstack", "--remove")),
        ((), ("hook", "install", "--host", "opencode"), ("hook", "uninstall", "--host", "opencode")),
        (("hook", "install", "--host", "gemini"), ("focus", "on", "--host", "gemini"), ("focus", "off")),
    ],
)
def test_a_kill_at_any_step_loses_nothing(profiled, earlier, command, undo):
    write(profiled.project / ".claude/settings.local.json", {"theme": "dark"})
    add_skill(profiled.claude_skills, "bees", "Inspect beehives.")
    profiled.install_hooks()
    if earlier:
        profiled.run(*earlier, *APPLY)
    start = state_of(profiled)
    old = users_files(profiled)
    profiled.run(*command, *APPLY)
    new = users_files(profiled)
    for step in range(50):
        go_back(profiled, start)
        status = forks.run(die_at, step, *command, *APPLY).returncode
        if status != 99:
            break
        now = users_files(profiled)
        assert all(now.get(path) in (old.get(path), new.get(path)) for path in old | new)
        assert not list(profiled.project.rglob("*-tmp"))
        profiled.run(*command, *APPLY)
        assert users_files(profiled) == new
        if undo:
            profiled.run(*undo, *APPLY)
            assert users_files(profiled) == old
    assert status == 0 and step > 0


@pytest.mark.parametrize("command", [("index", "build"), ("recall-check", "--baseline")])
def test_a_killed_index_or_baseline_stays_whole(profiled, command):
    profiled.run(*command)
    path = (
        profiled.codex / "skill-index.json"
        if "index" in command
        else profiled.cases.with_name("skill-stack.baseline.json")
    )
    old = path.read_bytes()
    shutil.rmtree(profiled.codex_skills / "docker-images")
    for step in range(50):
        status = forks.run(die_at, step, *command).returncode
        if status != 99:
            break
        assert path.read_bytes() == old
    assert status == 0 and step > 0
    assert path.read_bytes() != old and read_json(path)
    assert not list(path.parent.glob(".*-tmp"))
