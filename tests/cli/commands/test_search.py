import pytest


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("postmortem", "incident-review"),
        ("postmortm", "incident-review"),
        ("acessibility", "accessibility-audit"),
        ("migartions", "db-migrations"),
        ("API-DOCS", "api-docs"),
    ],
)
def test_search(library, query, first):
    assert library.json("search", query)["results"][0]["name"] == first


def test_plain_output_has_no_paths_or_scores(profiled):
    plain, verbose = profiled.run("search", "sql").out, profiled.run("search", "sql", "--verbose").out
    assert plain.splitlines()[1].split()[:3] == ["sql-tuning", "global", "yes"]
    assert "SKILL.md" not in plain
    assert "SKILL.md" in verbose and "score" in verbose
