"""The hook and focus on the real programs, where an agent does something of its own with a prompt or a list."""

import os
import re
import sys
from pathlib import Path

import pytest
import real_hosts
from generated import write_library
from machine import APPLY, add_skill, hosts_with, read_json, write
from samples import BEES, DOCKER

from skillstack.store import cache_files

HINT = "relevant to the request"


def on(*names):
    return pytest.mark.parametrize("host", names, indirect=True)


def requests(machine, host, prompt="hello", *arguments, calls=()):
    return real_hosts.model_requests(host, machine.home, machine.project, prompt, *arguments, calls=calls)


def prepare(machine, host, *focus):
    machine.run("hook", "install", "--host", host, *APPLY)
    machine.trust(host)
    if focus:
        return machine.json("focus", *focus, "--host", host, *APPLY)["hosts"][0]


def listed(request):
    return set(re.findall(r"<skill>\s*<name>\s*(.*?)\s*</name>", request))


@on(*hosts_with("hooks"))
def test_a_hook_that_starts_from_the_home_runs(profiled, host, monkeypatch):
    (environment := profiled.home / "my tools").symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(environment / os.path.relpath(sys.executable, sys.prefix)))
    prepare(profiled, host)
    assert HINT in requests(profiled, host, DOCKER)[0]


@on("gemini", "qwen", "pi")
def test_an_attached_file_is_not_routed(profiled, host):
    def hinted(prompt):
        request = requests(profiled, host, *((prompt, "@input.txt") if host == "pi" else (f"{prompt} @input.txt",)))[0]
        assert DOCKER in request
        return re.findall(rf"{HINT}.*\n- /?([\w-]+)", request)

    write(profiled.project / "input.txt", DOCKER)
    prepare(profiled, host)
    assert hinted("summarise") == []
    assert hinted("merge the PDF pages named in") == ["pdf-tools"]


@on("opencode")
@pytest.mark.parametrize("name", ["bees", "ship"])
def test_the_text_of_a_called_skill_or_command_is_not_routed(profiled, host, name):
    add_skill(profiled.codex_skills, "bees", BEES, DOCKER)
    write(profiled.project / ".opencode/commands/ship.md", DOCKER)
    prepare(profiled, host)
    request = requests(profiled, host, "now", "--command", name)[0]
    assert DOCKER in request and "This project prefers" in request and HINT not in request


@on("opencode")
def test_a_skill_that_the_chosen_agent_denies_is_not_hinted(profiled, host):
    write(profiled.project / "opencode.json", {"agent": {"plan": {"permission": {"skill": {"docker-*": "deny"}}}}})
    tidy = "---\nmode: primary\npermission:\n  skill:\n    docker-images: deny\n---\nTidy up."
    write(profiled.project / ".opencode/agents/tidy.md", tidy)
    prepare(profiled, host)
    for agent, is_allowed in (("plan", False), ("tidy", False), ("build", True)):
        request = requests(profiled, host, DOCKER, "--agent", agent)[0]
        assert ("docker-images" in listed(request)) == (HINT in request) == is_allowed, agent


@on("opencode")
def test_with_build_disabled_the_rules_of_plan_hold(library, host):
    plan = {"permission": {"skill": {"docker-*": "deny"}}}
    write(library.project / "opencode.json", {"agent": {"build": {"disable": True}, "plan": plan}})
    for names in (listed(requests(library, host)[0]), library.listed("--host", host)):
        assert "pdf-tools" in names and "docker-images" not in names


@on("qwen")
def test_qwen_loads_an_agent_plugin_and_is_strict_about_its_names(machine, host):
    kit = machine.folder / "kit"
    schema = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
    write(kit / "plugin.json", {"$schema": schema, "name": "kit", "version": "1.0.0"})
    add_skill(kit / "skills", "bees", BEES)
    add_skill(kit / "skills", "wasps", "Remove a nest of wasps.").parent.rename(kit / "skills/hornets")
    real_hosts.manage(host, machine.home, machine.project, "extensions", "install", str(kit), "--consent")
    sent = [name for name in listed(requests(machine, host)[0]) if name.startswith("kit:")]
    assert sent == machine.listed("--host", host) == ["kit:bees"]


@on("copilot")
def test_copilot_runs_claude_codes_hook_to_no_effect(profiled, host):
    write(profiled.config, "log = true\n")
    profiled.run("hook", "install", "--host", "claude", "--scope", "project", *APPLY)
    settings = profiled.project / ".claude/settings.local.json"
    write(settings, settings.read_text().replace("; exit 0", f"; touch {profiled.folder}/ran; exit 0"))
    prepare(profiled, host)
    assert requests(profiled, host, DOCKER)[0].count(HINT) == 1
    assert (profiled.folder / "ran").exists()
    log = Path(cache_files.log())
    assert re.findall(r'"host": ?"(\w+)"', log.read_text()) == ["copilot"]


@on("codex", "copilot")
def test_the_brief_has_the_path_of_each_skill_that_the_list_leaves_out(machine, host):
    skills = write_library(machine.codex_skills, 1004, body_words=30)
    (own_folder := machine.home / f".{host}/skills").mkdir(parents=True)
    for folder in sorted(machine.codex_skills.iterdir())[::3]:
        folder.rename(own_folder / folder.name)
    chosen = sorted(skill.name for skill in skills)[50::100]
    prepare(machine, host)
    machine.run("profile", "--host", host, *(f"--skill={name}" for name in chosen), *APPLY)
    request = requests(machine, host)[0]
    brief = re.search(r"This project prefers.*(\n- .*)+", request)[0]
    missing = {name for name in chosen if name not in request.replace(brief, "")}
    assert missing and missing <= {name for name in chosen if f"{name} (read {machine.home}" in brief} < set(chosen)


@on("claude")
def test_a_subagent_still_preloads_a_skill_under_focus(profiled, host):
    add_skill(profiled.claude_skills, "bees", BEES, "Smoke the hive first.")
    write(profiled.claude / "agents/keeper.md", "---\nname: keeper\ndescription: Bees\nskills: [bees]\n---\nWork.\n")
    prepare(profiled, host, "on", "--hide")
    task = {"description": "look", "prompt": "look around", "subagent_type": "keeper", "run_in_background": False}
    sent = requests(profiled, host, "delegate", "--allowedTools", "Agent", calls=[["Agent", task]])
    assert any("Smoke the hive" in request for request in sent)


@on("gemini", "qwen")
def test_under_focus_a_subagent_gets_the_other_names(profiled, host):
    call = ["invoke_agent", {"agent_name": "generalist", "prompt": "look around"}]
    later = [["complete_task", {"result": "done", "response": "done"}]]
    if host == "qwen":
        task = {"description": "look", "prompt": "look around", "subagent_type": "general-purpose"}
        call, later = ["agent", task | {"run_in_background": False}], []
    prepare(profiled, host, "on")
    sent = requests(profiled, host, "pass this on", "--approval-mode=yolo", calls=[call, *later])
    own = next(request for request in sent if "look around" in request and "pass this on" not in request)
    for request in (sent[0], own):
        assert request.count("## Other installed skills") == 1 and "docker-images" in request


@on("claude", "gemini", "qwen", "opencode", "pi")
@pytest.mark.parametrize("flags", [[], ["--hide"]])
def test_under_focus_a_skill_that_we_do_not_know_stays_listed(profiled, host, flags):
    prepare(profiled, host, "on", *flags)
    # Pi's hook names the skills to hide anew for each prompt, so there only a flag can add one that we do not know.
    usual = profiled.claude_skills if host == "claude" else profiled.codex_skills
    unknown = add_skill(profiled.folder / "elsewhere" if host == "pi" else usual, "bees", BEES)
    request = requests(profiled, host, "hello", *(["--skill", str(unknown)] if host == "pi" else []))[0]
    assert BEES in real_hosts.skill_list(request) and "api-docs" in real_hosts.names_in(request)
    assert profiled.json("show", "docker-images")["description"] not in request


@on("qwen")
def test_focus_off_leaves_no_file_that_qwen_has_stamped(profiled, host):
    prepare(profiled, host, "on")
    requests(profiled, host)
    assert "$version" in read_json(path := profiled.project / ".qwen/settings.json")
    profiled.run("focus", "off", *APPLY)
    assert not path.parent.exists()


@on("gemini")
def test_geminis_estimate_under_focus(profiled, host):
    promised = prepare(profiled, host, "on", "--hide")["after"]["characters"]
    request = requests(profiled, host)[0]
    own_list = re.search(r"(?s)<available_skills>\s*<skill>.*?</available_skills>", request)[0]
    tree = re.search(rf"Showing up to.*\n\n{profiled.codex_skills}/\n(.+\n)+", request)[0]
    assert promised == pytest.approx(len(own_list) + len(tree), rel=0.1)


@on("opencode")
@pytest.mark.parametrize(
    ("place", "permission"),
    [(".opencode/opencode.json", "allow"), ("opencode.json", {"skill": "allow", "*": "allow"})],
)
def test_focus_holds_beside_rules_that_allow_everything(profiled, host, place, permission):
    write(profiled.project / place, {"permission": permission})
    prepare(profiled, host, "on")
    names = listed(requests(profiled, host)[0])
    assert "api-docs" in names and "docker-images" not in names
