"""Whole requests on the example skills: the order of the stages, the project's stack, and the explanation."""

import pytest
from machine import add_skill, write

NAVBAR = "navbar cant be used with keyboard, focus disappears in the dropdown"


def set_routes(machine, **routes):
    listed = [{"intent": intent.replace("_", " "), "primary": skill} for intent, skill in routes.items()]
    write(machine.profile, {"schema": 1, "active_skills": [], "routes": listed})


@pytest.mark.parametrize("rivals", [0, 7, 8, 40])
def test_no_number_of_outside_skills_displaces_a_route(library, rivals):
    set_routes(library, handle_documents="pdf-tools")
    for number in range(rivals):
        add_skill(library.claude_skills, f"merger-{number}", "Merge PDF files into one PDF.")
    skills = library.json("route", "merge these two PDF files", "--host", "claude")["skills"]
    assert [(skill["name"], skill["source"]) for skill in skills] == [("pdf-tools", "route")]


def test_a_strong_specialist_follows_a_route_for_a_kind_of_work(library):
    set_routes(library, fix_bugs="bug-hunt")
    assert library.hinted(NAVBAR) == ["bug-hunt", "accessibility-audit"]


def test_a_declared_trigger_counts(machine):
    add_skill(machine.claude_skills, "api", "Design the schema.", extra="triggers: [graphql, resolver, mutation]\n")
    write(machine.profile, {"schema": 1, "active_skills": ["api"], "routes": []})
    assert machine.hinted("new mutation to delete a tag") == ["api"]


@pytest.mark.parametrize(
    ("prompt", "skill"),
    [
        ("add a Dockerfile", "docker-images"),
        ("helm chart too?", "helm-charts"),
        ("update ReleaseNotes.md for 1.5.1", "release-notes"),
        ("pr got some notes, sort them", "pr-tidy"),
    ],
)
def test_a_short_request_gets_the_skill_for_its_subject(library, prompt, skill):
    add_skill(library.claude_skills, "helm-charts", "Write and package Helm charts for Kubernetes.")
    tidying = "Address review feedback and clean up a pull request so that it is ready for another review."
    add_skill(library.claude_skills, "pr-tidy", tidying)
    assert library.hinted(prompt, "--host", "claude") == [skill]


def test_each_part_of_a_repository_has_its_own_stack(machine):
    add_skill(machine.claude_skills, "python-testing", "Write unit tests in Python, with pytest fixtures.")
    add_skill(machine.claude_skills, "vitest-testing", "Write unit tests in TypeScript, with Vitest.")
    api = write(machine.project / "services/api/pyproject.toml", "[project]\nname = 'api'\n").parent
    web = write(machine.project / "apps/web/package.json", {"devDependencies": {"vitest": "1"}}).parent
    write(api / "main.py", "")
    write(web / "src/c1.tsx", "")
    assert machine.hinted("add tests for it", cwd=api) == ["python-testing"]
    assert machine.hinted("add tests for it", cwd=web) == ["vitest-testing"]
    assert machine.hinted("add tests for apps/web/src/c1.tsx") == ["vitest-testing"]


def test_which_skill_is_answered_by_the_profile_and_other_skills_are_not(profiled):
    add_skill(profiled.claude_skills, "announcer", "Write release notes for a blog.")
    assert profiled.hinted("which skill can write release notes?", "--host", "claude") == ["release-notes"]
    assert "announcer" in profiled.hinted("is there another skill to write release notes?", "--host", "claude")


@pytest.mark.parametrize(
    ("prompt", "skill", "reason"),
    [
        ("merge the PDF pages", "pdf-tools", "It is hinted"),
        ("merge the PDF pages", "csv-cleanup", "shares no word"),
        ("skip pdf-tools and merge the PDF pages", "pdf-tools", "rules out pdf-tools"),
        ("rename the PDF variable in that loop", "pdf-tools", "must be at least 0. Against it: "),
        ("run the pytest fixtures", "rspec-suite", "It is for ruby"),
    ],
)
def test_the_explanation_says_why_a_skill_lost(library, prompt, skill, reason):
    add_skill(library.claude_skills, "rspec-suite", "Run RSpec fixtures in Ruby.")
    write(library.project / "main.py", "")
    shown = library.run("route", prompt, "--explain", "--skill", skill, "--host", "claude").out
    assert reason in " ".join(shown.split())


def test_a_silence_above_a_strong_match_names_the_rule(machine):
    add_skill(machine.claude_skills, "django-ledger", "Reconcile bank statements in Django.")
    write(machine.project / "go.mod", "module example.com/x\n")
    result = machine.json("route", "reconcile the bank statements")
    assert result["skills"] == [] and "It is for django" in result["decision_reason"]


def test_the_explanation_shows_the_strongest_features_of_a_kind(library):
    assert "reports debugging +" in library.run("route", "it crashes on save", "--explain").out
