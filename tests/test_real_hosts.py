"""The real programs, against a mock model."""

import re

import pytest
import real_hosts
from generated import write_library
from machine import APPLY, add_skill, write

BEES = "Inspect beehives for varroa mites."
HAIKU = "claude-haiku-4-5"  # A context of 200k tokens; the others have five times the room for their list.


@pytest.fixture(params=["codex", "claude"])
def host(request):
    if reason := real_hosts.obstacle(request.param):
        (pytest.fail if real_hosts.REQUIRED else pytest.skip)(reason)
    return request.param


def ask(machine, host, prompt="hello", *arguments, cwd=None):
    return real_hosts.model_request(host, machine.home, cwd or machine.project, prompt, *arguments)


def skill_list(request):
    """The host's own list, or the one that focus supplies to Codex."""
    patterns = (
        r"<skills_instructions>.*?</skills_instructions>",
        r"## Skills for this project\n.*?\n(- [^\n]*\n)+",
        r"The following skills are available for use with the Skill tool:.*?(?=\n\n[^-]|</system-reminder>)",
    )
    return "".join(found[0] for pattern in patterns if (found := re.search(pattern, request, re.DOTALL)))


def names_in(request):
    return set(re.findall(r"(?m)^- ([\w.:-]+?)(?:: | \(|$)", skill_list(request)))


def prepare(machine, host, scope="user"):
    (machine.home / f".{host}").mkdir(exist_ok=True)
    machine.run("hook", "install", "--host", host, "--scope", scope, *APPLY)
    if host == "codex":
        machine.approve_in_codex()


@pytest.mark.parametrize("scope", ["user", "project"])
def test_the_hint_reaches_the_model(profiled, host, scope):
    prepare(profiled, host, scope)
    hint = profiled.json("route", "write release notes", "--host", host)["hint"]
    assert hint in ask(profiled, host, "write release notes")
    assert "[skillstack]" not in ask(profiled, host, "thanks, that works")


@pytest.mark.parametrize("host", ["codex"], indirect=True)
def test_codex_skips_a_hook_that_we_call_untrusted(profiled, host):
    profiled.run("hook", "install", *APPLY)
    assert profiled.json("hook", "status", "--host", host)["hosts"][0]["trusted"] is False
    assert "[skillstack]" not in ask(profiled, host, "write release notes")


def test_a_removed_package_blocks_nothing(profiled, host):
    profiled.run("hook", "install", *APPLY)
    for path in (profiled.codex / "hooks.json", profiled.claude / "settings.json"):
        write(path, path.read_text().replace("skillstack.hook", "removed.hook"))
    profiled.approve_in_codex()
    assert "write release notes" in ask(profiled, host, "write release notes")


ODD_FILES = {
    "bom": "\ufeff---\nname: NAME\ndescription: Text\n---\n",
    "crlf": "---\r\nname: NAME\r\ndescription: Text\r\n---\r\n",
    "colon": "---\nname: NAME\ndescription: Chores: trim, fade\n---\n",
    "nameless": "---\ndescription: Text\n---\n",
    "renamed": "---\nname: other-NAME\ndescription: Text\n---\n",
    "undescribed": "---\nname: NAME\n---\nBody\n",
    "bare": "Just text\n",
    "late": "\n---\nname: NAME\ndescription: Text\n---\n",
    "twice": "---\nname: NAME\ndescription: One\ndescription: Two\n---\n",
    "manual": "---\nname: NAME\ndescription: Text\ndisable-model-invocation: true\n---\n",
    "group/nested": "---\nname: NAME\ndescription: Text\n---\n",
    ".hidden": "---\nname: NAME\ndescription: Text\n---\n",
}


def add_plugins(machine):
    for host, folder in (("codex", machine.codex), ("claude", machine.claude)):
        for plugin, version in (("kit", "1.9.0"), ("kit", "1.10.0"), ("unused", "1.0.0")):
            copy = folder / "plugins/cache/market" / plugin / version
            write(copy / f".{host}-plugin/plugin.json", {"name": plugin, "version": version})
            add_skill(copy / "skills", f"tool-{version.replace('.', '-')}", BEES + plugin + version)
    entry = {"scope": "user", "version": "1.9.0", "installPath": str(machine.claude / "plugins/cache/market/kit/1.9.0")}
    write(machine.claude / "plugins/installed_plugins.json", {"version": 2, "plugins": {"kit@market": [entry]}})
    market = machine.claude / "plugins/marketplaces/market"
    offer = {"name": "market", "owner": {"name": "test"}, "plugins": [{"name": "kit", "source": "./kit"}]}
    write(market / ".claude-plugin/marketplace.json", offer)
    known = {"source": {"source": "github", "repo": "test/market"}, "installLocation": str(market)}
    write(
        machine.claude / "plugins/known_marketplaces.json", {"market": known | {"lastUpdated": "2026-01-01T00:00:00Z"}}
    )
    write(machine.claude / "settings.json", {"enabledPlugins": {"kit@market": True}})
    write(machine.codex / "config.toml", '[plugins."kit@market"]\nenabled = true\n')


def test_we_index_what_the_host_lists(machine, host):
    bundled = names_in(ask(machine, host))
    inner = machine.project / "apps/web"
    roots = [machine.codex_skills, machine.codex / "skills", machine.claude_skills]
    roots += [base / name / "skills" for base in (machine.project, inner) for name in (".agents", ".codex", ".claude")]
    roots += [machine.folder / ".agents/skills", machine.project / "apps/other/.claude/skills"]
    for number, root in enumerate(roots):
        add_skill(root, f"plain-{number}", BEES)
    for root in (machine.codex_skills, machine.claude_skills):
        for folder, text in ODD_FILES.items():
            write(root / folder / "SKILL.md", text.replace("NAME", re.sub(r".*\W", "", folder)))
        write(root / "lower/skill.md", "---\nname: lower\ndescription: Text\n---\n")
        (root / "linked").symlink_to(add_skill(machine.folder / "store", "linked", BEES).parent)
        add_skill(root, "switched-off", BEES)
        add_skill(root, "by-hand", BEES)
    write(machine.claude / "commands/old-command.md", "Do the old thing.\n")
    add_plugins(machine)
    machine.approve_in_codex()
    machine.run("disable", "switched-off", *APPLY)
    machine.run("visibility", "set", "by-hand", "manual-only", *APPLY)
    ours = set(machine.listed("--host", host, cwd=inner)) - bundled
    assert len(ours) > 10
    assert names_in(ask(machine, host, cwd=inner)) - bundled == ours


@pytest.mark.parametrize(
    ("host", "flags", "model", "saving"),
    [
        ("codex", [], [], 0.70),
        ("claude", ["--hide"], [], 0.55),
        ("claude", ["--hide"], ["--model", HAIKU], 0),
        ("claude", [], ["--model", HAIKU], None),
    ],
    indirect=["host"],
)
def test_focus(machine, host, flags, model, saving):
    skills = write_library(machine.codex_skills if host == "codex" else machine.claude_skills, 300, body_words=60)
    chosen, hidden = skills[5::30], skills[0]
    other = machine.new_project("other")
    prepare(machine, host)
    machine.run("profile", *(f"--skill={skill.name}" for skill in chosen), *APPLY)
    original = skill_list(ask(machine, host, "hello", *model))
    assert not all(skill.description in original for skill in chosen)

    machine.run("focus", "on", "--host", host, *flags, *APPLY)
    request = ask(machine, host, hidden.prompt, *model)
    focused = skill_list(request)
    assert all(skill.description in focused for skill in chosen)
    assert hidden.description not in request
    assert re.search(rf"\[skillstack\].*\n- .{hidden.name}", request)
    if saving is not None:
        assert hidden.name not in focused
        assert len(focused) <= (1 - saving) * len(original)
    assert skill_list(ask(machine, host, "hello", *model, cwd=other)) == original

    machine.run("focus", "off", *APPLY)
    assert skill_list(ask(machine, host, "hello", *model)) == original
