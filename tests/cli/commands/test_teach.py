"""`profile teach --last`, personal lessons, and `profile lessons`. tests/profile/test_lessons.py has the basics."""

import os
import stat

import pytest
from generated_transcripts import Claude, Codex
from later_transcripts import Pi
from machine import APPLY, read_json, snapshot, write
from samples import PDF

from skillstack import config
from skillstack.profile import personal

DIGEST = "prepare the Friday digest for customers"
TEACH = ("profile", "teach")


def test_last_takes_the_request_from_this_projects_newest_transcript(profiled):
    older = Claude(profiled.home, profiled.project)
    older.prompt("an older request")
    os.utime(older.path, (1, 1))
    newest = Pi(profiled.home, profiled.project)
    newest.prompt("an earlier request")
    newest.prompt(DIGEST)
    newest.call(profiled.codex_skills / "release-notes/SKILL.md")
    newest.prompt("run skillstack profile teach --last release-notes")
    Claude(profiled.home, profiled.folder / "elsewhere").prompt("another project's request")
    before = snapshot(profiled.folder)
    assert f'Your last prompt in Pi: "{DIGEST}"' in profiled.run(*TEACH, "--last", "release-notes").out
    assert snapshot(profiled.folder) == before
    profiled.run(*TEACH, "--last", "release-notes", *APPLY)
    assert read_json(profiled.profile)["taught"] == {"release-notes": {"examples": [DIGEST]}}


def test_last_not_means_the_skill_that_was_just_hinted(past):
    assert past.error(*TEACH, "--last", "--not")["code"] == "no_last_prompt"
    talk = past.talk()
    talk.prompt(PDF)
    assert past.error(*TEACH, "--last", "--not")["code"] == "no_last_hint"
    talk.hint(past.skill("pdf-tools"))
    assert past.json(*TEACH, "--last", "--not", *APPLY)["skill"] == "pdf-tools"
    assert past.hinted(PDF) == []


@pytest.mark.parametrize(
    ("writer", "prompt"),
    [
        (Pi, f'<file name="/tmp/pay.csv">\nsalaries\n</file>\n{DIGEST}'),
        (
            Codex,
            f"# Context from my IDE setup:\n\n## Active selection:\nsalaries\n## My request for Codex:\n{DIGEST}\n",
        ),
        (Claude, [{"type": "text", "text": text} for text in ("<ide_selection>salaries</ide_selection>", DIGEST)]),
    ],
)
def test_what_the_agent_attached_is_neither_shown_nor_kept(library, writer, prompt):
    talk = writer(library.home, library.project)
    talk.prompt(prompt) if isinstance(prompt, str) else talk.record("user", prompt)
    talk.load(library.codex_skills / "release-notes/SKILL.md")
    result = library.json(*TEACH, "--last", "release-notes")
    assert result["prompt"] == DIGEST and "salaries" not in str(result)
    shown = library.run("replay", "--verbose").out
    assert DIGEST in shown and "salaries" not in shown


def test_a_long_paste_is_left_out_of_a_lesson(library):
    Claude(library.home, library.project).prompt(f"{DIGEST}\n```\n" + "a,b,c\n" * 2000 + "```")
    assert library.json(*TEACH, "--last", "release-notes", "--personal")["prompt"] == DIGEST


@pytest.mark.parametrize("arguments", [[], ["a prompt"], ["--last"], ["--last", "a prompt", "pdf-tools"]])
def test_wrong_arguments(machine, arguments):
    assert machine.json(*TEACH, *arguments, code=2)["error"]["code"] == "bad_usage"


def test_a_personal_lesson_is_private_and_applies_in_every_project_from_the_next_prompt(ready):
    other, before = ready.new_project("other"), snapshot(ready.project)
    assert ready.hook(DIGEST, cwd=other) == ""
    ready.run(*TEACH, f"{DIGEST} with password=hunter2hunter2", "csv-cleanup", "--personal", *APPLY)
    ready.run(*TEACH, DIGEST, "csv-cleanup", "--personal", *APPLY)
    assert "csv-cleanup" in ready.hook("prepare a Friday digest", cwd=other)
    assert "csv-cleanup (outside the profile)" in ready.hook(DIGEST)
    assert snapshot(ready.project) == before
    assert stat.S_IMODE(personal.path().stat().st_mode) == 0o600
    assert "hunter2" not in personal.path().read_text()

    ready.run(*TEACH, DIGEST, "csv-cleanup", "--personal", "--forget", *APPLY)
    ready.run("profile", "lessons", "--forget", "1", *APPLY)
    assert ready.hook(DIGEST, cwd=other) == ""
    assert not [path for path, data in snapshot(config.state_folder()).items() if b"Friday" in (data or b"")]


def test_a_personal_lesson_wins_over_the_profiles_and_both_are_listed(profiled):
    profiled.run(*TEACH, DIGEST, "release-notes", *APPLY)
    profiled.run(*TEACH, DIGEST, "csv-cleanup", "--personal", *APPLY)
    assert profiled.hinted(DIGEST) == ["csv-cleanup"]
    rows = profiled.json("profile", "lessons")["lessons"]
    assert [(row["number"], row["personal"], row["skill"]) for row in rows] == [
        (1, True, "csv-cleanup"),
        (2, False, "release-notes"),
    ]
    assert profiled.error("profile", "lessons", "--forget", "3")["code"] == "unknown_lesson"
    profiled.run("profile", "lessons", "--forget", "1", "--forget", "2", *APPLY)
    assert "No lesson yet" in profiled.run("profile", "lessons").out


@pytest.mark.parametrize(
    ("content", "code"),
    [("{", "invalid_json"), ('{"version": 2}', "newer_format"), ('{"version": 1, "taught": []}', "invalid_lessons")],
)
def test_a_broken_file_of_personal_lessons_is_kept_and_hints_go_on(ready, content, code):
    write(personal.path(), content)
    assert ready.error(*TEACH, DIGEST, "csv-cleanup", "--personal", *APPLY)["code"] == code
    assert personal.path().read_text() == content
    assert "pdf-tools" in ready.hook(PDF)
