import json

import pytest
from machine import write
from samples import DOCKER, PDF


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("evals/triggers.json", [{"query": PDF, "should_trigger": True}, {"query": DOCKER, "should_trigger": False}]),
        ("evals/scenarios.json", {"skill": "pdf-tools", "positive": [PDF], "negative": [DOCKER]}),
        ("cases.JSONL", json.dumps({"query": PDF, "relevant": "pdf-tools"}) + '\r\n\r\n{"prompt": "thanks"}'),
        (
            "benchmark.yaml",
            f"- task: {PDF}\n  expected_primary_skills: [pdf-tools]\n- task: hi\n  expect_no_primary: yes",
        ),
    ],
)
def test_other_formats(library, name, content):
    report = library.json("recall-check", write(library.codex_skills / "pdf-tools" / name, content))
    assert (report["summary"]["passed"], report["true_positive"], report["false_positive"]) == (2, 1, 0)


def test_a_should_trigger_list_needs_its_skill(library):
    cases = write(library.folder / "t.json", [{"query": PDF, "should_trigger": True}])
    assert "--skill" in library.error("recall-check", cases)["fix"]
    assert library.json("recall-check", cases, "--skill", "pdf-tools")["ok"]


@pytest.mark.parametrize(("key", "meant"), [("forbiden", "forbidden"), ("Expected", "expected")])
@pytest.mark.parametrize("is_ours", [True, False])
def test_a_misspelt_key_in_a_case(profiled, key, meant, is_ours):
    rows = [{"kind": "unrelated", "prompt": "thanks", key: ["pdf-tools"]}]
    write(profiled.cases, {"schema": 1, "cases": rows} if is_ours else rows)
    error = profiled.error("recall-check")
    assert key in error["message"] and meant in error["fix"]
