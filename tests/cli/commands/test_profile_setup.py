from machine import APPLY, read_json, snapshot, write

from skillstack.files import schema

ROUTE = ("--route", "write release notes=release-notes,plain-prose")


def test_a_preview_leaves_no_trace(library):
    before = snapshot(library.folder)
    shown = library.run("profile", *ROUTE).out
    assert '+      "intent": "write release notes",' in shown
    assert snapshot(library.folder) == before


def test_apply_needs_yes_without_a_terminal(library):
    assert library.error("profile", *ROUTE, "--apply")["code"] == "needs_confirmation"
    assert library.error("profile", "--apply")["code"] == "needs_terminal"
    assert not library.profile.exists()


def test_flags_write_a_portable_profile_and_check_it(library):
    result = library.json("profile", *ROUTE, "--handoff", "plain-prose=polish the wording", "--start-cases", *APPLY)
    assert (result["status"], result["recall"]["summary"]["failed"]) == ("created", 0)
    assert result["recall"]["untested"] == []
    schema.validate(read_json(library.profile), "profile", "profile")
    schema.validate(read_json(library.cases), "recall", "cases")
    assert str(library.folder) not in library.profile.read_text()
    assert library.json("index", "status")["status"] == "fresh"
    assert library.json("profile", *ROUTE, *APPLY)["status"] == "unchanged"


def test_a_failing_recall_check_does_not_fail_the_write(library):
    write(library.cases, {"schema": 1, "cases": [{"kind": "direct", "prompt": "zebra", "expected": ["api-docs"]}]})
    assert "0/1 requests" in library.run("profile", "--skill", "api-docs", *APPLY).out


def test_an_edit_keeps_the_rest_and_unknown_keys(profiled):
    write(profiled.profile, read_json(profiled.profile) | {"team_note": "ours"})
    profiled.run("profile", "--skill", "PDF-Tools", "--remove", "plain-prose", "--update", *APPLY)
    data = read_json(profiled.profile)
    assert data["active_skills"] == [
        "release-notes",
        "api-docs",
        "sql-tuning",
        "bug-hunt",
        "commit-messages",
        "pdf-tools",
    ]
    assert data["routes"][0] == {"intent": "write release notes", "primary": "release-notes", "supporting": []}
    assert data["team_note"] == "ours"
    profiled.run("profile", "--skill", "pdf-tools", "--replace", *APPLY)
    assert read_json(profiled.profile)["active_skills"] == ["pdf-tools"]


def test_did_you_mean(library):
    assert library.error("profile", "--skill", "relase-notes")["fix"] == "Did you mean release-notes?"
    assert library.error("profile", "--template", "writting")["fix"] == "Did you mean writing?"
    assert library.error("profile", "--route", "no equals sign")["code"] == "invalid_route"


def test_the_home_folder_is_no_project(library):
    assert library.error("profile", "--skill", "pdf-tools", *APPLY, cwd=library.home)["code"] == "not_a_project"
