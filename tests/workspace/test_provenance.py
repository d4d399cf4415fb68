import pytest
from installers import by_lock
from machine import APPLY, read_json, write

from skillstack.profile.origins import Origin


@pytest.mark.parametrize("entry", [{"ref": "v2"}, {"source": "other/farm"}])
def test_a_copy_from_elsewhere_is_pointed_out(machine, entry):
    by_lock(machine)
    machine.run("profile", "--skill", "bees", *APPLY)
    assert "origin_differs" not in machine.run("profile", "check", "--json").out
    by_lock(machine, **entry)
    assert "origin_differs" in machine.run("profile", "check", "--json").out


@pytest.mark.parametrize(
    "source",
    [
        "/home/me/skills",
        "../skills",
        "./a/b",
        "~/x",
        "file:///x",
        "C:\\x",
        "--upload-pack=x",
        "a/b; rm x",
        "$(x)/y",
        7,
        "https://u:1/p@x.org/r",
    ],
)
def test_an_origin_is_never_a_path_a_flag_or_code(source):
    assert Origin.checked({"installer": "git", "source": source}) is None


def test_an_unknown_origin_is_kept_and_a_broken_lock_is_named(library):
    origins = {"bug-hunt": {"installer": "future", "url": "x"}}
    write(library.profile, {"schema": 1, "active_skills": ["bug-hunt"], "origins": origins})
    write(library.project / "skills-lock.json", "{")
    assert "skills-lock.json, line 1" in library.json("profile", "--skill", "api-docs", *APPLY)["warnings"][0]
    assert read_json(library.profile)["origins"] == origins


def test_the_author_hears_of_a_skill_without_an_origin(library):
    assert any("No origin is known for bug-hunt" in n for n in library.json("profile", "--skill", "bug-hunt")["notes"])
