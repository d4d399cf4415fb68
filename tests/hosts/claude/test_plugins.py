import os

import pytest
from machine import add_skill, write


def plugin(machine, name, entry, *skills, plugins=None):
    plugins = plugins or machine.claude / "plugins"
    folder, shop = plugins / "cache/shop" / name, plugins / "marketplaces/shop"
    for path in skills:
        write(folder / path / "SKILL.md", f"---\nname: {os.path.basename(path) or name}\ndescription: Text\n---\n")
    write(shop / ".claude-plugin/marketplace.json", {"plugins": [{"name": name, "source": "./", **entry}]})
    write(plugins / "known_marketplaces.json", {"shop": {"installLocation": str(shop)}})
    write(plugins / "installed_plugins.json", {"plugins": {f"{name}@shop": [{"installPath": str(folder)}]}})
    write(machine.claude / "settings.json", {"enabledPlugins": {f"{name}@shop": True}})


@pytest.mark.parametrize(
    ("entry", "skills", "expected"),
    [
        ({"strict": False, "skills": ["./skills/a"]}, ["skills/a", "skills/b"], ["kit:a"]),
        ({"skills": ["./.github/skills/"]}, [".github/skills/a"], ["kit:a"]),
        ({}, [""], ["kit:kit"]),
    ],
)
def test_a_marketplaces_entry_decides_a_plugins_skills(machine, entry, skills, expected):
    plugin(machine, "kit", entry, *skills)
    assert machine.listed("--host", "claude") == expected


def test_a_moved_plugins_folder_is_the_only_one(machine):
    plugin(machine, "kit", {}, "skills/old")
    plugin(machine, "kit", {}, "skills/new", plugins=machine.folder / "moved")
    os.environ["CLAUDE_CODE_PLUGIN_CACHE_DIR"] = str(machine.folder / "moved")
    assert machine.listed("--host", "claude") == ["kit:new"]


def test_doctor_names_a_plugin_whose_files_are_gone(machine):
    plugin(machine, "kit", {})
    assert "The plugin kit@shop is enabled, but its files are gone" in machine.run("doctor", code=1).out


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
