"""What is private stays so: files outside a repository, other projects' skills, and credentials."""

import os
import stat

import pytest
from machine import APPLY, add_skill, read_json, snapshot, write

from skillstack.files import credentials

BEES = "inspect the beehives for varroa mites"
MARKER = "zqxprivate"


def leaks(machine, source):
    stored = snapshot(machine.home)
    return [path for path, data in stored.items() if MARKER.encode() in (data or b"") and path != str(source)]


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


@pytest.mark.parametrize(
    "text",
    [
        "postgres://admin:{}@db.example.com/shop",
        '"ANTHROPIC_API_KEY": "{}"',
        "GITHUB_TOKEN={} make",
        "password: {}",
        "curl -H 'Authorization: Bearer {}'",
        "mysql --password {}",
        "https://example.com/?token={}&page=2",
    ],
)
def test_a_named_credential_is_masked(text):
    assert credentials.masked(text.format("hunter2x")) == text.format(credentials.MASK)


@pytest.mark.parametrize("key", ["ghp_" + "a1" * 18, "AKIA" + "Q7" * 8, "Zx9Qw8Er7Ty6Ui5Op4As3Df2Gh1JkLmNbVc"])
def test_a_bare_key_is_masked(key):
    assert credentials.masked(f"it rejects {key} now") == f"it rejects {credentials.MASK} now"


@pytest.mark.parametrize(
    "text", ["KeyError: 'name'", "Unexpected token: <", "see /srv/Projects/Web-App_2/src/Main.tsx", "ping 8.8.8.8"]
)
def test_plain_text_is_not_masked(text):
    assert credentials.masked(text) == text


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
