"""A project's technologies, from its manifests and its file types."""

import os
import re
from collections import Counter, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import translate
from pathlib import Path

from skillstack import kinds
from skillstack.stack import manifests

MAX_FOLDERS = 1500
MAX_FILES = 20_000
MAX_MANIFESTS = 60
LANGUAGE_SHARE = 0.05  # A stray script does not make its language the project's.
_NOT_ITS_OWN = frozenset(
    "node_modules vendor third_party target dist build out __pycache__ site-packages testdata fixtures".split()
)


@dataclass
class Stack:
    technologies: dict[str, str] = field(default_factory=dict)  # Each with how we know, the main ones first.
    manifests: list[str] = field(default_factory=list)


def read_stack(folder: Path) -> Stack:
    from identify.identify import tags_from_filename

    known = kinds.technologies()
    paths = list(_files(folder))
    tags = Counter(tag for path in paths for tag in tags_from_filename(path))
    counts = Counter({name: sum(tags[tag] for tag in technology.tags) for name, technology in known.items()})
    stack = Stack()
    for name, number in counts.most_common():
        if number and (not known[name].is_language or number >= LANGUAGE_SHARE * counts.total()):
            stack.technologies[name] = f"the project has {number:,} {name} file{'s' * (number > 1)}"
    names = dict.fromkeys(os.path.basename(path).lower() for path in paths)
    for name, technology in known.items():
        if file := _first_like(technology.files, names):
            stack.technologies.setdefault(name, f"the project has {file}")
    stack.manifests = [path for path in paths if manifests.language_of(Path(path))][:MAX_MANIFESTS]
    for path in map(Path, stack.manifests):
        shown, packages = path.relative_to(folder).as_posix(), dict.fromkeys(manifests.packages(path, folder))
        stack.technologies.setdefault(str(manifests.language_of(path)), f"the project has {shown}")
        for name, technology in known.items():
            if package := _first_like(technology.packages, packages):
                stack.technologies.setdefault(name, f"{shown} lists {package}")
    for name in kinds.with_foundations(stack.technologies):
        if below := known[name].uses:
            stack.technologies.setdefault(below, stack.technologies[name])
    return stack


def _first_like(patterns: list[str], names: dict[str, None]) -> str | None:
    return next(filter(re.compile("|".join(map(translate, patterns))).match, names), None) if patterns else None


def _files(top: Path) -> Iterator[str]:
    """The shallowest first, through no link."""
    waiting, folders, seen = deque([str(top)]), 0, 0
    while waiting and folders < MAX_FOLDERS and seen < MAX_FILES:
        folders += 1
        with suppress(OSError), os.scandir(waiting.popleft()) as listing:
            entries = sorted((entry for entry in listing if entry.name[0] != "."), key=lambda entry: entry.name)
            if any(entry.name == "pyvenv.cfg" for entry in entries):
                continue
            for number, entry in enumerate(entries):
                if entry.is_dir(follow_symlinks=False):
                    if entry.name not in _NOT_ITS_OWN:
                        waiting.append(entry.path)
                elif number < MAX_FILES // 10 or manifests.language_of(Path(entry.path)):
                    seen += 1
                    yield entry.path
