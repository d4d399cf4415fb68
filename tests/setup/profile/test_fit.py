import json

import pytest
from machine import add_skill, write

from skillstack.setup.profile.written_language import language_of

REVIEW = "Code review: review a pull request or a diff for bugs, and give feedback."
DEBUG = "Debug a failure systematically and find the root cause of a bug."
NODE = "Build Node.js backend services with Express: middleware, error handling and best practices."


def proposed(machine, skills, packages=(), files=()):
    """Return the names that `profile --suggest` proposes of these skills, in a project with these contents."""
    add_skill(machine.claude_skills, "bug-hunt", DEBUG)
    for name, description in skills.items():
        add_skill(machine.claude_skills, name, description)
    write(machine.project / "package.json", json.dumps({"dependencies": dict.fromkeys(packages, "*")}))
    for file in files:
        write(machine.project / file, "")
    return set(machine.json("profile", "--suggest", "--host", "claude")["profile"]["active_skills"]) - {"bug-hunt"}


@pytest.mark.parametrize(("package", "expected"), [("vite", set()), ("express", {"nodejs-backend-patterns"})])
def test_a_node_back_end_skill_needs_a_server(machine, package, expected):
    assert proposed(machine, {"nodejs-backend-patterns": NODE}, [package], ["index.html", "main.js"]) == expected


@pytest.mark.parametrize(
    ("packages", "expected"),
    [(["pg"], set()), (["pg", "@supabase/supabase-js"], {"supabase-postgres-best-practices"})],
)
def test_a_supabase_skill_needs_supabase(machine, packages, expected):
    skills = {"supabase-postgres-best-practices": "Postgres best practices from Supabase: queries and schemas."}
    assert proposed(machine, skills, packages, ["main.js"]) == expected


def test_plain_postgres_gets_the_plain_skill(machine):
    skills = {
        "postgres-best-practices": "Postgres patterns for Supabase projects.",
        "postgres-patterns": "Postgres patterns for queries and schemas.",
    }
    assert proposed(machine, skills, ["pg"], ["main.js"]) == {"postgres-patterns"}


@pytest.mark.parametrize(("locale", "expected"), [("en_GB.UTF-8", "code-review-guide"), ("zh_CN.UTF-8", "code-review")])
def test_of_equal_skills_the_one_in_the_users_language_is_proposed(machine, monkeypatch, locale, expected):
    monkeypatch.setenv("LANGUAGE", locale)
    skills = {
        "code-review": "代码审查 (code review)：审查代码和拉取请求，发现缺陷并给出反馈。",
        "code-review-guide": REVIEW,
    }
    assert proposed(machine, skills, files=["main.js"]) == {expected}


def test_the_main_language_and_framework_get_their_broad_skills(machine):
    skills = {
        "typescript-style": "Idiomatic TypeScript code.",
        "nextjs-router-patterns": "Patterns for Next.js applications: routes, layouts and server components.",
        "nextjs-turbopack": "Bundle Next.js with Turbopack.",
        "python-style": "Idiomatic Python code.",
        "react-native-patterns": "Patterns for React Native apps.",
    }
    files = [*(f"app/page{number}.tsx" for number in range(25)), "scripts/seed.py", "scripts/requirements.txt"]
    assert proposed(machine, skills, ["next", "react"], files) == {"typescript-style", "nextjs-router-patterns"}


def test_a_data_pipeline_gets_the_skills_for_its_frameworks_and_no_others(machine):
    skills = {
        "airflow-dag-patterns": "Build Apache Airflow DAGs with operators and sensors.",
        "dbt": "Model data with dbt: sources, tests and incremental models.",
        "dagster": "Build assets with Dagster.",
    }
    write(machine.project / "requirements.txt", "apache-airflow==2.9\n")
    assert proposed(machine, skills, files=["dags/load.py", "dbt_project.yml"]) == {"airflow-dag-patterns", "dbt"}


def test_a_guide_that_only_lists_the_framework_does_not_take_the_place_of_its_own_skill(machine):
    skills = {
        "frontend-patterns": "Frontend development patterns for React, Next.js and state management.",
        "nextjs-router-patterns": "Patterns for Next.js applications: routes, layouts and server components.",
    }
    assert proposed(machine, skills, ["next", "react"], ["page.tsx"]) == set(skills)


@pytest.mark.parametrize(("file", "is_proposed"), [("main.go", False), ("deploy.bats", True)])
def test_a_goal_gets_no_skill_for_a_test_tool_that_the_project_lacks(machine, file, is_proposed):
    add_skill(machine.claude_skills, "bats-testing-patterns", "Write tests for shell scripts with Bats.")
    add_skill(machine.claude_skills, "bug-hunt", DEBUG)
    write(machine.project / file, "")
    found = machine.json("profile", "--skill", "bug-hunt", "--goal", "write tests")["profile"]["active_skills"]
    assert ("bats-testing-patterns" in found) == is_proposed


def test_of_equal_skills_the_one_that_is_named_as_the_work_is_proposed(machine):
    description = "Write an implementation plan from a spec: break the work into tasks before coding."
    assert proposed(machine, {"planning": description, "writing-plans": f"{description} In steps."}) == {
        "writing-plans"
    }


def test_a_skill_for_one_tool_of_the_framework_is_not_proposed(machine):
    skills = {"nextjs-turbopack": "Bundle Next.js with Turbopack."}
    assert proposed(machine, skills, ["next", "react"], ["page.tsx"]) == set()


@pytest.mark.parametrize(
    ("name", "description", "is_proposed"),
    [
        ("python-patterns", "Idiomatic Python: refactor code, simplify it and remove code smells.", True),
        ("python-packaging", "Package Python projects.", False),
        ("python-observability", "Logs, metrics and traces for Python services.", False),
    ],
)
def test_only_a_guide_to_the_whole_language_is_proposed_for_writing_it(machine, name, description, is_proposed):
    add_skill(machine.claude_skills, name, description)
    add_skill(machine.claude_skills, "bug-hunt", DEBUG)
    write(machine.project / "main.py", "")
    routes = machine.json("profile", "--suggest", "--host", "claude")["profile"]["routes"]
    intents = [route["intent"] for route in routes if route["primary"] == name]
    assert intents[:1] == (["write python code"] if is_proposed else [])


def test_a_guide_that_names_its_framework_only_in_the_description_is_proposed(machine):
    skills = {"frontend-patterns": "Patterns for React: components, hooks and state."}
    assert proposed(machine, skills, ["react"], ["page.jsx"]) == {"frontend-patterns"}


def test_a_skill_for_one_product_does_not_get_all_work_of_its_kind(machine):
    skills = {"debug": "Debug failing Playwright tests and find the root cause of a bug."}
    assert proposed(machine, skills, ["playwright"], ["main.js"]) == set()


@pytest.mark.parametrize(("files", "expected"), [([], set()), ([".gitlab-ci.yml"], {"gitlab-ci"})])
def test_a_gitlab_skill_needs_gitlab(machine, files, expected):
    skills = {"gitlab-ci": "Set up CI pipelines and workflows: jobs, caches and runners for continuous integration."}
    assert proposed(machine, skills, files=["main.js", *files]) == expected


@pytest.mark.parametrize(("packages", "count"), [([], 0), (["@angular/core"], 1)])
def test_a_framework_that_only_the_folder_names_is_needed_too(machine, packages, count):
    text = "---\nname: performance\ndescription: Profile slow code and optimize its performance.\n---\n"
    write(machine.claude_skills / "angular-performance/SKILL.md", text)
    assert len(proposed(machine, {}, packages, ["main.ts"])) == count


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Do as the linter says.", "en"),
        ("Prüft den Code und sagt, was nicht stimmt und wie es besser ist.", "de"),
        ("React のコードをレビューする", "ja"),
        ("Проверяет код на Python", "ru"),
    ],
)
def test_the_language_of_a_description(text, language):
    assert language_of(text) == language
