"""What is private stays so: files outside a repository, other projects' skills, and credentials."""

import json
import os
import stat

import pytest
from machine import APPLY, add_skill, read_json, snapshot, write
from samples import BEES, PDF

MARKER = "zqxprivate"


def leaks(machine, source):
    stored = snapshot(machine.home)
    return [path for path, data in stored.items() if MARKER.encode() in (data or b"") and path != str(source)]


def test_no_prompt_reaches_the_disk(ready):
    os.environ["SKILL_ROUTER_LOG"] = "1"
    marker = "zqxmarker"
    assert ready.hook(f"{PDF} {marker}")
    ready.run("route", f"{PDF} {marker}")
    ready.run("search", marker)
    write(ready.profile, "{")
    ready.hook(f"{PDF} {marker}")
    ready.wait_for_refresh()
    assert json.loads((ready.cache / "hook.log").read_text().split("\n")[0])["skills"] == ["pdf-tools"]
    assert not [
        path for path, data in snapshot(ready.folder).items() if marker.encode() in (data or b"") + path.encode()
    ]


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (".claude/skills/deploy/SKILL.md", ".git-credentials"),
        (".claude/skills/deploy/SKILL.md", "diary.md"),
        (".claude/commands/deploy.md", "notes/deploy.md"),
        (".claude/agents/deploy.md", "notes/deploy.md"),
        (".claude/commands", "notes/"),
    ],
)
def test_a_repositorys_link_gets_no_private_file_read(ready, link, target):
    private = ready.home / (f"{target}deploy.md" if target.endswith("/") else target)
    write(private, f"---\ndescription: {MARKER}\n---\n{MARKER}\n")
    (ready.project / link).parent.mkdir(parents=True)
    (ready.project / link).symlink_to(ready.home / target)
    write(ready.profile, {"schema": 1, "active_skills": [], "routes": [{"intent": BEES, "primary": "deploy"}]})
    assert ready.hook(BEES) == ""
    ready.wait_for_refresh()
    assert MARKER not in ready.run("list", "--json").out
    assert leaks(ready, private) == []


def test_nor_a_private_file_inside_it(library):
    write(library.project / ".env", MARKER)
    (library.project / ".claude/skills/deploy").mkdir(parents=True)
    (library.project / ".claude/skills/deploy/SKILL.md").symlink_to("../../../.env")
    assert "link_not_followed" in [finding["code"] for finding in library.json("doctor", code=1)["findings"]]
    assert MARKER not in library.run("list", "--json").out


@pytest.mark.parametrize("name", ["SKILL.md", "bees.md"])
def test_a_link_to_a_real_skill_works(machine, name):
    skill = add_skill(machine.home / "src", "bees", BEES)
    (machine.project / ".claude/skills/bees").mkdir(parents=True)
    (machine.project / ".claude/skills/bees/SKILL.md").symlink_to(skill.rename(skill.with_name(name)))
    assert machine.hinted(BEES, "--host", "claude") == ["bees"]


def test_an_index_holds_no_other_projects_skills(library):
    add_skill(library.project / ".claude/skills", "secret-plans", BEES)
    library.run("list")
    other = library.new_project("other")
    library.run("index", "build", "--output", "skills.json", cwd=other)
    library.run("list", cwd=other)
    for index in (other / "skills.json", library.codex / "skill-index.json"):
        assert "pdf-tools" in index.read_text() and "secret-plans" not in index.read_text()
        assert stat.S_IMODE(index.stat().st_mode) == 0o600


@pytest.mark.parametrize(
    ("folder", "is_run_inside"), [(".github/skills", True), (".github/skills", False), ("kit", True)]
)
def test_a_root_inside_a_repository_belongs_to_it(library, folder, is_run_inside):
    add_skill(library.project / folder, "bees", BEES)
    other = library.new_project("other")
    library.run("index", "build", "--root", library.project / folder, cwd=library.project if is_run_inside else other)
    assert (library.hinted(BEES), library.hinted(BEES, cwd=other)) == (["bees"], [])


def test_a_cloned_pack_serves_every_project(library):
    add_skill(library.new_project("pack") / "skills", "bees", BEES)
    library.run("index", "build", "--root", library.folder / "pack/skills")
    assert library.hinted(BEES, cwd=library.new_project("other")) == ["bees"]


def test_a_lesson_commits_no_password(profiled):
    prompt = f"this fails\nOperationalError: cannot reach postgres://admin:{MARKER}@db/shop"
    assert MARKER not in profiled.run("profile", "teach", prompt, "db-migrations", *APPLY, "--json").out
    assert MARKER not in profiled.profile.read_text()
    assert profiled.hinted(prompt)[0] == "db-migrations"


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_preview_prints_no_key(library, flags):
    settings = write(library.claude / "settings.json", {"env": {"ANTHROPIC_API_KEY": MARKER}})
    shown = library.run("hook", "install", "--host", "claude", *APPLY, *flags).out
    assert "ANTHROPIC_API_KEY" in shown and MARKER not in shown
    assert read_json(settings)["env"] == {"ANTHROPIC_API_KEY": MARKER}


def test_a_skills_folder_is_the_one_that_holds_the_link(profiled):
    target = add_skill(profiled.folder, "yak", "Shave a yak").rename(profiled.home / "yak.md")
    (profiled.codex_skills / "yak").mkdir()
    (profiled.codex_skills / "yak/SKILL.md").symlink_to(target)
    profiled.run("hook", "install", "--host", "gemini", *APPLY)
    profiled.run("focus", "on", "--host", "gemini", *APPLY)
    opened = read_json(profiled.project / ".gemini/settings.json")["context"]["includeDirectories"]
    assert opened == [str(profiled.codex_skills)]
    profiled.run("link", "yak", "--host", "claude", *APPLY)
    assert os.readlink(profiled.claude_skills / "yak") == str(profiled.codex_skills / "yak")
