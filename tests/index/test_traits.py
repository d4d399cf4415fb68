from collections import Counter

import pytest

from skillstack.index.traits import Traits


@pytest.mark.parametrize(
    ("description", "needs"),
    [
        ("A queue library for Rust programs.", ["rust"]),
        ("A search engine written in Rust.", []),
        ("A table library written in Rust, for Python notebooks.", ["python"]),
        ("Review code written in Rust.", ["rust"]),
        ("Write tests with the built-in Node.js test runner.", ["javascript"]),
        ("Send letters by post, fax, courier, WordPress, or pigeon.", []),
        ("Charts for React, Vue, Angular, Svelte, and plain pages.", ["react", "vue", "angular", "svelte"]),
        ("Check icons for iOS/macOS/watchOS apps.", ["swift"]),
    ],
)
def test_a_skill_needs_only_the_technology_that_it_is_for(description, needs):
    assert Traits("helper", description, "", Counter()).technologies == needs
