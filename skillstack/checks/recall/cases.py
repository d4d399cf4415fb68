"""Test prompts, and readers for our file format and for those of other tools."""

import hashlib
import json
import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skillstack import files
from skillstack.changes import documents
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json, safe_yaml, schema, untrusted
from skillstack.profile.model import Profile

VERSION = 1
FILE_NAME = "skill-stack.recall.json"
KINDS = ("direct", "paraphrase", "helper", "unrelated")
_NULLS = ("", "null", "~", "none")


@dataclass
class Case:
    """A test prompt, with the skills that it should and should not be routed to."""

    prompt: str
    kind: str = "prompt"
    expected: list[str] = field(default_factory=list)
    forbidden: list[str] = field(default_factory=list)
    id: str = ""
    # True if the case tests one skill only, so that a hint for another skill is not a mistake.
    allows_others: bool = False
    # The row of a routing benchmark. It tests the whole plan, not only the hint.
    plan_checks: Json = field(default_factory=dict)
    # True if skillstack made the case from the profile, and nobody has edited it since.
    is_generated: bool = False

    def to_json(self) -> Json:
        stored = {"kind": self.kind, "prompt": self.prompt, "expected": self.expected, "forbidden": self.forbidden}
        row = {key: value for key, value in stored.items() if value}
        return row | {"generated": _checksum(row)} if self.is_generated else row


def _checksum(row: Json) -> str:
    """Return the mark of a generated case. After any edit it no longer matches, and the case is a person's."""
    content = sorted((key, value) for key, value in row.items() if key != "generated")
    return hashlib.sha256(json.dumps(content).encode()).hexdigest()[:8]


def cases_path(profile: Profile) -> Path:
    """Return the path of the project's case file, or raise if it is not safe to read."""
    path = profile.path.with_name(FILE_NAME)
    untrusted.require_readable(path, profile.folder)
    return path


def to_text(cases: list[Case]) -> str:
    """Return the text of a case file. Each case has its own line, so that more are easy to add."""
    lines = ",\n".join(f"    {files.to_json(case.to_json(), None)}" for case in cases)
    return f'{{\n  "schema": {VERSION},\n  "cases": [\n{lines}\n  ]\n}}\n'


def stage_more(plan: Plan, profile: Profile, more: list[Case]) -> None:
    """Plan to add cases to the project's case file, and to create the file if it is missing."""
    path = cases_path(profile)
    if not more:
        return
    text = plan.read(path)
    if text is None:
        plan.write(path, to_text(more), inside=profile.folder)
        return
    load(path)  # This raises if the existing file is invalid.
    added = [case.to_json() for case in more]
    text = documents.edited(text, path, lambda content: documents.child(content, "cases", [], path).extend(added))
    plan.write(path, text, inside=profile.folder)


def load(path: Path, skill: str | None = None) -> list[Case]:
    """Return the cases in a file of any supported format.

    `skill` names the skill for `should_trigger` rows that do not name one. Without it, the skill is the one whose
    folder holds the file.
    """
    text, suffix = files.read_text(path), path.suffix.lower()
    if suffix in (".yaml", ".yml"):
        rows = files.items(safe_yaml.load(text, path) or None)
        return [_benchmark_case(row, f"{path}, case {number}") for number, row in enumerate(rows, 1)]
    if suffix in (".jsonl", ".ndjson"):
        return [_other_case(row, f"{path}, line {number}", path, skill) for number, row in files.json_lines(text, path)]
    content = files.parse_json(text, path, unique_keys=True)
    if isinstance(content, list):
        return [_other_case(row, f"{path}, case {number}", path, skill) for number, row in enumerate(content, 1)]
    if "positive" in files.table(content):
        return _scenarios(content, path)
    files.require_version(files.table(content), "schema", VERSION, path)
    for row in map(files.table, files.items(files.table(content).get("cases"))):
        if isinstance(row.get("kind"), str):
            row["kind"] = row["kind"].strip().lower()
    _refuse_typos(content, schema.load("recall"), path)
    schema.validate(content, "recall", path)
    return list(map(_own_case, content["cases"]))


def _own_case(row: Json) -> Case:
    """Return the case for a row in our own format."""
    case = Case(row["prompt"], row["kind"], row.get("expected", []), row.get("forbidden", []), row.get("id", ""))
    case.is_generated = row.get("generated") == _checksum(row)
    return case


def _refuse_typos(content: Any, shape: Json, where: object) -> None:
    """Raise if a key looks like a misspelling of a known key.

    Unknown keys are allowed, so a case with a misspelt key would otherwise pass without testing anything.
    """
    for key, meant in schema.misspelt_keys(content, shape):
        if meant in ("skill", "id"):  # The case still tests the same thing without these keys.
            continue
        raise SkillstackError("invalid_recall", f"{where}: {key} is not a key of a case.", f"Did you mean {meant}?")


def _scenarios(content: Json, path: Path) -> list[Case]:
    """Return the cases for a file of one skill's positive and negative example prompts."""
    from skillstack.index import corpus

    stored = corpus.from_json(content, path)
    return [
        *(Case(prompt, "example", expected=[stored.skill], allows_others=True) for prompt in stored.positive),
        *(Case(prompt, "example", forbidden=[stored.skill], allows_others=True) for prompt in stored.negative),
    ]


def _other_case(row: Any, where: str, path: Path, skill: str | None) -> Case:
    """Return the case for a row in another tool's JSON or JSON Lines format."""
    _refuse_typos(row, schema.load("recall")["$defs"]["other_case"], where)
    schema.validate(row, "recall", where, "other_case")
    case = Case(row.get("prompt") or row["query"], id=str(row.get("id", "")))
    case.expected = list(files.items(row.get("expected") or row.get("relevant")))
    case.forbidden = list(files.items(row.get("forbidden")))
    if "should_trigger" in row:
        owners = (folder.name for folder in path.resolve().parents if os.path.isfile(folder / "SKILL.md"))
        name = row.get("skill") or skill or next(owners, None)
        if not name:
            message = f"{where}: nothing says which skill should trigger."
            raise SkillstackError("invalid_recall", message, "Pass --skill NAME, or keep the file in its folder.")
        if row["should_trigger"]:
            case.expected.append(name)
        else:
            case.forbidden.append(name)
        case.allows_others = True
    if row.get("kind") in KINDS:
        case.kind = row["kind"]
    return case


def _benchmark_case(row: Any, where: str) -> Case:
    """Return the case for a row of a YAML routing benchmark."""
    if isinstance(row, dict):
        row = {key: value for key, value in row.items() if key == "task" or str(value).lower() not in _NULLS}
    _refuse_typos(row, schema.load("recall")["$defs"]["benchmark_case"], where)
    schema.validate(row, "recall", where, "benchmark_case")
    expected, forbidden = (files.items(row.get(key)) for key in ("expected_primary_skills", "forbidden_skills"))
    return Case(row["task"], "plan", expected, forbidden, allows_others=True, plan_checks=row)
