"""The installed command, as a process."""

import json
import os
import random
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from machine import add_skill, read_json, snapshot, write

from skillstack.hosts import hook_events
from skillstack.hosts.registry import HOSTS
from skillstack.setup import hooks

PDF = "merge the PDF pages"
BEES = "inspect the beehives for varroa mites"
FUZZ_INPUTS = int(os.environ.get("SKILLSTACK_FUZZ_INPUTS", "40"))


def assert_harmless(done):
    assert (done.returncode, done.stderr) == (0, b"")
    if done.stdout:
        reply = json.loads(done.stdout)
        assert reply.keys() <= {"systemMessage", "hookSpecificOutput", "additionalContext"}
        text = hook_events.context_of(reply)
        assert text.startswith("[skillstack] This project") or (0 < len(text) <= 700 and 1 <= text.count("\n- ") <= 3)


@pytest.mark.parametrize(("host", "sigil"), [("codex", "$"), ("claude", "")])
def test_the_hook_gives_the_hint_of_route(ready, host, sigil):
    prompt = f"write release notes, then {PDF}"
    hint = ready.hook(prompt, host)
    assert hint == ready.json("route", prompt, "--host", host)["hint"]
    assert f"- {sigil}release-notes: " in hint
    assert ready.hook("thanks, that works", host) == ""


def test_a_missing_index_is_built_in_the_background(library):
    assert library.hook(PDF) == ""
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


def test_a_profile_edit_and_a_new_project_count_at_once(ready):
    assert ready.hook("feed the sourdough") == ""
    profile = read_json(ready.profile)
    profile["routes"].append({"intent": "feed the sourdough", "primary": "pdf-tools"})
    write(ready.profile, profile)
    assert "/pdf-tools" in ready.hook("feed the sourdough")
    other = ready.new_project("other")
    add_skill(other / ".claude/skills", "bees", BEES)
    assert "/bees" in ready.hook(BEES, cwd=other)
    assert ready.hook(BEES) == ""


def test_it_never_exits_2(ready):
    command = ready.hook_command()
    for broken in (
        command.replace(hooks.interpreter(), "/gone/python"),
        command.replace("skillstack.hook", "removed.hook"),
        command.replace("--host claude", "--unknown"),
    ):
        done = ready.send(ready.event(PDF), command=broken)
        assert (done.returncode, done.stdout) == (0, b"")


def test_it_imports_nothing_from_the_working_directory(ready):
    for name in ("json.py", "skillstack/__init__.py", "Stemmer.py", "sitecustomize.py"):
        write(ready.project / name, "open('ran', 'w')\n")
    assert "/pdf-tools" in ready.hook(PDF, env=os.environ | {"PYTHONPATH": "."})
    assert not (ready.project / "ran").exists()


def arbitrary_input(machine, host, seed):
    choose = random.Random(seed)
    pieces = [
        PDF,
        "write release notes",
        "```",
        "\n",
        "\0",
        "\ud800",
        "请",
        "$",
        "/",
        "<a>",
        "'",
        ". ",
        "é",
        " and ",
        "skill",
    ]
    prompt = "".join(choose.choices(pieces, k=choose.randint(0, 30)))
    odd = [None, 7, [], {}, "", "\0", "\ud800", "/gone", True, 1e999]
    event = json.loads(machine.event(prompt, host=host, session_id=str(seed)))
    event |= dict.fromkeys(choose.sample(["source", "trigger", "submitted_prompt", "sessionId"], 1))
    if seed % 4 == 0:
        return choose.randbytes(choose.randint(0, 300))
    if seed % 4 == 1:
        event[choose.choice(list(event))] = choose.choice(odd)
    data = bytearray(json.dumps(event).encode())
    if seed % 4 == 2:
        data[choose.randrange(len(data))] = choose.randrange(256)
    return bytes(data)


@pytest.mark.parametrize("host", HOSTS)
def test_arbitrary_input(ready, host):
    answers = [ready.send(arbitrary_input(ready, host, seed), host) for seed in range(FUZZ_INPUTS)]
    for done in answers:
        assert_harmless(done)
    assert any(done.stdout for done in answers)
    assert not (ready.cache / "last-error.json").exists()


@pytest.mark.parametrize("data", [b"", b"[" * 100_000, b'\xef\xbb\xbf{"cwd":"","prompt":"merge the PDF pages"}'])
def test_unknown_shapes_are_silent(ready, data):
    done = ready.send(data)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_huge_prompt(ready):
    assert "/pdf-tools" in ready.hook(f"{PDF}\n```\n" + "lorem ipsum\n" * 900_000)


@pytest.mark.parametrize("is_whole", [True, False])
def test_input_that_never_closes(ready, is_whole):
    with subprocess.Popen(hooks.hook_argv(HOSTS["claude"]), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdin.write(ready.event(PDF)[: None if is_whole else -5])
        process.stdin.flush()
        assert process.wait(30) == 0
        assert bool(process.stdout.read()) == is_whole


def test_a_deleted_working_directory(ready):
    gone = ready.folder / "gone"
    gone.mkdir()
    assert_harmless(ready.send(ready.event(PDF, gone), command=f"/bin/rmdir ../gone; {ready.hook_command()}", cwd=gone))


def test_a_full_disk(ready):
    # With a file size limit of zero, every write fails as it does on a full disk.
    assert "/pdf-tools" in ready.hook(PDF, command=f"ulimit -f 0; {ready.hook_command()}")


def test_a_read_only_home(ready):
    lock_down = 'mount --bind "$HOME" "$HOME" && mount -o remount,bind,ro "$HOME" && ! touch "$HOME/x" 2>/dev/null'
    isolated = [shutil.which("unshare", path=os.defpath) or "/bin/false", "--mount", "--map-root-user", "/bin/sh", "-c"]
    environment = os.environ | {"PATH": os.defpath}
    if subprocess.run([*isolated, lock_down], env=environment, capture_output=True).returncode:
        pytest.skip("this system cannot make a private read-only mount")
    for command in (ready.hook_command(), f"{sys.executable} -m skillstack search pdf"):
        script = f"{lock_down} && {command}"
        done = subprocess.run([*isolated, script], input=ready.event(PDF), env=environment, capture_output=True)
        assert (done.returncode, done.stderr) == (0, b"") and b"pdf-tools" in done.stdout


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


@pytest.mark.skipif(not Path("/proc/self").exists(), reason="it counts processes in /proc")
def test_twenty_hooks_during_a_rebuild(ready):
    from filelock import FileLock

    ready.hook(PDF)
    add_skill(ready.claude_skills, "bees", BEES)
    (catalog,) = ready.cache.glob("library-" + "?" * 16)
    with FileLock(f"{catalog}.lock"), ThreadPoolExecutor(20) as pool:  # Holds the rebuild open.
        assert all("/pdf-tools" in hint for hint in pool.map(ready.hook, [PDF] * 20))
        assert len(refreshes(ready)) == 1
    ready.wait_for_refresh()
    assert "/bees" in ready.hook(BEES)
    ready.wait_until(lambda: not refreshes(ready))


def test_no_prompt_reaches_the_disk(ready):
    os.environ["SKILL_ROUTER_LOG"] = "1"
    marker = "zqxmarker"
    assert ready.hook(f"{PDF} {marker}")
    ready.run("route", f"{PDF} {marker}")
    ready.run("search", marker)
    write(ready.profile, "{")
    ready.hook(f"{PDF} {marker}")
    ready.wait_for_refresh()
    assert json.loads((ready.cache / "hook.log").read_text().split("\n")[0])["skills"] == ["pdf-tools"]
    assert not [
        path for path, data in snapshot(ready.folder).items() if marker.encode() in (data or b"") + path.encode()
    ]


def test_the_log_is_off_by_default(ready):
    assert ready.hook(PDF)
    assert not (ready.cache / "hook.log").exists()
