"""A skill that the user has switched off in a host's own settings is never a candidate for a hint."""

import pytest
from machine import add_skill, write

from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.workspace.workspace import Workspace

SWITCHES = {
    "gemini": (".gemini/settings.json", {"skills": {"disabled": ["Bees"]}}),
    "qwen": (".qwen/settings.json", {"skills": {"disabled": ["bees"]}}),
    "copilot": (".copilot/settings.json", {"disabledSkills": ["bees"]}),
    "opencode": (".config/opencode/opencode.json", {"permission": {"skill": {"*": "allow", "be*": "deny"}}}),
    "pi": (".pi/agent/settings.json", {"skills": ["!bees"]}),
}


@pytest.mark.parametrize("name", SWITCHES)
def test_the_users_off_switch_holds(machine, name):
    for skill in ("ants", "bees"):
        add_skill(machine.home / ".agents/skills", skill, f"Keep {skill}.")
    file, content = SWITCHES[name]
    write(machine.home / file, content)
    inventory = Workspace(Project(machine.project), save=False).inventory(HOSTS[name])
    assert [skill.name for skill in inventory.candidates] == ["ants"]
    assert inventory.find("bees").visibility == "off"
