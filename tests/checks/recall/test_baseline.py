from machine import APPLY, write
from recall_cases import add_case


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


def test_only_the_baseline_flag_writes_one(profiled):
    write(profiled.cases, {"schema": 1, "cases": [{"kind": "direct", "prompt": "hello", "expected": ["pdf-tools"]}]})
    profiled.run("recall-check", "--baseline-path", "b.json", code=1)
    assert not (profiled.project / "b.json").exists()
