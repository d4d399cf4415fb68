from generated_transcripts import Claude
from machine import read_json
from samples import PDF
from terminal import DOWN, Terminal


def test_replay_keeps_only_what_the_user_picks(profiled):
    talk = Claude(profiled.home, profiled.project)
    for prompt, name in (
        ("the secret usual", "pdf-tools"),
        ("do the Friday wheel", "chart-maker"),
        ("zap it", "api-docs"),
    ):
        talk.prompt(prompt)
        talk.load(profiled.claude_skills / name / "SKILL.md")
    terminal = Terminal("replay", "--apply")
    terminal.child.expect_exact("committed")
    for steps_down in (1, 2):
        terminal.answer("Stop here", DOWN * steps_down)
        terminal.answer("The text to keep")
    terminal.answer("Stop here")
    terminal.answer("Write these?", "y")
    assert terminal.finish() == 0
    assert read_json(profiled.cases)["cases"][-1]["prompt"] == "zap it"
    assert profiled.hinted("do the Friday wheel") == ["chart-maker"]
    assert "secret" not in profiled.profile.read_text() + profiled.cases.read_text()


def test_verbose_shows_the_prompts_behind_the_counts(past):
    for is_loaded in (True, False):
        talk = past.talk()
        talk.prompt(PDF)
        if is_loaded:
            talk.load(past.skill("pdf-tools"))
    talk.prompt("do the Friday wheel with password=hunter2hunter2")
    talk.load(past.skill("chart-maker"))
    assert PDF not in past.run("replay", "--json").out
    report = past.json("replay", "--verbose")
    assert report["hints"][0]["prompts"] == [{"text": PDF, "times": 2, "never_loaded": 1}]
    assert report["missed"][0]["prompts"][0]["text"].startswith("do the Friday wheel")
    said = past.run("replay", "--verbose").out
    assert f"> {PDF} (2 times, 1 never loaded)" in said and "> do the Friday wheel" in said
    assert "hunter2" not in said + past.run("replay").out
