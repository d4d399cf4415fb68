from machine import snapshot


def test_dry_run_writes_nothing(library):
    before = snapshot(library.folder)
    assert library.json("index", "build", "--dry-run", "--root", library.project)["skills_indexed"] == 15
    assert snapshot(library.folder) == before


def test_build_says_when_no_hook_is_active(library):
    assert "No hook is active" in library.run("index", "build").out
    library.install_hooks()
    assert "No hook" not in library.run("index", "build").out
