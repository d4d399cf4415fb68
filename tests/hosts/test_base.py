"""What every row of the table of hosts must do."""

from pathlib import Path

import pytest
from machine import APPLY, ROOT, add_skill, hosts_with, snapshot
from samples import BEES

from skillstack.files import schema
from skillstack.host_specs import SPECS
from skillstack.hosts.registry import HOSTS
from skillstack.project import Project

every_host = pytest.mark.parametrize("name", SPECS)


def user_root(name):
    return Path(next(root.path for root in HOSTS[name].skills.library_roots() if root.origin == "user"))


def users_files(machine):
    ours = (str(machine.home / ".cache"), str(machine.home / ".local"))
    found = snapshot(machine.folder).items()
    return {path: data for path, data in found if data and not path.startswith(ours) and "skill-index" not in path}


@pytest.mark.parametrize("name", hosts_with("hooks"))
@pytest.mark.parametrize("scope", ["user", "project"])
def test_install_get_a_hint_and_uninstall_to_the_byte(machine, name, scope):
    path = add_skill(user_root(name), "bees", BEES)
    before = users_files(machine)
    machine.run("hook", "install", "--host", name, "--scope", scope, *APPLY)
    (state,) = machine.json("hook", "status", "--host", name)["hosts"]
    assert state["installed"]
    hint = machine.hook(BEES, name, command=state["handlers"][0]["command"])
    assert str(path) in hint and hint == machine.json("route", BEES, "--host", name)["hint"]
    assert machine.json("hook", "install", "--host", name, "--scope", scope, *APPLY)["status"] == "unchanged"
    machine.run("hook", "uninstall", *APPLY)
    assert users_files(machine) == before


@every_host
def test_the_manual_names_it(name):
    for page in ("README.md", "docs/agents.md", "docs/commands.md"):
        assert f"`{name}`" in (ROOT / page).read_text(), page


@every_host
def test_a_projects_skills_stay_in_it(machine, name):
    roots = HOSTS[name].skills.project_roots(Project.at(machine.project))
    assert {Path(root.path).relative_to(machine.project).parts[0] for root in roots} <= {*SPECS[name].project_folders}
    machine.trust(name)
    add_skill(Path(roots[0].path), "bees", BEES)
    assert machine.listed("--host", name) == ["bees"]
    assert machine.listed("--host", name, cwd=machine.new_project("other")) == []


@every_host
def test_only_skills_are_required(machine, monkeypatch, name):
    for part in ("hooks", "controls", "transcripts", "switch"):
        monkeypatch.setattr(HOSTS[name], part, None)
    add_skill(user_root(name), "bees", BEES)
    machine.run("profile", "--skill", "bees", "--host", name, *APPLY)
    assert machine.hinted(BEES, "--host", name) == ["bees"]
    schema.validate(machine.json("route", BEES, "--host", name), "route", "route")
    assert machine.error("hook", "install", "--host", name)["code"] == "no_hooks"
    assert machine.error("focus", "on", "--host", name)["code"] == "no_controls"
    assert machine.json("disable", "bees", "--host", name)["skills"][0]["unsupported"]
    assert "no_hooks" in [finding["code"] for finding in machine.json("doctor", "--host", name, code=1)["findings"]]
    for command in (
        ["audit"],
        ["hook", "status"],
        ["hook", "uninstall"],
        ["focus", "status"],
        ["focus", "off"],
        ["usage"],
        ["replay"],
    ):
        machine.run(*command, "--host", name)
