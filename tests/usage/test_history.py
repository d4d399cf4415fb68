"""What `usage` counts. test_real_hosts.py holds that the real programs write such records."""

import gzip
import os
import shutil

from generated_transcripts import Claude
from machine import write
from samples import BUG

from skillstack import limits
from skillstack.hook import brief
from skillstack.hosts.registry import HOSTS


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


def test_here_includes_every_worktree(past):
    past.git("commit", "-qm", "Start", "--allow-empty")
    for name in ("fix", "feature"):
        past.git("worktree", "add", past.folder / name)
    talk = past.talk(project=past.folder / "fix")
    talk.prompt("hello")
    talk.load(past.skill("pdf-tools"))
    for folder in (past.project, past.folder / "feature"):
        assert list(counts(past, "--here", "--project", folder)) == ["pdf-tools"]


def test_a_repository_inside_the_project_is_another_project(past):
    inner, plain = past.project / "clients/acme", past.project / "docs"
    past.git("init", "-q", inner)
    plain.mkdir()
    for days_ago, folder, prompt in ((2, plain, "stamp the contract"), (1, inner, "the merger is secret")):
        talk = past.talk(days_ago, folder)
        talk.prompt(prompt)
    shown = past.run("profile", "teach", "--last", "pdf-tools").out
    assert "stamp the contract" in shown and "merger" not in shown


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


def test_a_host_with_no_reader_is_named(library, monkeypatch):
    monkeypatch.setattr(HOSTS["gemini"], "transcripts", None)
    assert "cannot read Gemini CLI's transcripts" in library.run("usage", "--host", "gemini").out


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
