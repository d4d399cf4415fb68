"""Which skills count as used, and which of the rest `--unused` may lower."""

import shutil
import time

import pytest
from generated_transcripts import Claude, Codex
from later_transcripts import Gemini, Pi
from machine import APPLY, add_skill, write

from skillstack.errors import SkillstackError
from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.usage.history import History
from skillstack.usage.tally import Tally
from skillstack.usage.unused import find_unused
from skillstack.workspace.workspace import Workspace

CLAUDE = HOSTS["claude"]


def skill(root, name, **options):
    return add_skill(root, name, f"About {name}.", **options)


def tally(machine, hosts=()):
    return Tally(History(Workspace(Project(machine.project), save=False), list(hosts or HOSTS.values())))


def talk(machine, prompts=10, days=6.5, project=None, writer=Claude):
    """The conversations start now and run into the future, since a test cannot make a file's status change older."""
    for number in range(prompts):
        conversation = writer(machine.home, project or machine.project, -days * number / max(1, prompts - 1))
        conversation.prompt("hello")
    return conversation


def unused(machine):
    return machine.json("usage")["unused"]


def verdict(machine, host=CLAUDE):
    """The names of the unused skills, and of the spared ones for each reason."""
    counted = tally(machine)
    found = find_unused(counted, {host: counted.history.workspace.inventory(host).skills})
    return sorted(each.name for each in found.unused[host]), dict(found.spared)


def test_unused_is_listed_and_never_loaded(machine):
    used, hinted, edited = (skill(machine.claude_skills, name) for name in ("used", "hinted", "edited"))
    skill(machine.claude_skills, "manual", extra="disable-model-invocation: true\n")
    skill(machine.codex_skills, "no-history")
    conversation = talk(machine, 1)
    conversation.load(used)
    conversation.hint(hinted)
    conversation.edit(edited)
    assert unused(machine) == ["edited", "hinted"]


def test_use_on_one_host_spares_the_same_file_and_the_same_name_on_another(machine):
    shared, copied = (skill(machine.codex_skills, name) for name in ("shared", "copied"))
    for name in ("copied", "idle"):
        skill(machine.claude_skills, name)
    (machine.claude_skills / "alias").symlink_to(shared.parent)
    talk(machine, 1)
    assert unused(machine) == ["alias", "copied", "idle"]
    conversation = Codex(machine.home, machine.project)
    conversation.prompt("hello")
    conversation.load(shared)
    conversation.load(copied)
    assert unused(machine) == ["idle"]


@pytest.mark.parametrize(("prompts", "days"), [(30, 5.5), (9, 30)])
def test_it_takes_ten_prompts_over_seven_days(machine, prompts, days):
    skill(machine.claude_skills, "idle")
    talk(machine, prompts, days)
    with pytest.raises(SkillstackError, match=f"{prompts} prompts") as raised:
        verdict(machine)
    assert raised.value.code == "too_little_history"


def test_what_came_during_the_period_is_spared(machine):
    skill(machine.claude_skills, "idle")
    old_link, new_link, copied = (skill(machine.folder / "pack", name).parent for name in ("old", "linked", "copied"))
    (machine.claude_skills / "old").symlink_to(old_link)
    talk(machine)
    time.sleep(0.02)  # A file's times come from a coarser clock.
    skill(machine.claude_skills, "written")
    (machine.claude_skills / "linked").symlink_to(new_link)
    shutil.copytree(copied, machine.claude_skills / "copied")  # Like `cp -a`, this keeps the modification times.
    lowered, spared = verdict(machine)
    assert (lowered, list(spared.values())) == (["idle", "old"], [{"written", "linked", "copied"}])


def test_what_any_project_or_a_personal_lesson_needs_is_spared(machine):
    for name in ("idle", "ours", "theirs", "routed", "preloaded", "taught"):
        skill(machine.claude_skills, name)
    other, routed = machine.new_project("other"), machine.new_project("routed")
    for project, name in ((machine.project, "ours"), (other, "theirs"), (routed, "routed")):
        write(project / ".codex/skill-stack.json", {"schema": 1, "active_skills": [name]})
    write(other / ".claude/agents/clerk.md", "---\nname: clerk\nskills: [preloaded]\n---\nText")
    machine.run("route", "hello", cwd=routed)
    machine.run("profile", "teach", "feed the sourdough", "taught", "--personal", *APPLY)
    (other / "src").mkdir()
    talk(machine, project=other / "src")
    assert verdict(machine) == (
        ["idle"],
        {
            "in this project's profile": {"ours"},
            "in another project's profile": {"theirs", "routed"},
            "used by a subagent": {"preloaded"},
            "taught in your personal lessons": {"taught"},
        },
    )


def test_another_agents_use_or_unread_transcript_spares_the_skills_that_it_loads(machine):
    skill(machine.claude_skills, "own")
    for name in ("shared", "used"):
        (machine.claude_skills / name).symlink_to(skill(machine.codex_skills, name).parent)
    talk(machine)
    talk(machine, 1, writer=Pi).load(machine.codex_skills / "used/SKILL.md")
    talk(machine, 1, writer=Gemini)
    assert verdict(machine) == (["own", "shared"], {})
    unread = write(Gemini(machine.home, machine.project).path, '{"kind": "new"}\n')
    assert verdict(machine) == (["own"], {"Gemini CLI has transcripts that could not be read": {"shared"}})
    assert unused(machine) == ["own"]
    for command in ("usage", "disable --unused", "visibility plan off --unused"):
        said = " ".join(machine.run(*command.split()).out.split())
        assert "Spared 1 skill (shared): Gemini CLI has" in said and unread.name in said


@pytest.mark.parametrize(("prompts_here", "lowered"), [(9, ["users"]), (10, ["projects", "users"])])
def test_a_projects_skill_is_judged_by_that_projects_prompts(machine, prompts_here, lowered):
    skill(machine.claude_skills, "users")
    skill(machine.project / ".claude/skills", "projects")
    talk(machine, project=machine.folder / "elsewhere")
    talk(machine, prompts_here)
    assert verdict(machine)[0] == lowered


def test_the_report(machine, monkeypatch):
    monkeypatch.setattr(HOSTS["gemini"], "transcripts", None)
    often, once, _ = (skill(machine.claude_skills, name) for name in ("often", "once", "idle"))
    recent, old = (Claude(machine.home, machine.project, days_ago) for days_ago in (6.5, 14.5))
    for conversation in (recent, old):
        conversation.prompt("hello")
        conversation.hint(often)
    recent.load(often)
    old.load(once)
    old.prompt("<command-name>/often</command-name>")
    write(old.path.with_name("resumed.jsonl"), old.path.read_bytes())
    report = tally(machine, [CLAUDE, HOSTS["gemini"]]).to_json()
    first, second = report["skills"]
    assert first == {
        "name": "often",
        "loads": 2,
        "loads_by_model": 1,
        "loads_by_user": 1,
        "hinted": 2,
        "followed": 1,
        "last_used": first["last_used"],
        "weeks": [0, 0, 0, 0, 0, 1, 0, 1],
    }
    assert report["period"]["from"] <= second["last_used"] < first["last_used"] == report["period"]["to"]
    (host,) = report["hosts"]
    assert (report["unused"], report["unreadable_hosts"], host["unused"], host["prompts"]) == (
        ["idle"],
        ["gemini"],
        1,
        3,
    )
    assert host["list_characters"] > host["list_characters_without_unused"]


@pytest.mark.parametrize("codex_prompts", [0, 1])
def test_a_host_with_too_little_history_keeps_its_skills_beside_one_with_enough(machine, codex_prompts):
    skill(machine.claude_skills, "idle")
    skill(machine.codex_skills, "untried")
    talk(machine)
    if codex_prompts:
        talk(machine, codex_prompts, writer=Codex)
    counted = tally(machine, [] if codex_prompts else [CLAUDE])
    inventory = counted.history.workspace.inventory
    found = find_unused(counted, {host: inventory(host).skills for host in (CLAUDE, HOSTS["codex"])})
    ((reason, spared),) = found.spared.items()
    assert (list(found.unused), spared) == ([CLAUDE], {"untried"}) and "too little" in reason


def test_a_damaged_view_in_the_cache_is_passed_over(machine):
    skill(machine.claude_skills, "idle")
    write(machine.cache / "view-damaged", "junk")
    talk(machine)
    assert verdict(machine) == (["idle"], {})


def test_a_search_of_a_skills_file_and_a_glob_in_its_folder_are_uses(machine):
    searched, globbed, _ = (skill(machine.claude_skills, name) for name in ("searched", "globbed", "idle"))
    conversation = talk(machine, 1)
    conversation.tool("Grep", {"pattern": ".", "path": str(searched)})
    conversation.tool("Bash", {"command": f"cat {globbed.parent}/*.md"})
    assert unused(machine) == ["idle"]


def test_a_subagent_in_a_subfolder_spares_its_skill(machine):
    for name in ("preloaded", "idle"):
        skill(machine.claude_skills, name)
    write(machine.claude / "agents/team/books.md", "---\nname: books\nskills: [preloaded]\n---\n")
    write(machine.claude / "agents/team/README.md", "Our agents.")
    for link, target in (("agents/current", "."), ("agents/team/all", "..")):
        (machine.claude / link).symlink_to(target)
    talk(machine)
    assert verdict(machine) == (["idle"], {"used by a subagent": {"preloaded"}})
    assert machine.json("index", "build")["agents_indexed"] == 1


def test_an_old_folder_that_was_just_moved_in_or_named_in_the_settings_is_new(machine):
    pi = machine.home / ".pi/agent"
    moved = skill(machine.folder / "downloads", "moved")
    skill(machine.folder / "kit", "named")
    skill(pi / "skills", "idle")
    talk(machine, writer=Pi)
    time.sleep(0.05)  # File times lag the clock.
    moved.parent.rename(pi / "skills/moved")
    write(pi / "settings.json", {"skills": [str(machine.folder / "kit")]})
    unused_names, spared = verdict(machine, HOSTS["pi"])
    assert unused_names == ["idle"] and sorted(map(sorted, spared.values())) == [["moved"], ["named"]]
