from machine import APPLY, add_skill


def test_someone_with_only_another_agent_needs_no_flag(machine):
    add_skill(machine.home / ".gemini/skills", "bees", "Inspect the beehives for varroa mites.")
    assert machine.hinted("inspect the beehives for varroa mites") == ["bees"]
    machine.run("hook", "install", *APPLY)
    shown = machine.run("doctor", "bees").out
    assert "Gemini CLI" in shown and "Codex" not in shown
