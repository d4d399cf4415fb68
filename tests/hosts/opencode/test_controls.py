import pytest
from machine import APPLY, read_json, write

from skillstack.hosts.opencode import config
from skillstack.project import Project

OWN, TEAM, USER = "project/.opencode/opencode.json", "project/opencode.json", "home/.config/opencode/opencode.json"


@pytest.fixture
def hooked(profiled):
    profiled.run("hook", "install", "--host", "opencode", *APPLY)
    return profiled


def focus_on(machine, **options):
    return machine.json("focus", "on", "--host", "opencode", *APPLY, **options)


def drift(machine):
    return [fault["code"] for fault in machine.json("focus", "status", "--host", "opencode")["hosts"][0]["drift"]]


def action_for(machine, name):
    rules = config.skill_rules(config.layers(Project.at(machine.project)))
    return [rule.action for rule in rules if rule.pattern in ("*", name)][-1]


@pytest.mark.parametrize("place", [OWN, TEAM, USER])
@pytest.mark.parametrize(
    "permission",
    ["ask", {"skill": "ask"}, {"skill": "allow", "*": "ask"}, {"skill": {"docker-images": "allow", "*": "ask"}}],
)
def test_focus_comes_after_the_users_rules_and_keeps_them(hooked, place, permission):
    path = write(hooked.folder / place, {"permission": permission})
    focus_on(hooked)
    assert (action_for(hooked, "docker-images"), action_for(hooked, "api-docs")) == ("deny", "ask")
    assert drift(hooked) == []
    write(path, read_json(path) | {"model": "other"})
    hooked.run("focus", "off", *APPLY)
    assert read_json(path) == {"permission": permission, "model": "other"}


def test_a_rule_that_is_added_later_is_drift(hooked):
    focus_on(hooked)
    content = read_json(path := hooked.folder / OWN)
    content["permission"]["*"] = "allow"
    write(path, content)
    assert drift(hooked) == ["focus_drift"]
    focus_on(hooked)
    assert drift(hooked) == [] and action_for(hooked, "docker-images") == "deny"


def test_a_rule_that_focus_cannot_come_after_is_named(hooked):
    focus_on(hooked)
    path = write(hooked.folder / TEAM, {"agent": {"build": {"permission": {"skill": {"pdf-*": "allow"}}}}})
    assert f"{path} comes after those of focus, so OpenCode still lists pdf-tools." in focus_on(hooked)["warnings"][0]
    write(path, {"agent": {"build": {"permission": "allow"}}})
    assert drift(hooked) == ["focus_broken"]
    assert str(path) in focus_on(hooked, code=1)["error"]["message"]


def test_a_repositorys_agent_file_is_not_read_through_a_link_to_a_private_file(machine):
    text = "---\npermission:\n  skill: deny\n---\n"
    path = write(machine.project / ".opencode/agent/build.md", text)
    assert action_for(machine, "bees") == "deny"
    path.unlink()
    path.symlink_to(write(machine.home / "private.md", text))
    assert "deny" not in str(config.layers(Project.at(machine.project)))
