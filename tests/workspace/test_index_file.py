import hashlib

import pytest
from machine import add_skill, read_json, write
from samples import BEES

from skillstack import config
from skillstack.files import schema


def test_records_fit_the_schema(library):
    assert library.json("index", "build")["skills_indexed"] == 15
    index = read_json(library.codex / "skill-index.json")
    schema.validate(index, "index", "index")
    record = next(record for record in index["skills"] if record["name"] == "pdf-tools")
    assert (
        record["fingerprint"] == hashlib.sha256((library.codex_skills / "pdf-tools/SKILL.md").read_bytes()).hexdigest()
    )
    assert "pdf" in record["aliases"]
    assert (record["scope"], record["issues"]) == ("global", [])


def test_an_output_file_keeps_its_roots_to_itself(library):
    add_skill(library.folder / "extra", "bee-keeping", "Inspect beehives")
    index = library.folder / "bees.json"
    library.run("index", "build", "--root", library.folder / "extra", "--output", index)
    assert library.listed("--index", index) == ["bee-keeping"]
    assert "bee-keeping" not in library.listed()


def test_output_never_replaces_another_kind_of_file(library):
    notes = write(library.folder / "notes.json", {"mine": True})
    assert library.error("index", "build", "--output", notes)["code"] == "not_an_index"
    assert read_json(notes) == {"mine": True}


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
