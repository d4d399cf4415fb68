"""Time the build, a search and the hook on generated libraries, beside a plain rank-bm25 hook.

Usage: python benchmarks/speed.py [SIZE]...   (Linux or macOS)
"""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import baseline_hook
from generated import Skill, write_library

from skillstack.hosts.registry import HOSTS
from skillstack.setup import hooks, probe

BASELINE_UP_TO = 5000  # With more skills, the baseline hook takes longer than a host waits.
COLUMNS = (
    "skills",
    "build s",
    "refresh s",
    "one edit s",
    "search s",
    "peak MB",
    "bare ms",
    "hook ms",
    "right",
    "rank-bm25 ms",
    "right",
)


def measure(size: int, home: Path) -> list[object]:
    """Return the table's row for a library of this size."""
    root, project = home / ".claude" / "skills", home / "project"
    project.mkdir()
    sample = write_library(root, size)[:: max(1, size // 40)]
    environment = {"HOME": str(home), "PATH": os.defpath}

    def seconds(*arguments: str) -> str:
        """Run a skillstack command, and return how many seconds it took."""
        started = time.perf_counter()
        command = [sys.executable, "-m", "skillstack", *arguments]
        subprocess.run(command, cwd=project, env=environment, check=True, stdout=subprocess.DEVNULL)
        return f"{time.perf_counter() - started:.2f}"

    def prompts(argv: list[str], skills: list[Skill]) -> list[str]:
        """Send each skill's prompt to a hook. Return the median milliseconds and how many hints were right."""
        replies = [probe.send(HOSTS["claude"].spec, argv, project, skill.prompt, environment) for skill in skills]
        right = sum(f"{skill.name}:" in reply.hint for skill, reply in zip(skills, replies, strict=True))
        return [f"{1000 * statistics.median(reply.seconds for reply in replies):.0f}", f"{right}/{len(skills)}"]

    row: list[object] = [size, seconds("index", "build"), seconds("index", "build")]
    with (root / sample[0].name / "SKILL.md").open("a") as edited:
        edited.write("\nOne more line.\n")
    row += [seconds("index", "build"), seconds("search", sample[0].prompt)]
    row.append(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> (20 if sys.platform == "darwin" else 10))
    seconds("route", "--host", "claude", sample[0].prompt)
    bare_milliseconds, _ = prompts([sys.executable, "-c", "pass"], sample)
    row.append(bare_milliseconds)
    row += prompts(hooks.hook_argv(HOSTS["claude"]), sample)
    if size > BASELINE_UP_TO:
        return [*row, "", ""]
    baseline_hook.prepare(root, home / "tokens.json")
    return row + prompts([sys.executable, baseline_hook.__file__, str(home / "tokens.json")], sample[:8])


if __name__ == "__main__":
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|")
    for size in sorted(map(int, sys.argv[1:] or [500, 4000])):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            print(f"| {' | '.join(map(str, measure(size, Path(folder).resolve())))} |", flush=True)
