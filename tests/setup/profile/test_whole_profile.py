import yaml
from generated_transcripts import Claude
from machine import APPLY, ROOT, add_skill, read_json, write


def test_suggest_takes_the_kinds_the_stack_and_what_is_used(library):
    write(library.project / "go.mod", "module example.com/x\n")
    add_skill(library.claude_skills, "golang-style", "Idiomatic Go (golang) code: patterns and best practices.")
    add_skill(library.claude_skills, "python-style", "Idiomatic Python code: patterns and best practices.")
    add_skill(library.claude_skills, "python-testing", "Write unit tests in Python.")
    talk = Claude(library.home, library.project)
    talk.prompt("hello")
    talk.load(library.claude_skills / "chart-maker/SKILL.md")
    result = library.json("profile", "--suggest", "--host", "claude", *APPLY)
    reasons = {row["skill"]: row["reason"] for row in reversed(result["suggestions"])}
    assert reasons["bug-hunt"] == "it is for debugging" and "loaded 1 time" in reasons["chart-maker"]
    assert "go.mod" in reasons["golang-style"] and not {"python-style", "python-testing"} & reasons.keys()
    assert {route["primary"] for route in read_json(library.profile)["routes"]} == reasons.keys()
    assert library.json("recall-check", "--host", "claude")["ok"]
    assert library.json("profile", "--suggest", "--host", "claude", *APPLY)["status"] == "unchanged"


def test_a_suggested_profile_is_small_and_passes_its_own_check(machine):
    for line in (ROOT / "benchmarks/labelled_set/skills.jsonl").read_text(encoding="utf-8").splitlines():
        add_skill(machine.claude_skills, *(yaml.safe_load(line)[key] for key in ("name", "description", "body")))
    result = machine.json("profile", "--suggest", *APPLY)
    assert len(result["profile"]["active_skills"]) == 14
    assert [row["task"] for row in result["recall"]["rows"] if not row["passed"]] == []


def test_a_skill_with_a_one_word_name_passes_too(library):
    add_skill(library.project / ".claude/skills", "tests", "Run this project's suite against the staging ledger.")
    assert library.json("profile", "--suggest", "--host", "claude", *APPLY)["recall"]["summary"]["failed"] == 0
