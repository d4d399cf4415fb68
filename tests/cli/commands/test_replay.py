from generated_transcripts import Claude
from machine import read_json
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
