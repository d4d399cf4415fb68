import os
import re
import shlex
import shutil

import pytest
import yaml
from machine import APPLY, EXAMPLES, ROOT, write
from recall_cases import add_case
from samples import BEES, DOCKER, PDF


def shipped_commands():
    (job,) = yaml.safe_load((EXAMPLES / "ci/recall-check.yml").read_text())["jobs"].values()
    hooks = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert re.search(hooks[1]["files"], ".codex/skill-stack.recall.json") and hooks[0]["always_run"]
    assert not any(hook["pass_filenames"] for hook in hooks)
    steps = [step["run"] for step in job["steps"] if step.get("run", "").startswith("skillstack")]
    return steps + [hook["entry"] for hook in hooks]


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


def test_a_check_with_no_skill_has_no_score(profiled):
    cases = [{"kind": "direct", "prompt": BEES, "expected": ["bees"]}, {"kind": "unrelated", "prompt": "thanks"}]
    write(profiled.cases, {"schema": 1, "cases": cases})
    assert "1/1" not in profiled.run("recall-check", "--allow-missing", code=1).out


@pytest.mark.parametrize("flags", [[], ["--strict"], ["--compare", "baseline.json"]])
def test_the_check_fails_without_its_skills(profiled, flags):
    shutil.rmtree(profiled.codex_skills / "docker-images")
    profiled.run("recall-check", "--baseline", "--baseline-path", "baseline.json")
    assert "Not installed here: docker-images" in profiled.run("recall-check", *flags, code=1).out
    assert "Skipped the cases of docker-images" in profiled.run("recall-check", *flags, "--allow-missing").out
    write(profiled.cases, {"schema": 1, "cases": [{"kind": "direct", "prompt": "x", "expected": ["docker-images"]}]})
    profiled.run("recall-check", *flags, "--allow-missing", code=1)


@pytest.mark.parametrize("folder", [".agents", ".claude", ".github", ".gemini", ".qwen", ".opencode", ".pi"])
def test_the_shipped_workflow_and_hooks_guard_the_skills_and_their_pins(machine, folder):
    def statuses():
        return [machine.run(*shlex.split(command)[1:], code=None).code for command in shipped_commands()]

    os.environ["CI"] = "true"
    machine.use_example_profile()
    assert statuses() == [1, 1, 1, 1]
    shutil.copytree(EXAMPLES / "skills", machine.project / folder / "skills")
    machine.run("profile", "pin", *APPLY)
    assert statuses() == [0, 0, 0, 0]
    write(machine.project / folder / "skills/release-notes/run.sh", "true")
    assert statuses() == [1, 0, 1, 0]
