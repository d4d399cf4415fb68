import os

from generated import write_library
from machine import APPLY, add_skill
from terminal import Terminal


def test_text_stays_text_in_the_terminal(machine):
    nasty = "[red]bees[/] \x1b[2J\x9b\u202e'); DROP TABLE cards; --"
    add_skill(machine.claude_skills, "bees", f"Inspect beehives {nasty}".replace("\x9b", ""))
    machine.run("profile", "--name", nasty, "--route", f"{nasty}=bees", *APPLY)
    for command in (
        ["list"],
        ["profile", "show"],
        ["graph"],
        ["route", nasty, "--explain"],
        ["profile", "show", "--json"],
    ):
        shown = machine.run(*command).out
        assert "[red]bees[/]" in shown
        assert "\x1b" not in shown and "\x9b" not in shown


def test_output_fits_80_columns_and_obeys_no_color(profiled):
    os.environ["NO_COLOR"] = "1"
    for arguments in (["--help"], ["profile", "--help"], ["list"], ["profile", "show"], ["recall-check"], ["usage"]):
        terminal = Terminal(*arguments)
        assert terminal.finish() == 0
        shown = terminal.child.before
        assert "\x1b" not in shown
        assert max(len(line) for line in shown.splitlines() if "/" not in line) <= 80


def test_a_long_build_shows_progress(machine):
    write_library(machine.claude_skills, 200, body_words=30)
    terminal = Terminal("index", "build")
    terminal.child.expect_exact("Indexing skills")
    assert terminal.finish() == 0
