"""The restoring command, run as the user would run it."""

import random
import shlex
from dataclasses import replace

import pytest
from machine import APPLY, read_json, write

from skillstack.cli.wizard.draft import Draft
from skillstack.cli.wizard.restore import restoring_command
from skillstack.profile.model import Profile, Route

SKILLS = ["bug-hunt", "api-docs", "pdf-tools", "plain-prose"]
INTENTS = ["fix bugs", "Fix Bugs", "plot y=x", "plot y", "-v flags", "l'été $HOME", "plain-prose"]
WORDS = ["", "polish it", "bug-hunt=yes"]


def saved(machine):
    routes = [
        {"intent": "fix bugs", "primary": "bug-hunt", "supporting": ["plain-prose"], "examples": ["it crashes"]},
        {"intent": "plot y", "primary": "api-docs", "supporting": ["plain-prose"], "owner": "team"},
    ]
    routes[0]["handoffs"] = {"plain-prose": "word it well"}
    write(machine.profile, {"schema": 1, "active_skills": SKILLS, "routes": routes})
    return Profile.load(machine.profile)


def restore(machine, before, draft):
    machine.run(*shlex.split(restoring_command(before, draft, {}, {}))[1:], "--yes")
    return Profile.load(machine.profile)


@pytest.mark.parametrize("seed", range(12))
def test_any_edits_come_back(library, seed):
    draw, before = random.Random(seed), saved(library)
    draft = Draft(before)
    for _ in range(6):
        route, intent = draw.choice(draft.profile.routes), draw.choice(INTENTS)
        helpers = {name: draw.choice(WORDS) for name in draw.sample(SKILLS, 2)}
        action = draw.choice(["reword", "helpers", "add", "drop"])
        with draft.one_edit():
            if action == "reword" and draft.profile.can_reword(route.intent, intent):
                draft.reword(route.intent, intent)
            elif action == "drop" and len(draft.profile.routes) > 1:
                draft.drop_route(route)
            elif action == "helpers":
                draft.set_route(replace(route, helpers=helpers))
            else:
                draft.set_route(Route(intent, draw.choice(SKILLS), helpers))
    restored, answers = restore(library, before, draft), draft.answers()
    assert (restored.routes, set(restored.skills)) == (answers.routes, set(answers.skills))


def test_it_still_runs_after_someone_else_removed_the_same_things(library):
    before = saved(library)
    before.add_skill("uninstalled")
    draft = Draft(before)
    with draft.one_edit():
        draft.drop_route(before.route_for("plot y"))
        draft.profile.remove_skill("uninstalled")
    draft.reword("fix bugs", "debug")
    write(library.profile, {"schema": 1, "active_skills": ["csv-cleanup"]})
    restored = restore(library, before, draft)
    assert [(route.intent, route.handoffs) for route in restored.routes] == [("debug", {"plain-prose": "word it well"})]
    assert "csv-cleanup" in restored.skills


def test_a_dropped_skill_stays_if_someone_else_has_given_it_a_route(library):
    before = saved(library)
    draft = Draft(before)
    with draft.one_edit():
        draft.drop_route(before.route_for("plot y"))
    library.run("profile", "--route", "describe the API=api-docs", *APPLY)
    assert [route.intent for route in restore(library, before, draft).routes] == ["fix bugs", "describe the API"]


def test_flags_give_the_answers_to_the_offers(library):
    library.run("profile", "--route", "fix bugs=bug-hunt", "--host", "claude", "--with", "Hook, cases", *APPLY)
    assert "skillstack" in (library.claude / "settings.json").read_text()
    cases = library.cases.read_bytes()
    library.run("profile", "--route", "fix bugs=flaky-tests", "--without", "cases", *APPLY)
    assert library.cases.read_bytes() == cases and read_json(library.profile)["routes"][0]["primary"] == "flaky-tests"
    assert "--with hook changes nothing" in library.run("profile", "--with", "hook").out


@pytest.mark.parametrize(
    ("flags", "code"),
    [
        (["--with", "hoook"], "unknown_offer"),
        (["--with", "hook", "--without", "hook"], "invalid_offer"),
        (["--reword", "fix bug=debug"], "unknown_route"),
        (["--reword", "fix bugs="], "invalid_route"),
        (["--reword", "fix bugs"], "invalid_route"),
        (["--reword", "fix bugs=Plot Y"], "invalid_route"),
        (["--handoff", "fix bugs=api-docs=x"], "unknown_helper"),
    ],
)
def test_a_mistyped_flag_changes_nothing(library, flags, code):
    before = saved(library)
    assert library.error("profile", *flags, *APPLY)["code"] == code
    assert read_json(library.profile) == before.data
