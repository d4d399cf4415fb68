"""Time `usage` and `replay` on generated transcripts, by default half Claude Code's and half Codex's.

Usage: python benchmarks/transcripts.py [--distinct] [--host NAME] [MEGABYTES]...   (Linux or macOS)

There are 100 prompts, which repeat. With --distinct no two are the same, so `replay` can reuse no decision.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from generated import write_library
from generated_transcripts import Claude, Codex
from later_transcripts import LATER

TURNS = 20
# The sizes of a turn's tool outputs, in lines: mostly short, as in real work.
OUTPUT_LINES = (2, 2, 5, 5, 10, 10, 20, 40, 80, 400)
WRITERS = {writer.__name__.lower(): writer for writer in (Claude, Codex, *LATER)}
COLUMNS = ("MB", "prompts", "usage s", "peak MB", "replay s", "peak MB")


def measure(megabytes: int, home: Path, writers: list[type], is_distinct: bool) -> list[object]:
    """Return the table's row for transcripts of this total size."""
    root, project, choose = home / ".agents" / "skills", home / "project", random.Random(0)
    project.mkdir()
    skills = write_library(root, 500, body_words=90)
    (home / ".claude").mkdir()
    (home / ".claude" / "skills").symlink_to(root)
    sizes, prompts = {}, 0
    while sum(sizes.values()) < megabytes * 1_000_000:
        talk = choose.choice(writers)(home, project, choose.uniform(0, 30))
        for skill in choose.sample(skills[:100], TURNS):
            prompt = f"{skill.prompt} {choose.randrange(10**9)}" if is_distinct else skill.prompt
            path = root / skill.name / "SKILL.md"
            if type(talk) in LATER:
                talk.prompt(prompt, hint=path)
            else:
                talk.prompt(prompt)
                talk.hint(path)
            talk.load(path)
            for lines in OUTPUT_LINES * 2:
                talk.work('    result = compute("some input", limit=10)  # A line of code\n' * lines)
        sizes[talk.path] = talk.path.stat().st_size
        prompts += TURNS

    def run(*arguments: str) -> tuple[dict, list[object]]:
        """Run a skillstack command. Return its JSON output, and its CPU seconds and peak megabytes."""
        environment = {"HOME": str(home), "PATH": os.defpath}
        command = [sys.executable, "-m", "skillstack", *arguments, "--json"]
        with subprocess.Popen(command, cwd=project, env=environment, stdout=subprocess.PIPE) as child:
            result = json.load(child.stdout)
            used = os.wait4(child.pid, 0)[2]
        peak = used.ru_maxrss >> (20 if sys.platform == "darwin" else 10)
        return result, [f"{used.ru_utime + used.ru_stime:.1f}", peak]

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
    parser = argparse.ArgumentParser()
    parser.add_argument("megabytes", nargs="*", type=int, default=[250, 1000])
    parser.add_argument("--distinct", action="store_true")
    parser.add_argument("--host", choices=WRITERS)
    given = parser.parse_args()
    chosen = [WRITERS[given.host]] if given.host else [Claude, Codex]
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for size in given.megabytes:
        with tempfile.TemporaryDirectory() as folder:
            row = measure(size, Path(folder).resolve(), chosen, given.distinct)
            print(f"| {' | '.join(map(str, row))} |", flush=True)
