import re

import pytest

from skillstack.index.document import Document, MemoryLibrary
from skillstack.language import tokens
from skillstack.workspace.search import glossary


@pytest.fixture(scope="module")
def library():
    text = tokens.term_text("a red button for a job")
    return MemoryLibrary([Document("paint", {"name": "paint", "description": text, "body": text})])


@pytest.mark.parametrize(
    ("query", "subjects"),
    [
        ("Base de Données", ["database"]),
        ("数据库", ["database"]),
        ("数据备份", ["data", "backup"]),
        ("микросервисами", ["microservices"]),
        ("데이터베이스를", ["database"]),
        ("Kundenumfrage", ["customer", "survey"]),
        ("pods", ["kubernetes"]),
        ("billiards", []),
        ("red button", ["button"]),
        ("seguridad de red", ["security", "network"]),
        ("a/b", ["experiment"]),
        ("a job", ["task"]),
    ],
)
def test_the_subjects_of_a_query(library, query, subjects):
    mentions = glossary.Words(query, library).mentions
    assert [mention.subjects[0] for mention in mentions if mention.subjects] == subjects


def test_a_name_on_several_lines_has_all_their_subjects(library):
    (mention,) = glossary.Words("代理", library).mentions
    assert {"agent", "proxy"} <= set(mention.subjects)


def test_fillers_and_endings_are_not_left_over_as_unknown_words(library):
    assert glossary.Words("wie Rechnungen stornieren", library).rest.split() == ["stornieren"]


def test_every_line_has_subjects_with_terms_and_names_that_a_query_can_hold():
    for line in glossary._lines():
        subjects, english, foreign = re.fullmatch(r"([^:|]*):([^:|]*)\|([^:|]*)", line).groups()
        assert not subjects or all(map(tokens.terms, subjects.split(", "))), line
        for name in f"{english} {foreign}".split():
            parts = name.replace("*", "").split("-")
            assert [run for word in tokens.words(name) for run in tokens.split_scripts(word)] == parts
