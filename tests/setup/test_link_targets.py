"""Where `link` aims its links, and which of them `--remove` takes away."""

import os

import pytest
from machine import APPLY, add_skill


def test_a_projects_link_is_relative(machine):
    add_skill(machine.project / ".agents/skills", "bees", "Inspect beehives.")
    machine.run("link", "bees", "--host", "claude", *APPLY)
    assert os.readlink(machine.project / ".claude/skills/bees") == "../../.agents/skills/bees"


@pytest.mark.parametrize("was_aimed_elsewhere", [False, True])
def test_a_link_is_removed_only_if_it_still_leads_where_we_aimed_it(machine, was_aimed_elsewhere):
    add_skill(machine.codex_skills, "bees", "Inspect beehives.")
    machine.run("link", "bees", "--host", "claude", *APPLY)
    link = machine.claude_skills / "bees"
    if was_aimed_elsewhere:
        link.unlink()
        link.symlink_to(add_skill(machine.home / "mine", "bees", "Inspect my own beehives.").parent)
    machine.run("link", "bees", "--remove", *APPLY)
    assert link.is_symlink() == was_aimed_elsewhere
