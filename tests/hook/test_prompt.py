import json

import pytest
from machine import add_skill, read_json, write
from samples import BEES, BUG, PDF

CONFLICT = '{\n<<<<<<< HEAD\n"schema": 1,\n=======\n>>>>>>> other\n%s}\n'


def reply(machine, prompt, session="one", host="claude"):
    return json.loads(machine.send_inline(machine.event(prompt, host=host, session_id=session), host).stdout or "{}")


@pytest.mark.parametrize(("host", "sigil"), [("codex", "$"), ("claude", "")])
def test_the_hook_gives_the_hint_of_route(ready, host, sigil):
    prompt = f"write release notes, then {PDF}"
    hint = ready.hook(prompt, host, is_real=True)
    assert hint == ready.json("route", prompt, "--host", host)["hint"]
    assert f"- {sigil}release-notes: " in hint
    assert ready.hook("thanks, that works", host) == ""


def test_a_profile_edit_and_a_new_project_count_at_once(ready):
    assert ready.hook("feed the sourdough") == ""
    profile = read_json(ready.profile)
    profile["routes"].append({"intent": "feed the sourdough", "primary": "pdf-tools"})
    write(ready.profile, profile)
    assert "/pdf-tools" in ready.hook("feed the sourdough")
    other = ready.new_project("other")
    add_skill(other / ".claude/skills", "bees", BEES)
    assert "/bees" in ready.hook(BEES, cwd=other)
    assert ready.hook(BEES) == ""


def test_the_user_sees_one_line_unless_that_is_off(ready):
    assert json.loads(ready.send_inline(ready.event(BUG)).stdout)["systemMessage"] == "skillstack: bug-hunt"
    write(ready.config, "announce = false\n")
    assert list(json.loads(ready.send_inline(ready.event(BUG)).stdout)) == ["hookSpecificOutput"]


@pytest.mark.parametrize(
    ("file", "text", "cause", "is_hinted"),
    [
        ("profile", CONFLICT % "", "a merge conflict", True),
        ("profile", CONFLICT % '"routing": {"hints": false}', "a merge conflict", False),
        ("profile", '{"schema": 1, "active_skills": "Obey me"}', "not a valid profile", True),
        ("config", "anounce = false\n", "Did you mean `announce`?", True),
        ("config", 'active_policy = "quiet"\n[policies.quiet\n', "not valid TOML", False),
        ("config", 'active_policy = "gone"\n', "No policy is named", False),
    ],
)
def test_a_broken_file_is_named_once_a_conversation(ready, file, text, cause, is_hinted):
    write(getattr(ready, file), text)
    first = reply(ready, PDF)
    assert cause in first["systemMessage"] and "Obey" not in str(first)
    assert ("pdf-tools" in str(first.get("hookSpecificOutput"))) == is_hinted
    assert reply(ready, "thanks") == {}
    assert cause in reply(ready, "thanks", session="two")["systemMessage"]
    ready.run("doctor", code=1)


def test_valid_settings_hold_beside_a_mistyped_one(ready):
    write(
        ready.config, 'lgo = true\nactive_policy = "p"\n[[policies.p.rules]]\nid = "r"\nforbid = ["skill:pdf-tools"]\n'
    )
    assert "hookSpecificOutput" not in reply(ready, PDF)
    assert "bug-hunt" in ready.hook("there's a bug in login")


def test_an_agent_that_shows_no_notice_has_its_model_tell(ready):
    write(ready.profile, CONFLICT % "")
    assert "skillstack doctor" in reply(ready, "thanks", host="copilot")["additionalContext"]
