"""The readers, on small files. test_real_transcripts.py holds that the real programs write such records."""

import json
import sqlite3
from collections import Counter
from contextlib import closing

import pytest
from generated_transcripts import Claude, Codex
from later_transcripts import LATER, Gemini, OpenCode, Pi, Qwen
from machine import add_skill, snapshot, write

from skillstack.hosts.registry import HOSTS
from skillstack.hosts.shared.skill_files import skill_files


def exchanges(talk, skipped=None):
    reader = HOSTS[type(talk).__name__.lower()].transcripts
    skipped = Counter() if skipped is None else skipped
    return [exchange for transcript in reader.find() for exchange in reader.read(transcript, skipped)]


def summary(talk):
    """Each exchange's prompt, hinted skills, and used skills with who loaded them."""

    def name(skill):
        return skill.name.lstrip("/") or skill.path.split("/")[-2]

    return [
        (each.prompt, list(map(name, each.hints)), {(name(skill), how) for skill, how in each.uses})
        for each in exchanges(talk)
    ]


@pytest.fixture
def skill(machine):
    return lambda name: add_skill(machine.codex_skills, name, f"About {name}.")


@pytest.mark.parametrize("writer", LATER)
def test_a_conversation_on_a_later_host(machine, skill, writer):
    talk = writer(machine.home, machine.project, days_ago=3)
    talk.prompt("fade the clip", hint=skill("hinted"))
    talk.load(skill("hinted"))
    talk.read(skill("read"))
    talk.read(skill("refused"), fails=True)
    talk.edit(skill("edited"))
    talk.shell(f"cd {skill('printed').parent} && cat SKILL.md")
    talk.compact()
    talk.call(skill("called"))
    assert summary(talk) == [
        ("fade the clip", ["hinted"], {("hinted", "model"), ("read", "model"), ("printed", "model")}),
        ("/called now", [], {("called", "user")}),
    ]
    skipped = Counter()
    first, second = exchanges(talk, skipped)
    assert (first.cwd, first.follows_compaction, second.follows_compaction) == (str(machine.project), False, True)
    assert not skipped

    usage = machine.json("usage", "--here", "--days", "4")
    assert {row["name"]: row["followed"] for row in usage["skills"]} == {
        "hinted": 1,
        "read": 0,
        "printed": 0,
        "called": 0,
    }
    assert (usage["unused"], usage["warnings"]) == (["edited", "refused"], [])
    assert machine.json("usage", "--days", "2")["skills"] == []
    assert machine.json("usage", "--here", cwd=machine.new_project("other"))["skills"] == []


@pytest.mark.parametrize("writer", LATER)
def test_a_transcript_in_another_format_counts_as_unread(machine, writer):
    talk, skipped = writer(machine.home, machine.project), Counter()
    write(talk.path, '{"kind": "new"}\n')
    assert exchanges(talk, skipped) == []
    assert skipped["unrecognised_files"] + skipped["unreadable_files"] == 1


def test_a_transcript_whose_known_lines_do_not_parse_counts_as_unread(machine):
    talk, skipped = Pi(machine.home, machine.project), Counter()
    talk.prompt("hello")
    write(talk.path, talk.path.read_bytes().replace(b"\n", b"\r"))
    assert (exchanges(talk, skipped), skipped["unrecognised_files"]) == ([], 1)


def test_what_gemini_repeats_after_compaction_counts_once(machine):
    talk = Gemini(machine.home, machine.project)
    talk.prompt("go on")
    talk.compact()
    for prompt in ("go on", "something new", "go on"):
        talk.prompt(prompt)
    assert [each.prompt for each in exchanges(talk)] == ["go on", "something new", "go on"]


def test_geminis_older_files_hold_one_object(machine):
    talk = Gemini(machine.home, machine.project)
    call = {"name": "activate_skill", "args": {"name": "bees"}, "status": "success"}
    messages = [{"id": "1", "type": "user", "content": "hello"}, {"id": "2", "type": "gemini", "toolCalls": [call]}]
    write(talk.path.with_suffix(".json"), {"sessionId": "s", "projectHash": "0", "messages": messages})
    assert summary(talk) == [("hello", [], {("bees", "model")})]


@pytest.mark.parametrize(
    ("writer", "variable", "folder"),
    [
        (Pi, "PI_CODING_AGENT_SESSION_DIR", ".pi/agent/sessions"),
        (Qwen, "QWEN_RUNTIME_DIR", ".qwen"),
        (OpenCode, "XDG_DATA_HOME", ".local/share"),
    ],
)
def test_a_variable_moves_the_transcripts(machine, monkeypatch, writer, variable, folder):
    talk = writer(machine.home, machine.project)
    talk.prompt("hello")
    monkeypatch.setenv(variable, str((machine.home / folder).rename(machine.folder / "moved")))
    assert [each.prompt for each in exchanges(talk)] == ["hello"]


def test_opencodes_database_is_left_as_it_is_and_read_while_in_use(machine):
    talk = OpenCode(machine.home, machine.project)
    talk.prompt('"say \\"hello\\""')
    before = snapshot(talk.path.parent)
    assert [each.prompt for each in exchanges(talk)] == ['say "hello"']
    assert snapshot(talk.path.parent) == before
    with closing(sqlite3.connect(talk.path)) as running:
        running.execute("SELECT * FROM session").fetchall()  # An open reader keeps new rows in the log.
        talk.prompt("again")
        assert [each.prompt for each in exchanges(talk)] == ['say "hello"', "again"]


@pytest.mark.parametrize(("writer", "folder"), [(Pi, ".pi/agent/skills"), (Claude, ".claude/commands")])
def test_reading_a_skill_that_is_a_single_file_is_a_use(machine, skill, writer, folder):
    bees, ants, _ = (
        write(machine.home / folder / f"{name}.md", f"---\nname: {name}\ndescription: Keep {name}.\n---\n")
        for name in ("bees", "ants", "wasps")
    )
    notes = write(skill("moths").with_name("commands.md"), "Notes")
    talk = writer(machine.home, machine.project)
    talk.prompt("hello")
    for path in (bees, notes):
        talk.tool("Read", {"file_path": str(path)})
    talk.tool("Bash", {"command": f"cd {ants.parent} && cat ants.md"})
    usage = machine.json("usage")
    assert [row["name"] for row in usage["skills"]] == ["ants", "bees"] and "wasps" in usage["unused"]


def test_codexs_older_rollouts(machine, skill):
    talk = Codex(machine.home, machine.project)
    calls = [
        ("exec_command", {"cmd": f"sed -n '1,200p' {skill('a')}"}),
        ("shell", {"command": ["bash", "-lc", "cat SKILL.md"], "workdir": str(skill("b").parent)}),
        ("shell_command", {"command": f"cat {machine.codex_skills}/missing/SKILL.md"}),
    ]
    for name, arguments in calls:
        talk.record("event_msg", type="user_message", message=name)
        talk.record("response_item", type="function_call", name=name, call_id=name, arguments=json.dumps(arguments))
    failure = "Exit code: 1\ncat: missing/SKILL.md: No such file"
    talk.record("response_item", type="function_call_output", call_id=name, output=failure)
    assert summary(talk) == [
        ("exec_command", [], {("a", "model")}),
        ("shell", [], {("b", "model")}),
        ("shell_command", [], set()),
    ]
    assert len({each.key for each in exchanges(talk)}) == 3


def test_a_skill_that_claudes_subagent_preloads(machine, skill):
    talk = Claude(machine.home, machine.project)
    talk.record("user", "export them", isSidechain=True)
    texts = [
        "<command-message>bees</command-message>\n<command-name>bees</command-name>\n<skill-format>true</skill-format>",
        f"Base directory for this skill: {skill('bees').parent}\n\nText",
    ]
    talk.record("user", [{"type": "text", "text": text} for text in texts], isMeta=True, isSidechain=True)
    assert summary(talk) == [(None, [], {("bees", "model")})]


def test_a_prompt_typed_while_claude_works(machine):
    skill = add_skill(machine.claude_skills, "clip-trim", "Cut and fade audio clips.")
    talk = Claude(machine.home, machine.project)
    talk.prompt("run the slow job")
    for mode, text in (("task-notification", "it ended"), ("prompt", "use clip-trim to fade the audio clip")):
        talk.record("attachment", attachment={"type": "queued_command", "commandMode": mode, "prompt": text})
    talk.load(skill)
    replay = machine.json("replay")
    assert (replay["prompts"], replay["missed"]) == (2, [])


def test_a_shell_command_that_failed_after_the_read_still_counts(machine, skill):
    talk = Claude(machine.home, machine.project)
    talk.prompt("hello")
    call = {"type": "tool_use", "id": "c", "name": "Bash", "input": {"command": f"cat {skill('a')} b/SKILL.md"}}
    talk.record("assistant", [call])
    talk.record("user", [{"type": "tool_result", "tool_use_id": "c", "is_error": True}])
    assert summary(talk) == [("hello", [], {("a", "model")})]


@pytest.mark.parametrize(
    ("command", "reads", "writes"),
    [
        ("cd a && cat SKILL.md; cd ../b\nhead -5 ./SKILL.md", ["/p/a/SKILL.md", "/p/b/SKILL.md"], []),
        ("(cd '/my skills/a' && /bin/cat SKILL.md 2>/dev/null)", ["/my skills/a/SKILL.md"], []),
        ('nl "$HOME"/my\\ skills/SKILL.md | less', ["/home/me/my skills/SKILL.md"], []),
        (
            "cd a; cat draft.md >> SKILL.md; sed -i.bak s/a/b/ /b/SKILL.md",
            ["/p/a/draft.md"],
            ["/p/a/SKILL.md", "/b/SKILL.md"],
        ),
        ("sed -ne 1,9p a/SKILL.md; sed -e s/a/b/ -i b/SKILL.md", ["/p/a/SKILL.md"], ["/p/b/SKILL.md"]),
        ("cd /a 2>/dev/null && cat SKILL.md", ["/a/SKILL.md"], []),
        ("cat /s/{a,b}/SKILL.md", ["/s/a/SKILL.md", "/s/b/SKILL.md"], []),
        ('D="$HOME/s"; for s in a b; do cat "$D/${s}/SKILL.md"; done', [f"/home/me/s/{s}/SKILL.md" for s in "ab"], []),
        ("cat $UNSET/a/SKILL.md", ["/p/$UNSET/a/SKILL.md"], []),
        ("sed -n '1,80p;120,200p' a/SKILL.md; awk 'NR>4' b/SKILL.md", ["/p/a/SKILL.md", "/p/b/SKILL.md"], []),
        ('rg -n "" a/SKILL.md | more', ["/p/a/SKILL.md"], []),
        ("python3 -c \"import sys; print(open('a/SKILL.md').read())\"", ["/p/a/SKILL.md"], []),
        ('sh -c "cat a/SKILL.md" && echo "done"', ["/p/a/SKILL.md"], []),
        ('node ask.js --prompt "$(cat a/SKILL.md)"', ["/p/a/SKILL.md"], []),
        ("python3 -c \"open('a/SKILL.md', 'w').write('')\"", [], []),
        ("git add a/SKILL.md && concat b/SKILL.md", [], []),
    ],
)
def test_what_a_shell_command_reads_and_writes(monkeypatch, command, reads, writes):
    monkeypatch.setenv("HOME", "/home/me")
    uses = list(skill_files("bash", {"command": command}, "/p"))
    assert [use.path for use in uses if use.is_read] == reads
    assert [use.path for use in uses if not use.is_read] == writes
