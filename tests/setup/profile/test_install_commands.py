import re
import shlex
import shutil

import pytest
from installers import by_clone, by_frontmatter, by_lock, by_plugin
from machine import APPLY

from skillstack.profile.origins import Origin
from skillstack.setup.profile.install_commands import install_command


@pytest.mark.parametrize(
    "source", ["ssh://alice@example.com:2222/a/b.git", "alice@example.com:a/b.git", "https://git.sr.ht/~me/skills"]
)
def test_an_install_command_keeps_the_whole_origin(source):
    origin = Origin.checked({"installer": "git", "source": source, "ref": "release#1"})
    assert {source, "release#1"} <= set(shlex.split(install_command(origin, "bees", [])))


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
