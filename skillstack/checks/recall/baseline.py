"""Baselines: stored runs that a later run is compared with."""

from collections import Counter
from pathlib import Path

from skillstack import files
from skillstack.errors import SkillstackError
from skillstack.files import Json, schema
from skillstack.project import PROFILE

VERSION = 1
DEFAULT_PATH = PROFILE.with_name("skill-stack.baseline.json")


def to_text(report: Json) -> str:
    """Return the text of a baseline file. It holds no timings and no paths, so that it can be committed."""
    rows = [{key: row[key] for key in ("task", "passed", "actual")} for row in report["rows"]]
    return files.to_json({"schema": VERSION, "summary": report["summary"], "rows": rows}) + "\n"


def load(path: Path) -> list[Json]:
    """Return the rows of a baseline file."""
    stored = files.json_object(files.read_text(path), path)
    files.require_version(stored, "schema", VERSION, path)
    if "rows" not in stored:
        raise SkillstackError("not_a_baseline", f"{path} is not a baseline.", "Choose another path.")
    schema.validate(stored, "recall", path, "baseline")
    return list(stored["rows"])


def compare(before: list[Json], now: list[Json]) -> Json:
    """Return the prompts whose result differs between two runs, grouped by the kind of change."""
    old, new = _by_task(before), _by_task(now)
    both = [(old[key], row) for key, row in new.items() if key in old]
    return {
        "regressions": [row["task"] for was, row in both if was["passed"] and not row["passed"]],
        "new_failures": [row["task"] for key, row in new.items() if key not in old and not row["passed"]],
        "fixed": [row["task"] for was, row in both if row["passed"] and not was["passed"]],
        "drifted": [
            row["task"]
            for was, row in both
            if was["passed"] == row["passed"] and was.get("actual", row["actual"]) != row["actual"]
        ],
        "removed": [row["task"] for key, row in old.items() if key not in new],
    }


def _by_task(rows: list[Json]) -> dict[tuple[str, int], Json]:
    """Return the rows by prompt and repeat number, because one prompt may be a case of several skills."""
    seen = Counter[str]()
    found = {}
    for row in rows:
        seen[row["task"]] += 1
        found[row["task"], seen[row["task"]]] = row
    return found
