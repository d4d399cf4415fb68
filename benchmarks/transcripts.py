"""Time `usage` and `replay` on generated transcripts, half of them Claude Code's and half Codex's.

Usage: python benchmarks/transcripts.py [MEGABYTES]...   (Linux or macOS)
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from generated import write_library
from generated_transcripts import Claude, Codex

TURNS = 20
# The sizes of a turn's tool outputs, in lines: mostly short, as in real work.
OUTPUT_LINES = (2, 2, 5, 5, 10, 10, 20, 40, 80, 400)
COLUMNS = ("MB", "prompts", "usage s", "peak MB", "replay s", "peak MB")


def measure(megabytes: int, home: Path) -> list[object]:
    """Return the table's row for transcripts of this total size."""
    root, project, choose = home / ".agents" / "skills", home / "project", random.Random(0)
    project.mkdir()
    skills = write_library(root, 500, body_words=90)
    (home / ".claude").mkdir()
    (home / ".claude" / "skills").symlink_to(root)
    size = prompts = 0
    while size < megabytes * 1_000_000:
        talk = choose.choice([Claude, Codex])(home, project, choose.uniform(0, 30))
        for skill in choose.sample(skills[:100], TURNS):
            talk.prompt(skill.prompt)
            talk.hint(root / skill.name / "SKILL.md")
            talk.load(root / skill.name / "SKILL.md")
            for lines in OUTPUT_LINES * 2:
                talk.work('    result = compute("some input", limit=10)  # A line of code\n' * lines)
        size, prompts = size + talk.path.stat().st_size, prompts + TURNS

    def run(*arguments: str) -> tuple[dict, list[object]]:
        """Run a skillstack command. Return its JSON output, and its seconds and peak megabytes."""
        started, environment = time.perf_counter(), {"HOME": str(home), "PATH": os.defpath}
        command = [sys.executable, "-m", "skillstack", *arguments, "--json"]
        with subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.PIPE) as child:
            result = json.load(child.stdout)
            peak = os.wait4(child.pid, 0)[2].ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        return result, [f"{time.perf_counter() - started:.1f}", peak]

    run("index", "build")
    (usage, counting), (replay, replaying) = run("usage"), run("replay")
    followed = sum(skill["followed"] for skill in usage["skills"])
    if followed != prompts or replay["prompts"] != prompts:
        raise SystemExit(
            f"The transcripts hold {prompts} prompts, but `usage` counted {followed} and `replay` counted "
            f"{replay['prompts']}. Fix the counts before you trust the times."
        )
    return [megabytes, prompts, *counting, *replaying]


if __name__ == "__main__":
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for size in map(int, sys.argv[1:] or [250, 1000]):
        with tempfile.TemporaryDirectory() as folder:
            print(f"| {' | '.join(map(str, measure(size, Path(folder).resolve())))} |", flush=True)
