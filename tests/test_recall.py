import json
import shlex

import pytest
from machine import APPLY, read_json, write

PDF, DOCKER = "merge the PDF pages", "shrink the Dockerfile layers"


def add_case(machine, kind, prompt, *expected):
    stored = read_json(machine.cases)
    stored["cases"].append({"kind": kind, "prompt": prompt, "expected": list(expected)})
    write(machine.cases, stored)


def test_the_example_project_passes(profiled):
    assert "8/8 requests reach the right skill" in profiled.run("recall-check").out


def test_a_miss_is_explained_and_its_command_mends_it(profiled):
    add_case(profiled, "paraphrase", "merge the team's PDF pages", "api-docs")
    shown = profiled.run("recall-check", code=1).out
    assert "8/9 requests" in shown and "pdf-tools won on the words" in shown
    command = next(line for line in shown.splitlines() if "profile teach" in line)
    profiled.run(*shlex.split(command)[1:], "--yes")
    report = profiled.json("recall-check")
    assert (report["summary"]["total"], report["kinds"]["taught"]) == (8, {"total": 1, "passed": 1})
    assert "fresh paraphrase" in profiled.run("recall-check").out


def test_an_intent_is_no_paraphrase_and_a_missing_kind_is_untested(profiled):
    write(profiled.cases, {"schema": 1, "cases": []})
    assert profiled.error("recall-check")["code"] == "no_cases"
    add_case(profiled, "paraphrase", "Write release notes.", "release-notes")
    assert profiled.json("recall-check")["untested"] == ["paraphrase", "helper", "unrelated"]


def test_a_hint_on_an_unrelated_prompt_fails(profiled):
    add_case(profiled, "unrelated", PDF)
    assert "pdf-tools --not --apply" in profiled.run("recall-check", code=1).out


def test_an_empty_index_fails_the_positives_only(machine):
    cases = write(machine.folder / "c.json", [{"prompt": PDF, "expected": ["pdf-tools"]}, {"prompt": "thanks"}])
    assert [row["passed"] for row in machine.json("recall-check", cases, code=1)["rows"]] == [False, True]


def test_metrics_and_strict(library):
    rows = [{"prompt": PDF, "expected": ["pdf-tools"]}] * 4 + [{"prompt": "zebra", "expected": ["api-docs"]}]
    cases = write(library.folder / "acceptance.json", rows)
    report = library.json("recall-check", cases, "--strict")
    assert (report["precision"], report["recall"], report["f1"]) == (1, 0.8, pytest.approx(0.8889))
    assert report["latency_ms"].keys() == {"p50", "p95", "max"}
    write(cases, [*rows, {"prompt": DOCKER, "forbidden": ["docker-images"]}])
    assert library.json("recall-check", cases, "--strict", code=1)["strict_shortfalls"] == ["forbidden hits: 1"]
    write(cases, [*rows, {"prompt": DOCKER}, {"prompt": DOCKER}])
    assert "precision is 0.67" in library.run("recall-check", cases, "--strict", code=1).out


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


def test_compare_fails_only_on_what_got_worse(profiled):
    add_case(profiled, "direct", "zebra", "api-docs")
    baseline = profiled.json("recall-check", "--baseline")["baseline"]
    assert profiled.json("recall-check", "--compare", baseline)["ok"]
    add_case(profiled, "direct", "xylophone", "api-docs")
    profiled.run("profile", "teach", "Document the refunds endpoint", "api-docs", "--not", *APPLY)
    comparison = profiled.json("recall-check", "--compare", baseline, code=1)["comparison"]
    assert (comparison["regressions"], comparison["new_failures"]) == (["Document the refunds endpoint"], ["xylophone"])


def test_a_baseline_never_replaces_another_file(profiled):
    assert profiled.error("recall-check", "--baseline", "--baseline-path", profiled.profile)["code"] == "not_a_baseline"
