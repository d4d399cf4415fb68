"""Layouts and settings that decide what a host loads. test_real_hosts.py compares them with the programs."""

import json
import os

import pytest
from hypothesis import given
from hypothesis import strategies as st
from machine import APPLY, add_skill, write

from skillstack.files import commented_json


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


def test_codex_prefixes_a_linked_pack_and_the_profiles_name_still_resolves(machine):
    pack = add_skill(machine.folder / "pack/skills", "bees", "Inspect beehives for varroa mites.").parents[2]
    write(pack / ".claude-plugin/plugin.json", {"name": "kit"})
    machine.codex_skills.mkdir(parents=True)
    (machine.codex_skills / "kit").symlink_to(pack / "skills")
    write(machine.profile, {"schema": 1, "active_skills": [], "routes": [{"intent": "feed drones", "primary": "bees"}]})
    assert machine.hinted("feed the drones", "--host", "codex") == ["kit:bees"]
    write(machine.codex / "config.toml", '[[skills.config]]\nname = "kit:bees"\nenabled = false\n')
    assert machine.hinted("feed the drones", "--host", "codex") == []


def test_a_denied_skill_is_not_hinted(library):
    write(library.claude / "settings.json", {"permissions": {"deny": ["Skill(pdf-tools)"]}})
    assert "pdf-tools" not in library.hinted("merge the PDF pages", "--host", "claude")


@pytest.mark.parametrize(
    ("path", "content"),
    [
        ("claude-code/managed-settings.json", {"allowManagedHooksOnly": True}),
        ("claude-code/managed-settings.d/10.json", {"strictPluginOnlyCustomization": ["hooks"]}),
        ("codex/requirements.toml", "allow_managed_hooks_only = true"),
        ("codex/config.toml", "[features]\nhooks = false"),
        ("codex/managed_config.toml", "[features]\ncodex_hooks = false"),
    ],
)
def test_doctor_sees_an_administrators_ban(ready, path, content):
    ready.run("doctor")
    write(ready.folder / "etc" / path, content)
    assert {"hooks_managed", "hooks_off"} & {f["code"] for f in ready.json("doctor", code=1)["findings"]}


@pytest.mark.parametrize(
    ("version", "config", "is_described"),
    [(None, "", False), ("0.169.0", "", True), ("0.177.3", "[features]\nomit_skill_descriptions = false", True)],
)
def test_whether_codex_lists_descriptions(library, version, config, is_described):
    write(library.codex / "models_cache.json", {"client_version": version})
    write(library.codex / "config.toml", config)
    assert (library.json("audit")["budgets"]["codex"]["characters"] > 3000) == is_described


@pytest.mark.parametrize("host", ["gemini", "qwen"])
def test_settings_keep_their_comments(machine, host):
    text = '\ufeff{\r\n  // mine\r\n  "theme": "a//b", /* too */\r\n  "hooks": {}, // last\r\n}\r\n'
    path = write(machine.home / f".{host}/settings.json", text)
    machine.run("hook", "install", "--host", host, *APPLY)
    assert machine.json("hook", "status", "--host", host)["hosts"][0]["installed"]
    write(path, path.read_bytes().replace(b"mine", b"edited"))
    machine.run("hook", "uninstall", *APPLY)
    assert all(words in path.read_bytes() for words in (b"// edited\r\n", b"/* too */", b"// last", b'"a//b"'))
    assert b"skillstack" not in path.read_bytes()


_KEYS = st.sampled_from(["a", "b", "c", "//", '"'])
_VALUES = st.recursive(
    st.sampled_from([2, "x", "/*", ",]", None]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(_KEYS, inner, max_size=3),
    max_leaves=8,
)


@given(st.dictionaries(_KEYS, _VALUES), st.dictionaries(_KEYS, _VALUES), st.sampled_from(["", " // c", " /* , */"]))
def test_any_edit_of_commented_json_gives_the_new_value(old, new, comment):
    text = "// top\n" + json.dumps(old, indent=2).replace("\n", f"{comment}\n")
    result = commented_json.patched(text, new, "  ")
    assert json.loads(commented_json.plain(result)) == new and result.startswith("// top\n")
