"""Generated layouts of skills and settings: `list --host` must equal what the real agent sends to its model."""

import os
import re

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
