"""One skill, as each installer leaves it on disk."""

from machine import add_skill, write
from samples import BEES_DESCRIPTION


def by_lock(machine, **entry):
    lock = {"source": "example/farm", "sourceType": "github", "ref": "v1", "skillPath": "skills/bees/SKILL.md"} | entry
    write(machine.home / ".agents/.skill-lock.json", {"version": 3, "skills": {"bees": lock}})
    return add_skill(machine.codex_skills, "bees", BEES_DESCRIPTION).parent


def by_frontmatter(machine):
    noted = "github-repo: https://github.com/example/farm, github-path: skills/bees, github-ref: refs/tags/v1"
    return add_skill(machine.codex_skills, "bees", BEES_DESCRIPTION, extra=f"metadata: {{{noted}}}\n").parent


def by_clone(machine):
    clone = machine.new_project("clone")
    skill = add_skill(clone / "skills", "bees", BEES_DESCRIPTION).parent
    for step in (
        ["add", "."],
        ["commit", "-m", "x"],
        ["remote", "add", "origin", "https://me:secret@example.org/f.git"],
    ):
        machine.git(*step, cwd=clone)
    machine.codex_skills.mkdir(parents=True)
    (machine.codex_skills / "bees").symlink_to(skill)
    return clone


def by_plugin(machine, name="farm", repository="example/shop"):
    folder = machine.claude / "plugins/cache/shop" / name / "1"
    add_skill(folder / "skills", "bees", BEES_DESCRIPTION, f"By {name}")
    plugins = {
        f"{f.name}@shop": [{"scope": "user", "installPath": str(f / "1")}] for f in folder.parent.parent.iterdir()
    }
    write(machine.claude / "plugins/installed_plugins.json", {"version": 2, "plugins": plugins})
    known = {"shop": {"source": {"source": "github", "repo": repository}}}
    write(machine.claude / "plugins/known_marketplaces.json", known)
    write(machine.claude / "settings.json", {"enabledPlugins": dict.fromkeys(plugins, True)})
    return folder
