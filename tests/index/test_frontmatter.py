"""SKILL.md as people really save it, and as nobody should."""

import pytest
from machine import add_skill, write
from samples import BEES

from skillstack import limits

TEXT = "Audio chores: trim, fade --- and résumé 表格"
CLEAN = f'---\nname: clip\ndescription: "{TEXT}"\n---\nBody\n'


def record_of(machine, content, folder="clip"):
    write(machine.claude_skills / folder / "SKILL.md", content)
    (record,) = machine.json("list")["skills"]
    return record["name"], record["summary"], [issue["code"] for issue in record["issues"]]


def test_frontmatter_over_the_limit(machine):
    add_skill(machine.claude_skills, "bees", BEES, extra="# padding\n" * limits.FRONTMATTER_CHARS)
    assert "frontmatter_too_long" in [f["code"] for f in machine.json("audit", code=None)["findings"]]


@pytest.mark.parametrize(
    ("content", "issues"),
    [
        (CLEAN, []),
        (CLEAN.replace("\n", "\r\n"), []),
        ("\ufeff" + CLEAN, ["bom"]),
        ("\n" + CLEAN, ["late_frontmatter"]),
        (CLEAN.replace('"', ""), ["unquoted_value"]),
        (CLEAN.replace(f'"{TEXT}"', ">-\n  Audio chores: trim, fade\n  --- and résumé 表格"), []),
        (CLEAN.replace(f'"{TEXT}"', f"|\n  {TEXT}"), []),
        (CLEAN.replace("name: clip", "name: clip\nmetadata:\n  description: Nested"), []),
    ],
)
def test_the_same_record_as_a_clean_file(machine, content, issues):
    assert record_of(machine, content) == ("clip", TEXT, issues)


def test_a_numeric_name(machine):
    assert record_of(machine, CLEAN.replace("clip", "007"), "007") == ("007", TEXT, [])


@pytest.mark.parametrize(
    ("content", "code", "place"),
    [
        (CLEAN.replace("表格", "").encode("cp1252"), "not_utf8", "line 3"),
        ("---\nname: clip\ndescription: One\ndescription: Two\n---\n", "duplicate_key", "line 4"),
        ('---\nname: clip\n  description: "open\n---\n', "invalid_yaml", "line 3"),
    ],
)
def test_an_ambiguous_file_names_the_line(machine, content, code, place):
    path = write(machine.claude_skills / "clip/SKILL.md", content)
    (issue,) = (i for i in machine.json("list")["skills"][0]["issues"] if i["code"] == code)
    assert f"{path}, {place}" in issue["message"]


def test_a_no_break_space_after_the_colon(machine):
    assert record_of(machine, "---\nname: clip\ndescription:\u00a0Trim clips\n---\n") == (
        "clip",
        "Trim clips",
        ["invalid_yaml"],
    )
