import os

import pytest
from machine import add_skill, write


def test_one_projects_skills_stay_out_of_another(machine):
    other = machine.new_project("other")
    add_skill(machine.project / ".claude/skills", "bee-keeping", "Inspect beehives")
    (machine.project / "src/deep").mkdir(parents=True)
    machine.run("index", "build", "--root", machine.project / ".claude/skills")
    assert machine.listed(cwd=machine.project / "src/deep") == ["bee-keeping"]
    assert machine.listed(cwd=other) == []
    assert machine.json("search", "beehives", cwd=other)["results"] == []


def test_roots_are_remembered_until_forgotten(machine):
    root = machine.folder / "extra"
    add_skill(root, "bee-keeping", "Inspect beehives for mites and mark the queen")
    machine.run("index", "build", "--root", root)
    for host in ("codex", "claude"):
        assert "Read its file" in machine.json("route", "inspect the beehives for mites", "--host", host)["hint"]
    machine.run("index", "build", "--forget-root", root)
    assert machine.listed() == []
    assert machine.error("index", "build", "--forget-root", root)["code"] == "unknown_root"


def test_roots_from_the_environment_and_the_config(machine):
    add_skill(machine.folder / "a", "from-variable", "One")
    add_skill(machine.folder / "b", "from-config", "Two")
    os.environ["SKILLSTACK_ROOTS"] = str(machine.folder / "a")
    write(machine.config, f"roots = ['{machine.folder / 'b'}']\n")
    assert machine.listed() == ["from-config", "from-variable"]


@pytest.mark.parametrize(("variable", "host"), [("CODEX_HOME", "codex"), ("CLAUDE_CONFIG_DIR", "claude")])
def test_moved_host_folders(machine, variable, host):
    os.environ[variable] = str(machine.folder / "moved")
    add_skill(machine.folder / "moved/skills", "moved", "It lives elsewhere")
    assert machine.listed("--host", host) == ["moved"]


@pytest.mark.parametrize("folder", [".hermes", ".gemini", ".cursor", ".config/opencode", ".copilot"])
def test_other_agents_skills_are_found_but_not_hinted(machine, folder):
    add_skill(machine.home / folder / "skills", "bee-keeping", "Inspect beehives for mites")
    assert machine.json("search", "beehives")["results"][0]["name"] == "bee-keeping"
    assert machine.json("audit")["skills"] == 1
    assert machine.hinted("inspect the beehives for mites", "--host", "codex") == []
