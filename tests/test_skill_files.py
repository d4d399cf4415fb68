"""SKILL.md as people really save it, and as nobody should."""

import json
import os
import resource
import subprocess

import pytest
from machine import PROGRAM, write

TEXT = "Audio chores: trim, fade --- and résumé 表格"
CLEAN = f'---\nname: clip\ndescription: "{TEXT}"\n---\nBody\n'


def record_of(machine, content, folder="clip"):
    write(machine.claude_skills / folder / "SKILL.md", content)
    (record,) = machine.json("list")["skills"]
    return record["name"], record["summary"], [issue["code"] for issue in record["issues"]]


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


def test_monsters_are_refused_under_a_memory_cap(machine):
    os.truncate(write(machine.claude_skills / "huge/SKILL.md", ""), 10**9)
    (machine.claude_skills / "pipe").mkdir()
    os.mkfifo(machine.claude_skills / "pipe/SKILL.md")
    levels = "".join(f"a{n + 1}: &a{n + 1} [{', '.join([f'*a{n}'] * 9)}]\n" for n in range(12))
    write(machine.claude_skills / "bomb/SKILL.md", f"---\nname: bomb\na0: &a0 [x]\n{levels}description: *a12\n---\n")
    nesting = "".join(f"{' ' * depth}a:\n" for depth in range(400))
    write(machine.claude_skills / "deep/SKILL.md", f"---\nname: deep\n{nesting}---\n")
    done = subprocess.run(
        [*PROGRAM, "list", "--json"],
        capture_output=True,
        timeout=60,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20)),
    )
    issues = {skill["name"]: skill["issues"][0]["code"] for skill in json.loads(done.stdout)["skills"]}
    assert issues == {"huge": "too_large", "pipe": "not_a_file", "bomb": "yaml_too_complex", "deep": "yaml_too_complex"}


def test_a_whole_file_system_is_no_root(machine):
    assert machine.error("index", "build", "--root", "/")["code"] == "root_too_large"
    assert machine.listed() == []


def test_a_no_break_space_after_the_colon(machine):
    assert record_of(machine, "---\nname: clip\ndescription:\u00a0Trim clips\n---\n") == (
        "clip",
        "Trim clips",
        ["invalid_yaml"],
    )
