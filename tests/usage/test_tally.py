"""Which skills count as used, and which of the rest `--unused` may lower."""

import os
import time

import pytest
from generated_transcripts import Claude, Codex
from machine import add_skill, write

from skillstack.errors import SkillstackError
from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.usage.history import DAY, History
from skillstack.usage.tally import Tally
from skillstack.workspace.workspace import Workspace

CLAUDE, CODEX = HOSTS["claude"], HOSTS["codex"]


def skill(root, name, days_old=99, **options):
    path = add_skill(root, name, f"About {name}.", **options)
    os.utime(path, (time.time() - days_old * DAY,) * 2)
    return path


def tally(machine, hosts=(CLAUDE, CODEX)):
    return Tally(History(Workspace(Project(machine.project), save=False), list(hosts)))


def talk(machine, prompts=10, days=6.5, project=None):
    for number in range(prompts):
        conversation = Claude(machine.home, project or machine.project, days * number / max(1, prompts - 1))
        conversation.prompt("hello")
    return conversation


def names(skills):
    return sorted(each.name for each in skills)


def test_unused_is_listed_and_never_loaded(machine):
    used, hinted, edited = (skill(machine.claude_skills, name) for name in ("used", "hinted", "edited"))
    skill(machine.claude_skills, "manual", extra="disable-model-invocation: true\n")
    skill(machine.codex_skills, "no-history")
    conversation = talk(machine, 1)
    conversation.load(used)
    conversation.hint(hinted)
    conversation.edit(edited)
    counted = tally(machine)
    assert names(counted.unused(CLAUDE)) == ["edited", "hinted"]
    assert counted.unused(CODEX) == counted.unused(HOSTS["gemini"]) == []


def test_use_on_one_host_spares_the_same_file_and_the_same_name_on_another(machine):
    shared, copied = (skill(machine.codex_skills, name) for name in ("shared", "copied"))
    for name in ("copied", "idle"):
        skill(machine.claude_skills, name)
    (machine.claude_skills / "alias").symlink_to(shared.parent)
    talk(machine, 1)
    assert names(tally(machine).unused(CLAUDE)) == ["alias", "copied", "idle"]
    conversation = Codex(machine.home, machine.project)
    conversation.prompt("hello")
    conversation.load(shared)
    conversation.load(copied)
    assert names(tally(machine).unused(CLAUDE)) == ["idle"]


@pytest.mark.parametrize(("prompts", "days"), [(30, 5.5), (9, 30)])
def test_it_takes_ten_prompts_over_seven_days(machine, prompts, days):
    skill(machine.claude_skills, "idle")
    talk(machine, prompts, days)
    counted = tally(machine)
    for host, held in ((CLAUDE, f"{prompts} prompts"), (HOSTS["gemini"], "nothing readable")):
        with pytest.raises(SkillstackError, match=held) as raised:
            counted.safe_to_lower(host, {})
        assert raised.value.code == "too_little_history"


def test_what_came_during_the_period_is_spared(machine):
    for name, days_old in (("idle", 7), ("new", 6), ("old-link", 99), ("new-link", 99)):
        skill(machine.claude_skills, name, days_old)
    talk(machine).load(skill(machine.claude_skills, "used"))
    linked = {str(machine.claude_skills / "old-link"): 1, str(machine.claude_skills / "new-link"): time.time()}
    assert names(tally(machine).safe_to_lower(CLAUDE, linked)) == ["idle", "old-link"]


@pytest.mark.parametrize(("prompts_here", "lowered"), [(9, ["users"]), (10, ["projects", "users"])])
def test_a_projects_skill_is_judged_by_that_projects_prompts(machine, prompts_here, lowered):
    skill(machine.claude_skills, "users")
    skill(machine.project / ".claude/skills", "projects")
    talk(machine, project=machine.folder / "elsewhere")
    talk(machine, prompts_here)
    assert names(tally(machine).safe_to_lower(CLAUDE, {})) == lowered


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
