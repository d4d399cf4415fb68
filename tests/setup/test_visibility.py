import stat
import tomllib
from pathlib import Path

import pytest
from machine import APPLY, add_skill, read_json, snapshot, write
from samples import BEES, PDF


def hinted_on(machine):
    return [host for host in ("codex", "claude") if "pdf-tools" in machine.hinted(PDF, "--host", host)]


def users_files(machine):
    found = snapshot(machine.codex) | snapshot(machine.claude) | snapshot(machine.codex_skills)
    return {path: data for path, data in found.items() if "skill-index" not in path}


def test_disable_and_enable(library):
    write(library.codex / "config.toml", "# mine\n")
    library.run("disable", "pdf-tools", *APPLY)
    assert read_json(library.claude / "settings.json") == {"skillOverrides": {"pdf-tools": "off"}}
    assert (library.codex / "config.toml").read_text().startswith("# mine\n")
    assert hinted_on(library) == []
    assert library.json("disable", "pdf-tools", *APPLY)["status"] == "unchanged"
    library.run("enable", "pdf-tools", "--host", "codex", *APPLY)
    assert hinted_on(library) == ["codex"]


def test_restore_undoes_everything(library):
    write(library.codex / "config.toml", "# mine\n")
    before = users_files(library)
    manifest = Path(library.json("visibility", "set", "pdf-tools", "manual-only", *APPLY)["manifest"])
    assert hinted_on(library) == []
    assert [(c["harness"], c["after_visibility"]) for c in read_json(manifest)["changes"]] == [
        ("codex", "manual-only"),
        ("claude", "manual-only"),
    ]
    assert stat.S_IMODE(manifest.stat().st_mode) == 0o600
    library.run("disable", "api-docs", *APPLY)
    library.run("visibility", "restore", *APPLY)
    assert users_files(library) == before
    assert hinted_on(library) == ["codex", "claude"]


def test_a_state_that_a_host_lacks(library):
    result = library.json("visibility", "set", "pdf-tools", "name-only")
    assert result["warnings"] == ["Codex cannot make pdf-tools name-only: Codex has no name-only state."]
    assert (
        library.error("visibility", "set", "pdf-tools", "name-only", "--host", "codex")["code"] == "unsupported_state"
    )


def test_a_bulk_plan_spares_the_profile(profiled):
    profiled.run("visibility", "plan", "off", "--keep", "pdf-tools", *APPLY)
    for host in ("codex", "claude"):
        assert profiled.listed("--host", host) == [
            "api-docs",
            "bug-hunt",
            "commit-messages",
            "pdf-tools",
            "plain-prose",
            "release-notes",
            "sql-tuning",
        ]
    profiled.run("visibility", "plan", "implicit", "--match", "d*", *APPLY)
    assert len(profiled.listed("--host", "codex")) == 9


def test_a_skill_in_an_added_root(machine):
    add_skill(machine.folder / "extra", "pdf-tools", PDF)
    machine.run("index", "build", "--root", machine.folder / "extra")
    assert hinted_on(machine) == ["codex", "claude"]
    machine.run("disable", "pdf-tools", *APPLY)
    assert hinted_on(machine) == []


@pytest.mark.parametrize("change", [{"after_visibility": "off"}, {"after": {"visibility": "off"}}])
def test_the_index_reads_another_tools_manifest(library, change):
    manifest = {"schema": "skillspec/visibility-manifest/v1", "changes": [{"skill": "pdf-tools", **change}]}
    library.run("index", "build", "--visibility-manifest", write(library.folder / "m.json", manifest))
    assert hinted_on(library) == []


@pytest.mark.parametrize(
    "config",
    [
        'skills.max_context_tokens = 8000\nmodel = "x"\n',
        'model = "x"\n[[skills.config]]\nname = "other"\nenabled = false',
        'skills = {config = []}\nmodel = "x"\n',
        'model = "x"\n[skills]\na = 1\n[tui]\n[skills.bundled]\nenabled = true\n',
    ],
)
def test_codexs_config_keeps_its_meaning_in_any_layout(library, config):
    path = write(library.codex / "config.toml", config)
    library.run("disable", "pdf-tools", "--host", "codex", *APPLY)
    assert tomllib.loads(path.read_text())["model"] == "x"
    assert hinted_on(library) == ["claude"]
    library.run("visibility", "restore", *APPLY)
    assert path.read_text() == config


def test_restore_follows_no_link_out_of_the_project(library):
    folder = add_skill(library.project / ".agents/skills", "bees", "Inspect beehives.").parent / "agents"
    library.run("visibility", "set", "bees", "manual-only", *APPLY)
    folder.symlink_to(folder.rename(library.folder / "outside"))
    assert library.error("visibility", "restore", *APPLY)["code"] == "link_leaves_project"
    assert (library.folder / "outside/openai.yaml").exists()


def test_roots_narrow_a_change_of_visibility(library):
    pack = add_skill(library.codex_skills / "pack", "bees", BEES).parents[1]
    changed = library.json("visibility", "plan", "off", "--roots", pack, *APPLY)["skills"]
    assert {outcome["skill"] for outcome in changed} == {"bees"}
    assert library.error("disable", "pdf-tools", "--roots", pack, *APPLY)["code"] == "no_match"
