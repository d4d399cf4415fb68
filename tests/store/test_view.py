"""When a view is kept, shared or remade."""

from caches import has_view, warm
from machine import add_skill, write
from samples import BEES, PDF


def test_settings_that_decide_no_skill_keep_the_view(ready):
    warm(ready)
    warm(ready, "codex")
    write(ready.project / ".claude/settings.local.json", {"permissions": {"allow": ["Bash(make)"]}})
    config = ready.codex / "config.toml"
    write(config, 'model = "other"\n' + config.read_text())
    assert has_view(ready) and has_view(ready, "codex")
    write(config, config.read_text() + '[[skills.config]]\nname = "pdf-tools"\nenabled = false\n')
    assert has_view(ready) and ready.hook(PDF, "codex") == ""
    write(ready.project / ".claude/settings.local.json", {"skillOverrides": {"pdf-tools": "off"}})
    assert ready.hook(PDF) == ""


def test_a_bare_subfolder_shares_the_view_until_it_has_something_of_its_own(ready):
    warm(ready)
    deep = ready.project / "apps" / "web"
    deep.mkdir(parents=True)
    assert has_view(ready, cwd=deep)
    add_skill(deep.parent / ".claude/skills", "bees", BEES)
    assert "/bees" in ready.hook(BEES, cwd=deep)
    assert ready.hook(BEES) == ""


def test_a_root_that_was_added_for_a_subfolder(ready):
    part = ready.project / "part"
    add_skill(part / "extra", "bees", BEES)
    ready.run("index", "build", "--root", part / "extra", "--project-root", part)
    warm(ready)
    assert "/bees" in ready.hook(BEES, cwd=part)
    assert ready.hook(BEES) == ""


def test_a_worktrees_subfolder_takes_the_main_checkouts_profile(ready):
    write(ready.project / "part/file", "x")
    ready.git("add", "part")
    ready.git("commit", "-m", "start")
    ready.git("worktree", "add", ready.folder / "tree")
    warm(ready, cwd=ready.folder / "tree")
    profile = {"schema": 1, "active_skills": [], "routing": {"hints": False}}
    write(ready.project / "part/.codex/skill-stack.json", profile)
    assert ready.hook(PDF, cwd=ready.folder / "tree/part") == ""
