"""A replay's caches change no result."""

import json
import random
from collections import Counter

from generated_transcripts import Claude
from machine import ROOT
from samples import BUG, PDF

from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.routing.decide import decide
from skillstack.routing.decision import Turn
from skillstack.store.memory import Memory
from skillstack.workspace.view_builder import build_view
from skillstack.workspace.workspace import Workspace


def test_replay_hints_what_plain_routing_hints(profiled):
    choose = random.Random(0)
    lines = (ROOT / "benchmarks/labelled_set/prompts.jsonl").read_text().splitlines()
    prompts = [json.loads(line)["prompt"] for line in choose.sample(lines, 20)]
    prompts += [BUG, PDF, "use bug-hunt", "write tests for the parser", "write release notes", "fix the crash"] * 3
    workspace = Workspace(Project(profiled.project), save=False)
    view = build_view(workspace, HOSTS["claude"], workspace.profile)
    expected = Counter()
    for _ in range(8):
        talk, memory = Claude(profiled.home, profiled.project), Memory()
        for prompt in choose.choices(prompts, k=12):
            talk.prompt(prompt)
            decision = decide(Turn(prompt, memory.known, str(profiled.project)), view, view.guidance)
            memory.note_prompt(decision.told)
            expected.update(pick.skill.name for pick in decision.picks)
    assert len(expected) > 2
    assert {row["name"]: row["hints"] for row in profiled.json("replay")["hints"]} == expected
