import pytest
from findings import findings
from machine import add_skill

HIVES = "Inspect hives, feed colonies and harvest honey through the seasons."


def count_groups(machine, skills):
    for name, description in skills.items():
        add_skill(machine.claude_skills, name, description)
    return sum(finding["code"] == "overlap" for finding in findings(machine, "audit"))


@pytest.mark.parametrize(
    "skills",
    [
        {"bees": "Keep bees in hives.", "bees-expert": "Bees expert"},
        {"bees": f"Keep bees in a garden. {HIVES}", "garden-bees": "Keep bees. Inspect hives and harvest honey."},
        {"bees": f"{HIVES} Not for wasps (use wasps).", "my-bees": HIVES},
    ],
    ids=["only a name", "a longer name", "points to a third"],
)
def test_skills_that_do_one_job(machine, skills):
    assert count_groups(machine, skills) == 1


@pytest.mark.parametrize(
    "skills",
    [
        {"bees": f"{HIVES} Not for wild ones (use wild-bees).", "wild-bees": HIVES},
        {"before-winter": "Feed colonies and wrap hives.", "after-winter": "Unwrap hives and count colonies."},
        {"init": "Install Playwright.", "init-helper": "Start a session."},
        {"hive-planner": "Plan hives and their places.", "hive-workflow-planner": "Plan the order of chores at hives."},
        {
            "bees": "Keep bees: hives, frames, wax, mites.",
            "bees-wax": "Melt wax of bees from hive frames for candles or soap.",
        },
    ],
    ids=["points to the other", "small word", "only the name", "filler inside", "one listed part"],
)
def test_skills_that_only_look_alike(machine, skills):
    assert count_groups(machine, skills) == 0
