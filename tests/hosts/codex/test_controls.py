import tomllib

from machine import APPLY, add_skill


def test_a_path_stays_text_in_toml(machine):
    path = add_skill(machine.codex_skills / 'odd "\\ folder', "bees", "Inspect beehives.")
    machine.run("disable", "bees", "--host", "codex", *APPLY)
    config = tomllib.loads((machine.codex / "config.toml").read_text())
    assert config == {"skills": {"config": [{"path": str(path), "enabled": False}]}}
