"""What users have on disk. These samples are never edited: a new version of a format adds its own."""

import hashlib

import pytest
from machine import APPLY, add_skill, read_json, write
from samples import PDF

from skillstack import config


def test_profile_cases_and_baseline_version_1(library):
    route = {"intent": "stamp contracts", "primary": "pdf-tools", "supporting": ["plain-prose"]}
    route |= {"handoffs": {"plain-prose": "soften the wording"}, "examples": ["seal the deed"]}
    profile = {"schema": 1, "profile_name": "x", "project_root": "/elsewhere", "active_skills": [], "routes": [route]}
    profile |= {"taught": {"api-docs": {"examples": ["feed the sourdough"], "not_for": []}}}
    profile |= {"routing": {"outside_search": "never"}, "rules": [{"id": "r", "forbid": ["skill:sql-tuning"]}]}
    write(library.profile, profile)
    cases = [
        {
            "kind": "helper",
            "prompt": "stamp contracts and soften the wording",
            "expected": ["pdf-tools", "plain-prose"],
        },
        {"kind": "direct", "prompt": "seal the deed", "expected": ["pdf-tools"]},
        {
            "id": "a",
            "kind": "direct",
            "prompt": "feed the sourdough",
            "expected": ["api-docs"],
            "forbidden": ["pdf-tools"],
        },
    ]
    write(library.cases, {"schema": 1, "cases": cases})
    baseline = write(library.folder / "b.json", {"schema": 1, "rows": [{"task": "seal the deed", "passed": False}]})
    report = library.json("recall-check", "--compare", baseline)
    assert [row["passed"] for row in report["rows"]] == [True] * 3
    assert report["comparison"]["fixed"] == ["seal the deed"]


def test_generated_case_version_1(library):
    case = {"kind": "direct", "prompt": "can you fix bugs?", "expected": ["bug-hunt"], "generated": "058f7c37"}
    write(library.profile, {"schema": 1, "active_skills": ["pdf-tools"]})
    write(library.cases, {"schema": 1, "cases": [case]})
    library.run("profile", "--start-cases", *APPLY)
    assert "bug-hunt" not in library.cases.read_text()


def test_config_and_sources_version_1(library):
    rules = '[[policies.work.rules]]\nid = "r"\nforbid = ["skill:pdf-tools"]\nwhen_any = ["merge"]\n'
    write(library.config, f'version = 1\nactive_policy = "work"\n[policies.work]\nmode = "route"\n{rules}')
    add_skill(library.folder / "extra", "bees", "Inspect beehives.")
    sources = {
        "version": 1,
        "roots": {str(library.folder / "extra"): ""},
        "agent_folders": [],
        "visibility_manifest": "",
    }
    write(config.state_folder() / "sources.json", sources)
    assert "pdf-tools" not in library.hinted(PDF)
    assert "bees" in library.listed()


def test_undo_record_version_1(library):
    path = write(library.project / ".claude/settings.local.json", '{"skillOverrides": {"pdf-tools": "name-only"}}')
    name = hashlib.sha256(f"focus\0{path}".encode()).hexdigest()[:20]
    record = {"version": 1, "path": str(path), "purpose": "focus", "before": '{ "a": 1 }', "after": path.read_text()}
    write(config.state_folder() / f"undo/{name}.json", record | {"replaces": None})
    library.run("focus", "off", *APPLY)
    assert path.read_text() == '{ "a": 1 }'


def test_undo_record_version_1_of_a_codex_list_that_is_off(ready):
    path = write(ready.project / ".codex/config.toml", "[skills]\ninclude_instructions = false # skillstack focus\n")
    name = hashlib.sha256(f"focus\0{path}".encode()).hexdigest()[:20]
    record = {"version": 1, "path": str(path), "purpose": "focus", "before": None, "after": path.read_text()}
    write(config.state_folder() / f"undo/{name}.json", record | {"replaces": None, "mode": ""})
    assert "- api-docs: " in (told := ready.start("codex")) and "docker-images" in told
    ready.run("profile", "--skill", "pdf-tools", *APPLY)
    assert path.read_text() == record["after"]
    ready.run("focus", "on", "--host", "codex", *APPLY)
    assert "include_instructions" not in path.read_text()
    ready.run("focus", "off", *APPLY)
    assert not path.exists()


def test_visibility_manifest_version_1(library):
    path = write(library.claude / "settings.json", '{"skillOverrides": {"pdf-tools": "off"}}')
    contents = {
        "before_present": True,
        "before_content": '{"a": 1}',
        "after_present": True,
        "after_content": path.read_text(),
    }
    change = {"skill": "pdf-tools", "harness": "claude", "file_changes": [{"path": str(path), **contents}]}
    manifest = {"schema": "skillspec/visibility-manifest/v1", "changes": [change]}
    write(config.state_folder() / "visibility-manifest.json", manifest)
    library.run("visibility", "restore", *APPLY)
    assert read_json(path) == {"a": 1}


def test_confirmed_intents_and_origins_version_1(ready):
    route = {"intent": "stamp contracts", "primary": "pdf-tools"}
    origin = {"installer": "skills", "source": "example/farm", "ref": "v1", "path": "skills/bees", "skill": "bees"}
    write(ready.profile, {"schema": 1, "active_skills": ["bees"], "routes": [route], "origins": {"bees": origin}})
    digest = hashlib.sha256(b"stamp contracts").hexdigest()[:32]
    write(config.state_folder() / "confirmed-intents.json", {"version": 1, "intents": [digest]})
    assert "stamp contracts" in ready.start()
    assert "example/farm#v1" in ready.run("profile", "check", code=1).out


def test_pins_and_vendored_copies_version_1(machine):
    text = "---\nname: bees\ndescription: Inspect beehives.\n---\n"
    copy = write(machine.project / ".agents/skills/bees/SKILL.md", text)
    digest = "sha256:ea053503d93d5b24bd7990961e4cd9011d02061988b893a4a2e52f44c7dd1407"
    entries = {"bees": {"digest": digest, "files": {"SKILL.md": "0fb16fcc00f783be"}}}
    write(machine.profile, {"schema": 1, "active_skills": ["bees"], "pins": entries, "vendored": entries})
    machine.run("profile", "check")
    write(machine.codex_skills / "bees/SKILL.md", text + "More.")
    machine.run("profile", "vendor", "bees", *APPLY)
    assert copy.read_text() == text + "More."
    assert "SKILL.md (changed)" in machine.run("profile", "check", code=1).out


def test_personal_lessons_version_1(library):
    taught = {"api-docs": {"examples": ["feed the sourdough"]}, "pdf-tools": {"not_for": [PDF]}}
    write(config.state_folder() / "lessons.json", {"version": 1, "taught": taught})
    assert (library.hinted("feed the sourdough"), library.hinted(PDF)) == (["api-docs"], [])


def test_links_version_1(library):
    link = library.claude_skills / "pdf-tools"
    entry = {"target": str(library.codex_skills / "pdf-tools"), "skill": "pdf-tools"}
    write(config.state_folder() / "links.json", {"version": 1, "links": {str(link): entry}})
    library.run("link", "pdf-tools", "--remove", *APPLY)
    assert not link.is_symlink()


@pytest.mark.parametrize("name", ["config", "cases"])
def test_a_newer_version_is_refused(profiled, name):
    write(getattr(profiled, name), "version = 2\n" if name == "config" else {"schema": 2, "cases": []})
    assert profiled.error("recall-check")["code"] == "newer_format"


def test_disabled_skills_version_1(library):
    entry = {"host": "codex", "name": "pdf-tools", "copy": "", "project": str(library.project)}
    entry |= {"file": "", "key": "", "inside": "", "reason": "", "was": "implicit"}
    write(config.state_folder() / "disabled.json", {"version": 1, "skills": [entry]})
    assert "pdf-tools" not in library.hinted(PDF, "--host", "codex")
    library.run("enable", "pdf-tools", *APPLY)
    assert "pdf-tools" in library.hinted(PDF, "--host", "codex")
