import subprocess

import pytest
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


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["serch"], "Did you mean 'search'"),
        (["show"], "SKILL"),
        (["list", "--host", "emacs"], "emacs"),
        (["hook", "install", "--nothing"], "--nothing"),
        (["hook", "install", "--apply", "--dry-run"], "--dry-run"),
    ],
)
def test_with_json_a_usage_error_is_json(machine, arguments, cause):
    error = machine.json(*arguments, code=2)["error"]
    assert error["code"] == "bad_usage" and cause in error["message"] and "--help" in error["fix"]


def test_json_after_two_dashes_is_only_a_word(machine):
    assert machine.run("list", "--", "--json", code=2).out == ""
