import os
import re
import subprocess

import pytest
from hypothesis import given
from hypothesis import strategies as st
from machine import add_skill, write
from samples import BEES
from shells import in_shell

from skillstack.changes import shell

CODE_POINTS = st.integers(1, 0x7F) | st.integers(0x80, 0xD7FF) | st.integers(0xE000, 0x10FFFF)


@given(st.lists(CODE_POINTS.map(chr) | st.sampled_from("'\"`$\\\n !"), max_size=12).map("".join))
def test_any_argument_survives_the_shell(text):
    line = shell.line(["printf", "%s", text])
    assert "`" not in line and "\n" not in line
    assert subprocess.run(["/bin/bash", "-c", line], capture_output=True).stdout == text.encode()


@pytest.mark.parametrize("command", [["doctor"], ["profile", "check"]])
def test_advice_carries_no_code(library, command):
    name = "lint;touch X;"
    add_skill(library.project / ".claude/skills", name, BEES, extra="disable-model-invocation: true\n")
    add_skill(library.project / ".claude/skills", "b$(touch X)", BEES)
    write(library.project / ".claude/settings.json", {"skillOverrides": {"b$(touch X)": "off"}})
    write(library.profile, {"schema": 1, "active_skills": [name, "b$(touch X)"]})
    advice = [line for line in re.findall("`([^`]+)`", library.run(*command, code=1).out) if "touch" in line]
    assert advice
    for line in advice:
        in_shell(f"PATH={os.defpath}; {line}")
    assert not (library.project / "X").exists()


@pytest.mark.parametrize(
    ("values", "options", "words"),
    [
        (["a b"], {"apply": True, "here": False, "host": None}, "'a b' --apply"),
        ([], {"skill_name": ["a", "b"], "from_": "c"}, "--skill-name a --skill-name b --from c"),
        (["-a"], {"host": "-b"}, "--host=-b -- -a"),
        (["a`b\u200c"], {}, "$'a\\x60b\u200c'"),
    ],
)
def test_our_command_keeps_values_and_options_apart(values, options, words):
    assert shell.run("profile add", *values, **options) == f"Run `skillstack profile add {words}`."
