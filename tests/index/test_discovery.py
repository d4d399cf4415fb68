from machine import add_skill


def test_a_whole_file_system_is_no_root(machine):
    assert machine.error("index", "build", "--root", "/")["code"] == "root_too_large"
    assert machine.listed() == []


def test_links_loops_and_dead_links(machine):
    real = add_skill(machine.folder / "store", "linked", "Behind a link").parent
    machine.codex_skills.mkdir(parents=True)
    (machine.codex_skills / "linked").symlink_to(real)
    (machine.codex_skills / "loop").symlink_to(machine.codex_skills)
    (machine.codex_skills / "dead").symlink_to(machine.folder / "gone")
    issues = {skill["name"]: [i["code"] for i in skill["issues"]] for skill in machine.json("list")["skills"]}
    assert issues == {"linked": [], "dead": ["broken_link"]}
