"""Test runs of the hook, which send it a real event as its host would."""

import json
import os
import statistics
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from skillstack import limits
from skillstack.files import Json
from skillstack.host_specs import HostSpec
from skillstack.hosts import hook_events


@dataclass
class Reply:
    """The hook's answer to one event, and the time that it took."""

    hint: str
    error: str
    seconds: float


def send(
    spec: HostSpec,
    argv: list[str],
    cwd: Path,
    prompt: str,
    environment: dict[str, str] | None = None,
    session: str = "",
) -> Reply:
    """Run the hook with a prompt event and return its reply. A failure is returned in `error`, not raised."""
    payload = {"hook_event_name": spec.prompt_event, "cwd": str(cwd), "prompt": prompt}
    event = json.dumps(payload | {"session_id": session, "transcript_path": ""}).encode()
    started = time.perf_counter()
    try:
        done = subprocess.run(
            argv,
            input=event,
            cwd=cwd,
            capture_output=True,
            timeout=limits.HOST_TIMEOUT_SECONDS,
            env=(environment or dict(os.environ)) | {"SKILL_ROUTER_LOG": "off"},
        )
        seconds = time.perf_counter() - started
        hint = hook_events.context_of(json.loads(done.stdout)) if done.stdout else ""
    except (OSError, ValueError, KeyError, TypeError, subprocess.TimeoutExpired) as error:
        return Reply("", f"{type(error).__name__}: {error}", time.perf_counter() - started)
    return Reply(hint, done.stderr.decode(errors="replace").strip()[-300:], seconds)


def percentiles(seconds: list[float]) -> Json:
    """Return the median, the 95th percentile and the maximum, in milliseconds."""
    ordered = sorted(1000 * value for value in seconds) or [0.0]
    figures = {"p50": statistics.median(ordered), "p95": ordered[int(0.95 * len(ordered))], "max": ordered[-1]}
    return {name: round(value, 2) for name, value in figures.items()}


def benchmark(spec: HostSpec, argv: list[str], cwd: Path, prompts: list[str], runs: int) -> Json:
    """Time the hook against a bare interpreter. They take turns, so that a busy machine slows both alike."""
    send(spec, argv, cwd, prompts[0])
    hook, bare = [], []
    for number in range(runs):
        hook.append(send(spec, argv, cwd, prompts[number % len(prompts)]))
        bare.append(send(spec, [argv[0], "-c", "pass"], cwd, ""))
    hook_ms, bare_ms = (percentiles([reply.seconds for reply in replies]) for replies in (hook, bare))
    return {
        "runs": runs,
        "hints": sum(1 for reply in hook if reply.hint),
        "hook_ms": hook_ms,
        "bare_ms": bare_ms,
        "hook_ratio": round(hook_ms["p50"] / bare_ms["p50"], 2),
    }
