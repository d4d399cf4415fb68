"""Fuzz one of our parsers with atheris (`pip install atheris`). Any traceback, slow input or broken rule stops it.

    python tools/fuzz.py frontmatter -max_total_time=600

The flags after the parser's name are libFuzzer's.
"""

import json
import os
import resource
import sqlite3
import sys
import tempfile
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["skillstack"]):
    from skillstack.errors import SkillstackError
    from skillstack.files import commented_json
    from skillstack.hosts.registry import HOSTS
    from skillstack.hosts.transcripts import LineTranscripts, Transcript
    from skillstack.index import frontmatter
    from skillstack.index.technologies import manifests
    from skillstack.language import wording
    from skillstack.routing.prompt import pasted, request
    from skillstack.usage.tally import moment

    READERS = [host.transcripts for host in HOSTS.values() if host.transcripts]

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
    """Give the input to each host's reader: as lines, as one JSON object, and as the parts in a database."""
    as_files = [FOLDER / "session.jsonl", FOLDER / "session.json"]
    for path in as_files:
        path.write_bytes(data)
    as_database = Transcript(session_database(data), 0, 0, session="s")
    for reader in READERS:
        transcripts = map(Transcript.of_file, as_files) if isinstance(reader, LineTranscripts) else [as_database]
        for transcript in transcripts:
            os.path.realpath(reader.folder_of(transcript))
            for exchange in reader.read(transcript, Counter()):
                moment(exchange.time)
                repr(exchange.uses).encode()


def session_database(data: bytes) -> Path:
    """Write a database with a user's message and the model's answer. Each has the input's lines as its parts."""
    with closing(sqlite3.connect(":memory:")) as database, database:
        database.executescript("""
            CREATE TABLE session AS SELECT 's' AS id, NULL AS parent_id;
            CREATE TABLE message (id, session_id, time_created, data);
            INSERT INTO message VALUES (1, 's', 1, '{"role":"user"}'), (2, 's', 2, '{"role":"assistant"}');
            CREATE TABLE part (id INTEGER PRIMARY KEY, message_id, data);
        """)
        parts = [(message, line) for message in (1, 2) for line in data.split(b"\n")]
        database.executemany("INSERT INTO part VALUES (NULL, ?, ?)", parts)
        path = FOLDER / "sessions.db"
        path.write_bytes(database.serialize())
    return path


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
        b'{"type":"event_msg","payload":{"type":"user_message","message":"a"}}\n{"type":"response_item","payload":'
        b'{"type":"function_call","arguments":"{\\"cmd\\":\\"cd a && cat SKILL.md\\"}"}}\n',
        b'{"projectHash":"a","messages":[{"type":"user","content":"/a b"}]}',
        b'{"type":"user","content":[{"text":"a"},{"text":"<hook_context>b"}]}\n'
        b'{"type":"gemini","toolCalls":[{"name":"activate_skill","args":{"name":"a"},"status":"success"}]}\n',
        b'{"type":"user","message":{"parts":[{"text":"Base directory for this skill: /a"}]}}\n{"type":"assistant",'
        b'"message":{"parts":[{"functionCall":{"name":"read_file","args":{"file_path":"SKILL.md"}}}]}}\n',
        b'{"type":"session.start","data":{"context":{"cwd":"/a"}}}\n{"type":"user.message","data":{"content":"a"}}\n'
        b'{"type":"skill.invoked","data":{"name":"a"}}\n{"type":"tool.execution_start","data":{"arguments":"SKILL.md"}}',
        b'{"type":"session","cwd":"/a"}\n{"type":"message","message":{"role":"user","content":"a"}}\n{"type":"message",'
        b'"message":{"role":"assistant","content":[{"type":"toolCall","name":"read","arguments":{"path":"SKILL.md"}}]}}',
        b'{"type":"text","text":"a"}\n{"tool":"skill","state":{"status":"completed","input":{"name":"a"}}}\n',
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
