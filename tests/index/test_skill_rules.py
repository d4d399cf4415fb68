import pytest
from machine import write
from samples import PDF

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
