"""The wizard, through a real terminal of 80 columns."""

from generated import write_library
from machine import add_skill, read_json, snapshot, write
from terminal import CLEAR_LINE, CTRL_C, DOWN, Terminal


def choose(terminal, steps_down):
    terminal.answer("Hint no skill outside the profile", DOWN * steps_down)


def up_to_the_diff():
    terminal = Terminal("profile", "--apply")
    terminal.child.expect_exact("it is for debugging")
    choose(terminal, 0)
    return terminal


def test_accepting_the_proposal_and_all_that_is_offered_then(library):
    write_library(library.claude_skills, 60, body_words=30)
    terminal = up_to_the_diff()
    terminal.answer("Write this profile?", "y")
    terminal.answer("Install the hook?", "y")
    terminal.answer("Focus would shorten", "y")
    terminal.answer("Turn focus on?", "y")
    terminal.answer("Add skillstack's own skill", "y")
    terminal.answer("Add it?", "y")
    terminal.answer("Start a file of test prompts", "y")
    terminal.answer("Instead of", "it crashes on save")
    terminal.answer("Instead of")
    terminal.answer("Write these test prompts?", "y")
    assert terminal.finish() == 0
    assert {"bug-hunt", "test-writing"} <= set(read_json(library.profile)["active_skills"])
    assert read_json(library.cases)["cases"][0]["prompt"] == "it crashes on save"
    assert library.json("recall-check")["ok"] and "skillstack" in library.listed()
    assert library.json("focus", "status", "--host", "claude")["hosts"][0]["on"]


def test_a_task_gets_candidates_and_outlives_its_unticked_skill(library):
    for name in ("pdf-merge", "pdf-" + "very-" * 20 + "long", "pdf-join", "pdf-glue"):
        add_skill(library.codex_skills, name, "Merge PDF pages.")
    terminal = Terminal("profile", "--apply", "--host", "codex")
    choose(terminal, 1)
    terminal.answer("What do you want to get done", "merge PDF pages")
    terminal.answer("None; drop the task")
    assert terminal.child.before.count("Merge PDF pages.") == 3
    terminal.answer("Anything else?")
    choose(terminal, 2)
    terminal.answer("Filter:", f"pdf-merge\t{CLEAR_LINE}docker image\t")
    terminal.answer("None; drop the task")
    choose(terminal, 0)
    terminal.answer("Write this profile?", "y")
    terminal.child.expect_exact("Done")
    terminal.leave()
    profile = read_json(library.profile)
    assert "docker-images" in profile["active_skills"] and "pdf-merge" not in profile["active_skills"]
    assert profile["routes"][-1]["intent"] == "merge PDF pages"


def test_no_and_ctrl_c_leave_no_trace(library):
    before = snapshot(library.folder)
    terminal = up_to_the_diff()
    terminal.answer("Write this profile?", "n")
    terminal.child.expect_exact("skillstack profile --route 'fix bugs=bug-hunt'")
    assert terminal.finish() == 0
    terminal = Terminal("profile", "--apply")
    terminal.child.expect_exact("What now?")
    terminal.child.send(CTRL_C)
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
    choose(terminal, 3)
    terminal.answer("Add a route", DOWN * 2)
    terminal.answer("The request, in a few words", CLEAR_LINE + "describe the API")
    terminal.answer("Filter:")
    terminal.answer("Which skills help it", "plain-prose\t")
    terminal.answer("joins when the prompt says", CLEAR_LINE + "polish the tone")
    terminal.answer("Add a route")
    choose(terminal, 0)
    terminal.answer("Write this profile?", "y")
    terminal.child.expect_exact("Done")
    terminal.leave()
    helping = {"supporting": ["plain-prose"], "handoffs": {"plain-prose": "polish the tone"}}
    expected["routes"][1] |= {"intent": "describe the API", **helping}
    assert read_json(profiled.profile) == expected
