import pytest
from machine import APPLY, add_skill, write
from samples import BEES


@pytest.fixture
def rivals(machine):
    add_skill(machine.claude_skills, "first", f"{BEES}. " * 3, extra="tags: [loud]\n")
    write(add_skill(machine.claude_skills, "second-bees", "Inspect beehives.").with_name("skill.spec.yml"), "id: x\n")
    write(machine.config, "# My settings\n")
    machine.run("policy", "set", "work", *APPLY)
    machine.run("policy", "use", "work", *APPLY)
    return machine


def rule(machine, *arguments):
    machine.run("policy", "set-rule", "one", *arguments, *APPLY)


@pytest.mark.parametrize(
    "arguments",
    [
        ("--prefer", "skill:second-bees"),
        ("--allow", "has_skill_spec:true"),
        ("--suppress", "tag:loud"),
        ("--forbid", "source:skills/first"),
    ],
)
def test_each_action_and_target(rivals, arguments):
    assert rivals.hinted(BEES)[0] == "first"
    rule(rivals, *arguments)
    assert rivals.hinted(BEES)[0] == "second-bees"


def test_scores_show_the_policys_part(rivals):
    rule(rivals, "--prefer", "skill:second-bees", "--mode", "hard")
    leader = rivals.json("policy", "explain", BEES)["candidates"][0]
    assert (leader["policy_score"], leader["policy_reason"]) == (10_000, "one: prefer skill:second-bees")
    assert leader["score"] == pytest.approx(leader["base_score"] + 10_000)


def test_conditions(rivals):
    rule(rivals, "--forbid", "skill:first", "--when-any", "TODAY", "--when-all", "varroa", "--when-none", "maybe")
    forbidden = ["first" not in rivals.hinted(BEES + end) for end in ("", " today", " maybe today")]
    assert forbidden == [False, True, False]


def test_a_forbid_beats_a_route_and_a_prefer(rivals):
    rivals.run("profile", "--route", "inspect beehives=first", *APPLY)
    rule(rivals, "--prefer", "skill:first", "--mode", "hard", "--priority", "9")
    rule(rivals, "--in-profile", "--forbid", "skill:first")
    assert "/first" not in rivals.hook(BEES)
    rivals.run("policy", "remove-rule", "one", "--in-profile", *APPLY)
    assert "/first" in rivals.hook(BEES)


def test_passthrough(rivals):
    rivals.run("policy", "set", "quiet", "--mode", "soft-passthrough", *APPLY)
    assert rivals.json("route", BEES, "--policy", "quiet")["bypass_reason"] == "policy_passthrough"
    rule(rivals, "--policy", "quiet", "--allow", "skill:second-bees")
    assert rivals.hinted(BEES, "--policy", "quiet") == ["second-bees"]
    assert rivals.hinted(BEES)[0] == "first"


def test_a_strict_policy_rejects_a_doubtful_rule(rivals):
    rivals.run("policy", "set", "work", "--strict", *APPLY)
    assert rivals.error("policy", "set-rule", "x", "--prefer", "skill:absent")["code"] == "rule_rejected"
    assert rivals.error("policy", "set-rule", "x", "--prefer", "first")["fix"] == "Did you mean skill:first?"


def test_edits_keep_comments_and_text(rivals):
    name = 'a "b".c]\n[d'
    rivals.run("policy", "set", name, *APPLY)
    rule(rivals, "--policy", name, "--forbid", "tag:loud", "--when-any", '"""\\')
    assert rivals.json("policy", "show", name)["policy"]["rules"][0]["when_any"] == ['"""\\']
    rivals.run("policy", "remove-rule", "one", "--policy", name, *APPLY)
    rivals.run("policy", "remove", "work", *APPLY)
    listed = rivals.json("policy", "list")
    assert (listed["active"], [policy["name"] for policy in listed["policies"]]) == (None, [name])
    assert "# My settings" in rivals.config.read_text()
