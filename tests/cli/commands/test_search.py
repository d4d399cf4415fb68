import pytest
from machine import add_skill
from terminal import Terminal


@pytest.mark.parametrize(
    ("query", "first"),
    [
        ("postmortem", "incident-review"),
        ("postmortm", "incident-review"),
        ("API-DOCS", "api-docs"),
    ],
)
def test_search(library, query, first):
    assert library.json("search", query)["results"][0]["name"] == first


def test_plain_output_has_no_paths_or_scores(profiled):
    plain, verbose = profiled.run("search", "sql").out, profiled.run("search", "sql", "--verbose").out
    assert plain.splitlines()[1].split()[:4] == ["sql-tuning", "(in", "the", "profile)"]
    assert "SKILL.md" not in plain
    assert "SKILL.md" in verbose and "score" in verbose


def test_a_correction_and_an_empty_result_are_said(library):
    assert "Searched for 'migrations' instead of 'migartions'." in library.run("search", "migartions").out
    assert "No skill matches." in library.run("search", "cook pasta").out


def test_a_skill_that_no_agent_loads_is_marked(machine):
    add_skill(machine.claude_skills, "ledger-export", "Export the ledger.", extra=MANUAL)
    add_skill(machine.claude_skills, "ledger-import", "Import the ledger.")
    rows = dict(line.split(None, 1) for line in machine.run("search", "ledger").out.splitlines()[1:])
    assert rows["ledger-export"].startswith("(") and "only" in rows["ledger-export"]
    assert rows["ledger-import"].endswith("Import the ledger.") and "user" not in rows["ledger-import"]


def test_a_result_says_the_same_as_the_list_though_only_its_rivals_are_loaded(library):
    for folder in (".gemini", ".qwen"):
        (library.home / folder).mkdir()
    shared, own = library.home / ".agents/skills", library.project / ".claude/skills"
    add_skill(library.claude_skills, "bees", "Glaze pottery in a kiln.")
    add_skill(own, "bees", "Inspect beehives for varroa mites.")
    add_skill(shared, "farm", "Milk goats.")
    add_skill(shared / "farm", "hives", "Count the varroa mites in a hive.")
    listed = {skill["path"]: skill for skill in library.json("list")["skills"]}
    results = library.json("search", "varroa")["results"]
    assert len(results) == 2 and all(result["not_hinted"] for result in results)
    for result in results:
        assert [result[key] for key in ("hosts", "not_hinted")] == [
            listed[result["path"]][key] for key in ("hosts", "not_hinted")
        ]


MANUAL = "disable-model-invocation: true\n"
LONG_NAME = "planning-the-ledger-migration-with-all-its-integration-tests"
SUMMARY = "Export the ledger to a file that an accountant can read, with totals for each month."


def lines_at(machine, monkeypatch, columns, *arguments):
    monkeypatch.setenv("SKILLSTACK_COLUMNS", str(columns))
    return machine.run("search", "ledger", *arguments).out.splitlines()


@pytest.mark.parametrize("columns", [40, 80])
def test_a_summary_without_room_goes_below_its_whole_name_and_marks(machine, monkeypatch, columns):
    add_skill(machine.claude_skills, LONG_NAME, SUMMARY, extra=MANUAL)
    add_skill(machine.claude_skills, "ledger", SUMMARY)
    lines = lines_at(machine, monkeypatch, columns)
    assert lines.count(f"  {SUMMARY[: columns - 3]}…") == 2
    assert LONG_NAME in "\n".join(lines) and "only)" in "\n".join(lines)


def test_a_mark_that_all_results_have_is_said_once_except_in_a_pipe(machine, monkeypatch):
    (machine.home / ".gemini").mkdir()
    for name in ("ledger-in", "ledger-out"):
        add_skill(machine.claude_skills, name, SUMMARY)
    assert machine.run("search", "ledger").out.count("(claude only)") == 2
    first, *rest = lines_at(machine, monkeypatch, 80)
    assert first == "All results: claude only." and "only" not in "".join(rest)


def test_a_terminal_shows_the_results_that_fit_unless_there_is_a_limit(machine):
    for number in range(10):
        add_skill(machine.claude_skills, f"{LONG_NAME}-of-last-year-{number}", SUMMARY, extra=MANUAL)

    def shown(*arguments):
        terminal = Terminal("search", "ledgr", "acountant", *arguments)
        assert terminal.finish() == 0
        return terminal.child.before

    fitting = shown()
    assert len(fitting.splitlines()) < 24 and "more with `--limit 10`." in fitting
    assert shown("--limit", "10").count(LONG_NAME) == 10
