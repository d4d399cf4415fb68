import json

import pytest
from machine import add_skill, write

from skillstack.files import schema


@pytest.fixture
def studio(machine):
    root = machine.claude_skills
    add_skill(
        root,
        "clip-trim",
        "Cut, trim and fade audio clips, such as wav and mp3 files, with ffmpeg. Not for video subtitles.",
        "Cut, trim and fade the audio clip with ffmpeg, and keep the wav or mp3 original.",
    )
    add_skill(root, "ledger-export", "Export invoices from the ledger to a spreadsheet for the accountant.")
    add_skill(root, "ship-it", "Publish a release: tag the version, build the package and upload it.")
    return machine


FADE = "fade the audio clip"


@pytest.mark.parametrize(
    "prompt",
    [
        "fade out the end of intro.wav",
        "don't forget to fade the audio clip",
        "the audio clip doesn’t fade, trim it again",
        "FADE THE AUDIO CLIP",
        "fade the audio clip:\n```\nexport_invoices(spreadsheet)\n```",
        "请用ffmpeg剪掉audio clip的片头",
        "Trim and fade the audio clips for the podcast. We record on Mondays, the guests vary, and my colleague "
        "who normally handles this is away until spring. The originals live on the shared drive and must stay there.",
    ],
)
def test_requests_reach_their_skill(studio, prompt):
    assert studio.hinted(prompt) == ["clip-trim"]


@pytest.mark.parametrize(
    "prompt",
    [
        "thanks, that works",
        "release the lock after the loop",
        "why is this export statement unused?",
        "summarise this:\n@@ -1 +1 @@\n+def export_invoices_spreadsheet():\n+    fade audio clip",
        'what happened?\nTraceback (most recent call last):\n  File "a.py", line 1, in export\n'
        "    export invoices spreadsheet\nValueError: ledger invoices export",
        "what is this?\n2031-04-01 10:00:00 ERROR export of invoices to spreadsheet failed",
        "proofread: <!-- fade audio clip --> Dear team",
        "proofread:\n```\nfade audio clip\n```",
        "proofread:\n> fade the audio clip",
        "there is a typo in the clip-trim readme",
        "skip clip-trim, just rename the wav",
        "add video subtitles",
    ],
)
def test_other_prompts_get_silence(studio, prompt):
    assert studio.hinted(prompt) == []


@pytest.mark.parametrize(
    ("prompt", "reason"),
    [
        (f"don't suggest a skill, {FADE}", "opt_out"),
        (f"Don’t suggest a skill. {FADE}", "opt_out"),
        (f"Ne suggère aucune skill : {FADE}", "opt_out"),
        (f"N’utilise pas de skill, {FADE}", "opt_out"),
        (f"/ship-it and {FADE}", "explicit_skill"),
        (f"{FADE} with $ship-it", "explicit_skill"),
        ("<task-notification>exported 9 invoices to a spreadsheet</task-notification>", "host_message"),
        ("zebra xylophone", "no_candidates"),
        ("why is this export statement unused?", "low_confidence"),
    ],
)
def test_bypass_reasons(studio, prompt, reason):
    result = studio.json("route", prompt)
    assert (result["decision"], result["bypass_reason"], result["selected"]) == ("bypass", reason, None)


def test_a_match_in_the_body_alone_has_no_anchor(machine):
    add_skill(machine.claude_skills, "garden", "Plan a garden.", "Graft quince scions onto hawthorn rootstock. " * 5)
    assert (
        machine.json("route", "rename quince to fruit in that loop, and move the block below the other one")[
            "bypass_reason"
        ]
        == "no_activation_anchor"
    )


def test_equal_rivals_are_both_offered(machine):
    for name in ("north", "south"):
        add_skill(machine.claude_skills, name, "Inspect beehives for varroa mites.")
    result = machine.json("route", "inspect the beehives for varroa mites")
    assert (result["decision"], result["bypass_reason"], result["selected"]) == ("ambiguous", "ambiguous_match", None)
    assert len(result["skills"]) == 2


def test_our_own_hint_pasted_back_is_ignored(studio):
    assert studio.hinted("what is this?\n" + studio.json("route", FADE)["hint"]) == []


@pytest.mark.parametrize(
    ("description", "prompt"),
    [
        ("把账单导出成表格", "帮我把这份账单导出成表格"),
        ("請求書を表計算ファイルに出力する", "この請求書を表計算に出力してください"),
        ("청구서를 스프레드시트로 내보내기", "청구서를 스프레드시트로 내보내 주세요"),
        ("Rédiger un résumé de réunion", "rediger le resume de la reunion"),
    ],
)
def test_other_scripts(studio, description, prompt):
    add_skill(studio.claude_skills, "abroad", description)
    assert studio.hinted(prompt) == ["abroad"]


def test_a_manual_only_skill_is_never_hinted(machine):
    add_skill(machine.claude_skills, "ship-it", "Publish a release package.", extra="disable-model-invocation: true\n")
    assert machine.hinted("publish the release package", "--host", "claude") == []


def test_router_skills_are_never_hinted(machine):
    add_skill(machine.claude_skills, "agent-skill-stack", "Inspect beehives for varroa mites.")
    assert machine.hinted("inspect the beehives for varroa mites") == []


def test_one_installed_skill_is_enough(machine):
    add_skill(machine.claude_skills, "bees", "Inspect beehives for varroa mites.")
    assert machine.hinted("inspect the beehives for varroa mites") == ["bees"]
    assert machine.hinted("inspect the failing build") == []


def test_a_covered_and_an_uncovered_need_get_both(profiled):
    result = profiled.json("route", "Write release notes for 2.4, then extract the tables from the scanned PDF")
    schema.validate(result, "route", "route")
    assert [(s["name"], s["source"]) for s in result["skills"]] == [
        ("release-notes", "route"),
        ("pdf-tools", "fallback"),
    ]
    assert "pdf-tools (outside the profile)" in result["hint"]


def test_one_stray_word_does_not_claim_a_request_for_a_route(profiled):
    assert profiled.hinted("Pull the tables out of invoices.pdf") == ["pdf-tools"]


def test_a_helper_joins_only_at_its_hand_off(profiled):
    assert profiled.hinted("write release notes") == ["release-notes"]
    skills = profiled.json("route", "write release notes and make it read naturally")["skills"]
    assert [(s["name"], s["role"]) for s in skills] == [("release-notes", "primary"), ("plain-prose", "supporting")]


def test_a_distinctive_intent_is_enough_and_a_vague_one_is_not(library):
    routes = [{"intent": "feed the sourdough", "primary": "api-docs"}, {"intent": "main task", "primary": "pdf-tools"}]
    write(library.profile, {"schema": 1, "active_skills": [], "routes": routes})
    assert library.hinted("time to feed the sourdough") == ["api-docs"]
    assert library.hinted("go on with the main task") == []


def test_a_strict_profile_searches_outside_only_on_request(profiled):
    profiled.run("profile", "--strict", "--apply", "--yes")
    assert profiled.json("route", "shrink the Dockerfile layers")["bypass_reason"] == "strict_profile"
    assert profiled.hinted("is there another skill to shrink the Dockerfile layers?") == ["docker-images"]


def test_a_long_path_drops_the_skill_and_is_never_cut(machine):
    root = machine.folder / ("x" * 240) / ("y" * 240)
    add_skill(root, "bees", "Inspect beehives for varroa mites.")
    machine.run("index", "build", "--root", root)
    assert machine.json("route", "inspect the beehives for varroa mites")["hint"] is None


def test_a_worktree_uses_the_main_checkouts_profile(profiled):
    profiled.git("commit", "--allow-empty", "-m", "Start")
    profiled.git("worktree", "add", profiled.folder / "second")
    result = profiled.json("route", "write release notes", cwd=profiled.folder / "second")
    assert (result["profile_path"], result["skills"][0]["source"]) == (str(profiled.profile), "route")


def test_batch(studio):
    lines = [{"id": "a", "query": FADE}, {"id": 7, "query": "thanks"}]
    batch = write(studio.folder / "batch.jsonl", "\ufeff" + "\r\n".join(map(json.dumps, lines)))
    results = list(map(json.loads, studio.run("route", "--batch", batch, "--json").out.splitlines()))
    assert [(result["id"], result["decision"]) for result in results] == [("a", "use_skill"), (7, "bypass")]
    write(batch, '{"query": "fine"}\n{"id": 2}\n')
    assert "line 2" in studio.error("route", "--batch", batch)["message"]


def test_explain_shows_the_working(studio):
    shown = studio.run("route", FADE, "--explain").out
    assert "Evidence" in shown and "The agent is told" in shown


def test_a_silence_has_its_reason_with_no_candidates_asked_for(studio):
    result = studio.json("route", "why is this export statement unused?", "--top", "0")
    assert (result["bypass_reason"], result["candidates"]) == ("low_confidence", [])
