import random
import shutil

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from machine import add_skill, write
from rank_bm25 import BM25Okapi

from skillstack.hosts import HOSTS
from skillstack.index.postings import invert
from skillstack.project import Project
from skillstack.routing import weights
from skillstack.workspace.router import Router
from skillstack.workspace.workspace import Workspace

WORDS = "quince graft beehive varroa kiln glaze sonnet meter tide mooring loom weft ledger audit comet orbit".split()
phrases = st.lists(st.sampled_from(WORDS), min_size=2, max_size=6, unique=True).map(" ".join)


def route(machine, prompt):
    workspace = Workspace(Project.at(machine.project), save=False)
    return Router(workspace, HOSTS["claude"], workspace.profile).route(prompt)


def start(machine, description, intent, **profile):
    shutil.rmtree(machine.claude_skills, ignore_errors=True)
    add_skill(machine.claude_skills, "ours", description)
    write(
        machine.profile, {"schema": 1, "active_skills": [], "routes": [{"intent": intent, "primary": "ours"}]} | profile
    )


def add_rival(machine, prompt, repeats):
    """The best that a skill can do: the prompt itself, in every field."""
    text = " ".join([prompt] * repeats)
    add_skill(machine.claude_skills, prompt.replace(" ", "-"), text, extra=f"triggers: [{prompt}]\n")


@settings(max_examples=80)
@given(description=phrases, intent=phrases, prompt=phrases, repeats=st.integers(1, 30), preferred=st.booleans())
def test_no_outside_skill_displaces_a_matching_route(machine, description, intent, prompt, repeats, preferred):
    rule = {"id": "lift", "mode": "hard", "anchor": "policy", "prefer": [f"skill:{prompt.replace(' ', '-')}"]}
    for request in (prompt, intent, description):
        start(machine, description, intent, rules=[rule] * preferred)
        alone = route(machine, request)["skills"]
        assert alone or request != intent
        add_rival(machine, request, repeats)
        if alone:
            first = route(machine, request)["skills"][0]
            assert (first["name"], first["source"]) == ("ours", "route")


@settings(max_examples=50)
@given(description=phrases, intent=phrases, first=phrases, second=phrases)
def test_a_strict_profile_never_yields_an_outside_skill(machine, description, intent, first, second):
    start(machine, description, intent, routing={"outside_search": "never"})
    add_rival(machine, first, 3)
    add_rival(machine, second, 3)
    result = route(machine, f"{first}, then {second}")
    assert {skill["name"] for skill in result["skills"]} | set(result["ordered_skills"]) <= {"ours"}


@given(seed=st.integers(0, 10**6), size=st.integers(1, 12), field=st.sampled_from(list(weights.FIELDS)))
def test_stored_postings_equal_rank_bm25(seed, size, field):
    choose = random.Random(seed)
    documents = [choose.choices(WORDS, k=choose.randint(1, 20)) for _ in range(size)]
    _, length_weight, usual_length = weights.FIELDS[field]
    reference = BM25Okapi(documents, k1=weights.SATURATION, b=length_weight)
    reference.avgdl, reference.idf = usual_length, dict.fromkeys(WORDS, 1.0)  # Rarity is applied per prompt.
    postings = {term: (ids, impacts) for term, ids, impacts in invert(field, [" ".join(words) for words in documents])}
    for term in WORDS:
        ids, impacts = postings.get(term, (b"", b""))
        stored = numpy.zeros(size)
        stored[numpy.frombuffer(ids, "I")] = numpy.frombuffer(impacts, "f")
        assert stored == pytest.approx(reference.get_scores([term]), rel=1e-5)
