"""The real programs, against a mock model."""

import re
from collections import Counter
from pathlib import Path

import pytest
import real_hosts
from generated import write_library
from layouts import ODD_FILES
from machine import APPLY, add_skill, hosts_with, write
from real_hosts import names_in, skill_list

from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.workspace.workspace import Workspace

HAIKU = "claude-haiku-4-5"  # A context of 200k tokens; the others have five times the room for their list.
NOTES = "write release notes"
FIRST_TWO = ["codex", "claude"]


def on(*names):
    return pytest.mark.parametrize("host", names, indirect=True)


def ask(machine, host, prompt="hello", *arguments, cwd=None):
    return real_hosts.model_requests(host, machine.home, cwd or machine.project, prompt, *arguments)[0]


def user_root(machine, host):
    return machine.claude_skills if host == "claude" else machine.codex_skills


def prepare(machine, host, scope="user"):
    machine.run("hook", "install", "--host", host, "--scope", scope, *APPLY)
    machine.trust(host)


@on(*hosts_with("hooks"))
@pytest.mark.parametrize("scope", ["user", "project"])
def test_the_hint_and_the_brief_reach_the_model(profiled, host, scope):
    prepare(profiled, host, scope)
    assert profiled.json("hook", "status", "--host", host)["hosts"][0]["problems"] == []
    request = ask(profiled, host, NOTES)
    assert request.count(profiled.json("route", NOTES, "--host", host)["hint"]) == 1
    assert request.count("[skillstack] This project prefers") == 1
    assert "skillstack: release-notes" not in request  # That line is for the user alone.
    if scope == "user":
        assert "relevant to the request" not in ask(profiled, host, "thanks, that works")


RESUME = {"codex": ["resume", "--last"], "gemini": ["--resume", "latest"]}


@on(*hosts_with("hooks"))
def test_a_resumed_conversation_is_told_nothing_twice(profiled, host):
    prepare(profiled, host)
    ask(profiled, host, NOTES)
    request = ask(profiled, host, f"{NOTES} again", *RESUME.get(host, ["--continue"]))
    assert f"{NOTES} again" in request
    # Gemini CLI leaves the whole first turn of a `--prompt` run out of what it resumes.
    assert request.count("relevant to the request") == (host != "gemini")
    assert request.count("This project prefers") == 1
    if host == "opencode":  # Its settings for the mock differ in each run, and that must not silence the hook.
        assert "- docker-images" in ask(profiled, host, "shrink the Dockerfile layers", "--continue")


@on(*hosts_with("hooks"))
def test_a_removed_package_blocks_nothing(profiled, host):
    profiled.run("hook", "install", "--host", host, *APPLY)
    path = HOSTS[host].hooks.file("user", Project.at(profiled.project))
    write(path, path.read_text().replace("/bin/python", "/gone/python"))
    profiled.trust(host)
    request = ask(profiled, host, NOTES)
    assert NOTES in request and "relevant to the request" not in request
    assert ("[skillstack]" in request) == (host == "copilot")  # It shows no notices, so its model tells the user.


@on("codex")
def test_codex_skips_a_hook_that_we_call_untrusted(profiled, host):
    profiled.run("hook", "install", *APPLY)
    assert profiled.json("hook", "status", "--host", host)["hosts"][0]["trusted"] is False
    assert "[skillstack]" not in ask(profiled, host, NOTES)


@on("codex")
def test_the_hook_works_beside_the_users_own_in_config_toml(profiled, host):
    write(profiled.codex / "config.toml", '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\n')
    prepare(profiled, host)
    assert not (profiled.codex / "hooks.json").exists()
    assert "$release-notes: " in ask(profiled, host, NOTES)


def test_we_index_what_the_host_lists(machine, host):
    inner = machine.project / "apps/web"
    inner.mkdir(parents=True)
    machine.trust(host)
    bundled = names_in(ask(machine, host))
    skills, here = HOSTS[host].skills, Project.at(machine.project)
    roots = {
        Path(root.path) for root in [*skills.library_roots(), *skills.project_roots(here)] if root.origin == "user"
    }
    for name in (".agents", ".codex", ".claude", ".gemini", ".qwen", ".github", ".opencode", ".pi"):
        roots |= {base / name / "skills" for base in (machine.project, inner, machine.folder, inner.with_name("other"))}
    for number, root in enumerate(sorted(root for root in roots if root.name != "commands")):
        add_skill(root, f"plain-{number}", f"Number {number}")
    root = user_root(machine, host)
    for folder, text in ODD_FILES.items():
        write(root / folder / "SKILL.md", text.replace("NAME", folder.rpartition("/")[2]))
    write(root / "lower/skill.md", "---\nname: lower\ndescription: Text\n---\n")
    add_skill(add_skill(root, "outer", "Outside").parent, "inner", "Inside")
    (root / "linked").symlink_to(add_skill(machine.folder / "store", "linked", "Linked").parent)
    if host in FIRST_TWO:
        for name, state in (("switched-off", "off"), ("by-hand", "manual-only")):
            add_skill(root, name, name)
            machine.run("visibility", "set", name, state, "--host", host, *APPLY)
    ours = set(machine.listed("--host", host, cwd=inner)) - bundled
    assert len(ours) > 8
    assert names_in(ask(machine, host, cwd=inner)) - bundled == ours


@pytest.mark.parametrize("size", [50, 478])
def test_the_estimate_of_the_list(machine, host, size):
    write_library(user_root(machine, host), size, body_words=30)
    request = ask(machine, host)
    actual = len(skill_list(request))
    estimate = machine.json("audit", "--host", host, code=None)["budgets"][host]["characters"]
    assert estimate == pytest.approx(actual, rel=0.1 if host in FIRST_TWO else 0.3)


@pytest.mark.parametrize(
    ("host", "flags", "model", "saving"),
    [
        ("codex", [], [], 0.1),
        ("codex", ["--hide"], [], 0.70),
        ("claude", [], [], 0.1),
        ("claude", ["--hide"], [], 0.55),
        ("claude", ["--hide"], ["--model", HAIKU], 0),
        *((host, [], [], 0.88) for host in ("gemini", "qwen", "opencode", "pi")),
    ],
    indirect=["host"],
)
def test_focus(machine, host, flags, model, saving):
    skills = write_library(user_root(machine, host), 478, body_words=30)
    chosen, hidden = skills[5::48], skills[0]
    prepare(machine, host)
    machine.run("profile", "--host", host, *(f"--skill={skill.name}" for skill in chosen), *APPLY)
    original = skill_list(ask(machine, host, "hello", *model))

    promised = machine.json("focus", "on", "--host", host, *flags, *APPLY)["hosts"][0]["after"]["characters"]
    request = ask(machine, host, hidden.prompt, *model)
    focused = skill_list(request)
    assert all(request.count(skill.description) == 1 for skill in chosen)
    assert hidden.description not in request
    assert re.search(rf"\[skillstack\].*\n- .?{hidden.name}", request)
    assert {skill.name in focused for skill in skills if skill not in chosen} == {not flags}
    assert len(focused) <= (1 - saving) * len(original)
    assert model or promised == pytest.approx(len(focused), rel=0.1)
    assert len(skill_list(ask(machine, host, "hello", *model, cwd=machine.new_project("other")))) == len(original)

    machine.run("focus", "off", *APPLY)
    assert len(skill_list(ask(machine, host, "hello", *model))) == len(original)


@on("codex")
def test_under_focus_a_subagent_gets_the_list_and_a_fork_only_once(profiled, host):
    prepare(profiled, host)
    profiled.run("focus", "on", "--host", host, *APPLY)
    spawn = ["collaboration.spawn_agent", {"task_name": "look", "message": "look around", "fork_turns": "none"}]
    wait = ["collaboration.wait_agent", {"timeout_ms": 10_000}]
    requests = real_hosts.model_requests(host, profiled.home, profiled.project, "delegate", calls=[spawn, wait])
    own = [request for request in requests if "look around" in request and "\ndelegate\n" not in request]
    assert own and "- api-docs: " in own[0] and "docker-images" in own[0]
    first = min(profiled.codex.glob("sessions/*/*/*/*.jsonl")).stem[-36:]
    assert ask(profiled, host, "more", "fork", first).count("## Skills for this project") == 1


@on("codex")
def test_a_handler_that_was_approved_earlier_stays_and_all_names_arrive(machine, host):
    skills = write_library(machine.codex_skills, 2000, body_words=30)  # More than Codex's own list holds.
    entry = {"hooks": [{"type": "command", "command": machine.hook_command(host), "timeout": 15}]}
    write(machine.codex / "hooks.json", {"hooks": {"UserPromptSubmit": [entry], "SessionStart": [entry]}})
    prepare(machine, host)
    machine.run("profile", "--skill", skills[0].name, *APPLY)
    machine.run("focus", "on", *APPLY)
    request = ask(machine, host)
    sent = Counter(re.findall(r"[\w-]+", request))
    assert all(sent[skill.name] for skill in skills) and "## Other installed skills" in request
    assert sum(sent[skill.name] > 1 for skill in skills) < 0.05 * len(skills)


@on("codex")
@pytest.mark.parametrize(("make", "count"), [(Path.mkdir, 1980), (Path.touch, 19_960)])
def test_where_codex_stops_searching(machine, host, make, count):
    filler = machine.codex_skills / "a-filler"
    filler.mkdir(parents=True)
    for number in range(count):
        make(filler / str(number))
    names = {add_skill(machine.codex_skills / "pack", f"late-{n}", "Late.").parent.name for n in range(10, 40)}
    listed = names_in(ask(machine, host)) & names
    skills = Workspace(Project.at(machine.project)).inventory(HOSTS[host]).skills
    assert {skill.name for skill in skills if not skill.is_out_of_reach} & names == listed
    assert 0 < len(listed) < len(names)


@on("codex")
def test_under_focus_codex_still_lists_a_skill_that_skillstack_does_not_know(profiled, host):
    plugin = profiled.codex / "plugins/cache/shop/kit/1.0.0"
    write(plugin / ".codex-plugin/plugin.json", {"name": "kit"})
    add_skill(plugin / "skills", "bees", "Inspect beehives.")
    prepare(profiled, host)
    profiled.run("focus", "on", "--host", host, *APPLY)
    assert "kit:bees" not in profiled.listed()
    assert "kit:bees" in names_in(ask(profiled, host, "hello", "--config=plugins.kit@shop.enabled=true"))


def reading(host, path):
    """The call by which a host's model reads a file."""
    return {
        "codex": ["exec_command", {"cmd": f"cat {path}"}],
        "claude": ["Read", {"file_path": str(path)}],
        "opencode": ["read", {"filePath": str(path)}],
        "pi": ["read", {"path": str(path)}],
    }.get(host, ["read_file", {"file_path": str(path)}])


PLAIN_TOOLS = {"codex": ["--model", "gpt-5.5", "--sandbox", "danger-full-access"]}  # Its sandbox cannot nest in ours.


@on("codex", "claude", "gemini", "qwen", "opencode", "pi")
def test_the_model_can_read_a_skill_that_focus_hides(profiled, host):
    path = add_skill(user_root(profiled, host), "bees", "Inspect beehives.", "Smoke the hive first.")
    prepare(profiled, host)
    profiled.run("focus", "on", "--host", host, "--hide", *APPLY)
    arguments, calls = PLAIN_TOOLS.get(host, []), [reading(host, path)]
    requests = real_hosts.model_requests(host, profiled.home, profiled.project, "hello", *arguments, calls=calls)
    assert "Smoke the hive" not in requests[0] and "Smoke the hive" in requests[-1]


@on(*FIRST_TWO)
def test_usage_and_replay_on_the_hosts_own_transcripts(profiled, host):
    def talk(prompt, *arguments, calls=()):
        arguments = [*PLAIN_TOOLS.get(host, []), *arguments]
        real_hosts.model_requests(host, profiled.home, profiled.project, prompt, *arguments, calls=calls)

    def load(name):
        by_file = reading(host, profiled.codex_skills / name / "SKILL.md")
        return ["Skill", {"skill": name}] if host == "claude" else by_file

    prepare(profiled, host)
    again, sigil = RESUME.get(host, ["--continue"]), HOSTS[host].spec.sigil
    allowed = ["--allowedTools", "Skill,Agent"] * (host == "claude")
    talk(NOTES, *allowed, calls=[load("release-notes")])
    talk("shrink the Dockerfile layers", *again)
    talk(f"{sigil}pdf-tools split it", *again)
    talk("what about the other one", *again, *allowed, calls=[load("chart-maker")])
    if host == "claude":
        talk("/compact", *again)
        talk("thanks", *again, "--fork-session")
        helper = [["Agent", {"description": "look", "prompt": "look around", "run_in_background": False}]]
        talk("delegate", *allowed, calls=[*helper, load("csv-cleanup")])
    else:
        talk("thanks", "fork", min(profiled.codex.glob("sessions/*/*/*/*.jsonl")).stem[-36:])
        spawn = ["collaboration.spawn_agent", {"task_name": "look", "message": "look around"}]
        real_hosts.model_requests(host, profiled.home, profiled.project, "delegate", calls=[spawn])
        talk("once more", calls=[load("csv-cleanup")])

    usage = profiled.json("usage", "--host", host, "--here")
    counted = {
        s["name"]: (s["loads_by_model"], s["loads_by_user"], s["hinted"], s["followed"]) for s in usage["skills"]
    }
    assert counted == {
        "release-notes": (1, 0, 1, 1),
        "docker-images": (0, 0, 1, 0),
        "pdf-tools": (0, 1, 0, 0),
        "chart-maker": (1, 0, 0, 0),
        "csv-cleanup": (1, 0, 0, 0),
    }
    assert "docker-images" in usage["unused"] and "pdf-tools" not in usage["unused"]
    assert (usage["hosts"][0]["skipped"], usage["warnings"]) == ({}, [])
    replay = profiled.json("replay", "--host", host)
    assert (replay["prompts"], replay["hinted"]) == (6 if host == "claude" else 7, 2)
    assert "chart-maker" in [row["name"] for row in replay["missed"]]


@on(*hosts_with("switch"))
def test_a_disabled_skill_leaves_the_list_and_comes_back(library, host):
    library.trust(host)
    own = library.project / (".claude" if host == "claude" else ".agents") / "skills"
    for name in ("bees", "wasps"):
        add_skill(own, name, f"Inspect the nests of {name}.")
    outcomes = library.json("disable", "pdf-tools", "bees", "--host", host, *APPLY)["skills"]
    outcomes += library.json("disable", "api-docs", "wasps", "--here", "--host", host, *APPLY)["skills"]
    stay = {outcome["skill"] for outcome in outcomes if outcome["unsupported"]}
    # Copilot's only switch holds for all projects, so it is not used for one project's skill.
    assert stay == {"codex": {"api-docs"}, "copilot": {"api-docs", "bees", "wasps"}}.get(host, set())
    names = {"pdf-tools", "bees", "api-docs", "wasps", "bug-hunt"}
    assert names & names_in(ask(library, host)) == {"bug-hunt"} | stay
    library.run("enable", *names, "--host", host, *APPLY)
    assert names <= names_in(ask(library, host))
