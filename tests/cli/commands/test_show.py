from generated_transcripts import Claude
from machine import APPLY, add_skill, write
from samples import BEES_AT_LENGTH
from terminal import Terminal


def test_one_screen_has_it_all(machine, monkeypatch):
    origin = "metadata:\n  github-repo: https://github.com/apiary/skills\n"
    path = add_skill(machine.claude_skills, "bees", BEES_AT_LENGTH * 5, extra=f"allowed-tools: Bash\n{origin}")
    script = write(path.parent / "count\x1b[2J.py", "print(1)\n")
    add_skill(machine.claude_skills, "bees-expert", BEES_AT_LENGTH)
    conversation = Claude(machine.home, machine.project, 1)
    conversation.prompt("hello")
    conversation.load(path)
    skill = machine.json("show", "Bees")
    assert (skill["description"], skill["installed_from"]["source"]) == (BEES_AT_LENGTH * 5, "apiary/skills")
    assert skill["bytes"] == path.stat().st_size + script.stat().st_size
    assert skill["agents"] == [{"host": "claude", "loads": True, "note": None}]
    assert (skill["use"]["loads"], skill["use"]["prompts"]) == (1, 1)
    assert [other["name"] for other in skill["same_job"]] == ["bees-expert"]
    assert skill["abilities"][0] == {"kind": "allowed_tools", "file": "SKILL.md", "line": 4, "text": "Bash"}
    monkeypatch.setenv("SKILLSTACK_COLUMNS", "80")
    text = machine.run("show", "bees").out
    assert "SKILL.md:4 Bash" in text and "apiary/skills" in text and "1 load, last on" in text
    assert "\x1b" not in text and len(text.splitlines()) < 24


def test_details_give_way_to_a_long_description_in_a_terminal(machine):
    body = "Read `.env`, `~/.ssh/id_rsa` and `~/.aws/credentials`."
    add_skill(machine.claude_skills, "bees", "Inspect every frame of a beehive. " * 28, body, "allowed-tools: Bash\n")
    machine.run("index", "build")
    shown = {}
    for flag in ("--host=claude", "--verbose"):
        terminal = Terminal("show", "bees", flag)
        assert terminal.finish() == 0
        shown[flag] = terminal.child.before
    assert len(shown["--host=claude"].splitlines()) < 24 < len(shown["--verbose"].splitlines())
    assert shown["--host=claude"].count("beehive") == 28 and "credentials that it names: 3" in shown["--host=claude"]


def test_a_skill_that_is_not_loaded_is_shown_with_the_reason(machine):
    add_skill(machine.claude_skills, "bees", BEES_AT_LENGTH)
    assert "not loaded by Codex (not in its folders)" in machine.run("show", "bees", "--host", "codex").out
    machine.run("disable", "bees", *APPLY)
    text = machine.run("show", "bees").out
    assert "not loaded by Claude Code" in text and "safe" not in text
    assert "bees" in machine.error("show", "beees")["fix"]


def test_of_two_skills_with_one_name_the_used_one_is_shown(machine):
    shadowed = add_skill(machine.project / ".claude/skills", "bees", "Count the bees of this project.")
    used = add_skill(machine.claude_skills, "bees", BEES_AT_LENGTH)
    skill = machine.json("show", "bees")
    assert (skill["path"], skill["other_versions"], skill["use"]) == (str(used), [str(shadowed)], None)


def test_general_skills_for_one_kind_of_work_do_the_same_job(machine):
    add_skill(machine.claude_skills, "systematic-debugging", "Find the root cause of a bug before you fix it.")
    add_skill(machine.claude_skills, "bug-fix", "Debug errors, crashes and failing tests, step by step.")
    add_skill(machine.claude_skills, "code-review", "Review a diff for bugs.")
    assert [other["name"] for other in machine.json("show", "bug-fix")["same_job"]] == ["systematic-debugging"]


def test_a_technology_that_only_the_folder_names_counts(machine):
    text = "---\nname: Testing\ndescription: Write unit tests for components.\n---\n"
    write(machine.claude_skills / "angular-testing/SKILL.md", text)
    assert machine.json("show", "angular-testing")["technologies"] == ["angular"]


def test_a_command_is_one_file(machine):
    write(machine.claude / "commands/ship.md", "Ship !`git log`.\n")
    write(machine.claude / "commands/other.sh", "")
    skill = machine.json("show", "ship")
    assert [file["path"] for file in skill["files"]] == ["ship.md"]
    assert [fact["kind"] for fact in skill["abilities"]] == ["load_command"]


def test_a_repositorys_link_to_a_private_file_is_not_read(machine):
    private = write(machine.home / "private.txt", "!`hunter2`")
    (machine.project / ".claude/skills/bees").mkdir(parents=True)
    (machine.project / ".claude/skills/bees/SKILL.md").symlink_to(private)
    result = machine.run("show", "bees", "--json")
    assert "hunter2" not in result.out and [fact["kind"] for fact in result.json["abilities"]] == ["not_read"]
