import shutil

import numpy
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from machine import add_skill, write
from rank_bm25 import BM25Okapi

from skillstack.hosts.registry import HOSTS
from skillstack.language.rarity import rarity
from skillstack.project import Project
from skillstack.routing import weights
from skillstack.routing.prompt.request import Request
from skillstack.routing.signals.ranking import Ranker
from skillstack.workspace.explain.router import Router
from skillstack.workspace.view_builder import build_view
from skillstack.workspace.workspace import Workspace

WORDS = "quince graft beehive varroa kiln glaze sonnet meter tide mooring loom weft ledger audit comet orbit".split()
phrases = st.lists(st.sampled_from(WORDS), min_size=2, max_size=6, unique=True).map(" ".join)


def route(machine, prompt):
    workspace = Workspace(Project.at(machine.project), save=False)
    return Router(workspace, HOSTS["claude"], workspace.profile).route(prompt).to_json()


def start(machine, description, intent, **profile):
    shutil.rmtree(machine.claude_skills, ignore_errors=True)
    add_skill(machine.claude_skills, "ours", description)
    write(
        machine.profile, {"schema": 1, "active_skills": [], "routes": [{"intent": intent, "primary": "ours"}]} | profile
    )


def add_rival(machine, prompt, repeats, suffix=""):
    """The best that a skill can do: the prompt itself, in every field."""
    text = " ".join([prompt] * repeats)
    add_skill(machine.claude_skills, prompt.replace(" ", "-") + suffix, text, extra=f"triggers: [{prompt}]\n")


@settings(max_examples=20)
@given(description=phrases, intent=phrases, prompt=phrases, rivals=st.integers(1, 30), preferred=st.booleans())
def test_no_outside_skill_displaces_a_matching_route(machine, description, intent, prompt, rivals, preferred):
    rule = {"id": "lift", "mode": "hard", "anchor": "policy", "prefer": [f"skill:{prompt.replace(' ', '-')}"]}
    for request in (prompt, intent, description):
        start(machine, description, intent, rules=[rule] * preferred)
        alone = route(machine, request)["skills"]
        assert alone or request != intent
        for number in range(rivals):
            add_rival(machine, request, number + 1, f"-{number}" if number else "")
        if alone:
            first = route(machine, request)["skills"][0]
            assert (first["name"], first["source"]) == ("ours", "route")


@settings(max_examples=20)
@given(description=phrases, intent=phrases, first=phrases, second=phrases)
def test_a_strict_profile_never_yields_an_outside_skill(machine, description, intent, first, second):
    start(machine, description, intent, routing={"outside_search": "never"})
    add_rival(machine, first, 3)
    add_rival(machine, second, 3)
    result = route(machine, f"{first}, then {second}")
    assert {skill["name"] for skill in result["skills"]} | set(result["ordered_skills"]) <= {"ours"}


@settings(max_examples=20)
@given(skills=st.lists(st.tuples(phrases, phrases, st.integers(1, 40)), min_size=1, max_size=8), prompt=phrases)
def test_the_hooks_sum_of_postings_equals_rank_bm25(machine, skills, prompt):
    shutil.rmtree(machine.claude_skills, ignore_errors=True)
    for number, (description, body, repeats) in enumerate(skills):
        add_skill(machine.claude_skills, f"{WORDS[number]}-skill", description, f"{body} " * repeats)
    workspace = Workspace(Project.at(machine.project), save=False)
    view = build_view(workspace, HOSTS["claude"], None)
    ranker = Ranker(view, Request(prompt, view))
    expected = numpy.zeros(len(skills))
    for field in ("name", "description", "opening", "body"):
        rows = workspace.library.catalog.connection.execute(f"SELECT {field} FROM documents ORDER BY id")
        documents = [text.split() for (text,) in rows]
        weight, length_weight, usual_length = weights.FIELDS[field]
        reference = BM25Okapi(documents, k1=weights.SATURATION, b=length_weight)
        reference.avgdl = usual_length
        reference.idf = {term: rarity(term, sum(term in d for d in documents), len(skills)) for term in reference.idf}
        assert min(reference.idf.values()) > 0
        expected += weight * reference.get_scores(list(ranker.whole.terms))
    assert ranker.lexical.totals(ranker.whole) == pytest.approx(expected, rel=1e-5)
