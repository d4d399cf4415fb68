"""The installed command, as a process."""

import json
import os
import random
import shutil
import signal
import subprocess
import sys

import pytest
from machine import write
from samples import PDF

from skillstack.hosts import hook_events
from skillstack.hosts.registry import HOSTS
from skillstack.setup import hooks

FUZZ_INPUTS = int(os.environ.get("SKILLSTACK_FUZZ_INPUTS", "12"))


def assert_harmless(done):
    assert (done.returncode, done.stderr) == (0, b"")
    if done.stdout:
        reply = json.loads(done.stdout)
        assert reply.keys() <= {"systemMessage", "hookSpecificOutput", "additionalContext"}
        text = hook_events.context_of(reply)
        assert text.startswith("[skillstack] This project") or (0 < len(text) <= 700 and 1 <= text.count("\n- ") <= 3)


def arbitrary_input(machine, host, seed):
    choose = random.Random(f"{host} {seed}")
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


@pytest.mark.parametrize("host", HOSTS)
def test_arbitrary_input(ready, host):
    answers = [ready.send_forked(arbitrary_input(ready, host, seed), host) for seed in range(FUZZ_INPUTS)]
    answers.append(ready.send_forked(ready.event(PDF, host=host), host))
    for done in answers:
        assert_harmless(done)
    assert answers[-1].stdout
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


def test_an_unwritable_cache_is_named_at_the_start(ready):
    os.environ["SKILLSTACK_CACHE"] = str(write(ready.folder / "a-file", "") / "cache")
    event = {"hook_event_name": "SessionStart", "cwd": str(ready.project), "session_id": "one"}
    assert "Cannot write the cache" in json.loads(ready.send(json.dumps(event).encode()).stdout)["systemMessage"]


def test_the_kernel_ends_a_hook_that_no_thread_can(ready):
    ready.hook(PDF)  # Now the view is made, so the deadline cannot pass before routing starts.
    stuck = """
import itertools, sys
from skillstack import limits
from skillstack.hook import main, prompt
limits.PROMPT_SECONDS = 1.0
prompt.decide = lambda *_: sum(itertools.repeat(0))
main.main()
"""
    done = subprocess.run([sys.executable, "-c", stuck, "--host", "claude"], input=ready.event(PDF), timeout=60)
    assert done.returncode == -signal.SIGALRM
