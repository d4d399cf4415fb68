import subprocess

from machine import PROGRAM

from skillstack import __version__


def test_version_usage_and_completion(machine):
    assert machine.run("--version").out == f"skillstack {__version__}\n"
    assert "Did you mean 'search'" in machine.run("serch", code=2).err
    machine.run("hook", "install", "--apply", "--dry-run", code=2)
    asking = {"_SKILLSTACK_COMPLETE": "complete_bash", "COMP_WORDS": "skillstack hook un", "COMP_CWORD": "2"}
    assert subprocess.run(PROGRAM, env=machine.environment | asking, capture_output=True).stdout.split() == [
        b"uninstall"
    ]
