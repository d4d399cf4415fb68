import re

import pytest

from skillstack.language import tokens
from skillstack.workspace.search import situations


def best(query):
    return situations.described_by(query)[0]


@pytest.mark.parametrize(
    ("query", "subject"),
    [
        ("subscribers are cancelling", "churn"),
        ("Our site went DOWN!", "incident response"),
        ("it’s unreadable on a small phone screen", "responsive"),
    ],
)
def test_the_subject_that_a_query_describes(query, subject):
    assert subject in best(query).subjects


def test_small_words_count_as_part_of_a_pair():
    assert best("went down").likeness > best("down went").likeness


def test_a_word_that_no_line_has_makes_every_line_less_likely():
    assert best("the hamster is sluggish").likeness < best("the program is sluggish").likeness / 2


@pytest.mark.parametrize("query", ["", "what is it", "数据备份", "\udcff"])
def test_a_query_without_known_terms_describes_nothing(query):
    assert situations.described_by(query) == []


def test_every_line_has_subjects_with_terms_and_phrases_of_plain_words():
    for line in situations._lines():
        subjects, _ = re.fullmatch(r"([a-z0-9, ]+): ([a-zI0-9', ]+)", line).groups()
        assert all(map(tokens.terms, subjects.split(", "))), line
