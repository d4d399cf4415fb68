"""Odd homes and files, closed folders, full disks and closed streams."""

import json
import os
import re
import resource
import shlex
import shutil
import subprocess
import time

import pytest
from findings import findings_by_code
from machine import APPLY, PROGRAM, write
from samples import PDF
from shells import SKILLSTACK, in_shell

from skillstack.store import cache_files

# Root enters any folder unless it gives up these rights.
AS_A_USER = ["/usr/bin/setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def test_a_full_cache_is_named_and_the_hook_backs_off(library):
    library.run("hook", "install", "--host", "claude", *APPLY)
    shutil.rmtree(library.cache, ignore_errors=True)
    full = "ulimit -f 0; "
    for command in ("index build", "doctor --host claude"):
        done = in_shell(f"{full}{SKILLSTACK} {command}")
        assert done.returncode == 1 and "Cannot write the cache" in done.stdout + done.stderr
    library.hook(PDF, command=full + library.hook_command())
    library.wait_until(lambda: os.path.getmtime(cache_files.refresh_claim()) > time.time() + 60)
    claimed = os.path.getmtime(cache_files.refresh_claim())
    assert library.hook(PDF) == "" and os.path.getmtime(cache_files.refresh_claim()) == claimed
    library.run("index", "build")
    assert "/pdf-tools" in library.hook(PDF) and not os.path.exists(cache_files.refresh_claim())


@pytest.mark.parametrize("machine", ["山田\u3000太郎", "a\u200db", "Ann Lee (work) & co"], indirect=True)
def test_any_home_folder_gets_hints(ready):
    assert str(ready.claude_skills / "pdf-tools") in ready.hook(PDF)


@pytest.mark.parametrize("ending", ["| true", "--json | true", ">&-", "2>&-", "<&-", ">/dev/full"])
def test_closed_streams(library, ending):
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


@pytest.mark.skipif(AS_A_USER and not os.path.exists(AS_A_USER[0]), reason="needs setpriv")
@pytest.mark.parametrize("folder", ["home/.codex", "project/.claude", "home/.config"])
def test_a_closed_folder_is_skipped_and_named(ready, folder):
    (closed := ready.folder / folder).mkdir(exist_ok=True)
    closed.chmod(0)
    try:
        for command in ("list", "search pdf", "audit", "usage", "hook status", "focus status", "profile --suggest"):
            done = subprocess.run([*AS_A_USER, *PROGRAM, *command.split()], capture_output=True, text=True)
            assert (done.returncode, done.stderr) == (0, ""), command
        assert "pdf-tools" in ready.hook(PDF, command=f"{shlex.join(AS_A_USER)} {ready.hook_command()}")
        found = json.loads(subprocess.run([*AS_A_USER, *PROGRAM, "doctor", "--json"], capture_output=True).stdout)
        assert ("closed_folder", str(closed)) in [(finding["code"], finding["path"]) for finding in found["findings"]]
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
