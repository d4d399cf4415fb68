import json
import os
import shlex
import shutil
import stat
import sys
from pathlib import Path

import pytest
from machine import APPLY, add_skill, read_json, snapshot, write
from samples import BEES, BUG

from skillstack import config

THEIRS = {"hooks": [{"type": "command", "command": "their-tool"}]}


def settings_of(machine, host):
    return machine.claude / "settings.json" if host == "claude" else machine.codex / "hooks.json"


def commands(path, event="UserPromptSubmit"):
    return [entry["command"] for group in read_json(path)["hooks"][event] for entry in group["hooks"]]


def test_settings_in_a_read_only_store(library, monkeypatch):
    stored = write(library.folder / "store/settings.json", "{}")
    (library.claude / "settings.json").symlink_to(stored)
    monkeypatch.setattr(os, "access", lambda path, mode: "store" not in Path(path).parts)  # Root may write anywhere.
    error = library.error("hook", "install", "--host", "claude", *APPLY)
    assert str(stored) in error["message"] and "sandbox" not in error["fix"]


def test_a_removed_worktree_leaves_no_line_in_gits_exclude_file(library):
    library.git("commit", "--allow-empty", "-m", "Start")
    library.git("worktree", "add", second := library.folder / "second")
    exclude = library.project / ".git/info/exclude"
    before = exclude.read_text()
    library.run("hook", "install", "--host", "claude", "--scope", "project", *APPLY, cwd=second)
    os.chdir(library.project)
    shutil.rmtree(second)
    library.git("worktree", "prune")
    library.run("hook", "uninstall", "--scope", "project", *APPLY)
    assert exclude.read_text() == before


def test_the_preview_names_each_file_and_writes_nothing(library):
    before = snapshot(library.folder)
    shown = library.run("hook", "install", "--dry-run").out
    assert "~/.codex/hooks.json" in shown and "~/.claude/settings.json" in shown
    assert snapshot(library.folder) == before


@pytest.mark.parametrize("host", ["codex", "claude"])
def test_other_handlers_keep_their_place(library, host):
    path = write(settings_of(library, host), {"hooks": {"UserPromptSubmit": [THEIRS]}})
    (backup,) = library.json("hook", "install", "--host", host, *APPLY)["backups"]
    assert commands(library.folder / backup) == ["their-tool"]
    settings = read_json(path)
    settings["hooks"]["UserPromptSubmit"].append(THEIRS)
    write(path, settings)
    assert library.json("hook", "install", "--host", host, *APPLY)["status"] == "unchanged"
    assert commands(path) == ["their-tool", library.hook_command(host), "their-tool"]
    library.run("hook", "uninstall", *APPLY)
    assert read_json(path) == {"hooks": {"UserPromptSubmit": [THEIRS, THEIRS]}}


def test_uninstall_restores_a_linked_dotfile_to_the_byte(library):
    original = '\ufeff{\r\n\t"theme": "clair é",\r\n\t"a": [1,2]\r\n}'.encode()
    real = write(library.folder / "dotfiles/settings.json", original)
    real.chmod(0o640)
    link = library.claude / "settings.json"
    link.symlink_to(real)
    library.run("hook", "install", *APPLY)
    assert list(read_json(real)) == ["theme", "a", "hooks"]
    library.run("hook", "uninstall", *APPLY)
    assert (link.is_symlink(), real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (True, original, 0o640)
    assert not (library.codex / "hooks.json").exists()


def test_uninstall_needs_no_undo_record(library):
    ours = {"hooks": [{"type": "command", "command": library.hook_command()}]}
    path = write(library.claude / "settings.json", {"hooks": {"UserPromptSubmit": [ours, THEIRS]}})
    library.run("hook", "uninstall", *APPLY)
    assert commands(path) == ["their-tool"]


@pytest.mark.parametrize("content", ['{"theme":"light",}', '{"hooks": []}', "[]", '{"a": 1, "a": 2}'])
def test_settings_that_do_not_parse_are_refused(library, content):
    path = write(library.claude / "settings.json", content)
    assert str(path) in library.error("hook", "install", "--host", "claude", *APPLY)["message"]
    assert str(path) in library.json("hook", "install", *APPLY, code=1)["warnings"][0]
    assert path.read_text() == content
    assert (library.codex / "hooks.json").exists()


def test_codex_tells_installed_from_trusted(library):
    assert "/hooks" in library.run("hook", "install", "--host", "codex", *APPLY).out
    assert commands(library.codex / "hooks.json", "UserPromptSubmit") == [library.hook_command("codex")]
    assert not (library.codex / "config.toml").exists()

    def state():
        (found,) = library.json("hook", "status", "--host", "codex")["hosts"]
        return found["installed"], found["trusted"], found["active"]

    assert state() == (True, False, False)
    library.approve_in_codex()
    assert state() == (True, True, True)
    path = library.codex / "hooks.json"
    write(path, path.read_text().replace('"timeout": 15', '"timeout": 16'))
    assert state() == (True, False, False)


def test_project_scope_stays_out_of_git(library):
    exclude = (library.project / ".git/info/exclude").read_bytes()
    library.run("hook", "install", "--scope", "project", *APPLY)
    assert (library.project / ".claude/settings.local.json").exists()
    assert library.git("status", "--porcelain") == ""
    assert "twice" in library.json("hook", "install")["warnings"][0]
    library.run("hook", "uninstall", *APPLY)
    assert [path.name for path in library.project.iterdir()] == [".git"]
    assert (library.project / ".git/info/exclude").read_bytes() == exclude


def test_a_tracked_file_is_refused(library):
    write(library.project / ".codex/hooks.json", {})
    library.git("add", ".")
    assert library.error("hook", "install", "--host", "codex", "--scope", "project", *APPLY)["code"] == "tracked_file"


def test_a_folder_of_our_making_is_no_host(machine):
    machine.run("index", "build")
    assert machine.codex.is_dir()
    assert machine.error("hook", "install")["code"] == "no_host"


def test_a_throwaway_environment_is_refused(library, monkeypatch):
    cache = write(library.folder / "uv/CACHEDIR.TAG", "").parent
    monkeypatch.setattr(sys, "prefix", str(cache / "environments/abc"))
    assert library.error("hook", "install", *APPLY)["code"] == "throwaway_environment"


@pytest.mark.parametrize("machine", ['it\'s my "home" $(touch x) `y`'], indirect=True)
def test_an_awkward_home_stays_text(library, monkeypatch):
    (environment := library.home / library.home.name).symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(environment / os.path.relpath(sys.executable, sys.prefix)))
    library.run("hook", "install", "--host", "claude", *APPLY)
    (command,) = commands(library.claude / "settings.json")
    assert "it" in command and "$(touch x)" in command
    assert "/pdf-tools" in library.hook("merge the PDF pages", command=command)
    assert not (library.project / "x").exists()


def test_a_hosts_empty_folder_counts_and_stays(machine):
    machine.claude.mkdir()
    machine.codex.mkdir()
    machine.run("index", "build")
    assert len(machine.json("hook", "install", *APPLY)["changes"]) == 2
    machine.run("hook", "uninstall", *APPLY)
    assert machine.claude.is_dir()


def test_only_a_broken_file_with_our_entry_stops_an_uninstall(library):
    library.run("hook", "install", *APPLY)
    shared = write(library.project / ".claude/settings.json", "// skillstack.hook")
    assert library.error("hook", "uninstall", *APPLY)["code"] == "invalid_json"
    write(shared, "// theirs")
    assert library.json("hook", "uninstall", *APPLY)["status"] == "applied"


def test_a_linked_settings_folder_is_excluded_where_it_really_is(library):
    (library.project / "cfg").mkdir()
    (library.project / ".claude").symlink_to("cfg")
    library.run("hook", "install", "--scope", "project", *APPLY)
    assert library.git("status", "--porcelain") == "?? .claude\n"


def test_an_older_installation_works_and_is_completed(profiled):
    entry = {"hooks": [{"type": "command", "command": profiled.hook_command(), "timeout": 15}]}
    settings = write(profiled.claude / "settings.json", {"hooks": {"UserPromptSubmit": [entry]}})
    profiled.run("index", "build")
    assert "bug-hunt" in profiled.hook(BUG)
    assert "hook_missing" in [f["code"] for f in profiled.json("doctor", "--host", "claude", code=1)["findings"]]
    profiled.run("hook", "install", "--host", "claude", *APPLY)
    assert read_json(settings)["hooks"]["UserPromptSubmit"] == [entry]
    profiled.run("doctor", "--host", "claude")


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


def test_an_exclude_line_is_escaped(machine):
    (folder := machine.project / "app/[id]").mkdir(parents=True)
    exclude = machine.project / ".git/info/exclude"
    before = exclude.read_bytes()
    machine.run("hook", "install", "--host", "gemini", "--scope", "project", *APPLY, cwd=folder)
    machine.run("focus", "off", *APPLY, cwd=folder)
    assert (folder / ".gemini/settings.json").exists() and machine.git("status", "--porcelain") == ""
    machine.run("hook", "uninstall", *APPLY, cwd=folder)
    assert exclude.read_bytes() == before


def test_an_outdated_entry_is_rewritten(library):
    command = library.hook_command("codex")
    starts = [{"hooks": [{"type": "command", "command": c}]} for c in (command, command.replace(";", " --names;"))]
    path = write(library.codex / "hooks.json", {"hooks": {"SessionStart": starts}})
    library.run("hook", "install", "--host", "codex", *APPLY)
    ((handler,),) = (group["hooks"] for group in read_json(path)["hooks"]["SessionStart"])
    assert handler["additionalContextLimit"] == 0 and "--names" not in handler["command"]


def test_backups_from_the_future_push_out_no_new_one(library):
    for number in range(50):
        write(config.state_folder() / f"backups/20990101-000000-{number}/0-settings.json", "{}")
    write(library.claude / "settings.json", {"theme": "dark"})
    made = [library.json("hook", verb, "--host", "claude", *APPLY)["backups"][0] for verb in ("install", "uninstall")]
    kept = list(map(str, config.state_folder().glob("backups/*/*")))
    assert len(kept) == 50 and set(made) < set(kept)
