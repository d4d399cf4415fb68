"""Tables over the pure core. Each row pins one rule that a whole-program test would let slip."""

import pytest
from labelled import OWN_SET, LabelledSet
from memory_router import GENERAL, SKILLS, Router

from skillstack.index import calibration
from skillstack.index.corpus import Corpus
from skillstack.index.parsing import text_document
from skillstack.routing import weights
from skillstack.routing.hint import MAX_SKILLS
from skillstack.routing.signals.match import Match
from skillstack.store.memory import PROMPTS, Memory

FADE, EXPORT = "fade the audio clip", "export the invoices to a spreadsheet"
PLAIN = Router()


@pytest.mark.parametrize(
    ("prompt", "is_excluded"),
    [
        ("skip clip-trim", True),
        ("without clip-trim", True),
        ("don't use clip-trim", True),
        ("use ledger-export instead of clip-trim", True),
        ("不要用clip-trim", True),
        ("don't skip clip-trim", False),
        ("never ignore clip-trim", False),
        ("use clip-trim", False),
    ],
)
def test_ruling_a_skill_out(prompt, is_excluded):
    assert ("clip-trim" not in PLAIN.hinted(f"{prompt}, and {FADE}")) == is_excluded


@pytest.mark.parametrize(
    ("rule", "applies"),
    [
        ({}, True),
        ({"when_any": ["audio", "zebra"]}, True),
        ({"when_any": ["zebra"]}, False),
        ({"when_all": ["AUDIO", "fade"]}, True),
        ({"when_all": ["audio", "zebra"]}, False),
        ({"when_none": ["zebra", "audio"]}, False),
        ({"when_none": ["zebra"]}, True),
        ({"enabled": False}, False),
    ],
)
def test_a_rules_conditions(rule, applies):
    router = Router(rules=[{"id": "r", "forbid": ["skill:clip-trim"], **rule}])
    assert router.hinted(FADE) == ([] if applies else ["clip-trim"])


@pytest.mark.parametrize(("action", "leader"), [("prefer", "clip-two"), ("suppress", "clip-trim")])
def test_a_rule_moves_a_skill_its_own_way(action, leader):
    router = Router(SKILLS | {"clip-two": SKILLS["clip-trim"]}, rules=[{"id": "r", action: ["skill:clip-two"]}])
    assert router.hinted(FADE) == [leader]


@pytest.mark.parametrize("weaker", [f"{FADE} in loadUserData and save_all", f"{FADE}\n```\nx = 1\n```"])
def test_talk_about_the_work_in_hand_lowers_the_evidence(weaker):
    assert PLAIN.evidence(weaker) < PLAIN.evidence(FADE)


def test_a_weak_match_of_the_profile_counts_if_it_stands_out_among_many_skills(monkeypatch):
    others = {f"other-{number}": f"Polish lens number {number}." for number in range(weights.MANY_SKILLS)}
    prompt = "in the second half the guest is much too quiet, and the podcast goes out on Friday"
    few, many = (Router(skills, active_skills=["clip-trim"]) for skills in (SKILLS, SKILLS | others))
    monkeypatch.setattr(Match, "own_evidence", -1.0)
    monkeypatch.setattr(Match, "evidence", weights.STANDING_OUT + 0.1)
    assert (few.hinted(prompt), many.hinted(prompt)) == ([], ["clip-trim"])
    monkeypatch.setattr(Match, "evidence", weights.STANDING_OUT - 0.1)
    assert many.hinted(prompt) == []


def test_routes_then_the_profile_then_the_rest():
    router = Router(active_skills=["ledger-export"], routes=[{"intent": "feed the sourdough", "primary": "hive-check"}])
    picks = router.decide(f"{FADE}, then {EXPORT}, then feed the sourdough").picks
    assert [pick.source for pick in picks] == ["route", "profile", "fallback"]


def test_one_stray_word_wins_no_specific_request():
    prompt = "calibrate spectrometer diffraction grating wavelengths, neon krypton xenon lamps, argon lasers, varroa"
    assert PLAIN.decide(prompt, top=1).candidates and PLAIN.hinted(prompt) == []


def test_an_authors_veto():
    router = Router()
    router.library.skill(0).signals["negative_triggers"] = [["video"]]
    assert (router.hinted(FADE), router.hinted(f"{FADE} of the video")) == (["clip-trim"], [])


def test_another_stacks_skill_does_not_win_on_words():
    skills = SKILLS | {"django-ledger": "Reconcile bank statements in Django."}
    assert [Router(skills, [stack]).hinted("reconcile the bank statements") for stack in ("django", "go")] == [
        ["django-ledger"],
        [],
    ]


HELPED = {"intent": "trim a podcast", "primary": "clip-trim", "supporting": ["hive-check"]}


@pytest.mark.parametrize(
    ("profile", "prompt", "expected"),
    [
        ({"active_skills": ["hive-check"], "routing": {"outside_search": "never"}}, FADE, []),
        ({"taught": {"clip-trim": {"not_for": [FADE]}}}, FADE, []),
        ({"routes": [HELPED]}, "trim the podcast", ["clip-trim"]),
        (
            {"routes": [HELPED | {"handoffs": {"hive-check": "add buzzing"}}]},
            "trim the podcast and add buzzing",
            ["clip-trim", "hive-check"],
        ),
    ],
)
def test_what_a_profile_says(profile, prompt, expected):
    assert Router(**profile).hinted(prompt) == expected


def test_a_hint_has_a_limit():
    prompt = f"{FADE}. Then {EXPORT}. Then inspect the beehives for mites. Then look up the high tide for the harbour"
    assert len(Router(active_skills=list(SKILLS)).hinted(prompt)) == MAX_SKILLS


@pytest.mark.parametrize(
    ("known", "prompt", "expected"),
    [
        (["clip-trim"], FADE, []),
        (["clip-trim"], EXPORT, ["ledger-export"]),
        (["sleuth"], "it crashes on save", []),
        (["tracer"], "it crashes on save", []),
        (["sleuth"], "add tests for it", ["prover"]),
    ],
)
def test_what_an_earlier_hint_covers_gets_silence_and_not_the_next_best(known, prompt, expected):
    assert Router(SKILLS | GENERAL | {"tracer": GENERAL["sleuth"]}).hinted(prompt, known) == expected


def test_the_memory_lasts_twenty_prompts():
    memory = Memory()
    memory.note_prompt(["a"])
    for _ in range(PROMPTS - 1):
        memory.note_prompt([])
    assert memory.known == ["a"]
    memory.note_prompt([])
    assert (PROMPTS, memory.known) == (20, [])


def test_corpora_that_take_each_others_examples_are_dropped():
    def document(name, subject, places):
        prompts = [f"{verb} the {subject} {place}" for verb in ("weigh", "paint", "mend") for place in places]
        found = text_document(name, f"Look after a {subject}.", "")
        found.corpus = calibration.calibrated(Corpus(name, prompts, ["bake bread", "file taxes"]), is_overlay=True)
        assert found.corpus["status"] == "ok"
        return found

    rivals = [document(f"canoe-{n}", "canoe", [*["indoors", "outdoors", "upstream"], f"by{'z' * n}"]) for n in range(6)]
    verdicts = calibration.cross_skill_gate([*rivals, document("loom", "loom", ["now", "well", "fast"])])["verdicts"]
    assert (verdicts["loom"]["status"], verdicts["canoe-5"]["status"]) == ("ok", "conflict")


def test_the_pooled_figure_drops_the_worst_corpus(monkeypatch):
    monkeypatch.setattr(calibration, "POOLED_F1", 1.1)
    found = text_document("loom", "Look after a loom.", "")
    prompts = [f"{verb} the loom {how}" for verb in ("weigh", "paint", "mend") for how in ("now", "well", "fast")]
    found.corpus = calibration.calibrated(Corpus("loom", prompts, ["bake bread", "file taxes"]), is_overlay=False)
    assert "pooled" in calibration.cross_skill_gate([found])["verdicts"]["loom"]["reason"]


def test_floors_on_the_labelled_set():
    labelled = LabelledSet(OWN_SET)
    figures = labelled.figures()
    assert labelled.library.size >= 100
    assert figures["recall"] >= 0.55 and figures["precision"] >= 0.85 and figures["stray"] <= 0.085
