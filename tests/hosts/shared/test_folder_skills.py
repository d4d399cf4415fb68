"""Where the later hosts take skills from, and what switches them off. `SKILL` marks a skill's file."""

import json
import os
import shutil

import pytest
from machine import APPLY, add_skill, read_json, write
from samples import BEES

from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.workspace import watch
from skillstack.workspace.workspace import Workspace

SKILL = f"---\nname: bees\ndescription: {json.dumps(BEES)}\n---\n{BEES}\n"
GEMINI, QWEN, COPILOT, PI = (f"~/{name}/settings.json" for name in (".gemini", ".qwen", ".copilot", ".pi/agent"))
OPENCODE = "~/.config/opencode/opencode.jsonc"
SHARED, TEAM = {"~/.agents/skills/bees/SKILL.md": SKILL}, {"~/team/bees/SKILL.md": SKILL}
BEES_OFF, ASKS_FOR_TRUST = {"skills": {"disabled": ["bees"]}}, {"security": {"folderTrust": {"enabled": True}}}
MOVED_COPILOT = {"$COPILOT_HOME": "~/moved"}


def extension(host):
    folder = f"~/.{host}/extensions/kit"
    return {
        f"{folder}/{host}-extension.json": {"name": "kit", "version": "1"},
        f"{folder}/.{host}-extension-install.json": {
            "type": "git",
            "source": "https://github.com/acme/kit",
            "ref": "v1",
        },
        f"{folder}/skills/bees/SKILL.md": SKILL,
    }


COPILOT_PLUGIN = {
    "~/.copilot/config.json": {"installedPlugins": [{"name": "kit", "marketplace": "shop", "cache_path": "HOME/kit"}]},
    "~/kit/skills/bees/SKILL.md": SKILL,
    COPILOT: {
        "enabledPlugins": {"kit@shop": True},
        "extraKnownMarketplaces": {"shop": {"source": {"source": "github", "repo": "acme/shop"}}},
    },
}
COPILOT_ENTRY = {"name": "kit", "marketplace": "shop", "cache_path": "HOME/kit", "enabled": True}
TRUSTED_PLUGIN = {
    "~/.copilot/config.json": {"trustedFolders": ["/"], "installedPlugins": [COPILOT_ENTRY]},
    "~/kit/skills/bees/SKILL.md": SKILL,
}
KIT_ON, KIT_OFF = ({"enabledPlugins": {"kit@shop": is_on}} for is_on in (True, False))
NPM_PACKAGE = {
    PI: {"packages": ["npm:@acme/kit@1.0.0"]},
    "~/.pi/agent/npm/node_modules/@acme/kit/package.json": {"pi": {"skills": ["./more"]}},
    "~/.pi/agent/npm/node_modules/@acme/kit/more/bees/SKILL.md": SKILL,
}
GIT_PACKAGE = {
    PI: {"packages": ["git:git@github.com:acme/kit.git@v1"]},
    "~/.pi/agent/git/github.com/acme/kit/skills/bees/SKILL.md": SKILL,
}


def lay_out(machine, layout):
    """Write files, relative to the project unless they start with `~`, and set the variables, which start with `$`."""
    for key, content in layout.items():
        text = (content if isinstance(content, str) else json.dumps(content)).replace("HOME", str(machine.home))
        if key.startswith("$"):
            os.environ[key[1:]] = text
        else:
            write(machine.project / os.path.expanduser(key), text)


def inventory(host, folder):
    return Workspace(Project(folder), save=False).inventory(HOSTS[host])


def candidates(host, folder):
    return [skill.name for skill in inventory(host, folder).candidates]


SOURCES = [
    ("gemini", extension("gemini")),
    ("gemini", {"$GEMINI_CLI_HOME": "HOME/moved", "~/moved/.agents/skills/bees/SKILL.md": SKILL}),
    ("qwen", TEAM | {QWEN: {"skills": {"directories": ["~/team"]}}}),
    ("qwen", SHARED | {QWEN: {"skills": {"defaultDisabled": ["bees"], "enabled": ["Bees"]}}}),
    ("qwen", TEAM | {QWEN: '{"skills": {"directories": ["${TEAM}"]}}', "$TEAM": "HOME/team"}),
    ("qwen", TEAM | {"../etc/qwen-code/system-defaults.json": '{"skills": {"directories": ["~/team"]}} // all'}),
    ("qwen", SHARED | {QWEN: ASKS_FOR_TRUST, ".qwen/settings.json": BEES_OFF}),
    ("copilot", SHARED | {"$COPILOT_HOME": "~/.copilot"}),
    ("copilot", SHARED | MOVED_COPILOT | {"~/moved/settings.json": {"skillDirectories": ["HOME/.agents/skills"]}}),
    ("copilot", COPILOT_PLUGIN),
    ("copilot", COPILOT_PLUGIN | {".github/copilot/settings.json": KIT_OFF}),  # The project is not trusted.
    ("copilot", TRUSTED_PLUGIN | {COPILOT: KIT_OFF, ".github/copilot/settings.local.json": KIT_ON}),
    (
        "copilot",
        {
            "~/.copilot/config.json": {"trustedFolders": ["/"]},
            ".github/copilot/settings.json": {"skillDirectories": ["team"]},
            "team/bees/SKILL.md": SKILL,
        },
    ),
    ("copilot", TEAM | {COPILOT: {"skillDirectories": ["HOME/team"]}}),
    ("copilot", TEAM | {"$COPILOT_SKILLS_DIRS": "HOME/none,HOME/team"}),
    ("copilot", {COPILOT: {}, ".claude/skills/kit/.claude-plugin/a": "", ".claude/skills/kit/bees/SKILL.md": SKILL}),
    ("copilot", {".claude/commands/other-name.md": SKILL}),
    ("opencode", TEAM | {OPENCODE: '{"skills": {"paths": ["~/team"]}} // ours'}),
    ("opencode", TEAM | {OPENCODE: {"skills": {"paths": ["{env:TEAM}", "{env:UNSET}"]}}, "$TEAM": "HOME/team"}),
    ("opencode", {"team/bees/SKILL.md": SKILL, "opencode.json": {"skills": {"paths": ["team"]}}}),
    ("opencode", {"$OPENCODE_CONFIG_DIR": "HOME/more", "~/more/skill/bees/SKILL.md": SKILL}),
    ("opencode", {"~/.opencode/skill/bees/SKILL.md": SKILL}),
    ("opencode", {OPENCODE: {}, "~/.agents/skills/pack/.curated/bees/SKILL.md": SKILL}),
    ("opencode", SHARED | {"$OPENCODE_DISABLE_CLAUDE_CODE_SKILLS": "1"}),
    ("opencode", SHARED | {OPENCODE: {"permission": {"skill": "deny", "*": "allow"}}}),
    ("pi", NPM_PACKAGE),
    ("pi", GIT_PACKAGE),
    ("pi", TEAM | {PI: {"skills": {"customDirectories": ["~/team"]}}}),
    ("pi", {PI: {"packages": ["../../kit"]}, "~/kit/skills/bees/SKILL.md": SKILL}),
    ("pi", {PI: {"skills": ["~/.claude/skills"]}, "~/.claude/skills/bees/SKILL.md": SKILL}),
    ("pi", {"~/.pi/agent/skills/notes.md": SKILL, "~/.pi/agent/skills/README.md": "# My skills\n"}),
    ("pi", SHARED | {PI: {"skills": ["!b*", "+skills/bees"]}}),
    ("pi", SHARED | {PI: {"skills": ["-~/.pi/agent/skills/bees"]}, "~/.pi/agent/skills/bees/SKILL.md": SKILL + "."}),
]


@pytest.mark.parametrize(("host", "layout"), SOURCES)
def test_a_source_is_read(machine, host, layout):
    lay_out(machine, layout)
    assert candidates(host, machine.project) == ["bees"]


def test_qwen_puts_the_extensions_name_first_and_gemini_prefers_the_users_copy(machine):
    lay_out(machine, extension("qwen") | extension("gemini") | {"~/.gemini/skills/bees/SKILL.md": SKILL + "Mine."})
    assert candidates("qwen", machine.project) == ["kit:bees"]
    (used,) = inventory("gemini", machine.project).candidates
    assert used.record.root.origin == "user"


@pytest.mark.parametrize("host", ["copilot", "opencode", "pi", "gemini"])
def test_without_git_the_parent_folders_are_searched(machine, host):
    shutil.rmtree(machine.project / ".git")
    lay_out(machine, {"../.agents/skills/bees/SKILL.md": SKILL})
    assert candidates(host, machine.project) == ([] if host == "gemini" else ["bees"])


@pytest.mark.parametrize("repository", ["", "~/.git", "~/work/.git"])
def test_a_search_that_passes_the_home_takes_its_project_files(machine, repository):
    layout = {
        "~/.github/skills/ants/SKILL.md": SKILL.replace("bees", "ants"),
        "~/opencode.json": {"permission": "deny"},
    }
    lay_out(machine, SHARED | MOVED_COPILOT | layout | {"~/work/a.py": ""})
    if repository:
        shutil.copytree(machine.project / ".git", os.path.expanduser(repository))
    passes = repository != "~/work/.git"
    assert sorted(candidates("copilot", machine.home / "work")) == (["ants", "bees"] if passes else [])
    assert candidates("opencode", machine.home / "work") == ([] if passes else ["bees"])


def test_opencodes_settings_for_one_run_need_no_new_index(machine):
    lay_out(machine, TEAM)
    add_skill(machine.codex_skills, "ants", "Keep ants.")
    machine.run("index", "build")
    lay_out(machine, {"$OPENCODE_CONFIG_CONTENT": {"model": "other", "skills": {"paths": ["~/team"]}}})
    assert "bees" in machine.hook(BEES, "opencode")
    machine.wait_for_refresh()
    del os.environ["OPENCODE_CONFIG_CONTENT"]
    assert machine.hook(BEES, "opencode") == ""


def test_link_reaches_a_copilot_whose_folder_is_moved(machine):
    lay_out(machine, SHARED | MOVED_COPILOT | {"~/moved/settings.json": {}})
    assert "skillDirectories" in str(machine.json("doctor", "bees", "--host", "copilot", code=None))
    machine.run("link", "bees", "--host", "copilot", *APPLY)
    assert candidates("copilot", machine.project) == ["bees"]


def test_a_pi_package_in_npms_global_folder_is_read_unless_pi_has_its_own_copy(machine):
    kit = "~/npm/lib/node_modules/kit/skills/bees/SKILL.md"
    lay_out(machine, {PI: {"packages": ["npm:kit"]}, kit: SKILL, "~/npm/bin/pi": "", "$PATH": "HOME/npm/bin"})
    (machine.home / "npm/bin/pi").chmod(0o755)
    assert candidates("pi", machine.project) == ["bees"]
    add_skill(machine.home / ".pi/agent/npm/node_modules/kit/skills", "ants", "Keep ants.")
    assert candidates("pi", machine.project) == ["ants"]


def test_qwen_takes_no_focus_or_project_hook_in_a_folder_that_it_distrusts(profiled):
    answers = {str(profiled.project / "src"): "TRUST_PARENT", str(profiled.project): "DO_NOT_TRUST"}
    lay_out(profiled, {QWEN: ASKS_FOR_TRUST, "~/.qwen/trustedFolders.json": answers})
    profiled.run("hook", "install", "--host", "qwen", "--scope", "project", *APPLY)
    assert "project_untrusted" in str(profiled.json("doctor", "--host", "qwen", code=1))
    profiled.run("hook", "install", "--host", "qwen", *APPLY)
    assert profiled.error("focus", "on", "--host", "qwen", *APPLY)["code"] == "project_untrusted"


def test_a_repositorys_settings_get_no_variable_expanded(machine):
    settings = {"skills": {"directories": ["$TOKEN"], "paths": ["{env:TOKEN}"]}}
    lay_out(machine, {"$TOKEN": "hunter2", ".qwen/settings.json": settings, "opencode.json": settings})
    assert "hunter2" not in str(Workspace(Project(machine.project), save=False).project_roots)


ALL_OFF = {"kit": {"overrides": ["/*", "!/*"]}}
SWITCHES = [
    ("gemini", SHARED, {GEMINI: {"skills": {"disabled": ["Bees"]}}}),
    ("gemini", SHARED, {GEMINI: {"skills": {"enabled": False}}}),
    ("gemini", extension("gemini"), {"~/.gemini/extensions/extension-enablement.json": ALL_OFF}),
    ("gemini", {".agents/skills/bees/SKILL.md": SKILL}, {"~/.gemini/trustedFolders.json": {"/": "DO_NOT_TRUST"}}),
    ("qwen", SHARED, {QWEN: {"skills": {"disabled": ["bees"], "enabled": ["bees"]}}}),
    ("gemini", {".agents/skills/bees/SKILL.md": SKILL}, {"~/.gemini/trustedFolders.json": '{"/": "DO_NOT_TRUST"} //'}),
    ("gemini", SHARED, {"../etc/gemini-cli/settings.json": BEES_OFF}),
    ("qwen", SHARED | {"$QWEN_CODE_SYSTEM_SETTINGS_PATH": "~/all.json"}, {"~/all.json": BEES_OFF}),
    ("qwen", SHARED, {QWEN: {"permissions": {"deny": ["Skill(bees)"]}}}),
    ("qwen", SHARED, {".qwen/settings.json": {"permissions": {"deny": ["Skill"]}}}),
    (
        "qwen",
        SHARED | {QWEN: ASKS_FOR_TRUST, ".qwen/settings.json": BEES_OFF},
        {"~/.qwen/trustedFolders.json": {"/": "TRUST_FOLDER"}},
    ),
    ("qwen", SHARED, {".qwen/settings.json": {"skills": {"defaultDisabled": ["bees"]}}}),
    ("qwen", SHARED, {QWEN: {"skills": {"disabledLevels": ["user"]}}}),
    ("qwen", extension("qwen"), {QWEN: {"skills": {"disabled": ["bees"]}}}),
    ("qwen", extension("qwen"), {"~/.qwen/extensions/extension-enablement.json": ALL_OFF}),
    ("gemini", extension("gemini"), {"~/.gemini/extensions/kit/gemini-extension.json": {"name": "kit"}}),
    ("copilot", TRUSTED_PLUGIN, {".claude/settings.json": KIT_OFF}),
    ("opencode", SHARED, {OPENCODE: {"mode": {"build": {"tools": {"skill": False}}}}}),
    ("copilot", SHARED, {COPILOT: {"disabledSkills": ["bees"]}}),
    ("copilot", SHARED, {COPILOT: {"ignoredSkillsLocations": ["~/.agents"]}}),
    ("copilot", COPILOT_PLUGIN, {COPILOT: {"enabledPlugins": {"kit@shop": False}}}),
    ("opencode", SHARED, {OPENCODE: {"permission": {"skill": {"*": "allow", "be*": "deny"}}}}),
    ("opencode", SHARED, {OPENCODE: {"tools": {"skill": False}}}),
    ("opencode", SHARED, {"opencode.json": {"agent": {"build": {"permission": {"skill": "deny"}}}}}),
    ("opencode", SHARED, {"~/.config/opencode/agents/build.md": "---\npermission:\n  skill:\n    bees: deny\n---\n"}),
    (
        "opencode",
        SHARED | {OPENCODE: {"default_agent": "mine"}},
        {".opencode/agent/mine.md": "---\r\ntools:\r\n  skill: false\r\n---\r\nWork.\r\n"},
    ),
    ("opencode", SHARED, {"$OPENCODE_DISABLE_EXTERNAL_SKILLS": "true"}),
    ("opencode", {"~/.claude/skills/bees/SKILL.md": SKILL}, {"$OPENCODE_DISABLE_CLAUDE_CODE": "1"}),
    ("opencode", {".claude/skills/bees/SKILL.md": SKILL}, {"$OPENCODE_DISABLE_CLAUDE_CODE_SKILLS": "1"}),
    ("opencode", SHARED | {"$OPENCODE_CONFIG": "HOME/work.json"}, {"~/work.json": '{"permission": "deny"} // all'}),
    ("pi", SHARED, {PI: {"skills": ["!{ants,bees}"]}}),
    ("pi", SHARED, {PI: {"skills": ["-skills/bees/SKILL.md", "+skills/bees"]}}),
    ("pi", SHARED, {"~/.agents/skills/.gitignore": "\ufeff# Mine\r\n/bees/\r\n"}),
    ("pi", NPM_PACKAGE, {PI: {"packages": [{"source": "npm:@acme/kit", "skills": []}]}}),
]


@pytest.mark.parametrize(("host", "layout", "switch"), SWITCHES)
def test_a_switch_holds_from_the_next_prompt(machine, monkeypatch, host, layout, switch):
    # Otherwise the view would be rebuilt only because the layout's files are so new.
    monkeypatch.setattr(watch.watch, "_CLOCK_TICK_NS", 0)
    lay_out(machine, layout)
    machine.run("index", "build")
    assert "bees" in machine.hook(BEES, host)
    machine.wait_for_refresh()
    lay_out(machine, switch)
    assert machine.hook(BEES, host) == ""


@pytest.mark.parametrize(
    ("host", "layout"), [("gemini", extension("gemini")), ("copilot", COPILOT_PLUGIN), ("pi", NPM_PACKAGE)]
)
def test_the_hook_finds_a_newly_installed_plugin(machine, monkeypatch, host, layout):
    monkeypatch.setattr(watch.watch, "_CLOCK_TICK_NS", 0)
    add_skill(machine.codex_skills, "ants", "Keep ants.")
    machine.run("index", "build")
    assert machine.hook(BEES, host) == ""
    machine.wait_for_refresh()
    lay_out(machine, layout)
    machine.hook("hello there", host, is_real=True)
    machine.wait_for_refresh()
    assert "bees" in machine.hook(BEES, host)


@pytest.mark.parametrize("manifest", ['{"name": "kit",}', '{"name": "\\ud800"}', '{"name": ["kit"]}'])
def test_an_odd_manifest_stops_nothing_and_doctor_names_a_broken_one(machine, manifest):
    lay_out(machine, extension("gemini") | {"~/.gemini/extensions/kit/gemini-extension.json": manifest})
    add_skill(machine.codex_skills, "ants", "Keep ants.")
    assert "ants" in machine.listed("--host", "gemini")
    said = str(machine.json("doctor", "--host", "gemini", code=None))
    assert ("gemini-extension.json, line 1" in said) == manifest.endswith(",}")


def test_doctor_says_why_a_skill_or_the_hook_is_not_used(machine):
    lay_out(machine, SHARED | {"~/.agents/skills/.gitignore": "/bees/"})
    assert ".gitignore ignores it" in str(machine.json("doctor", "bees", "--host", "pi", code=None))
    lay_out(machine, {OPENCODE: {}, "~/.agents/skills/.drafts/ants/SKILL.md": SKILL.replace("bees", "ants")})
    assert "Codex does not find it at" in str(machine.json("doctor", "ants", "--host", "codex", code=1))
    assert candidates("codex", machine.project) == ["bees"]
    machine.run("hook", "install", "--host", "gemini", *APPLY)
    lay_out(machine, {"~/.gemini/trustedFolders.json": {"/": "TRUST_FOLDER", str(machine.project): "DO_NOT_TRUST"}})
    assert "project_untrusted" in str(machine.json("doctor", "--host", "gemini", code=1))


def test_a_relative_folder_gives_no_hints_in_a_subfolder(machine):
    lay_out(machine, {"team/bees/SKILL.md": SKILL, "opencode.json": {"skills": {"paths": ["team"]}}, "src/a.py": ""})
    machine.run("index", "build")
    assert "bees" in machine.hook(BEES, "opencode")
    assert machine.hook(BEES, "opencode", cwd=machine.project / "src") == ""


@pytest.mark.parametrize("way_out", ["HOME/team", "~/team", "../home/team", "../../home/team", "link", "../link"])
def test_a_repositorys_settings_get_nothing_outside_it_read(machine, way_out):
    lay_out(machine, TEAM | {"~/team/notes.md": SKILL, "~/team/package.json": {"pi": {"skills": ["."]}}})
    machine.trust("pi")
    machine.trust("copilot")
    (machine.project / "link").symlink_to(machine.home / "team")
    packages = [way_out, "../kit", "npm:../../../../home/team", "git:a/../../../../home/team"]
    settings = {
        ".qwen/settings.json": {"skills": {"directories": [way_out]}},
        "opencode.json": {"skills": {"paths": [way_out]}},
        ".github/copilot/settings.json": {"skillDirectories": [way_out]},
        ".pi/settings.json": {"skills": [way_out], "packages": packages},
        "kit/package.json": {"pi": {"skills": [way_out, f"{way_out}/*"]}},
    }
    lay_out(machine, settings)
    assert Workspace(Project(machine.project), save=False).records == []
    assert [fault.code for fault in HOSTS["pi"].skills.faults(Project(machine.project))] == ["skills_outside_project"]


def test_a_folder_that_a_repository_adds_stays_in_its_own_catalog(machine):
    machine.trust("pi")
    layout = {"kit/skills/bees/SKILL.md": SKILL, ".pi/settings.json": {"packages": ["../kit"]}}
    lay_out(machine, layout | {"team/bees/SKILL.md": SKILL, ".qwen/settings.json": {"skills": {"directories": "team"}}})
    workspace = Workspace(Project(machine.project), save=False)
    assert [record.root.repository for record in workspace.records] == [str(machine.project)] * 2
    assert workspace.library.catalog.size == 0


@pytest.mark.parametrize("odd", [None, 7, "", "\0", "\ud800", "/", "[", "!" + "{a,b}" * 40, {"source": 3}, [[]]])
def test_odd_values_in_the_settings_stop_nothing(machine, odd):
    machine.trust("pi")
    lists = dict.fromkeys(["skills", "packages", "skillDirectories", "ignoredSkillsLocations"], (odd,))
    if odd == "/":
        del lists["ignoredSkillsLocations"]  # That would rightly hide everything.
    tables = {"skills": dict.fromkeys(["paths", "directories", "disabledLevels"], (odd,)), "permission": odd}
    plugins = {"installedPlugins": [odd, {"name": odd, "marketplace": odd, "cache_path": odd}]}
    lay_out(machine, SHARED | {PI: lists, ".pi/settings.json": lists, COPILOT: lists, QWEN: tables, OPENCODE: tables})
    lay_out(machine, {"~/.copilot/config.json": plugins, "~/.gemini/trustedFolders.json": {str(odd): odd}})
    workspace = Workspace(Project(machine.project), save=False)
    for host in ("gemini", "qwen", "copilot", "opencode", "pi"):
        assert [skill.name for skill in workspace.inventory(HOSTS[host]).candidates] == ["bees"]


PACKS = [
    ("gemini", extension("gemini"), "acme/kit", "gemini extensions install https://github.com/acme/kit --ref v1"),
    ("qwen", extension("qwen"), "acme/kit", "qwen extensions install https://github.com/acme/kit --ref v1"),
    ("copilot", COPILOT_PLUGIN, "kit@shop", "marketplace add acme/shop && copilot plugin install kit@shop"),
    ("pi", NPM_PACKAGE, "acme/kit@npm", "pi install npm:@acme/kit@1.0.0"),
    ("pi", GIT_PACKAGE, "acme/kit", "pi install git:git@github.com:acme/kit.git@v1"),
]


@pytest.mark.parametrize(("host", "layout", "pack", "command"), PACKS)
def test_a_plugin_is_a_pack_with_an_origin_and_a_switch(machine, host, layout, pack, command):
    lay_out(machine, layout)
    add_skill(machine.codex_skills, "ants", "Keep ants.")
    (name,) = machine.listed("--host", host, "--pack", pack)
    assert machine.listed("--host", host, "--pack", "kit") == [name]

    machine.run("disable", name, "--host", host, *APPLY)
    assert inventory(host, machine.project).find(name).visibility == "off"
    machine.run("enable", name, "--host", host, *APPLY)
    assert name in candidates(host, machine.project)

    machine.run("profile", "--skill", name, "--host", host, *APPLY)
    (path,) = (key for key in layout if key.endswith("SKILL.md"))
    os.unlink(os.path.expanduser(path))
    assert command in str(machine.json("profile", "check", "--host", host, code=None))


@pytest.mark.parametrize(
    ("layout", "off", "on"),
    [
        (SHARED, {"skills": ["-skills/bees/SKILL.md", "!ants"]}, {"skills": ["!ants"]}),
        (NPM_PACKAGE, {"packages": [{"source": "npm:@acme/kit", "skills": ["-more/bees"]}]}, None),
    ],
)
def test_enable_removes_what_pi_config_wrote(machine, layout, off, on):
    lay_out(machine, layout | {PI: off})
    machine.run("enable", "bees", "--host", "pi", *APPLY)
    assert read_json(machine.home / PI[2:]) == (on or {"packages": ["npm:@acme/kit"]})
