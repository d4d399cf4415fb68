import pytest
from machine import add_skill

SKILLS = {
    "gopher": "Write tests and idiomatic code in Go.",
    "go-to-market": "Plan a launch, and go live with a checklist.",
    "stats-package": "Write tests for an R package with testthat.",
    "webapp": "Add routing to a Next.js app.",
    "minutes": "List the next steps of a meeting, and who takes the next steps.",
    "fsharp-style": "Write tests in F#.",
    "csharp-style": "Write tests in C#.",
    "testing": "Write tests.",
}


@pytest.fixture
def names(machine):
    for name, description in SKILLS.items():
        add_skill(machine.claude_skills, name, description)
    return lambda query: [result["name"] for result in machine.json("search", query)["results"]]


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("go", "gopher"),
        ("go testing", "gopher"),
        ("tests for Go", "gopher"),
        ("r", "stats-package"),
        ("tests in R", "stats-package"),
        ("f# tests", "fsharp-style"),
        ("next", "webapp"),
    ],
)
def test_a_short_name_finds_the_skill_for_its_technology(names, query, first):
    assert names(query)[0] == first


@pytest.mark.parametrize(
    ("query", "first"),
    [("go live", "go-to-market"), ("how do I go about a launch", "go-to-market"), ("next steps", "minutes")],
)
def test_an_ordinary_use_of_the_word_names_no_technology(names, query, first):
    assert names(query)[0] == first


@pytest.mark.parametrize("query", ["go fishing", "vitamin c", "r&d"])
def test_a_short_name_beside_an_unknown_word_finds_nothing(names, query):
    assert names(query) == []
