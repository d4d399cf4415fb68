import json
import os

import pytest
from machine import snapshot
from samples import BUG

from skillstack.hook import brief
from skillstack.host_specs import SPECS
from skillstack.hosts.registry import HOSTS


@pytest.mark.parametrize("host", SPECS)
def test_a_skill_is_hinted_once_in_a_conversation(ready, host):
    assert ["bug-hunt" in ready.hook(BUG, host, session=name) for name in "aab"] == [True, False, True]
    assert ready.hook(BUG, host) and ready.hook(BUG, host)  # With no id there is no conversation.


@pytest.mark.parametrize(("source", "forgets"), [("compact", True), ("clear", True), ("resume", False)])
def test_compaction_ends_the_memory(ready, source, forgets):
    ready.hook(BUG, session="a")
    assert bool(ready.start(source=source, session="a")) == forgets
    assert bool(ready.hook(BUG, session="a")) == forgets


@pytest.mark.parametrize(
    ("host", "event", "forgets"),
    [
        ("gemini", {"hook_event_name": "PreCompress", "session_id": "a", "trigger": "manual"}, True),
        # Gemini CLI sends this on every turn, whether or not it compacts.
        ("gemini", {"hook_event_name": "PreCompress", "session_id": "a", "trigger": "auto"}, False),
        # Copilot's preCompact has no name in it.
        ("copilot", {"sessionId": "a", "trigger": "manual"}, True),
        ("copilot", {"sessionId": "a", "trigger": "auto"}, True),
        ("copilot", {"sessionId": "another", "trigger": "auto"}, False),
    ],
)
def test_after_a_compaction_event_the_next_prompt_brings_the_brief_once(ready, host, event, forgets):
    assert "bug-hunt" in (hint := ready.hook(BUG, host, session="a"))
    assert brief.OPENING in (opening := ready.start(host))
    assert ready.context(json.dumps(event | {"cwd": str(ready.project)}).encode(), host) == ""
    assert ready.hook(BUG, host, session="a") == (f"{opening}\n\n{hint}" if forgets else "")
    assert ready.hook(BUG, host, session="a") == ""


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


@pytest.mark.parametrize(("host", "event"), [("gemini", "PreCompress"), ("copilot", "preCompact")])
def test_the_hook_is_installed_for_the_compaction_event(machine, host, event):
    settings = HOSTS[host].hooks.with_ours(None, machine.home / "hooks.json", ["skillstack-hook"])
    assert event in json.loads(settings)["hooks"]
