import re
import shlex
import shutil

import pytest
from installers import by_clone, by_frontmatter, by_lock, by_plugin
from machine import APPLY, add_skill, read_json, write

from skillstack.profile.origins import Origin
from skillstack.setup.profile.install_commands import installs


@pytest.mark.parametrize(
    "source", ["ssh://alice@example.com:2222/a/b.git", "alice@example.com:a/b.git", "https://git.sr.ht/~me/skills"]
)
def test_an_install_command_keeps_the_whole_origin(source):
    origin = Origin.checked({"installer": "git", "source": source, "ref": "release#1"})
    (install,) = installs({"bees": origin}, [])
    assert {source, "release#1"} <= set(shlex.split(install.command))


@pytest.mark.parametrize(
    ("install", "command"),
    [
        (by_lock, "npx skills add 'example/farm#v1' --skill bees -a "),
        (by_frontmatter, "gh skill install example/farm skills/bees/SKILL.md --agent "),
        (by_clone, "git clone https://example.org/f.git "),
        (by_plugin, "claude plugin marketplace add example/shop && claude plugin install farm@shop"),
    ],
)
def test_a_teammate_is_told_how_to_install_a_missing_skill(machine, install, command):
    folder = install(machine)
    machine.run("profile", "--skill", "bees", *APPLY)
    assert not re.search(f"secret|{machine.folder}", machine.profile.read_text())
    shutil.rmtree(folder)
    (machine.codex_skills / "bees").unlink(missing_ok=True)
    assert command in machine.run("profile", "check", code=1).out


@pytest.mark.parametrize(
    ("installer", "once"),
    [("skills", "npx skills add"), ("git", "git clone"), ("claude-plugin", "marketplace add"), ("gh", "a/SKILL.md")],
)
def test_each_source_has_one_command(machine, installer, once):
    sources = {"a": "example/farm", "b": "example/shop", "c": "example/farm"}
    origins = {
        name: {"installer": installer, "source": source, "path": name, "plugin": f"{name}@market"}
        for name, source in sources.items()
    }
    write(machine.profile, {"schema": 1, "active_skills": [*sources, "d", "e"], "origins": origins})
    farm, shop = machine.json("profile", "check", "--host", "codex", code=1)["install_commands"]
    assert (farm["source"], farm["skills"], shop["skills"]) == ("example/farm", ["a", "c"], ["b"])
    assert farm["command"].count(once) == 1 and re.search(r"[ /]c\b", farm["command"])
    shown = machine.run("profile", "check", "--host", "codex", code=1).out
    assert (shown.count("error:"), shown.count("If you trust"), shown.count("profile vendor")) == (3, 2, 1)


@pytest.mark.parametrize("name", ["kit-trim", "kit:trim"])
@pytest.mark.parametrize("kept", ["origin", "lock"])
def test_the_command_has_the_name_that_the_installer_knows(machine, name, kept):
    entry = {"source": "example/media", "sourceType": "github", "skillPath": "skills/kit-trim/SKILL.md"}
    lock = write(machine.project / "skills-lock.json", {"version": 1, "skills": {"kit:trim": entry}})
    skill = add_skill(machine.project / ".agents/skills", "kit:trim", "Cut audio clips.").parent
    skill = skill.rename(skill.with_name("kit-trim"))
    machine.run("profile", "--skill", name, *APPLY)
    shutil.rmtree(skill)
    if kept == "origin":
        lock.unlink()
    else:
        write(machine.profile, read_json(machine.profile) | {"origins": {}})
    assert "example/media --skill kit:trim " in machine.run("profile", "check", code=1).out
