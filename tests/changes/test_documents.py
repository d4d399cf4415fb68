"""Editing settings in their own style, and taking one edit back among the user's."""

import json
from pathlib import Path

import pytest

from skillstack.changes import documents
from skillstack.changes.plan import BOM
from skillstack.errors import SkillstackError

JSON, TOML, LINES = Path("file.json"), Path("config.toml"), Path("exclude")


def add(content):
    content["new"] = 2


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        (JSON, None, '{\n  "new": 2\n}\n'),
        (JSON, '{\n\t"a": "é"\n}\n', '{\n\t"a": "é",\n\t"new": 2\n}\n'),
        (JSON, f'{BOM}{{\r\n    "a": 1\r\n}}', f'{BOM}{{\r\n    "a": 1,\r\n    "new": 2\r\n}}\r\n'),
        (JSON, '{"new":2}', '{"new":2}'),
        (TOML, None, "new = 2\n"),
        (TOML, "a=1  # mine", "a=1  # mine\nnew = 2\n"),
        (TOML, f"{BOM}a = 1\r\n", f"{BOM}a = 1\r\nnew = 2\r\n"),
    ],
)
def test_an_edit_keeps_the_files_style(path, before, after):
    assert documents.edited(before, path, add) == after


@pytest.mark.parametrize("before", ['{\n  // mine\n  "a": 1\n}\n', "// mine\n"])
def test_comments_in_json_are_kept(machine, before):
    path = machine.home / ".gemini/settings.json"
    after = documents.edited(before, path, add)
    assert after.count("// mine\n") == 1
    assert documents.parsed(after, path) == documents.parsed(before, path) | {"new": 2}


def test_a_comment_outlives_the_table_above_it():
    before = "[ours]\na = 1\n# About theirs.\n[theirs]\nb = 2\n"
    assert documents.edited(before, TOML, lambda content: content.pop("ours")) == "# About theirs.\n[theirs]\nb = 2\n"


def test_a_changed_line_does_not_come_back_as_a_comment_does():
    assert documents.edited("# mine\nnew = 1\n", TOML, add) == "# mine\nnew = 2\n"


@pytest.mark.parametrize("written", ["[ours]\ntheirs = 1\n", "theirs = 2\nnew = 2\n", "not = = toml"])
def test_toml_that_would_mean_something_else_is_refused(monkeypatch, written):
    monkeypatch.setattr("tomlkit.dumps", lambda document: written)
    with pytest.raises(SkillstackError, match="cannot be edited safely"):
        documents.edited("theirs = 1\n", TOML, add)


@pytest.mark.parametrize(("path", "text"), [(JSON, '{"a": 1, "a": 2}'), (JSON, "[]"), (JSON, "{"), (TOML, "a =")])
def test_a_file_that_cannot_be_read_whole_is_not_edited(path, text):
    with pytest.raises(SkillstackError, match=path.name):
        documents.edited(text, path, add)


def test_a_child_is_made_if_absent_and_never_replaced():
    content = {"list": [1], "table": {"a": 1}}
    documents.child(content, "list", [], JSON).append(2)
    documents.child(content, "new", {}, JSON)["b"] = 2
    for key, empty, expected in (("list", {}, "an object"), ("table", [], "a list")):
        with pytest.raises(SkillstackError, match=f"`{key}` should be {expected}"):
            documents.child(content, key, empty, JSON)
    assert content == {"list": [1, 2], "table": {"a": 1}, "new": {"b": 2}}


REVERTS = {
    "we added a key": ({}, {"a": 1}, {"a": 1}, {}),
    "we changed a value": ({"a": 0}, {"a": 1}, {"a": 1}, {"a": 0}),
    "they changed it again": ({"a": 0}, {"a": 1}, {"a": 2}, {"a": 2}),
    "we removed a key": ({"a": 0}, {}, {}, {"a": 0}),
    "they set it anew": ({"a": 0}, {}, {"a": 2}, {"a": 2}),
    "they removed their own": ({"a": 0}, {"a": 0, "b": 1}, {"b": 1}, {}),
    "our table": ({}, {"t": {"a": 1}}, {"t": {"a": 1}}, {}),
    "they added to our table": ({}, {"t": {"a": 1}}, {"t": {"a": 1, "b": 2}}, {"t": {"b": 2}}),
    "their empty table": ({"t": {}}, {"t": {"a": 1}}, {"t": {"a": 1}}, {"t": {}}),
    "they replaced our table": ({}, {"t": {"a": 1}}, {"t": False}, {"t": False}),
    "our list": ({}, {"l": [1, 2]}, {"l": [1, 2]}, {}),
    "they added to a list": ({"l": [1]}, {"l": [1, 2]}, {"l": [1, 2, 3]}, {"l": [1, 3]}),
    "they took from a list": ({"l": [1]}, {"l": [1, 2]}, {"l": [2]}, {"l": []}),
    "we took from a list": ({"l": [1, 2]}, {"l": []}, {"l": [2]}, {"l": [2, 1]}),
    "they replaced our list": ({}, {"l": [1]}, {"l": "all"}, {"l": "all"}),
    "they emptied our list to null": ({}, {"l": [1]}, {"l": None}, {"l": None}),
    "they made our value a list": ({}, {"a": 1}, {"a": [1]}, {"a": [1]}),
    "they made our value a table": ({"a": "x"}, {"a": "y"}, {"a": {"b": 1}}, {"a": {"b": 1}}),
    "we wrote a short form out": ({"t": "x"}, {"t": {"*": "x", "a": 1}}, {"t": {"*": "x", "a": 1}}, {"t": "x"}),
    "they added to it": ({"t": "x"}, {"t": {"*": "x", "a": 1}}, {"t": {"*": "x", "b": 2}}, {"t": {"*": "x", "b": 2}}),
    "they shortened it again": ({"t": "x"}, {"t": {"*": "x", "a": 1}}, {"t": "y"}, {"t": "y"}),
}


@pytest.mark.parametrize(("before", "after", "now", "expected"), REVERTS.values(), ids=REVERTS)
def test_only_our_entries_are_taken_back(before, after, now, expected):
    texts = map(json.dumps, (before, after, now | {"later": 1}))
    assert json.loads(documents.reverted(JSON, *texts)) == expected | {"later": 1}


@pytest.mark.parametrize(
    ("path", "before", "after", "now", "expected"),
    [
        (LINES, "a", "a\nours\n", "a\nours\n", "a"),
        (LINES, "a\n", "a\nours\n", "a\nours\nlater\n", "a\nlater\n"),
        (LINES, None, "ours\n", "ours\r\nlater\r\n", "later\r\n"),
        (LINES, "a\nb\nc\n", "a\nB\nC\n", "later\na\nB\nC\n", "later\na\nb\nc\n"),
        (LINES, "a\n", "a\nours\n", None, None),
        (Path("plugin.js"), None, "ours\n", "ours\nlater\n", "ours\nlater\n"),
        (TOML, "a = 0\n", "a = 1\n", "a = 1 # why\nb = 2\n", "a = 0 # why\nb = 2\n"),
    ],
)
def test_taking_back_in_other_kinds_of_file(path, before, after, now, expected):
    assert documents.reverted(path, before, after, now) == expected


def test_an_empty_table_that_toml_leaves_out_is_no_reason_to_refuse(monkeypatch):
    monkeypatch.setattr("tomlkit.dumps", lambda document: "new = 2\n")
    assert documents.edited("", TOML, lambda content: content.update(new=2, outer={"inner": {}})) == "new = 2\n"
