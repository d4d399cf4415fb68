import hashlib
import os
import shutil

import platformdirs
import pytest
from machine import add_skill, read_json, snapshot, write

from skillstack import locations
from skillstack.files import schema


def test_records_fit_the_schema(library):
    assert library.json("index", "build")["skills_indexed"] == 15
    index = read_json(library.codex / "skill-index.json")
    schema.validate(index, "index", "index")
    record = next(record for record in index["skills"] if record["name"] == "pdf-tools")
    assert (
        record["fingerprint"] == hashlib.sha256((library.codex_skills / "pdf-tools/SKILL.md").read_bytes()).hexdigest()
    )
    assert "pdf" in record["aliases"]
    assert (record["scope"], record["issues"]) == ("global", [])


def test_refresh_reads_only_what_changed(machine):
    for name in ("one", "two", "three"):
        add_skill(machine.claude_skills, name, f"Skill number {name}")
    assert machine.json("index", "status")["status"] == "missing"
    assert [machine.json("index", "build")["parsed"] for _ in range(2)] == [3, 0]
    edited = add_skill(machine.claude_skills, "one", "Edited")
    added = add_skill(machine.claude_skills, "four", "New")
    shutil.rmtree(machine.claude_skills / "two")
    status = machine.json("index", "status")
    assert (status["status"], status["new"], status["changed"]) == ("stale", [str(added)], [str(edited)])
    assert status["missing"] == [str(machine.claude_skills / "two" / "SKILL.md")]
    assert machine.json("index", "build")["parsed"] == 2
    assert machine.json("index", "status")["status"] == "fresh"


def test_dry_run_writes_nothing(library):
    before = snapshot(library.folder)
    assert library.json("index", "build", "--dry-run", "--root", library.project)["skills_indexed"] == 15
    assert snapshot(library.folder) == before


def test_build_says_when_no_hook_is_active(library):
    assert "No hook is active" in library.run("index", "build").out
    library.install_hooks()
    assert "No hook" not in library.run("index", "build").out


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


def test_an_output_file_keeps_its_roots_to_itself(library):
    add_skill(library.folder / "extra", "bee-keeping", "Inspect beehives")
    index = library.folder / "bees.json"
    library.run("index", "build", "--root", library.folder / "extra", "--output", index)
    assert library.listed("--index", index) == ["bee-keeping"]
    assert "bee-keeping" not in library.listed()


def test_output_never_replaces_another_kind_of_file(library):
    notes = write(library.folder / "notes.json", {"mine": True})
    assert library.error("index", "build", "--output", notes)["code"] == "not_an_index"
    assert read_json(notes) == {"mine": True}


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


def test_links_loops_and_dead_links(machine):
    real = add_skill(machine.folder / "store", "linked", "Behind a link").parent
    machine.codex_skills.mkdir(parents=True)
    (machine.codex_skills / "linked").symlink_to(real)
    (machine.codex_skills / "loop").symlink_to(machine.codex_skills)
    (machine.codex_skills / "dead").symlink_to(machine.folder / "gone")
    issues = {skill["name"]: [i["code"] for i in skill["issues"]] for skill in machine.json("list")["skills"]}
    assert issues == {"linked": [], "dead": ["broken_link"]}


def test_claude_uses_the_registered_copy_of_an_enabled_plugin(machine):
    cache = machine.claude / "plugins/cache/market/kit"
    for version in ("1.9.0", "1.10.0"):
        add_skill(cache / version / "skills", "tool", f"Version {version}")
    entry = {"scope": "user", "installPath": str(cache / "1.9.0")}
    write(machine.claude / "plugins/installed_plugins.json", {"version": 2, "plugins": {"kit@market": [entry]}})
    assert machine.listed("--host", "claude") == []
    write(machine.claude / "settings.json", {"enabledPlugins": {"kit@market": True}})
    (skill,) = machine.json("list", "--host", "claude")["skills"]
    assert (skill["name"], skill["summary"]) == ("kit:tool", "Version 1.9.0")


def test_a_name_clash_follows_each_host(machine):
    for root in (machine.claude_skills, machine.codex_skills):
        add_skill(root, "deploy", "The personal copy")
    for folder in (".claude", ".agents"):
        add_skill(machine.project / folder / "skills", "deploy", "The project copy")
    used = {host: machine.json("list", "--host", host)["skills"] for host in ("claude", "codex")}
    assert [skill["summary"] for skill in used["claude"]] == ["The personal copy"]
    assert [skill["summary"] for skill in used["codex"]] == ["The project copy"]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("postmortem", "incident-review"),
        ("postmortm", "incident-review"),
        ("acessibility", "accessibility-audit"),
        ("migartions", "db-migrations"),
        ("API-DOCS", "api-docs"),
    ],
)
def test_search(library, query, first):
    assert library.json("search", query)["results"][0]["name"] == first


def test_plain_output_has_no_paths_or_scores(profiled):
    plain, verbose = profiled.run("search", "sql").out, profiled.run("search", "sql", "--verbose").out
    assert plain.splitlines()[1].split()[:3] == ["sql-tuning", "global", "yes"]
    assert "SKILL.md" not in plain
    assert "SKILL.md" in verbose and "score" in verbose


def test_the_cache_is_where_platformdirs_puts_it(machine):
    assert locations.cache() == platformdirs.user_cache_dir("skillstack", appauthor=False)
