"""A project's technologies, from its manifests and its file types."""

import os
import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from fnmatch import translate
from pathlib import Path

from skillstack.files import matching
from skillstack.index.technologies import manifests, products
from skillstack.language import kinds

MAX_FOLDERS = 1500
MAX_FILES = 20_000
MAX_MANIFESTS = 60
MAX_PARTS = 200  # Only this many folders can have their own stack.
PART_DEPTH = 3  # Deeper folders cannot have their own stack.
LANGUAGE_SHARE = 0.05  # A language needs this share of the files, so that a single script does not count.
_NOT_ITS_OWN = frozenset(
    "node_modules vendor third_party target dist build out __pycache__ site-packages testdata fixtures".split()
)


@dataclass
class Stack:
    """The technologies of a project and of its folders, and the paths that were read."""

    technologies: dict[str, str] = field(default_factory=dict)  # Each has its evidence. The main ones come first.
    parts: dict[str, list[str]] = field(default_factory=dict)  # The folders whose stack differs from their parent's.
    paths: list[str] = field(default_factory=list)  # The folders that were listed, and the manifests.
    main: list[str] = field(default_factory=list)  # The technologies, without those of a language with few files.
    products: set[str] = field(default_factory=set)

    def to_json(self) -> dict[str, object]:
        """Return the parts that routing needs."""
        return {"technologies": self.technologies, "parts": self.parts}


def read_stack(top: Path) -> Stack:
    """Return the stack of the project in the folder `top`."""
    from identify.identify import tags_from_filename

    folders: list[str] = []
    paths = list(map(Path, _files(top, folders)))
    listed = [path for path in paths if manifests.language_of(path)][:MAX_MANIFESTS]
    packages = {path: dict.fromkeys(manifests.packages(path, top)) for path in listed}
    declared = {path: _declared(path, top, packages[path]) for path in listed}
    tags: dict[Path, Counter[str]] = defaultdict(Counter)
    names: dict[Path, dict[str, None]] = defaultdict(dict)
    for path in paths:
        own_tags, parts = tags_from_filename(path.name), path.relative_to(top).parts[:-1]
        for depth in range(min(len(parts), PART_DEPTH) + 1):
            folder = top.joinpath(*parts[:depth])
            tags[folder].update(own_tags)
            names[folder][path.name.lower()] = None

    def technologies_in(folder: Path) -> dict[str, str]:
        found = _by_files(tags[folder], names[folder])
        for path, technologies in declared.items():
            # A manifest further up counts too, if the folder has files in its language.
            is_above = path.parent in folder.parents
            is_inherited = is_above and manifests.language_of(path) in kinds.with_foundations(found)
            if is_inherited or folder in path.parents:
                found |= {name: evidence for name, evidence in technologies.items() if name not in found}
        for name in kinds.with_foundations(found):
            if below := kinds.technologies()[name].uses:
                found.setdefault(below, found[name])
        return found

    stack = Stack(technologies_in(top), paths=[*folders, *map(str, listed)])
    stack.main = _main(list(stack.technologies), list(_by_files(tags[top], names[top])))
    hidden = [path.name for path in matching(top, ".*")]
    stack.products = products.in_use(set(names[top]).union(hidden, *packages.values()))
    stacks = {top: set(stack.technologies)}
    for folder in sorted(tags, key=lambda folder: len(folder.parts))[1:MAX_PARTS]:
        own = technologies_in(folder)
        has_language = any(kinds.technologies()[name].is_language for name in own)
        stacks[folder] = set(own) if has_language else stacks[folder.parent]
        if stacks[folder] != stacks[folder.parent]:
            stack.parts[folder.as_posix()] = list(own)
    return stack


def _main(technologies: list[str], shown_by_files: list[str]) -> list[str]:
    """Return the technologies without the languages that only a manifest shows, and without their frameworks."""
    languages = {name for name in technologies if kinds.technologies()[name].is_language}
    written = languages.intersection(kinds.with_foundations(shown_by_files))
    if not written:
        return technologies
    if "kotlin" in written or "scala" in written:
        written.add("java")  # These languages use Java's frameworks.
    minor = languages - written
    return [name for name in technologies if minor.isdisjoint(kinds.with_foundations([name]))]


def _by_files(tags: Counter[str], names: dict[str, None]) -> dict[str, str]:
    """Return the technologies that these file types and file names show, each with its evidence."""
    known, found = kinds.technologies(), {}
    counts = Counter({name: sum(tags[tag] for tag in technology.tags) for name, technology in known.items()})
    for name, number in counts.most_common():
        if number and (not known[name].is_language or number >= LANGUAGE_SHARE * counts.total()):
            found[name] = f"the project has {number:,} {name} {'file' if number == 1 else 'files'}"
    for name, technology in known.items():
        if file := _first_like(technology.files, names):
            found.setdefault(name, f"the project has {file}")
    return found


def _declared(manifest: Path, top: Path, packages: dict[str, None]) -> dict[str, str]:
    """Return the technologies that one manifest shows, each with its evidence."""
    shown = manifest.relative_to(top).as_posix()
    found = {str(manifests.language_of(manifest)): f"the project has {shown}"}
    for name, technology in kinds.technologies().items():
        if package := _first_like(technology.packages, packages):
            found.setdefault(name, f"{shown} lists {package}")
    return found


def _first_like(patterns: list[str], names: dict[str, None]) -> str | None:
    """Return the first name that matches one of the glob patterns, or None."""
    if not patterns:
        return None
    any_pattern = re.compile("|".join(map(translate, patterns)))
    return next((name for name in names if any_pattern.match(name)), None)


def _files(top: Path, folders: list[str]) -> Iterator[str]:
    """Yield the project's files, the shallowest first, and add each folder to `folders`. No link is followed."""
    waiting, seen = deque([str(top)]), 0
    while waiting and len(folders) < MAX_FOLDERS and seen < MAX_FILES:
        folders.append(waiting.popleft())
        with suppress(OSError), os.scandir(folders[-1]) as listing:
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
