import shutil

import pytest
from installers import by_plugin
from machine import APPLY, add_skill, snapshot, write
from samples import BEES, BEES_DESCRIPTION

from skillstack.hosts.registry import HOSTS


def test_a_link_is_repaired_after_its_skill_moved(library):
    skill = add_skill(library.claude_skills, "bees", BEES).parent
    library.run("link", "bees", "--host", "codex", *APPLY)
    (library.home / ".gemini/skills").mkdir(parents=True)
    shutil.move(skill, library.home / ".gemini/skills")
    library.run("link", "bees", "--host", "codex", *APPLY)
    assert library.hinted(BEES, "--host", "codex") == ["bees"]
    assert not [path for path in library.home.rglob("bees") if not path.exists()]


@pytest.mark.parametrize("host", [name for name in HOSTS if name != "claude"])
def test_link_gives_a_skill_to_another_agent_and_takes_it_back(machine, host):
    add_skill(machine.claude_skills, "bees", BEES_DESCRIPTION)
    machine.run("profile", "--skill", "bees", *APPLY)
    before = machine.listed("--host", host)
    machine.run("link", "--host", host, *APPLY)
    assert machine.listed("--host", host) == ["bees"]
    assert machine.json("link", "bees", "--host", host, *APPLY)["status"] == "unchanged"
    machine.run("link", "bees", "--remove", *APPLY)
    assert (machine.listed("--host", host), machine.listed("--host", "claude")) == (before, ["bees"])


def test_link_overwrites_nothing_and_removes_only_its_own(machine):
    skill = add_skill(machine.claude_skills, "bees", BEES_DESCRIPTION).parent
    theirs = write(machine.codex_skills / "bees/notes.txt", "mine")
    assert "is taken" in machine.json("link", "bees", "--host", "codex", *APPLY, code=1)["warnings"][0]
    shutil.rmtree(theirs.parent)
    theirs.parent.symlink_to(skill)
    machine.run("link", "bees", "--remove", *APPLY)
    assert theirs.parent.is_symlink()


def test_the_bundled_skill_comes_and_goes(machine):
    machine.claude.mkdir()
    machine.run("link", "skillstack", "--host", "claude", *APPLY)
    assert machine.listed() == ["skillstack"]
    machine.run("link", "skillstack", "--remove", *APPLY)
    assert snapshot(machine.claude) == {}


def test_a_link_follows_a_plugins_update(machine):
    old = by_plugin(machine)
    machine.run("link", "farm:bees", "--host", "codex", *APPLY)
    old.rename(new := old.with_name("2"))
    registry = machine.claude / "plugins/installed_plugins.json"
    write(registry, registry.read_text().replace(str(old), str(new)))
    assert machine.json("link", "farm:bees", "--host", "codex", *APPLY)["status"] == "applied"
    assert (machine.codex_skills / "bees").resolve() == new / "skills/bees"


def test_a_link_within_a_project_whose_skills_folder_is_a_link(machine):
    add_skill(machine.project / ".agents/skills", "bees", BEES_DESCRIPTION)
    (machine.project / "skills").mkdir()
    (machine.project / ".claude").mkdir()
    (machine.project / ".claude/skills").symlink_to("../skills")
    machine.run("link", "bees", "--host", "claude", *APPLY)
    assert machine.listed("--host", "claude") == ["bees"]


def test_all_links_go_where_there_is_no_profile(library):
    add_skill(library.claude_skills, "bees", "Inspect the beehives.")
    library.run("link", "bees", "--host", "codex", *APPLY)
    assert "bees" in library.listed("--host", "codex")
    library.run("link", "--remove", *APPLY)
    assert "bees" not in library.listed("--host", "codex") and "bees" in library.listed("--host", "claude")
