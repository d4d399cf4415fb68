"""The wizard from its first screen to the written files, through a real terminal."""

import re
import shlex

import pytest
from generated import write_library
from machine import ROOT, add_skill, read_json, snapshot, write
from terminal import CLEAR_LINE, CTRL_C, DOWN, ENTER, Terminal

ROUTES, OFFERS, CONFIRMATION = "Enter accept", "Space tick", "d full diff"
RIGHT, ESCAPE = "\x1b[C", "\x1b"


def press(terminal, *steps):
    """Each step is the text to wait for, and the keys to send then."""
    for text, keys in steps:
        terminal.child.expect_exact(text)
        terminal.child.send(keys)


def wizard(*steps):
    terminal = Terminal("profile", "--apply", "--host", "claude")
    press(terminal, *steps)
    return terminal


def restore(machine, terminal):
    shown = terminal.child.before
    command = shown[shown.index("skillstack profile --") :].splitlines()[0].partition("\x1b")[0]
    return machine.run(*shlex.split(command)[1:], "--yes")


def routes(machine):
    return {route["intent"]: route["primary"] for route in read_json(machine.profile)["routes"]}


def test_three_times_enter_writes_the_profile_and_the_hook(library):
    terminal = wizard((ROUTES, ENTER), (OFFERS, ENTER))
    terminal.child.expect_exact(CONFIRMATION)
    assert "create .codex/skill-stack.json" in terminal.child.before and not library.profile.exists()
    terminal.child.send(ENTER)
    assert terminal.finish() == 0
    assert routes(library)["fix bugs"] == "bug-hunt"
    assert "skillstack" in (library.claude / "settings.json").read_text()
    assert "requests reach" not in terminal.child.before and "--start-cases" not in terminal.child.before


def test_the_readme_shows_the_first_screen(library):
    (capture,) = re.findall(r"(?ms)^```screen\n(.*?)^```", (ROOT / "README.md").read_text(encoding="utf-8"))
    terminal = wizard(("Esc quit", ESCAPE))
    drawn = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", " ", terminal.child.before + "Esc quit")
    assert terminal.finish() == 0
    assert capture.replace("orders-api", library.project.name).split() == drawn.split()


def test_one_key_accepts_every_offer(library):
    write_library(library.claude_skills, 60, body_words=30)
    library.install_hooks()
    assert wizard((ROUTES, ENTER), (OFFERS, "a"), (CONFIRMATION, ENTER)).finish() == 0
    assert library.json("recall-check")["ok"] and library.cases.exists() and "skillstack" in library.listed()
    assert library.json("focus", "status", "--host", "claude")["hosts"][0]["on"]


def test_a_declined_hook_does_not_come_back(library):
    terminal = wizard((ROUTES, ENTER), (OFFERS, " " + ENTER), (CONFIRMATION, ENTER))
    assert terminal.finish() == 0
    assert "Next" in terminal.child.before and "hook" not in terminal.child.before
    assert not (library.claude / "settings.json").exists()


def test_a_runner_up_takes_the_route_and_the_generated_cases(library):
    add_skill(library.claude_skills, "debugging", "Debug errors, crashes and failing code. Use to fix a bug.")
    library.run("profile", "--route", "fix bugs=bug-hunt", "--start-cases", "--apply", "--yes")
    terminal = wizard((ROUTES, RIGHT), (" 2/", ENTER), (OFFERS, ENTER), (CONFIRMATION, ENTER))
    assert terminal.finish() == 0
    assert read_json(library.profile)["active_skills"] == [routes(library)["fix bugs"]] != ["bug-hunt"]
    assert "bug-hunt" not in library.cases.read_text()


def test_esc_goes_back_through_every_screen_and_writes_nothing(library):
    before = snapshot(library.folder)
    forward = [(ROUTES, ENTER), (OFFERS, ENTER), (CONFIRMATION, "d"), ('"primary": "bug-hunt"', ESCAPE)]
    terminal = wizard(*forward, (CONFIRMATION, ESCAPE), (OFFERS, ESCAPE), (ROUTES, ESCAPE))
    assert terminal.finish() == 0
    assert "--route 'fix bugs=bug-hunt'" in terminal.child.before
    assert snapshot(library.folder) == before


def test_after_ctrl_c_the_command_restores_additions_and_removals(profiled):
    dropped = next(iter(routes(profiled)))
    before = snapshot(profiled.folder)
    task = [(ROUTES, "a"), ("A task", "chart y=x" + ENTER), ("Filter:", "chart-maker" + ENTER)]
    terminal = wizard((ROUTES, "x"), *task, (ROUTES, "x"), (ROUTES, "u"), (ROUTES, CTRL_C))
    assert terminal.finish() == 130
    assert snapshot(profiled.folder) == before
    restore(profiled, terminal)
    assert routes(profiled)["chart y=x"] == "chart-maker" and dropped not in routes(profiled)


def test_after_ctrl_c_the_command_restores_the_ticks_and_all_of_a_reworded_route(library):
    route = {"intent": "fix bugs", "primary": "bug-hunt", "supporting": [], "examples": ["it crashes"], "owner": "qa"}
    write(library.profile, {"schema": 1, "active_skills": ["bug-hunt"], "routes": [route]})
    reword = [(ROUTES, "m"), ("What else?", ENTER), ("few words", CLEAR_LINE + "debug" + ENTER), (ROUTES, ENTER)]
    terminal = wizard(*reword, (OFFERS, " " + DOWN + " " + CTRL_C))
    assert terminal.finish() == 130
    told = restore(library, terminal).out
    assert read_json(library.profile)["routes"] == [route | {"intent": "debug"}]
    assert library.cases.exists() and not (library.claude / "settings.json").exists()
    assert "hook install" not in told


@pytest.mark.parametrize(
    "steps",
    [
        [(ROUTES, "m"), ("What else?", DOWN * 2 + ENTER), ("Filter:", "chart-maker\t" + CTRL_C)],
        [(ROUTES, "m"), ("What else?", DOWN + ENTER), ("Filter:", "chart-maker\t" + ENTER), ("joins when", CTRL_C)],
        [(ROUTES, "a"), ("A task", "plot a bar chart" + ENTER), ("Filter:", CTRL_C)],
    ],
)
def test_an_edit_that_ctrl_c_ends_halfway_is_restored(profiled, steps):
    assert "chart-maker" not in read_json(profiled.profile)["active_skills"]
    terminal = wizard(*steps)
    assert terminal.finish() == 130
    restore(profiled, terminal)
    assert "chart-maker" in read_json(profiled.profile)["active_skills"]


def test_ticks_alone_are_restored_too(profiled):
    terminal = wizard((ROUTES, ENTER), (OFFERS, ENTER), (CONFIRMATION, CTRL_C))
    assert terminal.finish() == 130
    restore(profiled, terminal)
    assert "skillstack" in (profiled.claude / "settings.json").read_text()


def test_a_profile_that_changed_meanwhile_is_kept_and_so_are_the_answers(library):
    terminal = wizard((ROUTES, ENTER), (OFFERS, ENTER))
    terminal.child.expect_exact(CONFIRMATION)
    theirs = write(library.profile, {"schema": 1, "active_skills": ["api-docs"]}).read_bytes()
    terminal.child.send(ENTER)
    assert terminal.finish() == 1
    assert library.profile.read_bytes() == theirs
    restore(library, terminal)
    assert routes(library)["fix bugs"] == "bug-hunt" and "api-docs" in read_json(library.profile)["active_skills"]


def test_a_route_is_reworded_and_gets_a_helper(profiled):
    expected = read_json(profiled.profile)
    reword = [(ROUTES, DOWN + "m"), ("What else?", ENTER), ("few words", CLEAR_LINE + "describe the API" + ENTER)]
    helper = [(ROUTES, "m"), ("What else?", DOWN + ENTER), ("Filter:", "plain-prose\t" + ENTER)]
    words = ("joins when", CLEAR_LINE + "polish the tone" + ENTER)
    assert wizard(*reword, *helper, words, (ROUTES, ENTER), (OFFERS, ENTER), (CONFIRMATION, ENTER)).finish() == 0
    helping = {"supporting": ["plain-prose"], "handoffs": {"plain-prose": "polish the tone"}}
    expected["routes"][1] |= {"intent": "describe the API", **helping}
    assert read_json(profiled.profile) == expected


def test_a_rewording_does_not_overwrite_another_route(profiled):
    before = routes(profiled)
    taken = list(before)[1].upper()
    reword = [(ROUTES, "m"), ("What else?", ENTER), ("few words", CLEAR_LINE + taken + ENTER)]
    assert wizard(*reword, ("Another route has", ENTER), (OFFERS, ENTER), (CONFIRMATION, ENTER)).finish() == 0
    assert routes(profiled) == before


def test_a_route_outlives_its_unticked_skill(library):
    library.run("profile", "--route", "fix bugs=bug-hunt", "--apply", "--yes")
    untick = [(ROUTES, "m"), ("What else?", DOWN * 2 + ENTER), ("Filter:", "\t" + ENTER)]
    successor = ("Esc drops it", "flaky-tests" + ENTER)
    assert wizard(*untick, successor, (ROUTES, ENTER), (OFFERS, ENTER), (CONFIRMATION, ENTER)).finish() == 0
    assert routes(library) == {"fix bugs": "flaky-tests"}
    assert read_json(library.profile)["active_skills"] == ["flaky-tests"]


def test_without_apply_it_only_previews_and_prints_the_answers(library):
    before = snapshot(library.folder)
    terminal = Terminal("profile", "--host", "claude")
    press(terminal, (ROUTES, ENTER), ("Enter end", ENTER))
    assert terminal.finish() == 0
    assert snapshot(library.folder) == before
    restore(library, terminal)
    assert routes(library)["fix bugs"] == "bug-hunt"


def test_declined_cases_stay_and_do_not_come_back(library):
    library.run("profile", "--route", "fix bugs=bug-hunt", "--skill", "api-docs", "--start-cases", "--apply", "--yes")
    library.install_hooks()
    before = library.cases.read_bytes()
    terminal = wizard((ROUTES, "x"), (ROUTES, ENTER), ("[x] Update the generated", " " + ENTER), (CONFIRMATION, ENTER))
    assert terminal.finish() == 0
    assert library.cases.read_bytes() == before and routes(library) == {}
    assert "cases" not in terminal.child.before and "Miss" not in terminal.child.before


def test_skills_with_no_origin_can_be_copied_into_the_repository(library):
    terminal = wizard((ROUTES, ENTER), (OFFERS, ENTER), ("No origin is known", ESCAPE), (OFFERS, "a"))
    terminal.child.expect_exact("copy into .agents/skills")
    terminal.child.expect_exact(CONFIRMATION)
    assert "Copies: bug-hunt" in terminal.child.before and "No origin" not in terminal.child.before
    terminal.child.send(ENTER)
    assert terminal.finish() == 0
    assert "bug-hunt" in read_json(library.profile)["vendored"]
    assert (library.project / ".claude/skills/bug-hunt/SKILL.md").is_file()


def test_a_task_that_no_skill_clearly_fits_offers_search_results_first(profiled):
    add_skill(profiled.claude_skills, "restic", "Make and restore a backup with restic.")
    task = [(ROUTES, "a"), ("A task", "sauvegarde" + ENTER), ("No skill clearly fits", ENTER)]
    assert wizard(*task, (ROUTES, ENTER), (OFFERS, ENTER), (CONFIRMATION, ENTER)).finish() == 0
    assert routes(profiled)["sauvegarde"] == "restic"
