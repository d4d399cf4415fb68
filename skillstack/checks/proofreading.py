"""The close reading of one skill, which finds dead links to its files and misspelt keys."""

import difflib
import os
import re
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from skillstack.index import frontmatter
from skillstack.index.skill import Issue, Record

# These are the keys of the Agent Skills specification, followed by those that a host or skillstack reads.
KNOWN_KEYS = frozenset(
    """
    name description license compatibility metadata allowed-tools
    when_to_use when-to-use disable-model-invocation user-invocable argument-hint arguments model effort context
    agent hooks paths shell version tags keywords triggers negative_triggers negative-triggers platforms
    """.split()
)
_FENCE = re.compile(r"^\s*+(`{3,}+|~{3,}+)([^`]*+)$")
_CODE_SPAN = re.compile(r"`[^`]*`")
_LINK = re.compile(r"\]\((?:<([^<>]{1,300})>|([^\s()]{1,300})(?=[ )]))|^\[[^\]^]+\]: +(\S+\.\w+)$")
_USUAL_PATH = re.compile(r"(?<![\w/.}-])(?:\./)?((?:references|scripts|assets)/[\w./-]+\.\w+)(?![\w/*{<-])")
_NOT_A_FILE = re.compile(r"^[\w+.-]+:|^[/~]|^www\.|[{}$*<>\0]|\.\.\.")  # An address, a full path or a placeholder.


def meant_key(key: str) -> str | None:
    """Return the known key that an unknown key is a misspelling of, or None."""
    if key in KNOWN_KEYS:
        return None
    close = difflib.get_close_matches(key.lower(), sorted(KNOWN_KEYS), n=1, cutoff=0.75)
    # A key that is much longer or shorter is another word, such as `author-version`.
    return close[0] if close and abs(len(close[0]) - len(key)) <= 2 else None


def issues(record: Record) -> Iterator[Issue]:
    """Yield an issue for each misspelt key, and for each file that the skill refers to but does not have."""
    for key in record.frontmatter_keys:
        meant = meant_key(key)
        if meant and meant not in record.frontmatter_keys:
            yield Issue("misspelt_key", f"No agent reads the key `{key}`.", f"Did you mean `{meant}`?")
    body = frontmatter.read_body(record)
    folders = {os.path.dirname(record.path), os.path.dirname(record.real_path)}
    for target in dict.fromkeys(_targets(body, record.real_folder)):
        if not any(os.path.exists(os.path.join(folder, target)) for folder in folders):
            yield Issue("dead_link", f"It refers to {target}, which is missing.", "Add the file, or fix the link.")


def _targets(body: str, folder: Path) -> Iterator[str]:
    """Yield the paths inside the skill's folder that the body refers to."""
    for line, is_code in _lines(body):
        for path in _USUAL_PATH.findall(line):
            # Without such a folder in the skill, `scripts/build.sh` is likely a file of the user's project.
            top = path.partition("/")[0]
            if os.path.isdir(folder / top) or (top == "references" and not is_code):
                yield os.path.normpath(path)
        if is_code:
            continue
        for link in _LINK.finditer(_CODE_SPAN.sub("", line)):
            written = unquote(re.split("[#?]", link[1] or link[2] or link[3])[0])
            target = os.path.normpath(written)
            looks_like_a_path = "." in written or "/" in written
            if looks_like_a_path and not _NOT_A_FILE.search(written) and not target.startswith(".."):
                yield target


def _lines(body: str) -> Iterator[tuple[str, bool]]:
    """Yield each line, and whether it is in a block of code."""
    opening = ""
    for line in body.split("\n"):
        fence = _FENCE.match(line)
        if fence and not opening:
            opening = fence[1]
        elif fence and fence[1].startswith(opening) and not fence[2].strip():
            opening = ""
        else:
            yield line, bool(opening)
