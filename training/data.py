"""The labelled files: the project's own in this folder, and other people's in a folder that the caller names."""

import json
import lzma
import tempfile
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from skillstack.index.corpus import Overlays
from skillstack.index.discovery import Walk
from skillstack.index.parsing import ParsedSkill, read_skill
from skillstack.index.skill import Root
from skillstack.language import kinds

Row = dict[str, Any]
OWN = Path(__file__).parent
OWN_SET = OWN.parent / "benchmarks" / "labelled_set"


def rows(path: Path) -> list[Row]:
    """Return the rows of a JSON Lines file, which may be compressed with xz."""
    data = path.read_bytes()
    return [json.loads(line) for line in (lzma.decompress(data) if path.suffix == ".xz" else data).splitlines()]


@dataclass
class Data:
    """All labelled prompts and skills. The comments name the keys of each list's rows."""

    written_prompts: list[Row]  # prompt, want, ok
    special_prompts: list[Row]  # prompt, want_skills, ok_skills
    skills: list[Row]  # set, name and text; `for` and `near` if it is labelled; `in` names the libraries that hold it
    own_set_prompts: list[Row]  # The same keys as special_prompts
    conversations: list[Row] = field(default_factory=list)  # The written prompts that form conversations
    real_prompts: list[Row] = field(default_factory=list)  # The keys of the first two lists, project, conversation
    authors_prompts: list[Row] = field(default_factory=list)  # set, query, relevant, forbidden

    @classmethod
    def load(cls, outside: Path | None) -> "Data":
        """Read the project's own data, and the data in the `outside` folder if one is given."""
        written = [row for path in sorted(OWN.glob("prompts/*.jsonl")) for row in rows(path)]
        written += _vocabulary_examples()
        skill_rows = [row for path in sorted(OWN.glob("skills/written*.jsonl")) for row in rows(path)]
        invented = [row | {"text": skill_file(row)} for row in skill_rows]
        short = [
            {"set": "own set", "name": row["name"], "text": skill_file(row), "in": ["own set"]}
            for row in rows(OWN_SET / "skills.jsonl")
        ]
        own_set_prompts = [
            {"prompt": row["prompt"], "want_skills": row["want"], "ok_skills": row.get("ok", []), "project": "own set"}
            for row in rows(OWN_SET / "prompts.jsonl")
        ]
        data = cls(written, rows(OWN / "special/written.jsonl"), invented + short, own_set_prompts)
        data.conversations = [row for path in sorted(OWN.glob("prompts/conversations-*.jsonl")) for row in rows(path)]
        if outside:
            data._add(outside)
        return data

    def _add(self, folder: Path) -> None:
        """Add the skills and prompts from a folder of outside data."""
        labelled = [*rows(OWN / "skills/labels.jsonl"), *rows(folder / "conversations/library.jsonl")]
        labels = {(row["set"], row["name"]): row for row in labelled}
        for file, library in (("skills.jsonl.xz", "authors"), ("pool.jsonl.xz", "pool")):
            for skill in rows(folder / file):
                skill |= labels.get((skill["set"], skill["name"]), {})
                self.skills.append(skill | {"in": [library, *skill.get("in", [])]})
        # The other projects are kept for testing.
        projects = {row["project"] for row in rows(folder / "conversations/projects.jsonl") if row["part"] == "train"}
        self.real_prompts = [r for r in rows(folder / "conversations/prompts.jsonl.xz") if r["project"] in projects]
        # Most of these are from the same project, and none of them wants a skill.
        nothing = {"want": [], "ok": [], "want_skills": [], "ok_skills": [], "project": "entire-cli"}
        self.real_prompts += [nothing | {"prompt": row["query"]} for row in rows(folder / "everyday.jsonl")]
        self.authors_prompts = rows(folder / "prompts.jsonl")


def _vocabulary_examples() -> list[Row]:
    """Return each kind's own example and intent as prompts. Generated recall cases hold them, so they must work."""
    return [
        {"prompt": prompt, "want": [name]}
        for name, kind in kinds.all_kinds().items()
        for prompt in (kind.example, kind.intent, f"can you {kind.intent}?")
    ]


def skill_file(row: Row) -> str:
    """Return the text of a SKILL.md for this row."""
    description = json.dumps(row["description"], ensure_ascii=False)
    return f"---\nname: {row['name']}\ndescription: {description}\n---\n{row.get('body', '')}"


def read_skills(skills: list[Row]) -> list[ParsedSkill]:
    """Read skills as a build does. Each one's document is named after it."""
    readings = []
    with tempfile.TemporaryDirectory() as scratch:
        for number, skill in enumerate(skills):
            folder = Path(scratch, str(number), skill["name"])
            folder.mkdir(parents=True)
            (folder / "SKILL.md").write_bytes(skill["text"].encode())
            reading = read_skill(Walk(Root(str(folder.parent), "extra")).found[0], Overlays([]))
            readings.append(replace(reading, document=replace(reading.document, key=skill["name"])))
    return readings
