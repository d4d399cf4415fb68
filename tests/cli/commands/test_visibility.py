import os
import time

from generated_transcripts import Claude
from machine import APPLY, add_skill, read_json, snapshot


def test_unused_skills_are_lowered_and_restored(past):
    for path in past.codex_skills.glob("*/SKILL.md"):
        os.utime(path, (time.time() - 99 * 86400,) * 2)
    for root in (past.codex_skills, past.claude_skills):
        add_skill(root, "newcomer", "Inspect beehives.")
    command = ["visibility", "plan", "off", "--unused", "--host", past.host]
    for days_ago in range(12):
        talk = past.talk(days_ago)
        talk.prompt("hello")
        talk.load(past.skill("pdf-tools"))
        if days_ago == 3:
            assert past.error(*command)["code"] == "too_little_history"
    everything = past.listed("--host", past.host)
    past.run(*command, *APPLY)
    spared = {"pdf-tools", "newcomer", *read_json(past.profile)["active_skills"]}
    assert set(past.listed("--host", past.host)) == spared
    past.run("visibility", "restore", *APPLY)
    assert past.listed("--host", past.host) == everything


def test_days_alone_lowers_nothing(library):
    before = snapshot(library.folder)
    result = library.run("visibility", "plan", "off", "--days", "30", *APPLY, code=2)
    assert "--days only goes with --unused" in result.err
    assert snapshot(library.folder) == before


def test_a_new_link_and_a_skill_of_a_project_without_history_are_spared(library):
    old = [
        add_skill(library.codex_skills, "bees", "Text"),
        add_skill(library.project / ".claude/skills", "own", "Text"),
    ]
    for path in [*old, library.codex_skills / "pdf-tools/SKILL.md"]:
        os.utime(path, (0, 0))
    library.run("link", "bees", "--host", "claude", *APPLY)
    for half_days in range(14):
        Claude(library.home, library.folder / "elsewhere", half_days / 2).prompt("hello")
    before = set(library.listed("--host", "claude"))
    library.run("visibility", "plan", "off", "--unused", "--days", "7", "--host", "claude", *APPLY)
    assert before - set(library.listed("--host", "claude")) == {"pdf-tools"}
