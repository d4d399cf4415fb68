"""Route a labelled set with `decide`, and score the hints.

Usage: python benchmarks/labelled.py [FOLDER]...

A folder holds skills.jsonl, with lines of {"name", "description", "body"}, and prompts.jsonl, with lines of
{"prompt", "want", "ok", "stack"}: the skills of which one should be hinted, others that would do, and the
technologies of the project. The default is the project's own set, which is model-written and model-labelled.
"""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from statistics import mean

from skillstack.index.document import MemoryLibrary
from skillstack.index.parsing import text_document
from skillstack.language import kinds
from skillstack.routing.decide import decide
from skillstack.routing.decision import Turn
from skillstack.routing.library import no_guidance

OWN_SET = Path(__file__).parent / "labelled_set"


@dataclass
class Prompt:
    """A labelled prompt: the skills that it wants, others that are acceptable, and the project's stack."""

    prompt: str
    want: list[str]
    ok: list[str]
    stack: list[str]


class LabelledSet:
    """The skills and the labelled prompts of one folder."""

    def __init__(self, folder: Path) -> None:
        self.name = folder.name
        documents = [text_document(s["name"], s["description"], s["body"]) for s in _rows(folder / "skills.jsonl")]
        self.library = MemoryLibrary(documents)
        rows = _rows(folder / "prompts.jsonl")
        self.prompts = [Prompt(r["prompt"], r["want"], r.get("ok", []), r.get("stack", [])) for r in rows]

    def guidance(self, prompt: Prompt) -> dict:
        """Return the guidance for a project that has the prompt's stack and no profile."""
        stack = kinds.with_foundations(name for name in prompt.stack if name in kinds.technologies())
        needs: dict[str, list[int]] = {}
        for number, document in enumerate(self.library.documents):
            for technology in document.signals.get("stack", ()):
                needs.setdefault(technology, []).append(number)
        return {**no_guidance(), "stack": stack, "needs": needs}

    def hint(self, prompt: Prompt) -> list[str]:
        """Return the names of the skills that the model is given for the prompt."""
        return decide(Turn(prompt.prompt), self.library, self.guidance(prompt)).told

    def figures(self, prompts: list[Prompt] | None = None) -> dict[str, float]:
        """Return recall, precision, and "stray": the share of prompts that want no skill but get a wrong hint."""
        found, right, stray = [], [], []
        for prompt in prompts or self.prompts:
            hint = set(self.hint(prompt))
            if prompt.want:
                found.append(not hint.isdisjoint(prompt.want))
            else:
                stray.append(not hint.issubset(prompt.ok))
            if hint:
                right.append(not hint.isdisjoint(prompt.want + prompt.ok))
        return {"recall": _share(found), "precision": _share(right), "stray": _share(stray)}


def _share(outcomes: list[bool]) -> float:
    """Return the share of outcomes that are True, or 0 if there are none."""
    return mean(outcomes) if outcomes else 0


def _rows(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_text(encoding="utf-8-sig").split("\n") if line.strip()]


if __name__ == "__main__":
    for labelled in map(LabelledSet, map(Path, sys.argv[1:] or [OWN_SET])):
        print(labelled.name, *(f"{name} {value:.3f}" for name, value in labelled.figures().items()))
