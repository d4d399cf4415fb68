import os

from machine import add_skill, write

POSITIVE = [
    f"{verb} the hive {rest}"
    for verb in ("open", "smoke", "weigh")
    for rest in ("before the swarm", "for the queen", "in spring")
]
NEGATIVE = ["query the hive metastore tables", "inspect apiary insurance paperwork"]
HELD_OUT = "smoke the hive and find the queen"


def bees(machine, positive=POSITIVE, negative=NEGATIVE, name="apiary"):
    folder = add_skill(machine.claude_skills, name, "Inspect an apiary for varroa mites.").parent
    return write(folder / "evals/scenarios.json", {"skill": name, "positive": positive, "negative": negative})


def statuses(machine):
    machine.run("index", "build")
    return {skill["name"]: skill["status"] for skill in machine.json("index", "status")["corpora"]["skills"]}


def test_a_corpus_routes_a_prompt_that_the_text_does_not(machine):
    corpus = bees(machine)
    assert statuses(machine) == {"apiary": "ok"}
    assert machine.hinted(HELD_OUT) == ["apiary"]
    assert "F1" in machine.run("index", "status").out.upper()
    corpus.unlink()
    assert machine.hinted(HELD_OUT) == []


def test_a_negative_example_vetoes(machine):
    corpus = bees(machine)
    assert machine.hinted("inspect the apiary insurance paperwork") == []
    corpus.unlink()
    assert machine.hinted("inspect the apiary insurance paperwork") == ["apiary"]


def test_a_failed_corpus_is_reported_and_the_skill_still_routes(machine):
    bees(machine, POSITIVE[:3])
    assert statuses(machine) == {"apiary": "excluded"}
    bees(
        machine, POSITIVE, [f"{prompt} today" for prompt in POSITIVE] + [f"{prompt} again soon" for prompt in POSITIVE]
    )
    assert statuses(machine) == {"apiary": "conflict"}
    write(bees(machine), "{broken")
    assert statuses(machine) == {"apiary": "excluded"}
    assert machine.hinted("inspect the apiary for varroa mites") == ["apiary"]


def test_only_a_changed_corpus_is_calibrated(machine):
    bees(machine)
    bees(machine, name="second")
    assert [machine.json("index", "build")["calibrated"] for _ in range(2)] == [2, 0]
    bees(machine, [*POSITIVE, "lift the hive"])
    assert machine.json("index", "build")["calibrated"] == 1


def test_an_overlay_corpus(machine):
    overlay = machine.folder / "overlay/deep/bees.json"
    overlay.parent.mkdir(parents=True)
    bees(machine).rename(overlay)
    os.environ["SKILL_ROUTER_OVERLAY_ROOTS"] = str(machine.folder / "overlay")
    assert machine.hinted(HELD_OUT) == ["apiary"]


def test_hints_can_be_kept_to_calibrated_skills(library):
    bees(library)
    write(library.config, "calibrated_only = true\n")
    assert library.hinted(HELD_OUT, "--host", "claude") == ["apiary"]
    assert library.json("route", "shrink the Dockerfile layers")["bypass_reason"] == "not_calibrated"


def test_frontmatter_signals(machine):
    extra = (
        "when_to_use: When the sourdough needs feeding\n"
        "metadata:\n  routing:\n    tags: [levain]\n    triggers: [proof the brioche]\n"
        "    negative_triggers: [gluten free]\n"
    )
    add_skill(machine.claude_skills, "bakery", "Kitchen routines.", extra=extra)
    for prompt in ("feeding the sourdough", "proof the brioche", "levain"):
        assert machine.hinted(prompt) == ["bakery"]
    assert machine.hinted("proof the brioche, gluten free") == []
