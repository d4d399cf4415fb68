import pytest
from machine import add_skill

from skillstack.language import tokens
from skillstack.workspace.search.glossary import GLOSSARY, subjects_in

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


@pytest.mark.parametrize("query", ["cook pasta", "fix my bicycle"])
def test_no_match_is_invented(search, query):
    found = search(query)
    assert (found["results"], found["corrections"]) == ([], {})


def test_a_subject_is_found_by_its_name_in_another_language(search):
    assert names(search("sauvegardes")) == names(search("数据备份")) == ["vault-keeper"]


def test_an_everyday_word_finds_its_subject_and_still_finds_itself(search):
    assert set(names(search("bills"))) == {"cloud-spend", "stripe-setup"}


@pytest.mark.parametrize(
    ("query", "subjects"),
    [
        ("Base de Données", {"database": "base de donnees"}),
        ("数据库", {"database": "数据库"}),
        ("микросервисами", {"microservices": "микросервисами"}),
        ("billiards", {}),
    ],
)
def test_the_glossary_matches_whole_names(query, subjects):
    assert subjects_in(query) == subjects


def test_every_name_in_the_glossary_finds_its_subject():
    for line in GLOSSARY.read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            subject, known_as = line.split(":")
            assert tokens.terms(subject)
            assert [name for name in known_as.split() if subject not in subjects_in(name.rstrip("*"))] == []
