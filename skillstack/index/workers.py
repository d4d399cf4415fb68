"""Parse skills into the form that a catalog stores, on all cores if there are many."""

import json
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

from skillstack import files
from skillstack.index import names_lexicon
from skillstack.index.corpus import Overlays
from skillstack.index.discovery import Found
from skillstack.index.document import Document
from skillstack.index.outline import Outline
from skillstack.index.skill import spellings

SKILLS_PER_WORKER = 60  # With fewer, starting a process takes longer than it saves.
SKILLS_PER_TASK = 20


class Entry(NamedTuple):
    """All that a catalog stores of one skill. `record` and `export` are JSON."""

    outline: Outline
    record: str
    export: str
    document: Document


@contextmanager
def parsing(skills: list[tuple[Found, str]], overlays: Overlays) -> Iterator[Iterator[Entry]]:
    """Start to parse skills, each given with its stamp. The value of the `with` block gives their entries in order."""
    parse = partial(_entry, overlays)
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    count = min(cores, len(skills) // SKILLS_PER_WORKER)
    if count < 2:
        yield map(parse, skills)
        return
    import multiprocessing
    from concurrent.futures import ProcessPoolExecutor

    names_lexicon.lexicon()  # Forked workers inherit it, so it is compiled only once.
    try:
        context = multiprocessing.get_context("fork" if sys.platform == "linux" else None)
        pool = ProcessPoolExecutor(count, context, initializer=_follow_parent)
        entries = pool.map(parse, skills, chunksize=SKILLS_PER_TASK)
    except (OSError, NotImplementedError):  # An agent's sandbox may forbid shared memory or new processes.
        yield map(parse, skills)
        return
    try:
        yield _even_if_a_worker_dies(entries, parse, skills)
    finally:
        pool.shutdown(cancel_futures=True)


def _even_if_a_worker_dies(
    entries: Iterator[Entry], parse: Callable[[tuple[Found, str]], Entry], skills: list[tuple[Found, str]]
) -> Iterator[Entry]:
    """Yield the workers' entries. If one is killed, as for lack of memory, parse the rest in this process."""
    from concurrent.futures import BrokenExecutor

    done = 0
    try:
        for entry in entries:
            yield entry
            done += 1
    except BrokenExecutor:
        yield from map(parse, skills[done:])


def _follow_parent() -> None:
    """Make this worker end when its parent does, even if the parent is killed. The parent handles Ctrl-C."""
    import multiprocessing

    def end_with_parent() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=end_with_parent, daemon=True).start()


def _entry(overlays: Overlays, skill: tuple[Found, str]) -> Entry:
    """Parse one skill."""
    from skillstack.index.parsing import read_skill

    found, stamp = skill
    parsed = read_skill(found, overlays)
    record, described = parsed.record, parsed.record.describe()
    outline = Outline(
        stamp=stamp,
        overlay_stamp=overlays.stamp_for(spellings(record.name, record.folder, record.plugin)),
        key=parsed.document.key,
        has_corpus=bool(parsed.document.corpus),
        id=described["id"],
        path=record.path,
        real_path=record.real_path,
        name=record.name,
        folder=record.folder,
        plugin=record.plugin,
        has_issues=bool(record.issues),
        references=record.references,
    )
    export = files.to_json(described | parsed.listing, None)
    return Entry(outline, json.dumps(record.to_json()), export, parsed.document)
