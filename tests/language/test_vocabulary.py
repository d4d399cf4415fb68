"""Every pattern of the vocabulary has an example, and every language has every kind of work."""

import pytest

from skillstack.language import kinds, vocabulary
from skillstack.language.patterns import Scan
from skillstack.language.reading import Reading
from skillstack.language.wording import spoken

LANGUAGES = {path.stem: kinds.vocabulary_file(path) for path in kinds.language_files()}
REQUESTS = ("opt_out", "other_skills", "which_skill", "use_skill", "skip_skill")


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_pattern_finds_its_example(language):
    missed = []
    for kind, entry in LANGUAGES[language]["kinds"].items():
        for form in ("asks", "reports", "hints", "unless"):
            for pattern, example in entry.get(form, {}).items():
                cues = Scan(spoken(example), vocabulary.compiled()).cues(with_cancelled=form == "unless")
                if (kind, form, pattern) not in [(cue.meaning, cue.form, cue.pattern) for cue in cues]:
                    missed.append((kind, pattern, example))
    assert missed == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_request_about_skills_is_read_as_that_alone(language):
    requests = LANGUAGES[language]["requests"]
    assert set(requests) >= set(REQUESTS)
    for meaning, patterns in requests.items():
        for example in patterns.values():
            reading = Reading(example, vocabulary.compiled())
            read = [name for name in REQUESTS if reading.request_words(name)]
            assert read == [name for name in REQUESTS if name == meaning], example


@pytest.mark.parametrize("language", LANGUAGES)
def test_each_kind_can_be_named_and_asked_for(language):
    entries = LANGUAGES[language]["kinds"]
    lacking = [kind for kind in kinds.all_kinds() if not {"subjects", "asks"} <= set(entries.get(kind, ()))]
    assert lacking == []


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_commit_can_be_forbidden(language):
    for example in LANGUAGES[language]["examples"]["forbidding_a_commit"]:
        assert "commit" in Reading(example, vocabulary.compiled()).forbidden, example
