import os

import pytest
from machine import APPLY, read_json, write


def test_codex_home_may_be_the_projects_folder(profiled):
    os.environ["CODEX_HOME"] = str(profiled.project / ".codex")
    assert profiled.json("route", "write release notes")["skills"][0]["source"] == "route"
    profiled.run("profile", "--skill", "pdf-tools", *APPLY)
    assert "pdf-tools" in read_json(profiled.profile)["active_skills"]


def test_misplaced_keys_are_kept_and_named(library):
    route = {"intent": "stamp contracts", "primary": "pdf-tools", "helpers": ["api-docs"]}
    write(library.profile, {"schema": 1, "active_skills": [], "hints": False, "routes": [route]})
    shown = library.run("profile", "check").out
    assert "Did you mean routing.hints?" in shown and "Did you mean supporting?" in shown
    library.run("profile", "--skill", "csv-cleanup", *APPLY)
    assert "helpers" in read_json(library.profile)["routes"][0]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('{\n"schema": 1,\n\n}', "line 2: not valid JSON (a trailing comma)"),
        ('{"routes": [1,\n]}', "line 1: not valid JSON (a trailing comma)"),
        ('{\n// mine\n"schema": 1}', "line 2: not valid JSON (a comment)"),
    ],
)
def test_the_cause_of_bad_json(library, text, words):
    write(library.profile, text)
    assert words in library.error("profile", "check")["message"]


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


def test_a_misspelt_key_is_pointed_out(library):
    write(library.profile, {"schema": 1, "active_skills": [], "rotues": [], "routing": {"outside_search": "Never"}})
    assert [finding["fix"] for finding in library.json("profile", "check")["findings"]] == ["Did you mean routes?"]


def test_a_broken_profile_can_be_replaced_but_a_newer_one_cannot(library):
    write(library.profile, "{,")
    assert library.json("search", "pdf")["results"]
    assert library.json("profile", "--replace", "--skill", "pdf-tools", *APPLY)["backups"]
    write(library.profile, {"schema": 2})
    assert library.error("profile", "--replace", "--skill", "pdf-tools", *APPLY)["code"] == "newer_format"
