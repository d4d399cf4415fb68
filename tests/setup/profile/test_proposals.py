import pytest
from machine import add_skill, write

from skillstack.hosts.registry import HOSTS
from skillstack.profile import templates
from skillstack.profile.model import Profile
from skillstack.project import Project
from skillstack.setup.profile.proposals import Adviser
from skillstack.workspace.workspace import Workspace


@pytest.mark.parametrize("name", templates.bundled_names())
def test_each_template_finds_skills(library, name):
    assert library.json("profile", "--template", name)["profile"]["routes"]


def test_a_template_leaves_out_what_nothing_fits(library):
    result = library.json("profile", "--template", "devops")
    assert result["profile"]["active_skills"] == ["docker-images", "incident-review"]
    assert any("Terraform" in warning for warning in result["warnings"])


def test_a_goal_gets_its_skill_and_the_skills_prerequisite(library):
    (route,) = library.json("profile", "--goal", "plot a bar chart")["profile"]["routes"]
    assert (route["primary"], list(route["handoffs"])) == ("chart-maker", ["csv-cleanup"])


def test_the_project_decides_between_equal_skills(machine):
    for tool in ("jest", "pytest"):
        add_skill(machine.claude_skills, f"{tool}-tests", "Write unit tests with fixtures and mocks.")
    write(machine.project / "pyproject.toml", '[project]\ndependencies = ["pytest>=8"]\n')
    (suggestion,) = machine.json("profile", "--goal", "write unit tests")["suggestions"]
    assert suggestion["skill"] == "pytest-tests"
    assert "the project has pyproject.toml" in suggestion["reason"]


def test_a_goal_that_shares_one_word_gets_no_skill(library):
    assert library.error("profile", "--goal", "shrink woollen jumpers")["code"] == "empty_profile"


def test_a_runner_up_for_a_kind_of_work_is_for_that_work(machine):
    add_skill(machine.claude_skills, "git-commit", "Write a commit message and commit the staged changes.")
    add_skill(machine.claude_skills, "okr-grader", "Grade the goals that a team did commit to, and changes to them.")
    adviser = Adviser(Workspace(Project.at(machine.project)), HOSTS["claude"])
    proposals = adviser.for_goal("commit changes", Profile.new(machine.profile))
    assert [proposal.skill.name for proposal in proposals] == ["git-commit"]
