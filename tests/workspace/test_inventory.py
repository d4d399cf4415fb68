import shutil

from installers import by_lock, by_plugin
from machine import add_skill, write


def test_a_name_clash_follows_each_host(machine):
    for root in (machine.claude_skills, machine.codex_skills):
        add_skill(root, "deploy", "The personal copy")
    for folder in (".claude", ".agents"):
        add_skill(machine.project / folder / "skills", "deploy", "The project copy")
    used = {host: machine.json("list", "--host", host)["skills"] for host in ("claude", "codex")}
    assert [skill["summary"] for skill in used["claude"]] == ["The personal copy"]
    assert [skill["summary"] for skill in used["codex"]] == ["The project copy"]


def test_a_plugins_prefix_may_be_missing_on_either_side(machine):
    def found(name, origins=None):
        write(machine.profile, {"schema": 1, "active_skills": [name], "origins": origins or {}})
        return machine.json("profile", "show", "--host", "claude")["skills"][0]["installed"]

    plain = by_lock(machine)
    assert found("farm:bees")
    assert not found("farm:bees", {"farm:bees": {"installer": "skills", "source": "other/farm"}})
    shutil.rmtree(plain)
    by_plugin(machine)
    assert found("bees")
    by_plugin(machine, "second")
    assert not found("bees")
