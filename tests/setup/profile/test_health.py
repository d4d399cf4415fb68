from machine import add_skill, read_json, write


def test_a_missing_skill_is_reported_and_skipped(profiled):
    data = read_json(profiled.profile)
    data["routes"].insert(0, {"intent": "write release notes quickly", "primary": "teammates-skill"})
    write(profiled.profile, data)
    assert [p["code"] for p in profiled.json("profile", "check", code=1)["findings"]] == ["skill_not_installed"]
    assert "not installed" in profiled.run("profile", "show").out
    assert profiled.hinted("write release notes quickly") == ["release-notes"]


def test_a_skill_of_the_other_host_is_not_called_uninstalled(machine):
    add_skill(machine.codex_skills, "bees", "Inspect beehives.")
    write(machine.profile, {"schema": 1, "active_skills": ["bees"]})
    (state,) = machine.json("profile", "show", "--host", "claude")["skills"]
    assert (state["installed"], state["hosts"]) == (True, [])


def test_the_skills_that_one_host_lacks_are_named_together(profiled):
    for name in ("bees", "wasps"):
        add_skill(profiled.claude_skills, name, f"Inspect the nests of {name}.")
    write(profiled.profile, {"schema": 1, "active_skills": ["bees", "wasps"]})
    assert "Codex does not have bees, wasps." in profiled.run("doctor", code=1).out
    assert "`skillstack link --host codex --apply`" in profiled.run("profile", "check").out
    profiled.run("link", "--host", "codex", "--apply", "--yes")
    assert not profiled.json("profile", "check")["findings"]
