"""`usage`, `replay` and `--unused`. test_real_hosts.py holds that the real programs write such records."""

import gzip
import os
import shutil
import time

import pytest
from generated_transcripts import Claude, Codex
from machine import APPLY, add_skill, read_json, snapshot, write

from skillstack import limits
from skillstack.hook import brief

BUG = "there's a bug in login"


@pytest.fixture(params=[Claude, Codex])
def past(profiled, request):
    profiled.host = request.param.__name__.lower()
    profiled.talk = lambda days_ago=0, project=profiled.project: request.param(profiled.home, project, days_ago)
    profiled.skill = lambda name: profiled.codex_skills / name / "SKILL.md"
    return profiled


def counts(machine, *arguments):
    rows = machine.json("usage", *arguments)["skills"]
    return {row["name"]: (row["loads"], row["hinted"], row["followed"]) for row in rows}


def test_loads_hints_and_what_was_followed_in_that_turn(past):
    talk = past.talk()
    talk.prompt(BUG)
    talk.context(f"{brief.OPENING}\n- /api-docs, for: documentation")
    talk.hint(past.skill("bug-hunt"))
    talk.load(past.skill("bug-hunt"))
    talk.load(past.skill("bug-hunt"))
    talk.prompt("merge the PDF pages")
    talk.hint(past.skill("pdf-tools"))
    talk.prompt("go on")
    talk.load(past.skill("pdf-tools"))
    talk.edit(past.skill("csv-cleanup"))
    expected = {"bug-hunt": (1, 1, 1), "pdf-tools": (1, 1, 0)}
    assert counts(past) == expected
    shutil.copy(talk.path, past.talk().path)  # As a resumed conversation may be.
    assert counts(past) == expected
    usage = past.json("usage")
    assert {"csv-cleanup", "api-docs"} <= set(usage["unused"]) and len(usage["unused"]) == 13
    assert usage["skills"][0]["last_used"] and usage["skills"][0]["weeks"][-1] == 1
    assert "Never used: 13 skills" in past.run("usage").out


def test_days_and_here(past):
    for days_ago, project, name in ((40, past.project, "bug-hunt"), (1, past.folder / "project-two", "pdf-tools")):
        talk = past.talk(days_ago, project)
        talk.prompt("hello")
        talk.load(past.skill(name))
    assert (list(counts(past, "--days", "30")), list(counts(past, "--here"))) == (["pdf-tools"], ["bug-hunt"])


def test_faults_are_skipped_and_counted(past):
    talk = past.talk()
    talk.prompt("hello")
    talk.record("a-new-kind")
    talk.work("x" * limits.TRANSCRIPT_LINE_BYTES)
    talk.load(past.skill("bug-hunt"))
    write(talk.path, talk.path.read_bytes() + b'{"type":"user","mess')
    write(past.talk().path.with_suffix(".jsonl.gz"), gzip.compress(b"{}"))
    os.mkfifo(past.talk().path)
    (host,) = past.json("usage", "--host", past.host)["hosts"]
    causes = ("unknown_records", "long_lines", "broken_lines", "compressed_files", "unreadable_files")
    assert host["skipped"] == dict.fromkeys(causes, 1)
    assert list(counts(past)) == ["bug-hunt"]


def test_an_unknown_format_is_never_all_unused(past):
    write(past.talk().path, '{"kind": "new", "text": "hello"}\n' * 50)
    usage = past.json("usage")
    assert usage["unused"] == [] and "Nothing was recognised" in usage["warnings"][0]
    assert past.error("visibility", "plan", "off", "--unused")["code"] == "too_little_history"


def test_a_host_with_no_reader_is_named(library):
    assert "cannot read Gemini CLI's transcripts" in library.run("usage", "--host", "gemini").out


def test_unused_skills_are_lowered_and_restored(past):
    for path in past.codex_skills.glob("*/SKILL.md"):
        os.utime(path, (time.time() - 99 * 86400,) * 2)
    for root in (past.codex_skills, past.claude_skills):
        add_skill(root, "newcomer", "Inspect beehives.")
    command = ["visibility", "plan", "off", "--unused", "--host", past.host]
    for days_ago in range(12):
        talk = past.talk(days_ago)
        talk.prompt("hello")
        talk.load(past.skill("pdf-tools"))
        if days_ago == 3:
            assert past.error(*command)["code"] == "too_little_history"
    everything = past.listed("--host", past.host)
    past.run(*command, *APPLY)
    spared = {"pdf-tools", "newcomer", *read_json(past.profile)["active_skills"]}
    assert set(past.listed("--host", past.host)) == spared
    past.run("visibility", "restore", *APPLY)
    assert past.listed("--host", past.host) == everything


def test_replay_has_the_memory_and_stores_no_prompt(past):
    talk, nasty = past.talk(), "zqxmarker [red]the usual[/] \x1b[2J"
    for prompt in (BUG, "it crashes on save too", "thanks"):
        talk.prompt(prompt)
        talk.hint(past.skill("csv-cleanup"))
    talk.compact()
    talk.prompt(BUG)
    talk.prompt(nasty)
    talk.load(past.skill("chart-maker"))
    past.talk(project=past.folder / "elsewhere").prompt(BUG)
    replay = past.json("replay")
    assert (replay["prompts"], replay["hinted"], replay["missed"]) == (5, 2, [{"name": "chart-maker", "loads": 1}])
    assert replay["ignored"] == [{"name": "csv-cleanup", "hinted": 3, "ignored": 3}]
    shown = past.run("replay").out
    assert "[red]the usual[/]" in shown and "\x1b" not in shown
    assert [path for path, data in snapshot(past.folder).items() if b"zqxmarker" in (data or b"")] == [str(talk.path)]
    assert past.error("replay", "--apply")["code"] == "needs_terminal"


def test_days_alone_lowers_nothing(library):
    library.run("visibility", "plan", "off", "--days", "30", code=2)


def test_a_new_link_and_a_skill_of_a_project_without_history_are_spared(library):
    old = [
        add_skill(library.codex_skills, "bees", "Text"),
        add_skill(library.project / ".claude/skills", "own", "Text"),
    ]
    for path in [*old, library.codex_skills / "pdf-tools/SKILL.md"]:
        os.utime(path, (0, 0))
    library.run("link", "bees", "--host", "claude", *APPLY)
    for half_days in range(14):
        Claude(library.home, library.folder / "elsewhere", half_days / 2).prompt("hello")
    before = set(library.listed("--host", "claude"))
    library.run("visibility", "plan", "off", "--unused", "--days", "7", "--host", "claude", *APPLY)
    assert before - set(library.listed("--host", "claude")) == {"pdf-tools"}


def test_what_a_shell_command_reads_and_writes(library):
    talk, root = Claude(library.home, library.project), library.claude_skills
    talk.prompt("<command-name>/model</command-name>")
    talk.prompt("look at them")
    talk.tool("Bash", {"command": f'cat {root}/api-docs/SKILL.md "{root}/pdf-tools/SKILL.md"; head {root}/*/SKILL.md'})
    for name in ("bug-hunt", "csv-cleanup"):
        talk.tool("Read", {"file_path": f"{root}/{name}/SKILL.md"})
    talk.tool("Bash", {"command": f"sed -i s/a/b/ {library.codex_skills}/bug-hunt/SKILL.md"})
    talk.prompt("go on")
    talk.tool("Edit", {"file_path": f"{root}/csv-cleanup/SKILL.md"})
    assert (list(counts(library)), library.json("replay")["prompts"]) == (["api-docs", "pdf-tools"], 2)


def test_a_hint_that_a_subagent_follows_is_followed(library):
    skill = library.claude_skills / "bug-hunt/SKILL.md"
    for _ in range(2):
        talk, helper = (Claude(library.home, library.project) for _ in range(2))
        talk.prompt(BUG)
        talk.hint(skill)
        helper.record("user", "look", isSidechain=True, promptId=talk.turn)
        helper.load(skill)
    assert (counts(library), library.json("replay")["ignored"]) == ({"bug-hunt": (2, 2, 2)}, [])
