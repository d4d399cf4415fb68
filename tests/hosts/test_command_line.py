import os
import shutil
import subprocess
import sys

import pytest
from findings import findings_by_code
from machine import APPLY, hosts_with, read_json, write
from samples import BUG

from skillstack.host_specs import SPECS
from skillstack.hosts import command_line
from skillstack.hosts.registry import HOSTS
from skillstack.project import Project

POWERSHELL = shutil.which("pwsh")


def run_from(folder, monkeypatch):
    """Act as if skillstack were installed in this folder."""
    folder.symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(folder / os.path.relpath(sys.executable, sys.prefix)))


def install(machine, host):
    machine.run("hook", "install", "--host", host, *APPLY)
    return HOSTS[host].hooks.file("user", Project.at(machine.project))


def problems(machine, host):
    return [problem["code"] for problem in machine.json("hook", "status", "--host", host)["hosts"][0]["problems"]]


@pytest.mark.parametrize("name", hosts_with("hooks"))
def test_the_hook_does_not_name_the_home(library, monkeypatch, name):
    run_from(library.home / "env", monkeypatch)
    assert str(library.home) not in install(library, name).read_text()
    library.trust(name)
    assert problems(library, name) == []
    (library.home / "env").unlink()
    assert problems(library, name) == ["interpreter_missing"]


@pytest.mark.parametrize("name", ["claude", "copilot"])
@pytest.mark.parametrize("spelling", ["$HOME/env", "${HOME}/env", "~/env", '\\"$HOME/env\\"', "LITERAL/env"])
def test_the_users_spelling_of_the_home_stays(profiled, monkeypatch, name, spelling):
    run_from(profiled.home / "env", monkeypatch)
    path = install(profiled, name)
    write(path, path.read_text().replace('\\"$HOME\\"/env', spelling.replace("LITERAL", str(profiled.home))))
    assert '\\"$HOME\\"' not in path.read_text()
    assert profiled.json("hook", "install", "--host", name, *APPLY)["status"] == "unchanged"
    assert problems(profiled, name) == []


def test_a_home_that_the_shell_does_not_expand_is_rewritten(library, monkeypatch):
    run_from(library.home / "env", monkeypatch)
    path = install(library, "claude")
    right = path.read_text()
    write(path, right.replace('\\"$HOME\\"', "'$HOME'"))
    assert install(library, "claude").read_text() == right


@pytest.mark.parametrize("name", ["gemini", "qwen"])
def test_on_windows_the_command_is_for_powershell(library, monkeypatch, name):
    run_from(library.folder / "Ann's ‘new’ $env", monkeypatch)
    path = install(library, name)
    for_posix = read_json(path)
    monkeypatch.setattr(command_line, "ON_WINDOWS", True)
    assert problems(library, name) == ["wrong_shell"]
    (group,) = read_json(install(library, name))["hooks"][SPECS[name].prompt_event]
    (entry,) = group["hooks"]
    assert entry["command"].startswith(f"& '{library.folder}/Ann''s ‘‘new’’ $env/")
    assert entry.get("shell") == ("powershell" if name == "qwen" else None)
    assert problems(library, name) == []
    monkeypatch.setattr(command_line, "ON_WINDOWS", False)
    assert read_json(install(library, name)) == for_posix


@pytest.mark.skipif(not POWERSHELL, reason="PowerShell is not installed")
def test_powershell_runs_the_command(profiled, monkeypatch):
    run_from(folder := profiled.folder / "Ann's ‘new’ $env", monkeypatch)
    monkeypatch.setattr(command_line, "ON_WINDOWS", True)
    (group,) = read_json(install(profiled, "gemini"))["hooks"]["BeforeAgent"]
    quiet = {"PATH": os.defpath, "POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off"}

    def answer():
        command = [POWERSHELL, "-NoProfile", "-NonInteractive", "-Command", group["hooks"][0]["command"]]
        event = profiled.event(BUG, host="gemini")
        return subprocess.run(command, input=event, env=os.environ | quiet, capture_output=True, check=True).stdout

    assert b"bug-hunt" in answer()
    profiled.wait_for_refresh()
    folder.unlink()
    assert answer() == b""


@pytest.mark.parametrize("name", hosts_with("hooks"))
def test_doctor_calls_no_fresh_hook_outdated(library, name):
    path = install(library, name)
    library.trust(name)
    write(path, path.read_text().replace("\n", "\r\n"))
    found = findings_by_code(library)
    assert "hook_active" in found and "hook_outdated" not in found
