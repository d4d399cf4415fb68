"""A miss is a skill that the model loaded by itself, and that no hint would have named."""

from generated_transcripts import Claude


def test_a_skill_that_is_hinted_now_or_was_earlier_is_not_missed(profiled):
    talk = Claude(profiled.home, profiled.project)
    for prompt, name in (("there's a bug in login", "bug-hunt"), ("go on", "bug-hunt"), ("thanks", "chart-maker")):
        talk.prompt(prompt)
        talk.load(profiled.claude_skills / name / "SKILL.md")
    replay = profiled.json("replay")
    assert (replay["hinted"], replay["missed"]) == (1, [{"name": "chart-maker", "loads": 1}])
