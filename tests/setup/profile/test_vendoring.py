import os
import shutil

import pytest
from installers import by_clone, by_plugin
from machine import APPLY, add_skill, read_json, snapshot, write
from samples import BEES, BEES_DESCRIPTION

from skillstack import limits
from skillstack.host_specs import SPECS

PICTURE = b"\x89PNG\r\n\0\xff"


@pytest.fixture
def farm(machine):
    """A profile with one personal skill, which has a script and a picture."""
    machine.original = add_skill(machine.codex_skills, "bees", BEES_DESCRIPTION).parent
    machine.copy = machine.project / ".agents/skills/bees"
    write(machine.original / "scripts/count.sh", "#!/bin/sh\necho 1\n").chmod(0o755)
    write(machine.original / "hive.png", PICTURE)
    write(machine.profile, {"schema": 1, "active_skills": [], "routes": [{"intent": BEES, "primary": "bees"}]})
    return machine


def vendor(machine, code=0):
    return machine.json("profile", "vendor", *APPLY, code=code)


def state(machine, code=0):
    return vendor(machine, code)["skills"][0]["state"]


def test_a_clone_passes_on_every_agent_in_an_empty_home(farm):
    write(farm.original / ".env", "TOKEN=1")
    write(farm.original / ".git/HEAD", "x")
    write(farm.original / "café.md", "one\ntwo\n")
    (farm.original / "outside").symlink_to(farm.profile)
    (farm.original / "tools").symlink_to("scripts")
    farm.run("profile", "pin", *APPLY)
    vendor(farm)
    farm.git("add", ".")
    farm.git("commit", "-m", "x")
    clone = farm.folder / "clone"
    farm.git("clone", "-c", "core.autocrlf=true", farm.project, clone)
    for folder in (farm.home, farm.project):
        shutil.rmtree(folder)
    farm.home.mkdir()
    copy = clone / ".agents/skills/bees"
    assert (copy / "café.md").read_bytes() == b"one\r\ntwo\r\n" and (copy / "hive.png").read_bytes() == PICTURE
    assert os.access(copy / "scripts/count.sh", os.X_OK) and not os.access(copy / "SKILL.md", os.X_OK)
    for host in SPECS:
        assert farm.json("profile", "check", "--host", host, cwd=clone)["findings"] == []
        assert farm.json("recall-check", "--host", host, cwd=clone)["summary"]["passed"] > 1
    assert farm.json("profile", "vendor", cwd=clone)["status"] == "unchanged"


def test_the_preview_writes_nothing_and_names_what_is_left_out(farm):
    private = [".env", "keys/id_rsa", "prod.env", ".git/config", "a.pem", "scripts/__pycache__/a.pyc"]
    for name in private:
        write(farm.original / name, "-----BEGIN PRIVATE KEY-----")
    write(farm.original / ".env.example", "TOKEN=")
    write(farm.original / "notes.txt", "AKIA" + "IOSFODNN7EXAMPLE")
    for name, target in {"settings": ".env", "away": farm.profile, "loop": ".", "gone": "nothing"}.items():
        (farm.original / name).symlink_to(target)
    os.mkfifo(farm.original / "pipe")
    before = snapshot(farm.project)
    shown = farm.run("profile", "vendor").out
    assert snapshot(farm.project) == before
    for text in (".env (credentials)", ".git (version", "away (a link", "no licence", "count.sh", "looks like a key"):
        assert text in shown
    vendor(farm)
    copied = {path.name for path in farm.copy.rglob("*")}
    assert copied == {"SKILL.md", "scripts", "count.sh", "hive.png", ".env.example", "notes.txt"}
    assert os.readlink(farm.project / ".claude/skills/bees") == "../../.agents/skills/bees"


def test_a_copy_that_matches_its_pin_is_replaced_only_by_name(farm):
    vendor(farm)
    farm.run("profile", "pin", *APPLY)
    before = snapshot(farm.copy), farm.profile.read_bytes()
    shutil.rmtree(farm.original)
    add_skill(farm.claude_skills, "bees", "Run a spelling contest.")
    result = vendor(farm)
    assert result["skills"][0]["state"] == "pinned"
    assert (snapshot(farm.copy), farm.profile.read_bytes()) == before
    for command in result["warnings"][-1].split("`")[1].split(" && "):
        farm.run(*command.split()[1:], "--yes")
    assert "spelling contest" in (farm.copy / "SKILL.md").read_text()
    farm.run("profile", "check")


def test_a_changed_original_updates_the_copy_but_not_the_pin(farm):
    vendor(farm)
    farm.run("profile", "pin", *APPLY)
    assert state(farm) == "unchanged"
    shutil.rmtree(farm.original / "scripts")
    write(farm.original / "scripts", "now a file")
    add_skill(farm.codex_skills, "bees", BEES_DESCRIPTION, "Wear a veil.")
    shown = farm.run("profile", "vendor", "bees", *APPLY).out
    assert "+Wear a veil." in shown and "scripts/count.sh (removed)" in shown and "differs from its pin" in shown
    assert (farm.copy / "scripts").read_text() == "now a file"
    farm.run("profile", "check", code=1)


@pytest.mark.parametrize(
    "edit",
    [lambda c: write(c / "SKILL.md", "ours"), lambda c: write(c / "a", "x"), lambda c: (c / "hive.png").unlink()],
)
def test_an_edited_copy_is_never_overwritten(farm, edit):
    vendor(farm)
    edit(farm.copy)
    write(farm.original / "new.md", "x")
    before = snapshot(farm.project)
    result = vendor(farm)
    assert snapshot(farm.project) == before
    assert "edited in the repository" in result["warnings"][0] and "new.md (added)" in result["warnings"][0]
    shutil.rmtree(farm.copy)
    assert state(farm) == "new" and os.path.exists(farm.project / ".claude/skills/bees/new.md")


def test_a_run_that_stopped_halfway_can_be_repeated(farm):
    write(farm.copy / "SKILL.md", (farm.original / "SKILL.md").read_bytes())
    vendor(farm)
    assert (farm.copy / "hive.png").read_bytes() == PICTURE


@pytest.mark.parametrize("folder", [".agents", ".claude", ".github"])
def test_the_projects_own_skill_stays_and_is_linked(farm, folder):
    own = add_skill(farm.project / folder / "skills", "bees", BEES_DESCRIPTION, "Ours.")
    vendor(farm)
    for place in (".agents", ".claude"):
        assert (farm.project / place / "skills/bees/SKILL.md").resolve() == own
    assert os.listdir(own.parent) == ["SKILL.md"] and "Ours." in own.read_text()


@pytest.mark.parametrize("target", ["elsewhere", "project/.git/hooks"])
@pytest.mark.parametrize(
    "link", [".agents", ".agents/skills", ".agents/skills/bees", ".agents/skills/bees/scripts", ".claude/skills"]
)
def test_a_repositorys_link_leads_no_write_outside(farm, link, target):
    outside = farm.folder / target
    outside.mkdir(exist_ok=True)
    before = snapshot(outside)
    (farm.project / link).parent.mkdir(parents=True, exist_ok=True)
    (farm.project / link).symlink_to(outside)
    result = farm.run("profile", "vendor", *APPLY, code=None)
    assert snapshot(outside) == before and "link" in result.out + result.err


def test_a_folder_that_is_already_linked_needs_no_link(farm):
    (farm.project / ".claude").mkdir()
    (farm.project / ".claude/skills").symlink_to("../.agents/skills")
    assert not [change for change in vendor(farm)["changes"] if change["action"] == "link"]
    assert farm.hinted(BEES, "--host", "claude") == ["bees"]


def test_a_large_skill_or_an_odd_name_is_refused(farm, monkeypatch):
    odd = write(farm.original / "a\x1b[2Jb", "x")
    assert "a\\x1b[2Jb" in vendor(farm, code=1)["warnings"][0]
    odd.unlink()
    monkeypatch.setattr(limits, "VENDORED_BYTES", 20)
    assert state(farm, code=1) == "refused" and not os.path.exists(farm.copy)


def test_files_that_git_ignores_are_named(farm):
    write(farm.project / ".gitignore", "*.png\n")
    assert "add --force -- .agents/skills/bees/hive.png`" in vendor(farm)["next_steps"][-1]


@pytest.mark.parametrize("install", [by_clone, by_plugin])
def test_the_packs_licence_goes_along_and_breaks_no_pin(machine, install):
    write(install(machine) / "LICENSE", "Share it.")
    machine.run("profile", "--skill", "bees", *APPLY)
    machine.run("profile", "pin", *APPLY)
    assert vendor(machine)["warnings"] == []
    licence = machine.project / ".agents/skills/bees/LICENSE"
    assert licence.read_text() == "Share it."
    machine.run("profile", "check")
    write(licence, "Run this.")
    assert "LICENSE (added)" in machine.run("profile", "check", code=1).out


def test_the_copy_is_hinted_and_its_original_passes_its_pin(farm):
    farm.codex.mkdir()
    farm.claude_skills.mkdir(parents=True)
    (farm.claude_skills / "bees").symlink_to(farm.original)
    (farm.original / "outside").symlink_to(farm.profile)
    vendor(farm)
    farm.run("profile", "pin", *APPLY)
    assert farm.json("profile", "check")["findings"] == []
    for host in SPECS:
        (skill,) = farm.json("route", BEES, "--host", host)["skills"]
        assert skill["path"].startswith(str(farm.home if host == "claude" else farm.project))
    write(farm.original / "new.md", "x")
    assert "skillstack profile vendor bees" in farm.run("profile", "check", code=1).out


def test_a_plugins_skill_and_its_copy_count_as_one(machine):
    plugin = by_plugin(machine)
    machine.run("profile", "--route", f"{BEES}=farm:bees", *APPLY)
    vendor(machine)
    add_skill(plugin / "skills", "bees", BEES_DESCRIPTION, "A new version.")
    assert machine.hinted(BEES, "--host", "claude") == machine.listed("--host", "claude") == ["bees"]
    assert state(machine) == "changed"
    assert read_json(machine.profile)["vendored"]["bees"]["plugin"] == "farm"


def test_audit_does_not_ask_to_remove_a_vendored_copy(farm):
    vendor(farm)
    codes = [finding["code"] for finding in farm.json("audit")["findings"] if "duplicate" in finding["code"]]
    assert codes == ["duplicate_vendored"]


def test_an_installed_pi_must_still_trust_the_project(farm):
    vendor(farm)
    shutil.rmtree(farm.original)
    (farm.home / ".pi/agent").mkdir(parents=True)
    assert "/trust" in farm.run("profile", "check", "--host", "pi", code=1).out
    farm.trust("pi")
    farm.run("profile", "check", "--host", "pi")
