"""Generated cases follow the profile. Cases that a person wrote or edited stay."""

import pytest
from machine import APPLY, read_json, write

REROUTE = ("profile", "--route", "fix bugs=flaky-tests", "--remove", "bug-hunt")


@pytest.fixture
def started(library):
    routes = ("--route", "fix bugs=bug-hunt", "--route", "write tests=test-writing")
    library.run("profile", *routes, "--start-cases", *APPLY)
    return library


def expecting(machine, name):
    return [case for case in read_json(machine.cases)["cases"] if name in case.get("expected", ())]


def test_a_changed_route_updates_its_cases_after_a_preview(started):
    assert [change["path"] for change in started.json(*REROUTE)["changes"]] == [
        str(started.profile),
        str(started.cases),
    ]
    assert expecting(started, "bug-hunt")
    assert "requests reach" not in started.run(*REROUTE, *APPLY).out
    assert expecting(started, "flaky-tests") and not expecting(started, "bug-hunt")
    assert "The profile itself generated" in started.run("recall-check").out


def test_written_edited_and_deleted_cases_stay_as_they_are(started):
    edited = expecting(started, "bug-hunt")[0] | {"prompt": "fix the bugs in checkout"}
    written = {"kind": "direct", "prompt": "please fix this bug", "expected": ["bug-hunt"], "note": "ours"}
    others = expecting(started, "bug-hunt")[1:]
    write(started.cases, {"schema": 1, "cases": [written, edited, *others]})
    started.run(*REROUTE, *APPLY)
    assert expecting(started, "bug-hunt") == [written, edited]
    assert expecting(started, "flaky-tests") and not expecting(started, "test-writing")


def test_a_file_without_marks_is_left_alone_and_gets_no_advice_to_teach(started):
    case = {"kind": "direct", "prompt": "can you fix bugs?", "expected": ["bug-hunt"]}
    before = write(started.cases, {"schema": 1, "cases": [case]}).read_bytes()
    shown = started.run(*REROUTE, *APPLY).out
    assert started.cases.read_bytes() == before
    assert "Change the case" in shown and "profile teach" not in shown


def test_after_an_edit_by_hand_the_check_names_the_update(started):
    write(started.profile, started.profile.read_text().replace("bug-hunt", "flaky-tests"))
    rows = started.json("recall-check", code=1)["rows"]
    assert {row["fix"] for row in rows if not row["passed"]} == {"skillstack profile --start-cases --apply"}
    started.run("profile", "--start-cases", *APPLY)
    assert expecting(started, "flaky-tests") and started.json("recall-check")["ok"]


def test_an_unmarked_copy_of_a_generated_case_gets_no_score(started):
    case = {"kind": "direct", "prompt": "can you fix bugs?", "expected": ["bug-hunt"]}
    write(started.cases, {"schema": 1, "cases": [case]})
    assert "requests reach" not in started.run("profile", "--skill", "api-docs", *APPLY).out
