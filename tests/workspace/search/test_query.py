import pytest
from machine import add_skill

SKILLS = {
    "bug-hunt": "Debug a failure systematically: reproduce the bug, find its root cause, then fix it.",
    "tidy-code": "Refactor code safely: remove code smells and duplication without changing behaviour.",
    "react-hooks": "Write React components with hooks.",
    "typescript-types": "Model data with TypeScript types and generics.",
    "vault-keeper": "Schedule a backup, and restore from it.",
    "cloud-spend": "Find and lower the cost of cloud resources.",
    "stripe-setup": "Set up billing with Stripe.",
}


@pytest.fixture
def search(machine):
    for name, description in SKILLS.items():
        add_skill(machine.claude_skills, name, description, "See the cookbook, and paste what you need.")
    return lambda query: machine.json("search", query)


def names(found):
    return [result["name"] for result in found["results"]]


def test_a_kind_of_work_is_found_in_every_language(search):
    queries = ["Fehlersuche", "depuración", "débogage", "depuração", "отладка", "调试", "デバッグ", "디버깅"]
    assert {query: names(search(query))[:1] for query in queries} == {query: ["bug-hunt"] for query in queries}


def test_a_typo_is_corrected_towards_the_intended_word(search):
    found = search("refacter typscript")
    assert found["corrections"] == {"refacter": "refactor", "typscript": "typescript"}
    assert set(names(found)) == {"tidy-code", "typescript-types"}


@pytest.mark.parametrize("query", ["cook pasta", "fix my bicycle", "Fahrrad reparieren", "?!"])
def test_no_match_is_invented(search, query):
    found = search(query)
    assert (found["results"], found["corrections"]) == ([], {})


def test_a_subject_is_found_by_its_name_in_another_language(search):
    assert names(search("sauvegardes")) == names(search("数据备份"))[:1] == ["vault-keeper"]


def test_an_everyday_word_finds_its_subject_and_still_finds_itself(search):
    assert set(names(search("bills"))) == {"cloud-spend", "stripe-setup"}


@pytest.mark.parametrize(
    ("query", "corrections"),
    [
        ("reakt", {"reakt": "react"}),
        ("saphely", {"saphely": "safely"}),
        ("duplicaton", {"duplicaton": "duplication"}),
        ("Audiodateien schneiden", {}),
    ],
)
def test_a_word_that_is_spelled_by_its_sound_is_corrected_and_a_foreign_word_is_not(search, query, corrections):
    assert search(query)["corrections"] == corrections


def test_a_typo_that_starts_like_a_foreign_name_is_still_corrected(machine):
    add_skill(machine.claude_skills, "style", "Write idiomatic Perl.")
    assert machine.json("search", "idiomatc")["corrections"] == {"idiomatc": "idiomatic"}


def test_an_exact_name_is_found_even_if_it_has_no_terms(machine):
    add_skill(machine.claude_skills, "why", "Question an assumption.")
    assert names(machine.json("search", "why")) == ["why"]


@pytest.mark.parametrize(
    ("query", "corrections"),
    [
        ("git comit", {"comit": "commit"}),
        ("comit mesage", {"comit": "commit", "mesage": "message"}),
        ("pul request", {"pul": "pull"}),
        ("pelr", {"pelr": "perl"}),
        ("peel", {}),
        ("pul", {}),
    ],
)
def test_a_word_that_may_be_real_is_corrected_only_with_a_reason(machine, query, corrections):
    add_skill(machine.claude_skills, "git-commit", "Write a commit message, then open a pull request.")
    add_skill(machine.claude_skills, "perl", "Write Perl.")
    found = machine.json("search", query)
    assert found["corrections"] == corrections
    assert bool(found["results"]) == bool(corrections)
