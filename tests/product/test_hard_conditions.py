"""Odd homes and files, closed folders, full disks and closed streams."""

import ctypes
import json
import os
import re
import resource
import shutil
import subprocess
import sys
import time

import forks
import pytest
from findings import findings_by_code
from machine import APPLY, PROGRAM, write
from samples import PDF
from shells import SKILLSTACK, in_shell

from skillstack.store import cache_files


def test_a_full_cache_is_named_and_the_hook_backs_off(library):
    def commands_name_it():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))
        for command in ("index build", "doctor --host claude"):
            done = library.run(*command.split(), code=1)
            assert "Cannot write the cache" in done.out + done.err

    library.run("hook", "install", "--host", "claude", *APPLY)
    shutil.rmtree(library.cache, ignore_errors=True)
    full = "ulimit -f 0; "
    forks.check(commands_name_it)
    library.hook(PDF, command=full + library.hook_command())
    library.wait_until(lambda: os.path.getmtime(cache_files.refresh_claim()) > time.time() + 60)
    claimed = os.path.getmtime(cache_files.refresh_claim())
    assert library.hook(PDF) == "" and os.path.getmtime(cache_files.refresh_claim()) == claimed
    library.run("index", "build")
    assert "/pdf-tools" in library.hook(PDF) and not os.path.exists(cache_files.refresh_claim())


@pytest.mark.parametrize("machine", ["山田\u3000太郎", "a\u200db", "Ann Lee (work) & co"], indirect=True)
def test_any_home_folder_gets_hints(ready):
    assert str(ready.claude_skills / "pdf-tools") in ready.hook(PDF) == ready.hook(PDF, is_real=True)


@pytest.mark.parametrize("ending", ["| true", "--json | true", ">&-", "2>&-", "<&-", ">/dev/full"])
def test_closed_streams(library, ending):
    library.run("index", "build")
    done = in_shell(f"{SKILLSTACK} list {ending}")
    assert not re.search("Traceback|BrokenPipe|Exception", done.stderr)


def test_monsters_are_refused_under_a_memory_cap(machine):
    os.truncate(write(machine.claude_skills / "huge/SKILL.md", ""), 10**9)
    (machine.claude_skills / "pipe").mkdir()
    os.mkfifo(machine.claude_skills / "pipe/SKILL.md")
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    write(machine.claude_skills / "bomb/SKILL.md", f"---\nname: bomb\na0: &a0 [x]\n{levels}description: *a12\n---\n")
    nesting = "".join(f"{' ' * depth}a:\n" for depth in range(400))
    write(machine.claude_skills / "deep/SKILL.md", f"---\nname: deep\n{nesting}---\n")
    done = subprocess.run(
        [*PROGRAM, "list", "--json"],
        capture_output=True,
        timeout=60,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20)),
    )
    issues = {skill["name"]: skill["issues"][0]["code"] for skill in json.loads(done.stdout)["skills"]}
    assert issues == {"huge": "too_large", "pipe": "not_a_file", "bomb": "yaml_too_complex", "deep": "yaml_too_complex"}


def become_a_user():
    """Root enters any folder until it gives up its capabilities."""
    if os.geteuid() == 0:
        version_3_of_this_process, none = (ctypes.c_uint32 * 2)(0x20080522, 0), (ctypes.c_uint32 * 6)()
        assert ctypes.CDLL(None).capset(version_3_of_this_process, none) == 0


@pytest.mark.skipif(os.geteuid() == 0 and sys.platform != "linux", reason="root enters any folder")
@pytest.mark.parametrize("folder", ["home/.codex", "project/.claude", "home/.config"])
def test_a_closed_folder_is_skipped_and_named(ready, folder):
    def as_a_user():
        become_a_user()
        for command in ("list", "search pdf", "audit", "usage", "hook status", "focus status", "profile --suggest"):
            assert ready.run(*command.split()).err == "", command
        assert "pdf-tools" in ready.hook(PDF)
        found = ready.json("doctor", code=None)["findings"]
        assert ("closed_folder", str(closed)) in [(finding["code"], finding["path"]) for finding in found]

    (closed := ready.folder / folder).mkdir(exist_ok=True)
    closed.chmod(0)
    try:
        forks.check(as_a_user)
    finally:
        closed.chmod(0o700)


@pytest.mark.skipif(os.geteuid() == 0 and sys.platform != "linux", reason="root enters any folder")
def test_a_closed_folder_of_transcripts_spares_the_agents_skills(past):
    def as_a_user():
        become_a_user()
        usage = past.json("usage", "--host", past.host)
        assert usage["unused"] == [] and "pdf-tools" in usage["spared"][0]["skills"]
        assert str(closed) in usage["warnings"][0]

    talk = past.talk()
    talk.prompt("hello")
    assert "pdf-tools" in past.json("usage", "--host", past.host)["unused"]
    (closed := talk.path.parent).chmod(0)
    try:
        forks.check(as_a_user)
    finally:
        closed.chmod(0o700)


def test_odd_files_bring_no_traceback(library):
    write(library.project / "pyproject.toml", "a = " + "9" * 5000)
    write(library.project / ".pi/extensions/skillstack.js", "const COMMAND = " + "[" * 100_000 + "]")
    odd = "a\0\ud800"
    body = {"content": f"Base directory for this skill: /skills/{odd}"}
    read = {"content": [{"type": "tool_use", "name": "Read", "input": {"file_path": f"~{odd}/SKILL.md"}}]}
    records = [
        {"type": kind, "cwd": str(library.project), "timestamp": "9999-12-31T23:59:59-12:00", "message": message}
        for kind, message in (("user", {"content": f"fix {odd}"}), ("user", body), ("assistant", read))
    ]
    write(library.claude / "projects/p/s.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    for command in ("usage", "replay", "hook status", "hook uninstall", "list"):
        library.run(*command.split())
    assert "check_failed" not in findings_by_code(library, "--host", "pi")
