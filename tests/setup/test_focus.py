import json
import shutil
import tomllib

import pytest
from machine import APPLY, add_skill, read_json, write
from samples import DOCKER

from skillstack import config


@pytest.fixture
def ready(ready):
    ready.local = ready.project / ".claude/settings.local.json"
    ready.toml = ready.project / ".codex/config.toml"
    return ready


def session_list(machine):
    event = json.dumps({"hook_event_name": "SessionStart", "cwd": str(machine.project), "source": "startup"})
    done = machine.send_inline(event.encode(), "codex")
    return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"] if done.stdout else ""


def drift(machine):
    return [fault["code"] for host in machine.json("focus", "status")["hosts"] for fault in host["drift"]]


def test_it_refuses_until_the_hook_works(profiled):
    def refusal():
        return profiled.error("focus", "on", "--host", "codex", *APPLY)["code"]

    assert refusal() == "hook_missing"
    profiled.run("hook", "install", *APPLY)
    assert refusal() == "hook_untrusted"
    profiled.approve_in_codex()
    config = profiled.codex / "config.toml"
    write(config, config.read_text().replace('= "trusted"', '= "untrusted"'))
    assert refusal() == "project_untrusted"
    result = profiled.json("focus", "on", *APPLY)
    assert [("refused" in host) for host in result["hosts"]] == [True, False]
    assert not (profiled.project / ".codex/config.toml").exists()


def test_it_refuses_a_tracked_config_and_an_unusable_profile(ready):
    write(ready.toml, "")
    ready.git("add", ".")
    assert ready.error("focus", "on", "--host", "codex")["code"] == "tracked_file"
    write(ready.profile, {"schema": 1, "active_skills": ["absent"]})
    assert ready.error("focus", "on", "--host", "claude")["code"] == "empty_profile"


def test_codex_keeps_its_own_list_of_names_and_gets_the_profiles_descriptions(ready):
    assert "Write reference" not in session_list(ready)
    ready.run("focus", "on", "--host", "codex", *APPLY)
    stored = tomllib.loads(ready.toml.read_text())
    assert stored["features"] == {"omit_skill_descriptions": True, "compress_skill_paths": True}
    assert "include_instructions" not in stored["skills"]
    assert "config.toml" not in ready.git("status", "--porcelain", "-uall")
    assert "- api-docs: Write reference" in session_list(ready) and "docker-images" not in session_list(ready)
    assert "whole list goes off" in ready.run("focus", "on", "--host", "codex", "--hide", *APPLY).out
    assert tomllib.loads(ready.toml.read_text()) == {"skills": {"include_instructions": False}}
    assert "docker-images" not in session_list(ready)
    assert "$docker-images" in ready.hook(DOCKER, "codex")
    ready.profile.unlink()
    assert "docker-images" in session_list(ready)  # Never no skills at all.


def test_off_keeps_the_users_own_values_of_codexs_settings(ready):
    write(ready.toml, "[skills]\nmax_context_tokens = 2000 # mine\n")
    focus_on(ready, "codex")
    write(ready.toml, ready.toml.read_text().replace("compress_skill_paths = true", "compress_skill_paths = false"))
    ready.run("focus", "off", *APPLY)
    left = ready.toml.read_text()
    assert "max_context_tokens = 2000 # mine" in left and "skillstack" not in left
    assert tomllib.loads(left)["features"] == {"compress_skill_paths": False}


def test_the_plugins_of_a_codex_account_keep_their_names_under_hide_and_get_hints_once_confirmed(ready):
    focus_on(ready, "codex", "--hide")
    plugin = ready.codex / "plugins/cache/shop/kit/1.0.0"
    write(plugin / ".codex-plugin/plugin.json", {"name": "kit"})
    add_skill(plugin / "skills", "bees", "Inspect beehives for varroa mites.")
    ready.run("index", "build")
    assert "bees" not in session_list(ready)  # It may be on in another project only.

    write(plugin.parent / ".codex-remote-plugin-install.json", {"schema_version": 1})
    ready.run("index", "build")
    prompt = "inspect the beehives for varroa mites"
    assert f"Under {plugin / 'skills'}: bees" in session_list(ready) and "docker-images" not in session_list(ready)
    assert "bees" not in ready.hook(prompt, "codex")
    assert '[plugins."kit@shop"]' in ready.run("doctor", "kit:bees", "--host", "codex", code=None).out

    user_config = ready.codex / "config.toml"
    before = user_config.read_text()
    write(user_config, f'{before}\n[plugins."kit@shop"]\nenabled = true\n')
    ready.run("index", "build")
    assert "$kit:bees" in ready.hook(prompt, "codex")
    write(user_config, f'{before}\n[plugins."kit@shop"]\nenabled = false\n')
    ready.run("index", "build")
    assert "bees" not in session_list(ready) + ready.hook(prompt, "codex")


def test_an_older_codex_gets_no_setting_that_it_lacks(ready):
    write(ready.codex / "models_cache.json", {"client_version": "0.169.0"})
    first = focus_on(ready, "codex")
    assert tomllib.loads(ready.toml.read_text()) == {"features": {"omit_skill_descriptions": True}}
    assert first["before"]["whole"] > first["after"]["whole"]
    assert focus_on(ready, "codex")["before"] == first["before"]
    write(ready.codex / "models_cache.json", {"client_version": "0.177.3"})
    assert drift(ready) == ["focus_drift"]


def test_codex_gets_the_names_from_the_hook_if_the_user_has_switched_its_list_off(ready):
    user_config = ready.codex / "config.toml"
    write(user_config, "skills.include_instructions = false\n" + user_config.read_text())
    focus_on(ready, "codex")
    assert "docker-images" in session_list(ready) and "Dockerfile" not in session_list(ready)


@pytest.mark.parametrize("flags", [(), ("--hide",)])
def test_codexs_focus_goes_on_and_off_after_its_undo_record_is_lost(ready, flags):
    write(ready.toml, "model = 'x'\n[features]\nomit_skill_descriptions = true\n")
    focus_on(ready, "codex", *flags)
    shutil.rmtree(config.state_folder() / "undo")
    focus_on(ready, "codex", *flags)
    assert "- api-docs: " in session_list(ready)
    ready.run("focus", "off", *APPLY)
    left = {"model": "x", "features": {"omit_skill_descriptions": True}, "skills": {}}
    assert tomllib.loads(ready.toml.read_text()) == left


def test_any_profile_fits_codexs_limit(ready):
    names = [f"long-{number}" for number in range(200)]
    for name in names:
        add_skill(ready.codex_skills, name, "表" * 900)
    write(ready.profile, {"schema": 1, "active_skills": names})
    ready.run("focus", "on", "--host", "codex", *APPLY)
    assert "long-199" in session_list(ready)


@pytest.mark.parametrize(("flags", "state"), [((), "name-only"), (("--hide",), "user-invocable-only")])
def test_claude_hides_the_others_and_still_hints_them(ready, flags, state):
    ready.run("disable", "pdf-tools", *APPLY)
    result = ready.json("focus", "on", "--host", "claude", *flags, *APPLY)
    assert result["hosts"][0]["after"]["characters"] < result["hosts"][0]["before"]["characters"]
    settings = read_json(ready.local)
    assert settings["skillOverrides"]["docker-images"] == state
    assert not {"api-docs", "pdf-tools"} & settings["skillOverrides"].keys()
    assert ("permissions" in settings) == ("Read its file" in ready.hook(DOCKER)) == bool(flags)
    assert "/docker-images" in ready.hook(DOCKER)
    assert "pdf-tools" not in ready.hook("merge the PDF pages")
    assert ready.json("focus", "on", "--host", "claude", *flags, *APPLY)["status"] == "unchanged"


def test_off_restores_to_the_byte(ready):
    originals = {
        ready.toml: b"# mine\r\nmodel = 'x'  # keep\r\n",
        ready.local: b'{"permissions":{"allow":["Bash(ls)"]}}',
    }
    for path, content in originals.items():
        write(path, content)
    ready.run("focus", "on", "--hide", *APPLY)
    assert b"# keep\r\n" in ready.toml.read_bytes()
    ready.run("focus", "off", *APPLY)
    assert {path: path.read_bytes() for path in originals} == originals


def test_off_keeps_what_others_added_meanwhile(ready):
    ready.run("focus", "on", "--hide", *APPLY)
    write(ready.toml, "model = 'x' # theirs\n" + ready.toml.read_text() + "# A note\n[tui]\n")
    settings = read_json(ready.local)
    settings["permissions"]["allow"].append("Bash(ls)")
    settings["skillOverrides"]["pdf-tools"] = "off"
    write(ready.local, settings)
    ready.run("focus", "off", *APPLY)
    assert ready.toml.read_text().split("\n") == ["model = 'x' # theirs", "# A note", "[tui]", ""]
    assert read_json(ready.local) == {"skillOverrides": {"pdf-tools": "off"}, "permissions": {"allow": ["Bash(ls)"]}}


@pytest.mark.parametrize("relocate", [shutil.move, shutil.copytree])
@pytest.mark.parametrize("config", [None, "skills = {max_context_tokens = 9000}\n"])
def test_focus_follows_a_project_that_is_moved_or_copied(ready, relocate, config):
    if config:
        write(ready.toml, config)
    ready.run("focus", "on", "--hide", *APPLY)
    ready.project = relocate(ready.project, ready.folder / "moved")
    assert "- api-docs: " in session_list(ready)
    assert ready.hinted(DOCKER, "--host", "claude") == ["docker-images"]
    ready.run("focus", "off", *APPLY)
    toml = ready.project / ".codex/config.toml"
    assert (toml.read_text() if toml.exists() else None) == config
    assert not (ready.project / ".claude/settings.local.json").exists()


def test_focus_survives_a_new_git_root_above_it(ready):
    inner = ready.project / "inner"
    shutil.copytree(ready.profile.parent, inner / ".codex")
    ready.git("init", "-q", cwd=inner)
    outer, ready.project = ready.project, inner
    ready.approve_in_codex(hooks=False)
    ready.run("focus", "on", "--host", "codex", *APPLY)
    shutil.rmtree(inner / ".git")
    assert "- api-docs: " in session_list(ready)
    assert drift(ready) == ["focus_drift"]  # The outer repository does not exclude it.
    ready.run("focus", "off", *APPLY)
    assert not list(outer.rglob("config.toml"))


def test_a_broken_config_still_leaves_codex_a_list(ready):
    ready.run("focus", "on", "--host", "codex", *APPLY)
    good = session_list(ready)
    write(ready.config, "lgo = true\n")
    assert session_list(ready) == good


def test_a_fault_under_focus_points_to_the_users_own_folders(ready):
    ready.run("focus", "on", "--host", "codex", *APPLY)
    write(config.sources_path(), "{")
    assert str(ready.codex_skills) in (text := session_list(ready)) and "skill-index" not in text


def test_a_changed_hook_warns_where_focus_is_on(ready):
    ready.run("focus", "on", *APPLY)
    assert ready.json("hook", "install")["warnings"] == []
    path = ready.codex / "hooks.json"
    write(path, path.read_text().replace(" -E -P", ""))
    assert str(ready.project) in ready.json("hook", "install")["warnings"][0]


@pytest.mark.parametrize("order", [1, -1])
def test_focus_and_visibility_are_undone_in_any_order(ready, order):
    add_skill(ready.project / ".claude/skills", "bees", "Inspect beehives.")
    ready.run("focus", "on", "--host", "claude", "--hide", *APPLY)
    ready.run("disable", "bees", *APPLY)
    for command in [("focus", "off"), ("visibility", "restore")][::order]:
        assert "settings.local" not in ready.git("status", "--porcelain", "-uall")
        ready.run(*command, *APPLY)
    assert not ready.local.exists() or read_json(ready.local) == {}


def test_drift_is_reported_and_profile_edits_are_followed(ready):
    ready.run("focus", "on", *APPLY)
    assert drift(ready) == []
    add_skill(ready.claude_skills, "late", "Installed later")
    assert drift(ready) == ["focus_drift"]
    ready.run("profile", "--skill", "pdf-tools", *APPLY)
    assert drift(ready) == []
    assert "pdf-tools" not in read_json(ready.local)["skillOverrides"]
    assert "- pdf-tools: " in session_list(ready)
    (ready.codex / "hooks.json").unlink()
    assert drift(ready) == ["focus_broken"]


def test_uninstalling_the_hook_takes_focus_off_everywhere(ready):
    ready.run("focus", "on", *APPLY)
    ready.run("hook", "uninstall", *APPLY, cwd=ready.new_project("other"))
    assert not ready.toml.exists() and not ready.local.exists()


def test_a_state_that_focus_would_undo_is_refused(ready):
    add_skill(ready.project / ".claude/skills", "bees", "Inspect beehives.")
    ready.run("focus", "on", "--hide", *APPLY)
    assert "turn focus off first" in ready.error("visibility", "set", "bees", "manual-only")["message"]


def test_plugin_skills_cannot_be_hidden_on_claude(ready):
    write(ready.claude_skills / "kit/.claude-plugin/plugin.json", {"name": "kit"})
    add_skill(ready.claude_skills / "kit/skills", "bees", "Inspect beehives.")
    assert "these plugins stay listed: kit" in ready.run("focus", "on", "--host", "claude").out


def focus_on(machine, host, *flags):
    machine.run("hook", "install", "--host", host, *APPLY)
    return machine.json("focus", "on", "--host", host, *flags, *APPLY)["hosts"][0]


def test_the_list_without_focus_is_the_same_while_focus_is_on(ready):
    names = [add_skill(ready.claude_skills, f"long-{n}", f"word{n} " * 190).parent.name for n in range(60)]
    write(ready.profile, {"schema": 1, "active_skills": names[:8]})
    first = focus_on(ready, "claude")
    assert "skillListingBudgetFraction" in read_json(ready.local)
    assert focus_on(ready, "claude", "--hide")["before"] == first["before"]


def test_a_skill_that_a_subagent_preloads_keeps_its_name(ready):
    write(ready.claude / "agents/team/shipper.md", "---\nname: shipper\nskills: [docker-images]\n---\nShip.\n")
    assert "shipper" in ready.run("focus", "on", "--host", "claude", "--hide", *APPLY).out
    overrides = read_json(ready.local)["skillOverrides"]
    assert (overrides["docker-images"], overrides["pdf-tools"]) == ("name-only", "user-invocable-only")
    assert drift(ready) == []


def test_pis_script_is_told_only_the_known_names_to_hide(ready):
    add_skill(ready.codex_skills, "skillstack", "It is never hinted, so its name would not be sent.")
    focus_on(ready, "pi")
    ready.run("index", "build")
    reply = json.loads(ready.send_inline(ready.event("hello", host="pi"), "pi").stdout)
    assert {"docker-images", "api-docs", "skillstack"} & set(reply["hidden"].split("\n")) == {"docker-images"}
    assert "api-docs" in reply["listed"].split("\n")  # For a script that an earlier version installed.


@pytest.mark.parametrize("order", [1, -1])
def test_a_file_in_which_only_qwens_stamp_is_left_is_deleted(ready, order):
    path = ready.project / ".qwen/settings.json"
    focus_on(ready, "qwen")
    write(path, read_json(path) | {"$version": 4})
    assert drift(ready) == []
    ready.run("profile", "--skill", "pdf-tools", *APPLY)
    ready.run("hook", "install", "--host", "qwen", "--scope", "project", *APPLY)
    for command in [("focus", "off"), ("hook", "uninstall", "--scope", "project")][::order]:
        ready.run(*command, *APPLY)
    assert not path.exists()


def test_the_users_own_stamped_file_stays(ready):
    path = write(ready.project / ".qwen/settings.json", text := '{"$version": 4}')
    focus_on(ready, "qwen")
    ready.run("focus", "off", *APPLY)
    assert path.read_text() == text


def test_geminis_estimate_has_the_trees_of_the_folders_that_focus_opens(ready):
    with_trees = focus_on(ready, "gemini")["after"]["characters"]
    write(ready.home / ".gemini/settings.json", {"context": {"includeDirectoryTree": False}})
    tree = sum(len(path.name) for path in ready.codex_skills.rglob("*"))
    assert with_trees - focus_on(ready, "gemini")["after"]["characters"] > tree


def test_only_geminis_own_subagent_gets_the_names_and_only_under_focus(ready):
    def task_of(agent):
        given = {"agent_name": agent, "prompt": "look around"}
        event = {"hook_event_name": "BeforeTool", "cwd": str(ready.project), "tool_name": "invoke_agent"}
        output = ready.send_inline(json.dumps(event | {"tool_input": given}).encode(), "gemini").stdout
        return json.loads(output)["hookSpecificOutput"]["tool_input"]["prompt"] if output else None

    assert task_of("generalist") is None
    focus_on(ready, "gemini")
    assert task_of("generalist").startswith("look around\n") and "docker-images" in task_of("generalist")
    assert task_of("somebodys-server") is None


def test_focus_holds_with_a_hook_that_has_no_entry_for_subagents(ready):
    focus_on(ready, "gemini")
    settings = read_json(path := ready.home / ".gemini/settings.json")
    del settings["hooks"]["BeforeTool"]
    write(path, settings)
    assert drift(ready) == []
    assert "hook_outdated" in [finding["code"] for finding in ready.json("doctor", "--host", "gemini")["findings"]]


def test_qwen_gets_the_other_names_once(ready):
    rules = ready.project / ".qwen/rules/skillstack.md"
    focus_on(ready, "qwen")
    assert "docker-images" in rules.read_text() and "docker-images" not in ready.start("qwen")
    assert ".qwen" not in ready.git("status", "--porcelain")
    rules.unlink()
    assert "docker-images" in ready.start("qwen") and drift(ready) == ["focus_drift"]
    focus_on(ready, "qwen")
    focus_on(ready, "qwen", "--hide")
    assert not rules.exists() and "docker-images" not in ready.start("qwen")
    ready.run("focus", "off", *APPLY)
    assert ".qwen" not in (ready.project / ".git/info/exclude").read_text()
