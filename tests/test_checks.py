import shutil

import pytest
from machine import APPLY, add_skill, read_json, write

from skillstack.setup import hooks

BEES = "Inspect beehives for varroa mites, and treat the colony with oxalic acid."


def findings(machine, *arguments):
    return machine.json(*arguments, code=None)["findings"]


def codes(machine, *arguments):
    return {f["code"]: f["severity"] for f in findings(machine, *arguments) if f["severity"] != "ok"}


def test_the_examples_are_clean(library):
    assert codes(library, "audit", "--strict") == {"duplicate_link": "info"}


def test_severity_depends_on_the_host_that_reads_it(machine):
    text = f"\ufeff---\nname: bees\ndescription: {BEES}\n---\n"
    path = write(machine.claude_skills / "bees/SKILL.md", text)
    assert codes(machine, "audit") == {"bom": "warning"}
    assert machine.run("audit").code == 0 and machine.run("audit", "--strict", code=1)
    machine.codex.mkdir(exist_ok=True)
    write(machine.codex / "config.toml", "")
    machine.codex_skills.mkdir(parents=True)
    moved = path.parent.rename(machine.codex_skills / "bees")
    (finding,) = machine.json("audit", code=1)["findings"]
    assert (finding["severity"], finding["path"]) == ("error", str(moved / "SKILL.md"))
    assert "Dropped by Codex" in finding["message"] and finding["fix"]


@pytest.mark.parametrize(
    ("name", "description", "code"),
    [
        ("Bad_Name", BEES, "invalid_name"),
        ("long", BEES * 12, "overlong_description"),
        ("vague", "Helps", "vague_description"),
    ],
)
def test_faults_in_one_skill(machine, name, description, code):
    add_skill(machine.claude_skills, name, description)
    assert codes(machine, "audit") == {code: "warning"}


def test_duplicates_say_which_copy_is_used(machine):
    personal = add_skill(machine.claude_skills, "bees", BEES)
    copy = shutil.copytree(personal.parent, machine.project / ".claude/skills/bees") / "SKILL.md"
    assert codes(machine, "audit") == {"duplicate_identical": "info"}
    write(copy, copy.read_text() + "More.\n")
    (finding,) = findings(machine, "audit")
    assert finding["code"] == "duplicate_differing" and f"Claude Code uses {personal}" in finding["message"]


def test_a_boundary_is_asked_only_of_rivals(library):
    add_skill(library.claude_skills, "bees", BEES)
    add_skill(library.claude_skills, "beehive-mites", f"{BEES} Not for wasps.", BEES * 9)
    found = {(f["code"], f["skill"]) for f in findings(library, "audit") if f["severity"] == "warning"}
    assert found == {("missing_boundary", "bees"), ("steals_prompts", "bees")}


def test_an_overflowing_list_and_a_short_report(machine):
    write(machine.codex / "models_cache.json", {"client_version": "0.169.0"})
    for number in range(300):
        add_skill(machine.codex_skills, f"skill-{number}", f"{BEES} " * 3)
    assert "listing_overflow" in codes(machine, "audit")
    assert len(machine.run("audit").out.splitlines()) < 20
    assert codes(machine, "doctor", "skill-7", "--host", "codex")["listing_overflow"] == "warning"


def test_a_working_set_up(ready):
    assert codes(ready, "doctor") == {}
    assert ready.run("doctor").out.count("gave the right hint") == 2


def edit_hook(machine, old, new):
    path = machine.claude / "settings.json"
    write(path, path.read_text().replace(old, new))


def add_other_router(machine):
    settings = read_json(machine.claude / "settings.json")
    settings["hooks"]["UserPromptSubmit"].append({"hooks": [{"command": "node skill-router/bm25-suggest.js"}]})
    write(machine.claude / "settings.json", settings)


@pytest.mark.parametrize(
    ("code", "break_it"),
    [
        ("index_stale", lambda m: add_skill(m.claude_skills, "bees", BEES)),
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


def test_doctor_explains_one_skill_for_each_host(ready):
    def verdicts(name):
        return [(f["host"], f["code"]) for f in findings(ready, "doctor", name) if f["severity"] != "ok"]

    assert verdicts("pdf-tools") == []
    add_skill(ready.claude_skills, "bees", BEES)
    assert verdicts("bees") == [("codex", "not_on_host")]
    ready.run("disable", "pdf-tools", "--host", "codex", *APPLY)
    ready.run("focus", "on", *APPLY)
    assert verdicts("pdf-tools") == [("codex", "disabled"), ("claude", "hidden_by_focus")]
    assert ready.error("doctor", "pdf-tols")["fix"] == "Did you mean pdf-tools?"


def test_someone_with_only_another_agent_needs_no_flag(machine):
    add_skill(machine.home / ".gemini/skills", "bees", "Inspect the beehives for varroa mites.")
    assert machine.hinted("inspect the beehives for varroa mites") == ["bees"]
    machine.run("hook", "install", *APPLY)
    shown = machine.run("doctor", "bees").out
    assert "Gemini CLI" in shown and "Codex" not in shown


def test_doctor_names_another_stack_as_the_cause(ready):
    write(ready.project / "go.mod", "module example.com/x\n")
    add_skill(ready.claude_skills, "django-patterns", "Django patterns for models and views.")
    findings = ready.json("doctor", "django-patterns", "--host", "claude")["findings"]
    assert "It is for django" in next(f["message"] for f in findings if f["code"] == "other_stack")
