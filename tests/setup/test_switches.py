import shutil

import pytest
from machine import APPLY, add_skill, hosts_with, read_json, snapshot, write
from samples import BEES, PDF

from skillstack.hosts.registry import HOSTS

with_a_switch = pytest.mark.parametrize("name", hosts_with("switch"))


def users_files(machine):
    found = snapshot(machine.home) | snapshot(machine.project)
    ours = ("skillstack", "skill-index")
    return {path: data for path, data in found.items() if data and not any(part in path for part in ours)}


def install(machine, name):
    machine.trust(name)
    add_skill(HOSTS[name].user_root, "bees", BEES)
    add_skill(HOSTS[name].user_root, "pdf-tools", PDF)


@with_a_switch
@pytest.mark.parametrize("here", [(), ("--here",)])
def test_hints_stop_and_enable_restores_every_byte(machine, name, here):
    install(machine, name)
    if name != "codex":
        write(HOSTS[name].switch.user_file(), '\ufeff{ "mine":[1,2] }\r\n')
    other, before = machine.new_project("other"), users_files(machine)
    for skill in ("bees", "pdf-*"):
        machine.run("disable", skill, "--host", name, *here, *APPLY)
    assert machine.hinted(BEES, "--host", name) == []
    assert machine.listed("--host", name, cwd=other) == ["bees", "pdf-tools"] * bool(here)
    assert machine.git("status", "--porcelain", "-uall") == ""
    machine.run("enable", "bees", "--host", name, *here, *APPLY)
    assert machine.listed("--host", name) == ["bees"]
    machine.run("enable", "*", "--host", name, *APPLY)
    assert users_files(machine) == before


def test_here_leaves_a_tracked_file_alone(machine):
    install(machine, "pi")
    write(machine.project / ".pi/settings.json", "{}")
    machine.git("add", "-A")
    before = users_files(machine)
    assert "git tracks" in machine.json("disable", "bees", "--here", "--host", "pi", *APPLY)["warnings"][0]
    assert users_files(machine) == before
    assert machine.listed("--host", "pi") == ["pdf-tools"]


def test_the_hook_notices_at_once(ready):
    assert "pdf-tools" in ready.hook(PDF, host="codex")
    ready.run("disable", "pdf-tools", "--here", *APPLY)
    assert "pdf-tools" not in ready.hook(PDF, host="codex")


def test_here_and_everywhere_are_separate(library):
    other = library.new_project("other")
    library.run("disable", "pdf-tools", "--here", *APPLY)
    library.run("disable", "pdf-tools", *APPLY)
    assert read_json(library.claude / "settings.json") == {"skillOverrides": {"pdf-tools": "off"}}
    assert library.error("enable", "pdf-tools", "--here", *APPLY, cwd=other)["code"] == "unsupported_state"
    library.run("enable", "pdf-tools", *APPLY, cwd=other)
    assert library.hinted(PDF, cwd=other) == ["pdf-tools"]
    assert library.hinted(PDF) == []


def test_a_path_switches_off_one_copy(machine):
    first = add_skill(machine.codex_skills / "a", "bees", BEES)
    second = add_skill(machine.codex_skills / "b", "bees", BEES + " Twice.")
    machine.run("disable", first.parent, "--host", "codex", *APPLY)
    assert [skill["path"] for skill in machine.json("list", "--host", "codex")["skills"]] == [str(second)]


@pytest.mark.parametrize("wrong", ["nonesuch", "zz*", "./nowhere"])
def test_one_wrong_word_changes_nothing(library, wrong):
    library.error("disable", "pdf-tools", wrong, *APPLY)
    assert library.hinted(PDF) == ["pdf-tools"]


def test_a_pack(library):
    entry = {"source": "acme/tools", "sourceType": "github"}
    write(library.home / ".agents/.skill-lock.json", {"skills": {"pdf-tools": entry, "api-docs": entry}})
    assert library.listed("--pack", "https://github.com/Acme/tools.git") == ["api-docs", "pdf-tools"]
    assert "acme/tools" in library.run("list").out
    outcomes = library.json("disable", "--pack", "acme/tools", *APPLY)["skills"]
    assert {outcome["skill"] for outcome in outcomes} == {"api-docs", "pdf-tools"}
    assert "acme/tools" in library.error("enable", "--pack", "acme/tool")["fix"]
    library.run("enable", "--pack", "acme/tools", *APPLY)
    assert library.hinted(PDF) == ["pdf-tools"]


def test_it_warns_of_a_skill_that_is_needed(profiled):
    write(profiled.claude / "agents/clerk.md", "---\nname: clerk\nskills: [pdf-tools]\n---\n")
    assert profiled.json("disable", "pdf-tools", "api-docs")["warnings"] == [
        "The subagent clerk uses pdf-tools.",
        "This project's profile uses api-docs.",
    ]


@pytest.mark.parametrize("here", [(), ("--here",)])
def test_focus_neither_overrides_nor_removes_a_switch(ready, here):
    ready.run("focus", "on", "--host", "claude", *APPLY)
    local, before = ready.project / ".claude/settings.local.json", users_files(ready)
    ready.run("disable", "pdf-tools", *here, *APPLY)
    assert read_json(local)["skillOverrides"].get("pdf-tools") == ("off" if here else None)
    ready.run("enable", "pdf-tools", *APPLY)
    assert users_files(ready) == before
    ready.run("disable", "pdf-tools", *here, *APPLY)
    ready.run("focus", "off", *APPLY)
    assert local.exists() == bool(here)
    ready.run("enable", "pdf-tools", *APPLY)
    assert not local.exists()


def test_enable_removes_the_users_own_entry(machine):
    install(machine, "gemini")
    write(machine.home / ".gemini/settings.json", {"skills": {"disabled": ["Bees", "pdf-tools"]}})
    machine.run("enable", "bees", "--host", "gemini", *APPLY)
    assert machine.listed("--host", "gemini") == ["bees"]


def test_visibility_can_raise_a_disabled_skill(library):
    library.run("disable", "pdf-tools", *APPLY)
    library.run("visibility", "set", "pdf-tools", "implicit", *APPLY)
    assert library.hinted(PDF) == ["pdf-tools"]


def test_unused_skills_go_off_and_come_back(past):
    for day in range(12):
        talk = past.talk(-day)  # The skills were installed just now, so the history must start now.
        talk.prompt("hello")
        talk.load(past.skill("pdf-tools"))
    host = ("--host", past.host)
    past.run("disable", "csv-cleanup", *host, *APPLY)
    before = past.listed(*host)
    past.run("disable", "--unused", *host, *APPLY)
    assert {"pdf-tools", "api-docs"} <= set(past.listed(*host)) <= set(before) - {"docker-images"}
    past.run("enable", "--unused", *host, *APPLY)
    assert past.listed(*host) == before


def test_focus_in_another_project_does_not_override_a_switch(ready):
    ready.run("focus", "on", "--host", "claude", *APPLY)
    other, before = ready.new_project("other"), users_files(ready)
    ready.run("disable", "pdf-tools", *APPLY, cwd=other)
    assert "pdf-tools" not in read_json(ready.project / ".claude/settings.local.json")["skillOverrides"]
    ready.run("enable", "pdf-tools", *APPLY, cwd=other)
    assert users_files(ready) == before


def test_enable_gives_back_the_state_from_before(ready):
    ready.run("visibility", "set", "pdf-tools", "manual-only", *APPLY)
    ready.run("focus", "on", "--host", "claude", *APPLY)
    before = users_files(ready)
    ready.run("disable", "pdf-tools", *APPLY)
    ready.run("enable", "pdf-tools", *APPLY)
    assert users_files(ready) == before


@with_a_switch
def test_a_projects_skill_goes_off_in_that_project_only(machine, name):
    other, host = machine.new_project("other"), ("--host", name)
    machine.trust(name)
    for project in (machine.project, other):
        add_skill(project / (".claude" if name == "claude" else ".agents") / "skills", "bees", BEES)
    before, listed_there = users_files(machine), machine.listed(*host, cwd=other)
    assert "in this project" in machine.run("disable", "bees", *host, *APPLY).out
    assert machine.listed(*host) == []
    assert machine.listed(*host, cwd=other) == listed_there
    if listed_there:  # Some hosts load nothing from a project that the user has not trusted.
        machine.run("disable", "bees", *host, *APPLY, cwd=other)
    there = snapshot(other)
    machine.run("enable", "bees", *host, *APPLY)
    assert machine.listed(*host) == ["bees"]
    assert snapshot(other) == there and machine.listed(*host, cwd=other) == []
    if listed_there:
        machine.run("enable", "bees", *host, *APPLY, cwd=other)
    assert users_files(machine) == before


@pytest.mark.parametrize(("name", "word"), [("claude", "Bees"), ("codex", "*"), ("pi", "b*")])
def test_an_uninstalled_skill_can_be_enabled(machine, name, word):
    install(machine, name)
    machine.run("disable", "bees", "--host", name, *APPLY)
    shutil.rmtree(HOSTS[name].user_root / "bees")
    outcomes = machine.json("enable", word, "--host", name, *APPLY)["skills"]
    assert [outcome["skill"] for outcome in outcomes] == ["bees"]
    assert not any(b"bees" in data for data in users_files(machine).values() if isinstance(data, bytes))
    machine.error("enable", "bees", "--host", name)


@pytest.mark.parametrize(
    ("name", "off", "on"),
    [("claude", '"off"', '"on"'), ("codex", "false", "true"), ("gemini", '"bees"', ""), ("opencode", "deny", "allow")],
)
def test_the_users_own_edit_stands(machine, name, off, on):
    install(machine, name)
    host, path = ("--host", name), HOSTS[name].switch.user_file()
    machine.run("disable", "bees", *host, *APPLY)
    write(path, path.read_text().replace(off, on))
    assert machine.listed(*host) == ["bees", "pdf-tools"]
    machine.run("disable", "pdf-tools", *host, *APPLY)
    assert machine.listed(*host) == ["bees"]
    machine.run("disable", "bees", *host, *APPLY)
    assert machine.listed(*host) == []
    machine.run("enable", "*", *host, *APPLY)
    assert machine.listed(*host) == ["bees", "pdf-tools"]
    if on:
        assert on in path.read_text()


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_enable_here_follows_a_project_to_its_new_place(library, carry):
    old, new = library.new_project("old"), library.folder / "new"
    library.run("disable", "pdf-tools", "api-docs", "--here", *APPLY, cwd=old)
    carry(old, new)
    local = new / ".claude/settings.local.json"
    library.run("enable", "pdf-tools", "--here", *APPLY, cwd=new)
    assert read_json(local) == {"skillOverrides": {"api-docs": "off"}}
    library.run("enable", "*", "--here", *APPLY, cwd=new)
    assert not local.exists()
    if old.exists():
        assert library.hinted(PDF, cwd=old) == []
        library.run("enable", "*", "--here", *APPLY, cwd=old)
        assert not (old / ".claude/settings.local.json").exists()
    else:
        assert "settings.local" not in (new / ".git/info/exclude").read_text()


def test_enable_removes_a_switch_that_names_a_projects_old_path(machine):
    old, new = machine.new_project("old"), machine.folder / "new"
    write(machine.codex / "config.toml", "# Mine\n")
    add_skill(old / ".agents/skills", "bees", BEES)
    machine.run("disable", "bees", "--here", "--host", "codex", *APPLY, cwd=old)
    old.rename(new)
    machine.run("enable", "bees", "--here", "--host", "codex", *APPLY, cwd=new)
    assert (machine.codex / "config.toml").read_text() == "# Mine\n"
