"""Nothing of the user's is replaced or deleted by a command that reads, by a typo, or by an undo."""

import json
import shutil

import pytest
from machine import APPLY, add_skill, read_json, write

from skillstack import config
from skillstack.files import commented_json

BEES = "inspect the beehives for varroa mites"


def test_another_tools_index_is_taken_over(library):
    pack = add_skill(library.folder / "pack", "bees", BEES).parents[1]
    private = add_skill(library.folder / "private/kit", "wasps", "Remove wasps and beehives").parents[1]
    theirs = {"schema": 1, "roots": [str(pack), str(private)], "skills": [{"project_root": str(private.parent)}]}
    write(library.codex / "skill-index.json", theirs)
    result = library.run("search", "beehives", "--json")
    assert [found["name"] for found in result.json["results"]] == ["bees"]
    (backup,) = config.state_folder().glob("backups/*/*")
    assert read_json(backup) == theirs and backup.name in result.err
    assert "wasps" in library.listed(cwd=private.parent)


def test_a_newer_index_is_left_alone(library):
    index = write(library.codex / "skill-index.json", {"schema": 9})
    assert library.json("search", "pdf")["results"]
    assert library.error("index", "build")["code"] == "newer_format"
    assert read_json(index) == {"schema": 9}


@pytest.mark.parametrize("roots", [["tpyo"], ["first", "tpyo"]])
def test_a_mistyped_root_keeps_the_index(machine, roots):
    for name in ("first", "second"):
        add_skill(machine.project / name, name, BEES)
    machine.run("index", "build", "--root", "first", "--root", "second", "--output", "index.json")
    good = (machine.project / "index.json").read_bytes()
    flags = [f"--root={root}" for root in roots]
    assert machine.error("index", "build", *flags, "--output", "index.json")["code"] == "no_such_folder"
    assert (machine.project / "index.json").read_bytes() == good


def test_only_the_baseline_flag_writes_one(profiled):
    write(profiled.cases, {"schema": 1, "cases": [{"kind": "direct", "prompt": "hello", "expected": ["pdf-tools"]}]})
    profiled.run("recall-check", "--baseline-path", "b.json", code=1)
    assert not (profiled.project / "b.json").exists()


def test_roots_narrow_a_change_of_visibility(library):
    pack = add_skill(library.codex_skills / "pack", "bees", BEES).parents[1]
    changed = library.json("visibility", "plan", "off", "--roots", pack, *APPLY)["skills"]
    assert {outcome["skill"] for outcome in changed} == {"bees"}
    assert library.error("disable", "pdf-tools", "--roots", pack, *APPLY)["code"] == "no_match"


@pytest.mark.parametrize("reinstalls", [False, True])
@pytest.mark.parametrize(
    "edit",
    [
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("15000", "9000"),
        lambda text: text.replace('", "', '",\n  "'),
    ],
)
def test_an_edited_script_is_deleted_whole(machine, edit, reinstalls):
    machine.run("hook", "install", "--host", "pi", *APPLY)
    script = machine.home / ".pi/agent/extensions/skillstack.js"
    write(script, edit(script.read_text()))
    if reinstalls:
        machine.run("hook", "install", "--host", "pi", *APPLY)
    machine.run("hook", "uninstall", *APPLY)
    assert not script.exists()


def test_a_script_that_the_user_replaced_stays_whole(machine):
    machine.run("hook", "install", "--host", "pi", *APPLY)
    script = write(machine.home / ".pi/agent/extensions/skillstack.js", own := "export default (pi) => {\n}\n")
    machine.run("hook", "uninstall", *APPLY)
    assert script.read_text() == own


@pytest.mark.parametrize("has_record", [True, False])
@pytest.mark.parametrize("place", ['"hooks": {', '"BeforeAgent": [', '"type": "command",'])
@pytest.mark.parametrize("comment", ["// mine", "// " + "long " * 60, "/* mine */"])
def test_comments_survive_an_uninstall(machine, comment, place, has_record):
    settings = write(machine.home / ".gemini/settings.json", {"theme": "dark"})
    machine.run("hook", "install", "--host", "gemini", *APPLY)
    write(settings, settings.read_text().replace(place, f"{place}\n{comment}", 1))
    if not has_record:
        shutil.rmtree(config.state_folder() / "undo")
    machine.run("hook", "uninstall", *APPLY)
    text = settings.read_text()
    assert comment in text and "skillstack" not in text
    assert json.loads(commented_json.plain(text))["theme"] == "dark"


def test_backups_from_the_future_push_out_no_new_one(library):
    for number in range(50):
        write(config.state_folder() / f"backups/20990101-000000-{number}/0-settings.json", "{}")
    write(library.claude / "settings.json", {"theme": "dark"})
    made = [library.json("hook", verb, "--host", "claude", *APPLY)["backups"][0] for verb in ("install", "uninstall")]
    kept = list(map(str, config.state_folder().glob("backups/*/*")))
    assert len(kept) == 50 and set(made) < set(kept)


def test_a_comma_after_nothing_is_refused(machine):
    write(machine.home / ".gemini/settings.json", '{"hooks": {, /* mine */}}')
    assert machine.error("hook", "install", "--host", "gemini", *APPLY)["code"] == "invalid_json"
