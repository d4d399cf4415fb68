"""Fuzz one of our parsers with atheris (`pip install atheris`). Any traceback, slow input or broken rule stops it.

    python tools/fuzz.py frontmatter -max_total_time=600

The flags after the parser's name are libFuzzer's.
"""

import json
import resource
import sys
import tempfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["skillstack"]):
    from skillstack.errors import SkillstackError
    from skillstack.files import commented_json
    from skillstack.hosts.claude import transcripts as _claude  # noqa: F401
    from skillstack.hosts.codex import transcripts as _codex  # noqa: F401
    from skillstack.hosts.registry import HOSTS
    from skillstack.index import frontmatter
    from skillstack.index.technologies import manifests
    from skillstack.language import wording
    from skillstack.routing.prompt import pasted, request
    from skillstack.usage.tally import moment

MEMORY_BYTES = 1_500_000_000
MANIFESTS = (
    "package.json pyproject.toml requirements.txt go.mod Gemfile pom.xml build.gradle libs.versions.toml a.csproj "
    "pubspec.yaml mix.exs"
).split()
SCRATCH = tempfile.TemporaryDirectory()
FOLDER = Path(SCRATCH.name)


def fuzz_commented_json(data: bytes) -> None:
    """Check that editing one document into another keeps every comment. A `|` separates the two."""
    old, _, new = data.decode(errors="replace").partition("|")
    try:
        before, wanted = (json.loads(commented_json.plain(text), object_pairs_hook=unique) for text in (old, new))
    except (ValueError, RecursionError):
        return
    if not isinstance(before, dict) or not isinstance(wanted, dict) or "NaN" in old + new:
        return
    result = commented_json.patched(old, wanted, "  ")
    assert json.loads(commented_json.plain(result)) == wanted
    assert not comments(old) - comments(result)


def unique(pairs: list[tuple[str, object]]) -> dict[str, object]:
    """Return the pairs as a dict. Raise ValueError for a repeated key, as skillstack refuses to edit such a file."""
    if len(dict(pairs)) < len(pairs):
        raise ValueError("a key is repeated")
    return dict(pairs)


def comments(text: str) -> Counter[str]:
    """Count the characters in the text's comments, apart from white space."""
    blanked = commented_json.without_comments(text)
    return Counter(own for own, blank in zip(text, blanked, strict=True) if own != blank and not own.isspace())


def fuzz_frontmatter(data: bytes) -> None:
    for value in frontmatter.split(data, Path("SKILL.md")).fields.values():
        frontmatter.phrases_of(value)


def fuzz_pasted(data: bytes) -> None:
    text = data.decode(errors="replace")
    wording.spoken(pasted.typed_text(text))
    request.request_terms(text)
    request.failure_terms(text)


def fuzz_manifests(data: bytes) -> None:
    """Read the input as a manifest. Its first byte chooses the file's name."""
    choice = data[0] if data else 0
    path = FOLDER / MANIFESTS[choice % len(MANIFESTS)]
    path.write_bytes(data[1:])
    manifests.packages(path, FOLDER)


def fuzz_transcripts(data: bytes) -> None:
    path = FOLDER / "session.jsonl"
    path.write_bytes(data)
    for reader in filter(None, (host.transcripts for host in HOSTS.values())):
        for exchange in reader.read(path, Counter()):
            moment(exchange.time)
            repr(exchange.uses).encode()


SEEDS = {
    "commented_json": [
        b'// a\n{"h": {/* b */ "x": [1, // c\n {"y": 2},], "z": {}}, "k": "//"}|{"h": {"x": [3]}, "n": [{}]}'
    ],
    "frontmatter": [
        b'---\nname: a\ndescription: b: c # d\ntags: [x, &y "z", *y]\nmetadata:\n  k: >\n    v\n---\n# Body'
    ],
    "pasted": [
        b'fix "it" in a/b.py\n```\nx\n```\n<log>y</log> <!-- z -->\nTraceback (most\n  at f (a.js:1)\nKeyError: 1'
    ],
    "manifests": [
        b'\x00{"dependencies": {"a": {"package": "b"}}}',
        b"\x01[project]\ndependencies = [\"a[b]>=1; os_name == 'x'\"]",
        b"\x02-r a.txt\nb==1 # c",
        b"\x03require (\n a/b v1 // indirect\n)",
        b'\x05<?xml version="1.0" encoding="utf-8"?><p><dependency><groupId>a</groupId></dependency></p>',
        b'\x07[libraries]\na = {module = "b:c"}',
        b"\x09dependencies:\n  a: {b: [c]}",
    ],
    "transcripts": [
        b'{"type":"user","cwd":"/a","timestamp":"2026-01-01T00:00:00Z","message":{"content":"<command-name>/a\\u0000"}}\n'
        b'{"type":"assistant","message":{"content":[{"type":"tool_use","input":{"command":"cat ~a/SKILL.md"}}]}}\n',
        b'{"type":"session_meta","payload":{"cwd":"/a"}}\n{"type":"event_msg","payload":{"turn_id":"t","item":'
        b'{"type":"CommandExecution","parsed_cmd":[{"type":"read","path":"~\\ud800/SKILL.md"}]}}}\n',
    ],
}


def main() -> None:
    name, *flags = sys.argv[1:]
    target, corpus = globals()[f"fuzz_{name}"], FOLDER / "corpus"
    corpus.mkdir()
    for number, seed in enumerate(SEEDS[name]):
        (corpus / str(number)).write_bytes(seed)

    def run_one(data: bytes) -> None:
        with suppress(SkillstackError):
            target(data)

    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    atheris.Setup([sys.argv[0], "-timeout=3", "-max_len=20000", *flags, str(corpus)], run_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
