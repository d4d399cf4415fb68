"""The help is complete, fits a terminal, and shows examples that the parser accepts."""

import importlib
import pkgutil
import shlex

import command_reference
import pytest
import typer

import skillstack.cli.commands
from skillstack.cli.main import GROUPS, app

PROGRAM = typer.main.get_command(app)
COMMANDS = {"": PROGRAM} | dict(command_reference.commands(PROGRAM))
every_command = pytest.mark.parametrize("name", COMMANDS, ids=lambda name: name or "skillstack")


def parse(words):
    """Parse a command line without running it, and return the full name of its command."""
    command = PROGRAM
    path = []
    while command_reference.is_group(command) and words and not words[0].startswith("-"):
        path.append(words[0])
        command = command.get_command(None, words[0])
        assert command, f"{' '.join(path)} is not a command"
        words = words[1:]
    command.make_context(" ".join(path), words)
    return " ".join(path)


def defined_commands():
    """Return the top-level commands that the modules define, each with the name of its module."""
    found = []
    for module in pkgutil.iter_modules(skillstack.cli.commands.__path__):
        module_app = getattr(importlib.import_module(f"skillstack.cli.commands.{module.name}"), "app", None)
        if module_app:
            found += [(name, module.name) for name in typer.main.get_group(module_app).commands]
    return found


@every_command
def test_the_help_ends_with_an_example_and_fits_80_columns(machine, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "80")
    lines = machine.run(*name.split(), "--help").out.splitlines()
    assert lines[-2].strip() == "Example:"
    assert lines[-1].strip() == command_reference.example(COMMANDS[name])
    assert [line for line in lines if len(line) > 80] == []


@every_command
def test_the_example_parses_and_is_about_its_command(name):
    program, *words = shlex.split(command_reference.example(COMMANDS[name]))
    assert program == "skillstack"
    path = name.split()
    assert parse(words).split()[: len(path)] == path


@pytest.mark.parametrize("line", ["search", "list --colour", "hook install --scope galaxy", "profile --skil x"])
def test_a_wrong_example_would_not_parse(line):
    with pytest.raises(Exception, match=r"(?i)missing|no such option|galaxy|query"):
        parse(line.split())


def test_the_groups_hold_every_command_once():
    grouped = [entry for group in GROUPS.values() for entry in group.items()]
    assert sorted(grouped) == sorted(defined_commands())


def test_the_main_help_gives_each_command_one_line(machine, monkeypatch):
    monkeypatch.setenv("COLUMNS", "80")
    paragraphs = machine.run("--help").out.split("\n\n")
    for title, names in GROUPS.items():
        (paragraph,) = [text for text in paragraphs if text.startswith(f"{title}:")]
        assert [line.split()[0] for line in paragraph.splitlines()[1:]] == list(names)


@pytest.mark.parametrize("name", [name for name in COMMANDS if command_reference.is_group(COMMANDS[name])])
def test_no_summary_of_a_command_is_cut(machine, monkeypatch, name):
    monkeypatch.setenv("COLUMNS", "80")
    lines = machine.run(*name.split(), "--help").out.splitlines()
    assert [line for line in lines[1:] if line.endswith("...")] == []
