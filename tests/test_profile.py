import pytest
from machine import APPLY, add_skill, read_json, snapshot, write

from skillstack.files import schema
from skillstack.profile import templates

ROUTE = ("--route", "write release notes=release-notes,plain-prose")


def test_a_preview_leaves_no_trace(library):
    before = snapshot(library.folder)
    shown = library.run("profile", *ROUTE).out
    assert '+      "intent": "write release notes",' in shown
    assert "installs nothing and grants nothing" in shown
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


@pytest.mark.parametrize("name", templates.bundled_names())
def test_each_template_finds_skills(library, name):
    assert library.json("profile", "--template", name)["profile"]["routes"]


def test_a_template_leaves_out_what_nothing_fits(library):
    result = library.json("profile", "--template", "devops")
    assert result["profile"]["active_skills"] == ["docker-images", "incident-review"]
    assert any("Terraform" in warning for warning in result["warnings"])


def test_a_goal_gets_its_skill_and_the_skills_prerequisite(library):
    (route,) = library.json("profile", "--goal", "plot a bar chart")["profile"]["routes"]
    assert (route["primary"], list(route["handoffs"])) == ("chart-maker", ["csv-cleanup"])


def test_the_project_decides_between_equal_skills(machine):
    for tool in ("jest", "pytest"):
        add_skill(machine.claude_skills, f"{tool}-tests", "Write unit tests with fixtures and mocks.")
    write(machine.project / "pyproject.toml", '[project]\ndependencies = ["pytest>=8"]\n')
    (suggestion,) = machine.json("profile", "--goal", "write unit tests")["suggestions"]
    assert suggestion["skill"] == "pytest-tests"
    assert "the project has pyproject.toml" in suggestion["reason"]


def test_a_missing_skill_is_reported_and_skipped(profiled):
    data = read_json(profiled.profile)
    data["routes"].insert(0, {"intent": "write release notes quickly", "primary": "teammates-skill"})
    write(profiled.profile, data)
    assert [p["code"] for p in profiled.json("profile", "check", code=1)["findings"]] == ["skill_not_installed"]
    assert "not installed" in profiled.run("profile", "show").out
    assert profiled.hinted("write release notes quickly") == ["release-notes"]


def test_the_camel_case_variant(library):
    write(library.profile, {"name": "x", "allowSearchOutsideProfile": False, "activeSkills": ["pdf-tools"]})
    assert library.json("route", "merge the PDF pages")["skills"][0]["source"] == "profile"
    assert library.hinted("shrink the Dockerfile layers") == []


@pytest.mark.parametrize(
    ("content", "code", "words"),
    [
        ({"schema": 2, "active_skills": []}, "newer_format", "newer skillstack"),
        ({"schema": 1, "active_skills": "pdf"}, "invalid_profile", "active_skills"),
        ('{"schema": 1,\n"active_skills": [,]}', "invalid_json", "line 2"),
    ],
)
def test_a_bad_profile_is_named_and_left_alone(library, content, code, words):
    before = write(library.profile, content).read_bytes()
    for command in (["profile", "check"], ["profile", "--skill", "pdf-tools", *APPLY], ["route", "hello"]):
        error = library.error(*command)
        assert error["code"] == code and words in error["message"]
    assert library.profile.read_bytes() == before


def test_mute_and_unmute(profiled):
    before = profiled.profile.read_bytes()
    profiled.run("profile", "mute", *APPLY)
    assert profiled.json("route", "write release notes")["bypass_reason"] == "muted"
    profiled.run("profile", "unmute", *APPLY)
    assert profiled.profile.read_bytes() == before


def test_the_home_folder_is_no_project(library):
    assert library.error("profile", "--skill", "pdf-tools", *APPLY, cwd=library.home)["code"] == "not_a_project"


def test_teach_for_and_against(profiled):
    prompt = "prepare the Friday digest for customers"
    assert profiled.hinted(prompt) == []
    assert "committed" in profiled.run("profile", "teach", prompt, "release-notes", *APPLY).out
    assert profiled.hinted(prompt) == profiled.hinted("prepare a Friday digest") == ["release-notes"]
    profiled.run("profile", "teach", prompt, "release-notes", "--not", *APPLY)
    assert profiled.hinted(prompt) == []


def test_teach_shows_the_cases_that_it_would_break(profiled):
    result = profiled.json("profile", "teach", "Document the refunds endpoint", "pdf-tools")
    assert (result["status"], result["broken_cases"]) == ("preview", ["Document the refunds endpoint"])


def test_a_misspelt_key_is_pointed_out(library):
    write(library.profile, {"schema": 1, "active_skills": [], "rotues": [], "routing": {"outside_search": "Never"}})
    assert [finding["fix"] for finding in library.json("profile", "check")["findings"]] == ["Did you mean routes?"]


def test_a_broken_profile_can_be_replaced_but_a_newer_one_cannot(library):
    write(library.profile, "{,")
    assert library.json("search", "pdf")["results"]
    assert library.json("profile", "--replace", "--skill", "pdf-tools", *APPLY)["backups"]
    write(library.profile, {"schema": 2})
    assert library.error("profile", "--replace", "--skill", "pdf-tools", *APPLY)["code"] == "newer_format"


def test_a_goal_that_shares_one_word_gets_no_skill(library):
    assert library.error("profile", "--goal", "shrink woollen jumpers")["code"] == "empty_profile"


def test_a_skill_of_the_other_host_is_not_called_uninstalled(machine):
    add_skill(machine.codex_skills, "bees", "Inspect beehives.")
    write(machine.profile, {"schema": 1, "active_skills": ["bees"]})
    (state,) = machine.json("profile", "show", "--host", "claude")["skills"]
    assert (state["installed"], state["hosts"]) == (True, [])
