from machine import APPLY, add_skill, read_json, snapshot


def test_unused_skills_are_lowered_and_restored(past):
    command = ["visibility", "plan", "off", "--unused", "--host", past.host]
    for day in range(12):
        talk = past.talk(-day)  # The skills were installed just now, so the history must start now.
        talk.prompt("hello")
        talk.load(past.skill("pdf-tools"))
        if day == 3:
            assert past.error(*command)["code"] == "too_little_history"
    for root in (past.codex_skills, past.claude_skills):
        add_skill(root, "newcomer", "Inspect beehives.")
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


def test_unused_says_why_when_it_spares_everything(past):
    for days_ago in range(12):
        past.talk(days_ago).prompt("hello")
    result = past.json("disable", "--unused", "--host", past.host, *APPLY)
    assert result["status"] == "unchanged"
    judged, *spared = result["notes"]
    assert "12 prompts over" in judged and "0 unused skills" in judged
    assert sorted((note.split(" (")[0], note.split("): ")[1][:9]) for note in spared) == [
        ("Spared 6 skills", "in this p"),
        ("Spared 9 skills", "installed"),
    ]
