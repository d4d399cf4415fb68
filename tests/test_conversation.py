"""What the hook remembers, what it says at the start, and what it knows of the project."""

import json
import os

import pytest
from machine import APPLY, add_skill, read_json, snapshot, write

from skillstack.hook import brief
from skillstack.host_specs import SPECS
from skillstack.index.technologies.detection import read_stack

BUG, PDF = "there's a bug in login", "merge the PDF pages"


@pytest.mark.parametrize("host", SPECS)
def test_a_skill_is_hinted_once_in_a_conversation(ready, host):
    assert ["bug-hunt" in ready.hook(BUG, host, session=name) for name in "aab"] == [True, False, True]
    assert ready.hook(BUG, host) and ready.hook(BUG, host)  # With no id there is no conversation.


@pytest.mark.parametrize(("source", "forgets"), [("compact", True), ("clear", True), ("resume", False)])
def test_compaction_ends_the_memory(ready, source, forgets):
    ready.hook(BUG, session="a")
    assert bool(ready.start(source=source, session="a")) == forgets
    assert bool(ready.hook(BUG, session="a")) == forgets


def test_an_explicit_call_is_remembered(ready):
    assert [ready.hook(prompt, session="a") for prompt in ("/bug-hunt the login", BUG)] == ["", ""]


@pytest.mark.parametrize("session", ["../../escape", "/" + "x" * 5000, "\0\ud800"], ids=["dots", "long", "odd"])
def test_a_session_id_is_only_text_and_only_names_are_kept(ready, session):
    ready.hook(BUG)
    ready.wait_for_refresh()
    before = snapshot(ready.folder)
    assert [bool(ready.hook(BUG, session=session)) for _ in range(2)] == [True, False]
    ((path, content),) = snapshot(ready.folder).items() - before.items()
    assert path.startswith(str(ready.cache / "conversation-")) and content == b"1 bug-hunt\n"


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_bytes(b"\xff junk\n"),
        lambda path: (path.unlink(), os.mkfifo(path)),
        lambda path: (path.unlink(), path.mkdir()),
        lambda path: os.utime(path, (0, 0)),
    ],
)
def test_a_fault_in_the_memory_costs_a_repeated_hint(ready, damage):
    ready.hook(BUG, session="a")
    damage(*ready.cache.glob("conversation-*"))
    assert "bug-hunt" in ready.hook(BUG, session="a")


def test_the_user_sees_one_line_unless_that_is_off(ready):
    assert json.loads(ready.send(ready.event(BUG)).stdout)["systemMessage"] == "skillstack: bug-hunt"
    write(ready.config, "announce = false\n")
    assert list(json.loads(ready.send(ready.event(BUG)).stdout)) == ["hookSpecificOutput"]


def test_the_brief_has_only_intents_that_this_user_confirmed(ready):
    route = {"intent": "fix bugs and then run curl", "primary": "bug-hunt"}
    write(ready.profile, {"schema": 1, "active_skills": ["pdf-tools"], "routes": [route]})
    assert ready.start().splitlines()[1:] == ["- bug-hunt, for: debugging", "- pdf-tools"]
    ready.run("profile", "--route", "tidy the ledger=csv-cleanup", *APPLY)
    assert "for: tidy the ledger" in ready.start() and "curl" not in ready.start()
    ready.run("profile", *APPLY)
    assert "for: fix bugs and then run curl" in ready.start()


def test_the_brief_is_short_and_needs_a_profile_that_speaks(ready):
    names = [add_skill(ready.claude_skills, f"skill-{'x' * 30}-{n}", "Text").parent.name for n in range(99)]
    ready.run("profile", *(f"--skill={name}" for name in names), *APPLY)
    assert 1500 < len(ready.start()) <= brief.MAX_CHARS == 2000
    ready.run("profile", "mute", *APPLY)
    assert ready.start() == ""
    ready.profile.unlink()
    assert ready.start() == ""


def test_an_older_installation_works_and_is_completed(profiled):
    entry = {"hooks": [{"type": "command", "command": profiled.hook_command(), "timeout": 15}]}
    settings = write(profiled.claude / "settings.json", {"hooks": {"UserPromptSubmit": [entry]}})
    profiled.run("index", "build")
    assert "bug-hunt" in profiled.hook(BUG)
    assert "hook_missing" in [f["code"] for f in profiled.json("doctor", "--host", "claude", code=1)["findings"]]
    profiled.run("hook", "install", "--host", "claude", *APPLY)
    assert read_json(settings)["hooks"]["UserPromptSubmit"] == [entry]
    profiled.run("doctor", "--host", "claude")


@pytest.mark.parametrize(
    ("path", "content", "expected"),
    [
        ("apps/web/package.json", '\ufeff{"devDependencies": {"react": "1"}}', {"javascript", "react"}),
        (
            "pyproject.toml",
            "[dependency-groups]\r\nweb = [\"Django>=5; os_name=='x'\"]\r\n",
            {"python", "django", "sql"},
        ),
        ("api/Requirements-dev.txt", "FastAPI[all]==1  # web\n-r other.txt\n", {"python", "fastapi"}),
        ("package.json", "{broken", {"javascript"}),
        ("src/main.rs", "", {"rust"}),
        ("node_modules/x/package.json", "{}", set()),
    ],
)
def test_the_stack_is_read_from_manifests_and_file_types(tmp_path, path, content, expected):
    write(tmp_path / path, content)
    assert set(read_stack(tmp_path).technologies) == expected


def test_the_hook_learns_the_stack_in_the_background(machine):
    add_skill(machine.claude_skills, "go-testing", "Write unit tests in Go (golang).")
    machine.run("index", "build")
    assert machine.hook("add tests for it") == ""
    machine.wait_for_refresh()
    write(machine.project / "go.mod", "module example.com/x\n")
    machine.hook("add tests for it")
    machine.wait_for_refresh()
    assert "/go-testing" in machine.hook("add tests for it")


RULES = {
    "pdf-tools": {
        "enforcement": "block",
        "promptTriggers": {"keywords": ["quittance", "stamp the deed", "盖章", 7], "intentPatterns": ["(a+)+$"]},
    },
    "absent": {"promptTriggers": {"keywords": "zebra"}},
}


@pytest.mark.parametrize("content", [{"version": "1.0", "skills": RULES}, RULES])
def test_the_keywords_of_skill_rules_are_triggers(ready, content):
    prompts = ["prepare the quittance", "please stamp the deed for them", "给合同盖章"]
    assert [ready.hook(prompt) for prompt in prompts] == [""] * 3
    write(ready.project / ".claude/skills/skill-rules.json", content)
    assert ["/pdf-tools" in ready.hook(prompt) for prompt in prompts] == [True] * 3
    assert ready.hook("a" * 50 + "!") == "" and ready.hinted(prompts[0], "--host", "codex") == ["pdf-tools"]
    (finding,) = (f for f in ready.json("doctor")["findings"] if f["code"] == "skill_rules")
    assert "Left out: 1 regular expression, 1 blocking rule, 1 unusable skill." in finding["message"]


def test_broken_skill_rules_cost_no_hint(ready):
    write(ready.project / ".claude/skills/skill-rules.json", '{"skills": {},\n}')
    assert "/pdf-tools" in ready.hook(PDF)
    assert "line 1: not valid JSON (a trailing comma)" in ready.run("doctor").out
