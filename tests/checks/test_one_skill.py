from findings import findings
from machine import APPLY, add_skill, write
from samples import BEES_AT_LENGTH


def test_doctor_explains_one_skill_for_each_host(ready):
    def verdicts(name):
        return [(f["host"], f["code"]) for f in findings(ready, "doctor", name) if f["severity"] != "ok"]

    assert verdicts("pdf-tools") == []
    add_skill(ready.claude_skills, "bees", BEES_AT_LENGTH)
    assert verdicts("bees") == [("codex", "not_on_host")]
    ready.run("disable", "pdf-tools", "--host", "codex", *APPLY)
    ready.run("focus", "on", *APPLY)
    assert verdicts("pdf-tools") == [("codex", "disabled"), ("claude", "hidden_by_focus")]
    assert ready.error("doctor", "pdf-tols")["fix"] == "Did you mean pdf-tools?"


def test_doctor_names_another_stack_as_the_cause(ready):
    write(ready.project / "go.mod", "module example.com/x\n")
    add_skill(ready.claude_skills, "django-patterns", "Django patterns for models and views.")
    findings = ready.json("doctor", "django-patterns", "--host", "claude")["findings"]
    assert "It is for django" in next(f["message"] for f in findings if f["code"] == "other_stack")
