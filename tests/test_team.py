"""A profile made in one command, and used on another machine."""

import os
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from generated_transcripts import Claude
from machine import APPLY, EXAMPLES, PROGRAM, add_skill, read_json, snapshot, write

from skillstack.hosts.registry import HOSTS
from skillstack.profile.lessons import storable
from skillstack.profile.origins import Origin

ROOT = Path(__file__).parent.parent
BEES = "Inspect beehives for varroa mites."


def test_suggest_takes_the_kinds_the_stack_and_what_is_used(library):
    write(library.project / "go.mod", "module example.com/x\n")
    add_skill(library.claude_skills, "golang-style", "Idiomatic Go (golang) code: patterns and best practices.")
    add_skill(library.claude_skills, "python-style", "Idiomatic Python code: patterns and best practices.")
    add_skill(library.claude_skills, "python-testing", "Write unit tests in Python.")
    talk = Claude(library.home, library.project)
    talk.prompt("hello")
    talk.load(library.claude_skills / "chart-maker/SKILL.md")
    result = library.json("profile", "--suggest", "--host", "claude", *APPLY)
    reasons = {row["skill"]: row["reason"] for row in reversed(result["suggestions"])}
    assert reasons["bug-hunt"] == "it is for debugging" and "loaded 1 time" in reasons["chart-maker"]
    assert "go.mod" in reasons["golang-style"] and not {"python-style", "python-testing"} & reasons.keys()
    assert {route["primary"] for route in read_json(library.profile)["routes"]} == reasons.keys()
    assert library.json("recall-check", "--host", "claude")["ok"]
    assert library.json("profile", "--suggest", "--host", "claude", *APPLY)["status"] == "unchanged"


def test_a_suggested_profile_is_small_and_passes_its_own_check(machine):
    for line in (ROOT / "benchmarks/labelled_set/skills.jsonl").read_text(encoding="utf-8").splitlines():
        add_skill(machine.claude_skills, *(yaml.safe_load(line)[key] for key in ("name", "description", "body")))
    result = machine.json("profile", "--suggest", *APPLY)
    assert len(result["profile"]["active_skills"]) == 14
    assert [row["task"] for row in result["recall"]["rows"] if not row["passed"]] == []


def test_a_lesson_is_the_prompts_point(profiled):
    taught = "before lunch with Priya, can you prepare the Friday digest for me? thanks"
    profiled.run("profile", "teach", taught, "csv-cleanup", *APPLY)
    assert profiled.hinted("prepare this week's Friday digest") == ["csv-cleanup"]
    assert profiled.hinted("book lunch with Priya") == []


def test_a_lesson_can_be_a_pasted_failure(profiled):
    def pasted(folder, error):
        return f'help\nTraceback (most recent call last):\n  File "/home/{folder}/a.py", line 1, in f\n{error}'

    error = "psycopg.errors.DeadlockDetected: deadlock detected"
    profiled.run("profile", "teach", pasted("private", error), "db-migrations", *APPLY)
    assert "private" not in profiled.profile.read_text()
    assert profiled.hinted(pasted("other", error)) == ["db-migrations"]
    assert profiled.hinted(pasted("private", "KeyError: 'name'")) == ["bug-hunt"]


def by_lock(machine, **entry):
    lock = {"source": "example/farm", "sourceType": "github", "ref": "v1", "skillPath": "skills/bees/SKILL.md"} | entry
    write(machine.home / ".agents/.skill-lock.json", {"version": 3, "skills": {"bees": lock}})
    return add_skill(machine.codex_skills, "bees", BEES).parent


def by_frontmatter(machine):
    noted = "github-repo: https://github.com/example/farm, github-path: skills/bees, github-ref: refs/tags/v1"
    return add_skill(machine.codex_skills, "bees", BEES, extra=f"metadata: {{{noted}}}\n").parent


def by_clone(machine):
    clone = machine.new_project("clone")
    skill = add_skill(clone / "skills", "bees", BEES).parent
    for step in (
        ["add", "."],
        ["commit", "-m", "x"],
        ["remote", "add", "origin", "https://me:secret@example.org/f.git"],
    ):
        machine.git(*step, cwd=clone)
    machine.codex_skills.mkdir(parents=True)
    (machine.codex_skills / "bees").symlink_to(skill)
    return clone


def by_plugin(machine, name="farm", repository="example/shop"):
    folder = machine.claude / "plugins/cache/shop" / name / "1"
    add_skill(folder / "skills", "bees", BEES, f"By {name}")
    plugins = {
        f"{f.name}@shop": [{"scope": "user", "installPath": str(f / "1")}] for f in folder.parent.parent.iterdir()
    }
    write(machine.claude / "plugins/installed_plugins.json", {"version": 2, "plugins": plugins})
    known = {"shop": {"source": {"source": "github", "repo": repository}}}
    write(machine.claude / "plugins/known_marketplaces.json", known)
    write(machine.claude / "settings.json", {"enabledPlugins": dict.fromkeys(plugins, True)})
    return folder


@pytest.mark.parametrize(
    ("install", "command"),
    [
        (by_lock, "npx skills add 'example/farm#v1' --skill bees -a "),
        (by_frontmatter, "gh skill install example/farm skills/bees/SKILL.md --agent "),
        (by_clone, "git clone https://example.org/f.git "),
        (by_plugin, "claude plugin marketplace add example/shop && claude plugin install farm@shop"),
    ],
)
def test_a_teammate_is_told_how_to_install_a_missing_skill(machine, install, command):
    folder = install(machine)
    machine.run("profile", "--skill", "bees", *APPLY)
    assert not re.search(f"secret|{machine.folder}", machine.profile.read_text())
    shutil.rmtree(folder)
    (machine.codex_skills / "bees").unlink(missing_ok=True)
    assert command in machine.run("profile", "check", code=1).out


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


def test_a_plugins_prefix_may_be_missing_on_either_side(machine):
    def found(name, origins=None):
        write(machine.profile, {"schema": 1, "active_skills": [name], "origins": origins or {}})
        return machine.json("profile", "show", "--host", "claude")["skills"][0]["installed"]

    plain = by_lock(machine)
    assert found("farm:bees")
    assert not found("farm:bees", {"farm:bees": {"installer": "skills", "source": "other/farm"}})
    shutil.rmtree(plain)
    by_plugin(machine)
    assert found("bees")
    by_plugin(machine, "second")
    assert not found("bees")


@pytest.mark.parametrize("host", [name for name in HOSTS if name != "claude"])
def test_link_gives_a_skill_to_another_agent_and_takes_it_back(machine, host):
    add_skill(machine.claude_skills, "bees", BEES)
    machine.run("profile", "--skill", "bees", *APPLY)
    before = machine.listed("--host", host)
    machine.run("link", "--host", host, *APPLY)
    assert machine.listed("--host", host) == ["bees"]
    assert machine.json("link", "bees", "--host", host, *APPLY)["status"] == "unchanged"
    machine.run("link", "bees", "--remove", *APPLY)
    assert (machine.listed("--host", host), machine.listed("--host", "claude")) == (before, ["bees"])


def test_link_overwrites_nothing_and_removes_only_its_own(machine):
    skill = add_skill(machine.claude_skills, "bees", BEES).parent
    theirs = write(machine.codex_skills / "bees/notes.txt", "mine")
    assert "is taken" in machine.json("link", "bees", "--host", "codex", *APPLY, code=1)["warnings"][0]
    shutil.rmtree(theirs.parent)
    theirs.parent.symlink_to(skill)
    machine.run("link", "bees", "--remove", *APPLY)
    assert theirs.parent.is_symlink()


def test_the_bundled_skill_comes_and_goes(machine):
    machine.claude.mkdir()
    machine.run("link", "skillstack", "--host", "claude", *APPLY)
    assert machine.listed() == ["skillstack"]
    machine.run("link", "skillstack", "--remove", *APPLY)
    assert snapshot(machine.claude) == {}


@pytest.mark.parametrize("flags", [[], ["--strict"], ["--compare", "baseline.json"]])
def test_the_check_fails_without_its_skills(profiled, flags):
    shutil.rmtree(profiled.codex_skills / "docker-images")
    profiled.run("recall-check", "--baseline", "--baseline-path", "baseline.json")
    assert "Not installed here: docker-images" in profiled.run("recall-check", *flags, code=1).out
    assert "Skipped the cases of docker-images" in profiled.run("recall-check", *flags, "--allow-missing").out
    write(profiled.cases, {"schema": 1, "cases": [{"kind": "direct", "prompt": "x", "expected": ["docker-images"]}]})
    profiled.run("recall-check", *flags, "--allow-missing", code=1)


@pytest.mark.parametrize(("key", "meant"), [("forbiden", "forbidden"), ("Expected", "expected")])
@pytest.mark.parametrize("is_ours", [True, False])
def test_a_misspelt_key_in_a_case(profiled, key, meant, is_ours):
    rows = [{"kind": "unrelated", "prompt": "thanks", key: ["pdf-tools"]}]
    write(profiled.cases, {"schema": 1, "cases": rows} if is_ours else rows)
    error = profiled.error("recall-check")
    assert key in error["message"] and meant in error["fix"]


def shipped_commands():
    (job,) = yaml.safe_load((EXAMPLES / "ci/recall-check.yml").read_text())["jobs"].values()
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())
    assert re.search(hook["files"], ".codex/skill-stack.recall.json") and not hook["pass_filenames"]
    return [step["run"] for step in job["steps"] if step.get("run", "").startswith("skillstack")] + [hook["entry"]]


def test_the_shipped_workflow_and_hook_pass_with_the_skills_and_fail_without(machine):
    def statuses():
        commands = ([*PROGRAM, *shlex.split(command)[1:]] for command in shipped_commands())
        return [subprocess.run(command, env=os.environ | {"CI": "true"}).returncode for command in commands]

    machine.use_example_profile()
    assert statuses() == [1, 1, 1]
    shutil.copytree(EXAMPLES / "skills", machine.project / ".claude/skills")
    assert statuses() == [0, 0, 0]


@pytest.mark.parametrize(
    ("prompt", "kept"),
    [
        ("GET /api/orders/ returns 500", "GET /api/orders/ returns 500"),
        ("tidy /Users/Jane Doe/acme/x.py", "tidy x.py"),
        ("tidy C:\\Users\\me\\x.py and ~/src/y.py", "tidy x.py and y.py"),
    ],
)
def test_a_lesson_keeps_no_folder_of_a_machine(prompt, kept):
    assert storable(prompt) == kept


def test_a_link_follows_a_plugins_update(machine):
    old = by_plugin(machine)
    machine.run("link", "farm:bees", "--host", "codex", *APPLY)
    old.rename(new := old.with_name("2"))
    registry = machine.claude / "plugins/installed_plugins.json"
    write(registry, registry.read_text().replace(str(old), str(new)))
    assert machine.json("link", "farm:bees", "--host", "codex", *APPLY)["status"] == "applied"
    assert (machine.codex_skills / "bees").resolve() == new / "skills/bees"


def test_a_link_within_a_project_whose_skills_folder_is_a_link(machine):
    add_skill(machine.project / ".agents/skills", "bees", BEES)
    (machine.project / "skills").mkdir()
    (machine.project / ".claude").mkdir()
    (machine.project / ".claude/skills").symlink_to("../skills")
    machine.run("link", "bees", "--host", "claude", *APPLY)
    assert machine.listed("--host", "claude") == ["bees"]


def test_an_unknown_origin_is_kept_and_a_broken_lock_is_named(library):
    origins = {"bug-hunt": {"installer": "future", "url": "x"}}
    write(library.profile, {"schema": 1, "active_skills": ["bug-hunt"], "origins": origins})
    write(library.project / "skills-lock.json", "{")
    assert "skills-lock.json, line 1" in library.json("profile", "--skill", "api-docs", *APPLY)["warnings"][0]
    assert read_json(library.profile)["origins"] == origins


def test_a_skill_with_a_one_word_name_passes_too(library):
    add_skill(library.project / ".claude/skills", "tests", "Run this project's suite against the staging ledger.")
    assert library.json("profile", "--suggest", "--host", "claude", *APPLY)["recall"]["summary"]["failed"] == 0


def test_a_lesson_of_one_word_stays_narrow_and_can_be_taken_back(profiled):
    before = read_json(profiled.profile)
    profiled.run("profile", "teach", "ship it", "release-notes", *APPLY)
    assert profiled.hinted("ok, ship it") == ["release-notes"]
    assert profiled.hinted("add a shipping address") == profiled.hinted("when does the order ship?") == []
    assert profiled.error("profile", "teach", "ship", "release-notes", "--forget", *APPLY)["code"] == "unknown_lesson"
    profiled.run("profile", "teach", "ship it", "release-notes", "--forget", *APPLY)
    assert profiled.hinted("ok, ship it") == []
    assert {key: value for key, value in read_json(profiled.profile).items() if value} == before


def test_the_author_hears_of_a_skill_without_an_origin(library):
    assert any("No origin is known for bug-hunt" in n for n in library.json("profile", "--skill", "bug-hunt")["notes"])


def test_all_links_go_where_there_is_no_profile(library):
    add_skill(library.claude_skills, "bees", "Inspect the beehives.")
    library.run("link", "bees", "--host", "codex", *APPLY)
    assert "bees" in library.listed("--host", "codex")
    library.run("link", "--remove", *APPLY)
    assert "bees" not in library.listed("--host", "codex") and "bees" in library.listed("--host", "claude")
