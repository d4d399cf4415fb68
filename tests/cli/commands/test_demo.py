import subprocess

from machine import PROGRAM, snapshot


def test_the_demo_leaves_the_real_home_alone(machine):
    before = snapshot(machine.folder)
    shown = subprocess.run([*PROGRAM, "demo"], capture_output=True, text=True, check=True).stdout
    assert "plain-prose (helper)" in shown and "- bug-hunt: " in shown and "(nothing)" in shown
    assert max(map(len, shown.splitlines())) <= 80
    assert snapshot(machine.folder) == before
