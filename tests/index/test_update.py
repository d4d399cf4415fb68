"""An updated catalog gives the same results as a new one, whether the update is a patch or a new base."""

import json
import os
import random
import shutil
from concurrent import futures

import pytest
from machine import add_skill, write

from skillstack.index import parsing, update, workers

SUBJECTS = [
    "Inspect beehives for varroa mites, and treat the colony.",
    "Glaze pottery in a kiln, and fire the clay.",
    "Weave the weft on a loom, and dye the wool.",
    "Debug any bug, crash or failing test: reproduce it and find the root cause.",
    "Treat wool and clay for mites before they go into the kiln.",
]
PROMPTS = [*SUBJECTS, "there's a bug in login", "my queen has left the hive", "dye the clay"]
EXAMPLES = [f"my queen {how} the hive" for how in "left fled quit hates avoids abandoned dislikes wrecked".split()]
NEAR_MISSES = ["play a song by queen", "move the queen to e4", "query the hive table"]


def edit(machine, draw):
    """Add, rewrite, copy, rename or delete one skill, or give it examples."""
    root = draw.choice([machine.claude_skills, machine.claude_skills, machine.project / ".claude/skills"])
    name, other = draw.sample("abcdef", 2)
    action = draw.choice(["write", "write", "copy", "rename", "delete", "examples", "touch"])
    if action == "write" or not (root / name).exists():
        add_skill(root, name, draw.choice(SUBJECTS), " ".join(draw.choices(SUBJECTS, k=2)))
    elif action == "examples":
        write(root / name / "evals/scenarios.json", {"skill": name, "positive": EXAMPLES, "negative": NEAR_MISSES})
    elif action == "touch":
        os.utime(root / name / "SKILL.md")
    elif action == "delete":
        shutil.rmtree(root / name)
    else:
        shutil.rmtree(root / other, ignore_errors=True)
        (shutil.copytree if action == "copy" else shutil.move)(root / name, root / other)


def results(machine):
    """Every prompt's decision with its scores, the skills of the index file, and the verdicts on examples."""
    batch = write(machine.folder / "batch.jsonl", "".join(json.dumps({"query": p}) + "\n" for p in PROMPTS))
    routed = machine.run("route", "--batch", batch, "--host", "claude", "--json").out.splitlines()
    decisions = [{key: json.loads(line)[key] for key in ("hint", "candidates")} for line in routed]
    exported = json.loads((machine.codex / "skill-index.json").read_text())
    return decisions, exported["skills"], machine.json("index", "status")["corpora"]


def from_nothing(machine, monkeypatch):
    shutil.rmtree(machine.folder / "new-cache", ignore_errors=True)
    with monkeypatch.context() as patch:
        patch.setenv("SKILLSTACK_CACHE", str(machine.folder / "new-cache"))
        return results(machine)


@pytest.mark.parametrize("seed", range(int(os.environ.get("SKILLSTACK_EDIT_SEEDS", "2"))))
def test_any_series_of_edits_gives_the_same_results_as_a_new_build(machine, monkeypatch, seed):
    monkeypatch.setattr(update, "PATCH_SKILLS", 4)
    draw, patched = random.Random(seed), []
    for _ in range(8):
        for _ in range(draw.randint(1, 4)):
            edit(machine, draw)
        assert results(machine) == from_nothing(machine, monkeypatch)
        patched.append(any(machine.cache.glob("patch-*")))
    assert any(patched)


def test_examples_that_begin_to_clash_stop_counting_in_the_base_too(machine, monkeypatch):
    def add_with_examples(name, examples):
        add_skill(machine.claude_skills, name, SUBJECTS[0])
        corpus = {"skill": name, "positive": examples, "negative": NEAR_MISSES}
        write(machine.claude_skills / name / "evals/scenarios.json", corpus)

    add_with_examples("a", EXAMPLES)
    assert results(machine)[2]["statuses"]["ok"] == 1
    for name in "bcde":
        add_with_examples(name, [*EXAMPLES, f"my queen left the hive {name * 3}"])
    updated = results(machine)
    assert updated[2]["skills"][0]["status"] == "conflict" and any(machine.cache.glob("patch-*"))
    assert updated == from_nothing(machine, monkeypatch)


def test_an_edit_leaves_the_base_alone_until_the_patch_is_too_large(library, monkeypatch):
    monkeypatch.setattr(update, "PATCH_SKILLS", 2)
    library.run("index", "build")
    (base,) = library.cache.glob("library-" + "?" * 16)
    written, is_same = base.stat().st_ino, []
    for name in "abc":
        add_skill(library.claude_skills, name, SUBJECTS[0])
        assert library.json("index", "build")["parsed"] == 1
        is_same.append(base.stat().st_ino == written)
    assert is_same == [True, True, False] and not any(library.cache.glob("patch-*"))


@pytest.mark.parametrize("leftover", ["of an older base", "cut short"])
def test_a_patch_that_a_kill_left_behind_is_ignored(library, monkeypatch, leftover):
    library.run("index", "build")
    add_skill(library.claude_skills, "a", SUBJECTS[0])
    library.run("index", "build")
    (patch,) = library.cache.glob("patch-*")
    if leftover == "cut short":
        patch.write_bytes(patch.read_bytes()[:5000])
    else:
        kept = shutil.copy2(patch, library.folder)
        monkeypatch.setattr(update, "PATCH_SKILLS", 0)
        add_skill(library.claude_skills, "a", SUBJECTS[1])
        library.run("index", "build")
        shutil.copy2(kept, patch)
        assert library.json("index", "status")["status"] == "fresh"
    assert results(library) == from_nothing(library, monkeypatch)


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
@pytest.mark.parametrize("is_allowed", [True, False])
def test_several_processes_parse_as_one_does(library, monkeypatch, is_allowed):
    def pool(*arguments, **options):
        pools.append(arguments[0])
        if not is_allowed:
            raise PermissionError
        return real_pool(*arguments, **options)

    alone, pools, real_pool = results(library), [], futures.ProcessPoolExecutor
    monkeypatch.setattr(workers, "SKILLS_PER_WORKER", 2)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1}, raising=False)
    monkeypatch.setattr(futures, "ProcessPoolExecutor", pool)
    assert from_nothing(library, monkeypatch) == alone and pools == [2]


@pytest.mark.filterwarnings("ignore:.*multi-threaded:DeprecationWarning")
def test_a_killed_worker_costs_no_skill(library, monkeypatch):
    def read_or_die(found, overlays):
        if os.getpid() != parent and found.folder == "sql-tuning":
            os._exit(9)
        return read_skill(found, overlays)

    alone, parent, read_skill = results(library), os.getpid(), parsing.read_skill
    monkeypatch.setattr(workers, "SKILLS_PER_WORKER", 2)
    monkeypatch.setattr(workers, "SKILLS_PER_TASK", 2)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1}, raising=False)
    monkeypatch.setattr(parsing, "read_skill", read_or_die)
    assert from_nothing(library, monkeypatch) == alone
