import pytest
from machine import APPLY, read_json

from skillstack.profile.lessons import storable


def test_a_lesson_against_a_rule_is_refused(profiled):
    profiled.run("policy", "set-rule", "r", "--in-profile", "--forbid", "skill:pdf-tools", *APPLY)
    before = profiled.profile.read_bytes()
    assert 'Rule "r"' in profiled.error("profile", "teach", "stamp the contract", "pdf-tools", *APPLY)["message"]
    assert profiled.profile.read_bytes() == before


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


def test_a_lesson_is_the_prompts_point(profiled):
    taught = "before lunch with Priya, can you prepare the Friday digest for me? thanks"
    profiled.run("profile", "teach", taught, "csv-cleanup", *APPLY)
    assert profiled.hinted("prepare this week's Friday digest") == ["csv-cleanup"]
    assert profiled.hinted("book lunch with Priya") == []


def test_a_lesson_can_be_a_pasted_failure(profiled):
    def pasted(folder, error):
        return f'help\nTraceback (most recent call last):\n  File "/home/{folder}/a.py", line 1, in f\n{error}'

    error = "psycopg.errors.DeadlockDetected: deadlock detected"
    profiled.run("profile", "teach", pasted("private", error), "db-migrations", *APPLY)
    assert "private" not in profiled.profile.read_text()
    assert profiled.hinted(pasted("other", error)) == ["db-migrations"]
    assert profiled.hinted(pasted("private", "KeyError: 'name'")) == ["bug-hunt"]


@pytest.mark.parametrize(
    ("prompt", "kept"),
    [
        ("GET /api/orders/ returns 500", "GET /api/orders/ returns 500"),
        ("tidy /Users/Jane Doe/acme/x.py", "tidy x.py"),
        ("tidy C:\\Users\\me\\x.py and ~/src/y.py", "tidy x.py and y.py"),
    ],
)
def test_a_lesson_keeps_no_folder_of_a_machine(prompt, kept):
    assert storable(prompt) == kept


def test_a_lesson_of_one_word_stays_narrow_and_can_be_taken_back(profiled):
    before = read_json(profiled.profile)
    profiled.run("profile", "teach", "ship it", "release-notes", *APPLY)
    assert profiled.hinted("ok, ship it") == ["release-notes"]
    assert profiled.hinted("add a shipping address") == profiled.hinted("when does the order ship?") == []
    assert profiled.error("profile", "teach", "ship", "release-notes", "--forget", *APPLY)["code"] == "unknown_lesson"
    profiled.run("profile", "teach", "ship it", "release-notes", "--forget", *APPLY)
    assert profiled.hinted("ok, ship it") == []
    assert {key: value for key, value in read_json(profiled.profile).items() if value} == before


def test_a_lesson_against_a_skill_spares_a_prompt_with_few_of_its_words(profiled):
    reworded = "the bug report form on the login page crashes"
    assert profiled.hinted(reworded) == ["bug-hunt"]
    profiled.run("profile", "teach", "the login page has a bug report form", "bug-hunt", "--not", *APPLY)
    assert "bug-hunt" not in profiled.hinted(reworded)
    assert "A lesson rules out bug-hunt" in profiled.run("route", reworded, "--skill", "bug-hunt").out
    assert profiled.hinted("there's a bug in login") == ["bug-hunt"]


def test_a_rule_explains_a_silence_only_if_its_skill_would_fit(profiled):
    profiled.run("policy", "set-rule", "r", "--in-profile", "--forbid", "skill:pdf-tools", *APPLY)
    assert "pdf-tools" in profiled.json("route", "merge the PDF pages")["decision_reason"]
    assert "pdf-tools" not in profiled.json("route", "thanks, that works")["decision_reason"]
