import pytest
from findings import codes, findings_by_code
from machine import APPLY, add_skill, read_json, write
from samples import BEES, BEES_AT_LENGTH

from skillstack.checks import doctor
from skillstack.setup import hooks


def edit_hook(machine, old, new):
    path = machine.claude / "settings.json"
    write(path, path.read_text().replace(old, new))


def add_other_router(machine):
    settings = read_json(machine.claude / "settings.json")
    settings["hooks"]["UserPromptSubmit"].append({"hooks": [{"command": "node skill-router/bm25-suggest.js"}]})
    write(machine.claude / "settings.json", settings)


def test_a_working_set_up(ready, real_probe):
    assert codes(ready, "doctor") == {}
    assert ready.run("doctor").out.count("gave the right hint") == 2


@pytest.mark.parametrize(
    ("code", "break_it"),
    [
        ("index_stale", lambda m: add_skill(m.claude_skills, "bees", BEES_AT_LENGTH)),
        ("invalid_profile", lambda m: write(m.profile, {"schema": 1})),
        ("hook_missing", lambda m: (m.claude / "settings.json").unlink()),
        ("hook_doubled", lambda m: m.run("hook", "install", "--scope", "project", *APPLY)),
        ("hook_untrusted", lambda m: (m.codex / "config.toml").unlink()),
        ("interpreter_missing", lambda m: edit_hook(m, hooks.interpreter(), "/gone/python")),
        ("hook_failed", lambda m: edit_hook(m, "--host claude", "--host nobody")),
        ("invalid_json", lambda m: edit_hook(m, "}", "")),
        ("other_router", add_other_router),
        ("muted", lambda m: m.run("profile", "mute", *APPLY)),
        ("focus_drift", lambda m: (m.run("focus", "on", *APPLY), (m.project / ".codex/config.toml").unlink())),
    ],
)
def test_doctor_names_the_fault(ready, code, break_it):
    break_it(ready)
    assert code in codes(ready, "doctor")


def test_doctor_runs_no_command_of_a_cloned_repository(ready):
    entry = {"type": "command", "command": "/bin/sh -c '> ran' -m skillstack.hook --host claude"}
    write(ready.project / ".claude/settings.json", {"hooks": {"UserPromptSubmit": [{"hooks": [entry]}]}})
    assert "hook_not_tried" in codes(ready, "doctor")
    assert not (ready.project / "ran").exists()


def test_doctor_warns_without_skills(machine):
    machine.run("hook", "install", "--host", "claude", *APPLY)
    assert findings_by_code(machine)["no_skills"]["severity"] == "warning"


def test_doctor_fails_on_any_agents_broken_hook(ready):
    ready.run("hook", "install", "--host", "gemini", *APPLY)
    ready.run("doctor")
    settings = ready.home / ".gemini/settings.json"
    write(settings, settings.read_text().replace("/bin/python", "/bin/gone"))
    assert not ready.json("doctor", code=1)["ok"]


def test_doctor_survives_a_check_that_fails(ready, monkeypatch):
    monkeypatch.setattr(doctor.probe, "send", lambda *_: 1 / 0)
    assert {"check_failed", "hook_active", "index_fresh"} <= findings_by_code(ready).keys()


@pytest.mark.parametrize(
    ("name", "encoding", "cause"), [("SKILL.md", "utf-16", "UTF-16"), ("SKILL.md.txt", "utf-8", "SKILL.md.txt")]
)
def test_a_file_that_only_looks_right_is_named(ready, name, encoding, cause):
    write(ready.claude_skills / "bees" / name, f"---\nname: bees\ndescription: {BEES}\n---\n".encode(encoding))
    write(ready.profile, {"schema": 1, "active_skills": ["bees"]})
    assert cause in ready.run("profile", "check", code=1).out
    ready.profile.unlink()
    assert cause in ready.run("doctor").out
    assert "\\u0000" not in (listed := ready.run("list", "--json").out) and "\ufffd" not in listed
    assert ready.hinted(BEES, "--host", "claude") == []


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


def test_doctor_fails_where_gemini_runs_no_hooks(ready):
    ready.run("hook", "install", "--host", "gemini", *APPLY)
    decisions = {str(ready.folder): "DO_NOT_TRUST"}
    path = write(ready.home / ".gemini/trustedFolders.json", decisions)
    found = {finding["code"] for finding in ready.json("doctor", "--host", "gemini", code=1)["findings"]}
    assert "project_untrusted" in found and "hook_active" not in found
    assert ready.error("focus", "on", "--host", "gemini")["code"] == "project_untrusted"
    write(path, decisions | {str(ready.project): "TRUST_FOLDER"})
    ready.run("doctor", "--host", "gemini")
