"""The wizard and other output, through a real terminal of 80 columns."""

import os

import pexpect
from generated import write_library
from machine import PROGRAM, read_json, snapshot, write

ENTER, DOWN, CLEAR_LINE = "\r", "\x1b[B", "\x15"


class Terminal:
    def __init__(self, *arguments):
        environment = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
        self.child = pexpect.spawn(
            PROGRAM[0], [*PROGRAM[1:], *arguments], env=environment, encoding="utf-8", timeout=60, dimensions=(40, 80)
        )

    def answer(self, question, keys=""):
        self.child.expect_exact(question)
        self.child.send(keys + ENTER)

    def finish(self):
        self.child.expect(pexpect.EOF)
        self.child.close()
        return self.child.exitstatus


def up_to_the_diff(keys=""):
    terminal = Terminal("profile", "--apply")
    terminal.answer("What do you want to get done", "write release notes")
    terminal.child.expect_exact("release-notes: it matches")
    terminal.answer("Anything else?")
    terminal.answer("Which skills belong", keys)
    terminal.answer("These routes are fine")
    terminal.answer("may hints name your other skills", "n")
    terminal.child.expect_exact('"primary": "release-notes"')
    return terminal


def test_from_a_goal_to_focus(library):
    library.install_hooks()
    terminal = up_to_the_diff("pdf-t ")
    terminal.answer("Write this profile?", "y")
    terminal.answer("Start a file of test prompts", "y")
    terminal.answer("Instead of", "what changed since the last version tag?")
    terminal.answer("Write these test prompts?", "y")
    terminal.child.expect_exact("7/7 requests reach the right skill")
    terminal.answer("Last, focus", "y")
    terminal.answer("Turn focus on?", "y")
    assert terminal.finish() == 0
    profile = read_json(library.profile)
    assert profile["active_skills"] == ["release-notes", "plain-prose", "pdf-tools"]
    assert profile["routing"]["outside_search"] == "never"
    assert read_json(library.cases)["cases"][0]["kind"] == "paraphrase"
    assert [host["on"] for host in library.json("focus", "status")["hosts"]] == [True, True]


def test_no_and_ctrl_c_leave_no_trace(library):
    before = snapshot(library.folder)
    terminal = up_to_the_diff()
    terminal.answer("Write this profile?", "n")
    terminal.child.expect_exact("skillstack profile --route 'write release notes=release-notes,plain-prose'")
    assert terminal.finish() == 0
    terminal = Terminal("profile", "--apply")
    terminal.child.expect_exact("What do you want to get done")
    terminal.child.sendintr()
    assert terminal.finish() == 130
    assert "Traceback" not in terminal.child.before
    assert snapshot(library.folder) == before


def test_a_file_that_changed_meanwhile_is_not_overwritten(library):
    terminal = up_to_the_diff()
    theirs = write(library.profile, {"schema": 1, "active_skills": ["api-docs"]}).read_bytes()
    terminal.answer("Write this profile?", "y")
    assert terminal.finish() == 1
    assert library.profile.read_bytes() == theirs


def test_it_starts_from_the_existing_profile_and_edits_a_route(profiled):
    expected = read_json(profiled.profile)
    terminal = Terminal("profile", "--apply")
    terminal.answer("What do you want to get done")
    terminal.answer("Which skills belong")
    terminal.answer("These routes are fine", DOWN * 2)
    terminal.answer("The request, in a few words", CLEAR_LINE + "describe the API")
    terminal.answer("Which skill does it?")
    terminal.answer("Which skills help it?", "plain ")
    terminal.answer("joins when the prompt says", CLEAR_LINE + "polish the tone")
    terminal.answer("These routes are fine")
    terminal.answer("may hints name your other skills")
    terminal.answer("Write this profile?", "y")
    assert terminal.finish() == 0
    helping = {"supporting": ["plain-prose"], "handoffs": {"plain-prose": "polish the tone"}}
    expected["routes"][1] |= {"intent": "describe the API", **helping}
    assert read_json(profiled.profile) == expected


def test_with_no_answer_it_proposes_from_the_project(library):
    write(library.project / "Dockerfile", "FROM scratch\n")
    terminal = Terminal("profile")
    terminal.answer("What do you want to get done")
    terminal.answer("Start from a template?")
    terminal.answer("docker-images: the project has 1 docker file")
    terminal.answer("Go on without routes")
    terminal.answer("may hints name your other skills")
    terminal.child.expect_exact('"docker-images"')
    assert terminal.finish() == 0
    assert not library.profile.exists()


def test_output_fits_80_columns_and_obeys_no_color(profiled):
    os.environ["NO_COLOR"] = "1"
    for arguments in (["--help"], ["profile", "--help"], ["list"], ["profile", "show"], ["recall-check"]):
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
