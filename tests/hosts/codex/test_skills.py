import pytest
from machine import add_skill, write


def test_codex_prefixes_a_linked_pack_and_the_profiles_name_still_resolves(machine):
    pack = add_skill(machine.folder / "pack/skills", "bees", "Inspect beehives for varroa mites.").parents[2]
    write(pack / ".claude-plugin/plugin.json", {"name": "kit"})
    machine.codex_skills.mkdir(parents=True)
    (machine.codex_skills / "kit").symlink_to(pack / "skills")
    write(machine.profile, {"schema": 1, "active_skills": [], "routes": [{"intent": "feed drones", "primary": "bees"}]})
    assert machine.hinted("feed the drones", "--host", "codex") == ["kit:bees"]
    write(machine.codex / "config.toml", '[[skills.config]]\nname = "kit:bees"\nenabled = false\n')
    assert machine.hinted("feed the drones", "--host", "codex") == []


@pytest.mark.parametrize(
    ("version", "config", "is_described"),
    [(None, "", False), ("0.169.0", "", True), ("0.177.3", "[features]\nomit_skill_descriptions = false", True)],
)
def test_whether_codex_lists_descriptions(library, version, config, is_described):
    write(library.codex / "models_cache.json", {"client_version": version})
    write(library.codex / "config.toml", config)
    assert (library.json("audit")["budgets"]["codex"]["characters"] > 3000) == is_described


def test_a_skill_past_the_end_of_codexs_search_is_hinted_by_path(library):
    path = add_skill(library.codex_skills / "zoo", "bees", "Inspect beehives for varroa mites.")
    write(library.profile, {"schema": 1, "active_skills": ["bees"]})
    library.run("index", "build")
    assert str(path) not in library.start("codex")
    for number in range(2000):
        (library.codex_skills / "api-docs" / f"page-{number}").mkdir()
    assert "stops searching" in library.run("doctor", "bees", "--host", "codex", code=None).out
    assert str(path) in library.start("codex")
    assert library.hinted("inspect the beehives for mites", "--host", "codex") == ["bees"]
