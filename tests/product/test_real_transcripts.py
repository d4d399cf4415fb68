"""The transcripts that the five later hosts really write. test_real_hosts.py has those of Codex and Claude Code."""

import pytest
import real_hosts
from machine import APPLY

NOTES = "write release notes"
# For each host: the flags that let its model use tools, its skill tool and that tool's argument, and its shell tool.
TOOLS = {
    "gemini": (["--approval-mode=yolo"], "activate_skill", "name", "run_shell_command"),
    "qwen": (["--approval-mode=yolo"], "skill", "skill", "run_shell_command"),
    "copilot": (["--allow-all"], "skill", "skill", "bash"),
    "opencode": ([], "read", "filePath", "bash"),  # Its skill tool needs ripgrep, which may not be installed.
    "pi": ([], "read", "path", "bash"),
}


@pytest.mark.parametrize("host", TOOLS, indirect=True)
def test_usage_and_replay_read_a_real_conversation(profiled, host):
    profiled.run("hook", "install", "--host", host, *APPLY)
    profiled.trust(host)
    profiled.run("route", NOTES, "--host", host)
    flags, tool, argument, shell = TOOLS[host]

    def load(name):
        return [tool, {argument: str(profiled.codex_skills / name / "SKILL.md") if tool == "read" else name}]

    command = {"command": f"cd {profiled.codex_skills}/pdf-tools && cat SKILL.md", "description": "Read it"}
    calls = [load("release-notes"), [shell, command], load("missing")]
    real_hosts.model_requests(host, profiled.home, profiled.project, NOTES, *flags, calls=calls)

    usage = profiled.json("usage", "--host", host, "--here")
    counted = {row["name"]: (row["loads_by_model"], row["hinted"], row["followed"]) for row in usage["skills"]}
    assert counted == {"release-notes": (1, 1, 1), "pdf-tools": (1, 0, 0)}
    assert (usage["hosts"][0]["skipped"], usage["warnings"]) == ({}, [])
    replay = profiled.json("replay", "--host", host)
    assert (replay["prompts"], replay["hinted"], replay["missed"]) == (1, 1, [{"name": "pdf-tools", "loads": 1}])
