"""Edit a project's file of test prompts."""

from machine import read_json, write


def add_case(machine, kind, prompt, *expected):
    stored = read_json(machine.cases)
    stored["cases"].append({"kind": kind, "prompt": prompt, "expected": list(expected)})
    write(machine.cases, stored)
