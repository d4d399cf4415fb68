"""Generated layouts of skills and settings: `list --host` must equal what the real agent sends to its model."""

import os
import re
from pathlib import Path

import pytest
import real_hosts
from agent_layouts import AgentLayout
from layouts import Layout
from machine import APPLY, add_skill, write

from skillstack.host_specs import SPECS

SEEDS = range(*map(int, os.environ.get("SKILLSTACK_LAYOUTS", "2").split("-")))  # A count, or a range such as 2-10.


@pytest.mark.parametrize("seed", SEEDS)
def test_we_list_what_the_agent_sends(machine, monkeypatch, host, seed):
    has_own_layout = hasattr(AgentLayout, f"_{host}")
    layout = AgentLayout(machine, seed, host) if has_own_layout else Layout(machine, seed)
    variables = layout.variables if has_own_layout else {}
    request = real_hosts.model_requests(host, machine.home, layout.cwd, "hello", variables=variables)[0]
    for name, value in variables.items():
        monkeypatch.setenv(name, value)
    ours = {skill["name"]: skill for skill in machine.json("list", "--host", host, cwd=layout.cwd)["skills"]}
    theirs = {name for name in real_hosts.names_in(request) if "gen-" in name}
    assert {name for name in ours if "gen-" in name} == theirs, f"{SPECS[host].title} in {layout.cwd}, with {variables}"
    assert theirs or has_own_layout  # An agent's own switches can turn all skills off.
    if has_own_layout and layout.rival in ours:  # Each copy of this skill has another description.
        sent = re.findall(rf"<name>\s*{layout.rival}\s*</name>\s*<description>\s*(gen-\d+)", request)
        assert sent == [ours[layout.rival]["summary"]]


@pytest.mark.parametrize("host", ["copilot", "opencode"], indirect=True)
def test_in_a_folder_of_the_home_without_git(machine, host):
    for owner in (".agents", ".claude", ".github", "work/.agents"):
        add_skill(machine.home / owner / "skills", f"gen-{owner.replace('/', '').replace('.', '')}", owner)
    write(machine.home / "opencode.json", {"permission": {"skill": {"gen-agents": "deny"}}})
    request = real_hosts.model_requests(host, machine.home, machine.home / "work", "hello")[0]
    theirs = {name for name in real_hosts.names_in(request) if "gen-" in name}
    assert theirs and set(machine.listed("--host", host, cwd=machine.home / "work")) == theirs


@pytest.mark.parametrize("host", ["pi"], indirect=True)
def test_a_package_in_npms_global_folder(machine, host):
    prefix = machine.home / "npm"
    add_skill(prefix / "lib/node_modules/kit/skills", "bees", "Keep bees.")
    write(prefix / "lib/node_modules/kit/package.json", {"name": "kit", "version": "1.0.0"})
    write(machine.home / ".pi/agent/settings.json", {"packages": ["npm:kit"]})
    write(prefix / "bin/pi", "").chmod(0o755)
    os.environ["PATH"] += f"{os.pathsep}{prefix}/bin"
    if not Path(real_hosts.NODE).with_name("npm").exists():
        pytest.skip("Pi asks npm for its global folder, and this Node has no npm")
    variables = {"npm_config_prefix": str(prefix)}
    request = real_hosts.model_requests(host, machine.home, machine.project, "hello", variables=variables)[0]
    assert set(machine.listed("--host", host)) == real_hosts.names_in(request) == {"bees"}


@pytest.mark.parametrize("host", ["gemini"], indirect=True)
def test_a_folder_that_gemini_is_told_not_to_trust(machine, host):
    """Without a terminal, Gemini CLI takes no prompt in such a folder. So this asks its own command for the list."""
    for root, name in ((machine.codex_skills, "ants"), (machine.project / ".agents/skills", "bees")):
        add_skill(root, name, f"Keep {name}.")
    write(machine.project / ".gemini/settings.json", {"skills": {"disabled": ["ants"]}})
    answers = f'{{"{machine.folder}": "TRUST_FOLDER", /* A clone. */ "{machine.project}": "DO_NOT_TRUST"}}'
    write(machine.home / ".gemini/trustedFolders.json", answers)
    variables = {"GEMINI_CLI_TRUST_WORKSPACE": ""}
    said = real_hosts.manage(host, machine.home, machine.project, "skills", "list", variables=variables)
    assert machine.listed("--host", host) == re.findall(r"(?m)^(\S+) \[Enabled\]", said) == ["ants"]


@pytest.mark.parametrize("host", ["gemini", "qwen", "copilot", "pi"], indirect=True)
def test_disable_reaches_a_skill_that_the_agents_installer_put_in_place(machine, host):
    kit = machine.folder / "kit"
    for name in ("ants", "bees"):
        add_skill(kit / "skills", name, f"Keep {name}.")
    manifest, *command = {
        "copilot": ("plugin.json", "plugin", "install"),
        "pi": ("package.json", "install"),
    }.get(host, (f"{host}-extension.json", "extensions", "install", "--consent"))
    write(kit / manifest, {"name": "kit", "version": "1.0.0"})
    real_hosts.manage(host, machine.home, machine.project, *command, str(kit))
    ants, bees = sorted(machine.listed("--host", host, "--pack", "kit"))
    machine.run("disable", bees, "--host", host, *APPLY)
    request = real_hosts.model_requests(host, machine.home, machine.project, "hello")[0]
    assert real_hosts.names_in(request) & {ants, bees} == {ants}
