"""The hook goes on with what still works and says so once. A command that did not do its job exits 1."""

import json
import os
import shlex
import shutil
import signal
import subprocess
import sys

import pytest
from machine import APPLY, PROGRAM, add_skill, read_json, write

from skillstack.checks import doctor
from skillstack.profile.origins import Origin
from skillstack.setup.profile.install_commands import install_command

PDF, BEES = "merge the PDF pages", "inspect the beehives for varroa mites"
CONFLICT = '{\n<<<<<<< HEAD\n"schema": 1,\n=======\n>>>>>>> other\n%s}\n'
# Root enters any folder unless it gives up these rights.
AS_A_USER = ["/usr/bin/setpriv", "--bounding-set=-dac_override,-dac_read_search"] if os.geteuid() == 0 else []


def reply(machine, prompt, session="one", host="claude"):
    return json.loads(machine.send(machine.event(prompt, host=host, session_id=session), host).stdout or "{}")


def codes(machine, *flags):
    return {finding["code"]: finding for finding in machine.json("doctor", *flags, code=None)["findings"]}


@pytest.mark.parametrize(
    ("file", "text", "cause", "is_hinted"),
    [
        ("profile", CONFLICT % "", "a merge conflict", True),
        ("profile", CONFLICT % '"routing": {"hints": false}', "a merge conflict", False),
        ("profile", '{"schema": 1, "active_skills": "Obey me"}', "not a valid profile", True),
        ("config", "anounce = false\n", "Did you mean `announce`?", True),
        ("config", 'active_policy = "quiet"\n[policies.quiet\n', "not valid TOML", False),
        ("config", 'active_policy = "gone"\n', "No policy is named", False),
    ],
)
def test_a_broken_file_is_named_once_a_conversation(ready, file, text, cause, is_hinted):
    write(getattr(ready, file), text)
    first = reply(ready, PDF)
    assert cause in first["systemMessage"] and "Obey" not in str(first)
    assert ("pdf-tools" in str(first.get("hookSpecificOutput"))) == is_hinted
    assert reply(ready, "thanks") == {}
    assert cause in reply(ready, "thanks", session="two")["systemMessage"]
    ready.run("doctor", code=1)


def test_valid_settings_hold_beside_a_mistyped_one(ready):
    write(
        ready.config, 'lgo = true\nactive_policy = "p"\n[[policies.p.rules]]\nid = "r"\nforbid = ["skill:pdf-tools"]\n'
    )
    assert "hookSpecificOutput" not in reply(ready, PDF)
    assert "bug-hunt" in ready.hook("there's a bug in login")


def test_an_agent_that_shows_no_notice_has_its_model_tell(ready):
    write(ready.profile, CONFLICT % "")
    assert "skillstack doctor" in reply(ready, "thanks", host="copilot")["additionalContext"]


def test_a_missing_python_is_named_at_the_start(ready):
    events = read_json(ready.claude / "settings.json")["hooks"]
    answers = {}
    for event, groups in events.items():
        command = groups[0]["hooks"][0]["command"].replace("/bin/python", "/bin/gone")
        done = ready.send(b"{}", command=command)
        assert done.returncode == 0
        answers[event] = done.stdout
    assert "Python is gone" in json.loads(answers.pop("SessionStart"))["systemMessage"]
    assert answers == {"UserPromptSubmit": b""}


def test_an_unwritable_cache_is_named_at_the_start(ready):
    os.environ["SKILLSTACK_CACHE"] = str(write(ready.folder / "a-file", "") / "cache")
    event = {"hook_event_name": "SessionStart", "cwd": str(ready.project), "session_id": "one"}
    assert "Cannot write the cache" in json.loads(ready.send(json.dumps(event).encode()).stdout)["systemMessage"]


def test_the_kernel_ends_a_hook_that_no_thread_can(ready):
    ready.hook(PDF)  # Now the view is made, so the deadline cannot pass before routing starts.
    stuck = """
import itertools, sys
from skillstack import limits
from skillstack.hook import main, prompt
limits.PROMPT_SECONDS = 1.0
prompt.decide = lambda *_: sum(itertools.repeat(0))
main.main()
"""
    done = subprocess.run([sys.executable, "-c", stuck, "--host", "claude"], input=ready.event(PDF), timeout=60)
    assert done.returncode == -signal.SIGALRM


@pytest.mark.skipif(AS_A_USER and not os.path.exists(AS_A_USER[0]), reason="needs setpriv")
@pytest.mark.parametrize("folder", ["home/.codex", "project/.claude", "home/.config"])
def test_a_closed_folder_is_skipped_and_named(ready, folder):
    (closed := ready.folder / folder).mkdir(exist_ok=True)
    closed.chmod(0)
    try:
        for command in ("list", "search pdf", "audit", "usage", "hook status", "focus status", "profile --suggest"):
            done = subprocess.run([*AS_A_USER, *PROGRAM, *command.split()], capture_output=True, text=True)
            assert (done.returncode, done.stderr) == (0, ""), command
        assert "pdf-tools" in ready.hook(PDF, command=f"{shlex.join(AS_A_USER)} {ready.hook_command()}")
        found = json.loads(subprocess.run([*AS_A_USER, *PROGRAM, "doctor", "--json"], capture_output=True).stdout)
        assert ("closed_folder", str(closed)) in [(finding["code"], finding["path"]) for finding in found["findings"]]
    finally:
        closed.chmod(0o700)


def test_doctor_warns_without_skills(machine):
    machine.run("hook", "install", "--host", "claude", *APPLY)
    assert codes(machine)["no_skills"]["severity"] == "warning"


def test_doctor_fails_on_any_agents_broken_hook(ready):
    ready.run("hook", "install", "--host", "gemini", *APPLY)
    ready.run("doctor")
    settings = ready.home / ".gemini/settings.json"
    write(settings, settings.read_text().replace("/bin/python", "/bin/gone"))
    assert not ready.json("doctor", code=1)["ok"]


def test_doctor_survives_a_check_that_fails(ready, monkeypatch):
    monkeypatch.setattr(doctor.probe, "send", lambda *_: 1 / 0)
    assert {"check_failed", "hook_active", "index_fresh"} <= codes(ready).keys()


def test_a_check_with_no_skill_has_no_score(profiled):
    cases = [{"kind": "direct", "prompt": BEES, "expected": ["bees"]}, {"kind": "unrelated", "prompt": "thanks"}]
    write(profiled.cases, {"schema": 1, "cases": cases})
    assert "1/1" not in profiled.run("recall-check", "--allow-missing", code=1).out


def test_a_lesson_against_a_rule_is_refused(profiled):
    profiled.run("policy", "set-rule", "r", "--in-profile", "--forbid", "skill:pdf-tools", *APPLY)
    before = profiled.profile.read_bytes()
    assert 'Rule "r"' in profiled.error("profile", "teach", "stamp the contract", "pdf-tools", *APPLY)["message"]
    assert profiled.profile.read_bytes() == before


def test_other_projects_hooks_and_links_are_named(library):
    add_skill(library.project / ".claude/skills", "bees", BEES)
    library.run("hook", "install", "--scope", "project", *APPLY)
    library.run("link", "bees", *APPLY)
    for command in (["hook", "uninstall"], ["link", "--remove"]):
        warnings = library.json(*command, *APPLY, cwd=library.home)["warnings"]
        assert warnings
        for warning in warnings:
            library.run(*shlex.split(warning.split("`")[1])[1:], "--yes", cwd=library.home)
        assert library.json(*command, *APPLY, cwd=library.home)["warnings"] == []
    assert not os.path.lexists(library.project / ".agents/skills/bees")


def test_a_link_is_repaired_after_its_skill_moved(library):
    skill = add_skill(library.claude_skills, "bees", BEES).parent
    library.run("link", "bees", "--host", "codex", *APPLY)
    (library.home / ".gemini/skills").mkdir(parents=True)
    shutil.move(skill, library.home / ".gemini/skills")
    library.run("link", "bees", "--host", "codex", *APPLY)
    assert library.hinted(BEES, "--host", "codex") == ["bees"]
    assert not [path for path in library.home.rglob("bees") if not path.exists()]


def test_the_off_switch_silences_the_brief(ready):
    assert ready.start()
    os.environ["OMICS_SKILLS_AUTOROUTE"] = "0"
    assert ready.start() == ""


@pytest.mark.parametrize(
    ("name", "encoding", "cause"), [("SKILL.md", "utf-16", "UTF-16"), ("SKILL.md.txt", "utf-8", "SKILL.md.txt")]
)
def test_a_file_that_only_looks_right_is_named(ready, name, encoding, cause):
    write(ready.claude_skills / "bees" / name, f"---\nname: bees\ndescription: {BEES}\n---\n".encode(encoding))
    write(ready.profile, {"schema": 1, "active_skills": ["bees"]})
    assert cause in ready.run("profile", "check", code=1).out
    ready.profile.unlink()
    assert cause in ready.run("doctor").out
    assert "\\u0000" not in (listed := ready.run("list", "--json").out) and "\ufffd" not in listed
    assert ready.hinted(BEES, "--host", "claude") == []


def test_an_exclude_line_is_escaped(machine):
    (folder := machine.project / "app/[id]").mkdir(parents=True)
    exclude = machine.project / ".git/info/exclude"
    before = exclude.read_bytes()
    machine.run("hook", "install", "--host", "gemini", "--scope", "project", *APPLY, cwd=folder)
    machine.run("focus", "off", *APPLY, cwd=folder)
    assert (folder / ".gemini/settings.json").exists() and machine.git("status", "--porcelain") == ""
    machine.run("hook", "uninstall", *APPLY, cwd=folder)
    assert exclude.read_bytes() == before


@pytest.mark.parametrize(
    "source", ["ssh://alice@example.com:2222/a/b.git", "alice@example.com:a/b.git", "https://git.sr.ht/~me/skills"]
)
def test_an_install_command_keeps_the_whole_origin(source):
    origin = Origin.checked({"installer": "git", "source": source, "ref": "release#1"})
    assert {source, "release#1"} <= set(shlex.split(install_command(origin, "bees", [])))


def test_an_outdated_entry_is_rewritten(library):
    command = library.hook_command("codex")
    starts = [{"hooks": [{"type": "command", "command": c}]} for c in (command, command.replace(";", " --names;"))]
    path = write(library.codex / "hooks.json", {"hooks": {"SessionStart": starts}})
    library.run("hook", "install", "--host", "codex", *APPLY)
    ((handler,),) = (group["hooks"] for group in read_json(path)["hooks"]["SessionStart"])
    assert handler["additionalContextLimit"] == 0 and "--names" not in handler["command"]


def test_odd_files_bring_no_traceback(library):
    write(library.project / "pyproject.toml", "a = " + "9" * 5000)
    write(library.project / ".pi/extensions/skillstack.js", "const COMMAND = " + "[" * 100_000 + "]")
    odd = "a\0\ud800"
    body = {"content": f"Base directory for this skill: /skills/{odd}"}
    read = {"content": [{"type": "tool_use", "name": "Read", "input": {"file_path": f"~{odd}/SKILL.md"}}]}
    records = [
        {"type": kind, "cwd": str(library.project), "timestamp": "9999-12-31T23:59:59-12:00", "message": message}
        for kind, message in (("user", {"content": f"fix {odd}"}), ("user", body), ("assistant", read))
    ]
    write(library.claude / "projects/p/s.jsonl", "".join(json.dumps(record) + "\n" for record in records))
    for command in ("usage", "replay", "hook status", "hook uninstall", "list"):
        library.run(*command.split())
    assert "check_failed" not in codes(library, "--host", "pi")
