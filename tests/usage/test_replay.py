from machine import snapshot
from samples import BUG


def test_replay_has_the_memory_and_stores_no_prompt(past):
    talk, nasty = past.talk(), "zqxmarker [red]the usual[/] \x1b[2J"
    for prompt in (BUG, "it crashes on save too", "thanks"):
        talk.prompt(prompt)
        talk.hint(past.skill("csv-cleanup"))
    talk.compact()
    talk.prompt(BUG)
    talk.prompt(nasty)
    talk.load(past.skill("chart-maker"))
    past.talk(project=past.folder / "elsewhere").prompt(BUG)
    replay = past.json("replay")
    assert (replay["prompts"], replay["hinted"], replay["missed"]) == (5, 2, [{"name": "chart-maker", "loads": 1}])
    assert replay["ignored"] == [{"name": "csv-cleanup", "hinted": 3, "ignored": 3}]
    shown = past.run("replay").out
    assert "[red]the usual[/]" in shown and "\x1b" not in shown
    assert [path for path, data in snapshot(past.folder).items() if b"zqxmarker" in (data or b"")] == [str(talk.path)]
    assert past.error("replay", "--apply")["code"] == "needs_terminal"
