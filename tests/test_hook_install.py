import os
import stat
import sys

import pytest
from machine import APPLY, read_json, snapshot, write

THEIRS = {"hooks": [{"type": "command", "command": "their-tool"}]}


def settings_of(machine, host):
    return machine.claude / "settings.json" if host == "claude" else machine.codex / "hooks.json"


def commands(path, event="UserPromptSubmit"):
    return [entry["command"] for group in read_json(path)["hooks"][event] for entry in group["hooks"]]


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
    (library.home / "env").symlink_to(sys.prefix)
    monkeypatch.setattr(sys, "executable", str(library.home / "env" / os.path.relpath(sys.executable, sys.prefix)))
    library.run("hook", "install", "--host", "claude", *APPLY)
    (command,) = commands(library.claude / "settings.json")
    assert "it" in command and "$(touch x)" in command
    assert "/pdf-tools" in library.hook("merge the PDF pages", command=command)
    assert not (library.project / "x").exists()


def test_benchmark_times_the_real_hook(library):
    result = library.json("hook", "benchmark", "--runs", "3")
    assert (result["runs"], result["hints"], result["usable_skills"]) == (3, 3, 15)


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
