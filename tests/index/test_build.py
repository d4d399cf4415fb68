import shutil

from machine import add_skill


def test_refresh_reads_only_what_changed(machine):
    for name in ("one", "two", "three"):
        add_skill(machine.claude_skills, name, f"Skill number {name}")
    assert machine.json("index", "status")["status"] == "missing"
    assert [machine.json("index", "build")["parsed"] for _ in range(2)] == [3, 0]
    edited = add_skill(machine.claude_skills, "one", "Edited")
    added = add_skill(machine.claude_skills, "four", "New")
    shutil.rmtree(machine.claude_skills / "two")
    status = machine.json("index", "status")
    assert (status["status"], status["new"], status["changed"]) == ("stale", [str(added)], [str(edited)])
    assert status["missing"] == [str(machine.claude_skills / "two" / "SKILL.md")]
    assert machine.json("index", "build")["parsed"] == 2
    assert machine.json("index", "status")["status"] == "fresh"
