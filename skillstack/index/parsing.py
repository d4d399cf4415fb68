"""The parser that makes a skill's record and searchable text. A problem is recorded as an issue, never raised."""

import hashlib
import os
import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.files import Json, safe_yaml, table, untrusted
from skillstack.host_specs import SPECS
from skillstack.index import calibration, corpus, frontmatter, skill_text
from skillstack.index.discovery import CORPUS, POLICY_FILE, SKILL_SPEC, Found
from skillstack.index.document import Document
from skillstack.index.frontmatter import Markdown, phrases_of, text_of
from skillstack.index.skill import Record, spellings
from skillstack.index.term_counts import TermCounts
from skillstack.index.traits import Traits
from skillstack.language import kinds
from skillstack.language.tokens import terms

NAME_CHARS = 64
COMPATIBILITY_CHARS = 500
STUB_CHARS = 500  # Unrelated skills may share a shorter body, such as one that only points to the skill's other files.


@dataclass
class ParsedSkill:
    """Everything that was read from one skill's files."""

    record: Record
    listing: Json  # The parts of the exported record that nothing else reads.
    document: Document
    traits: Traits


def read_skill(found: Found, overlays: corpus.Overlays) -> ParsedSkill:
    """Read and parse a skill's file, its side files and its corpus."""
    record = Record(found.root, found.path, found.real_path, found.folder, found.folder, found.plugin)
    markdown = _read_file(found, record)
    _describe(record, markdown)
    _measure_body(record, markdown.body)
    policy = _side_yaml(found, POLICY_FILE, markdown)
    spec = _side_yaml(found, SKILL_SPEC, markdown)
    record.manual_in_policy = safe_yaml.flag(table(policy, "policy").get("allow_implicit_invocation")) is False
    record.has_skill_spec = bool(spec)
    record.is_found_late = found.is_found_late

    record.tags = _authored(markdown, "tags", "keywords") + phrases_of(table(spec, "activation").get("keywords"))
    triggers = _authored(markdown, "triggers")
    refusals = _authored(markdown, "negative_triggers", "negative-triggers")
    summaries = [table(markdown.fields, "metadata").get("short-description"), table(spec, "activation").get("summary")]
    stated = " ".join([record.description, record.when_to_use])
    described = skill_text.without_disclaimers(stated)
    record.has_boundary = bool(refusals) or described != stated
    claims = " ".join([described, *map(text_of, summaries), *record.tags, *triggers])
    record.references = skill_text.typed_references(markdown.body)

    names = list(dict.fromkeys([record.name, record.folder]))
    fields = skill_text.fields(names, claims, markdown.body)
    counts = Counter(fields["body"].split())
    traits = Traits(record.name, described, markdown.body, counts, record.folder)
    signals: Json = traits.signals() | {
        "triggers": list(map(terms, triggers)),
        "negative_triggers": list(map(terms, refusals)),
    }
    record.technologies = traits.technologies
    record.kinds = signals["fits"]
    labels = [kinds.all_kinds()[kind].label for kind in record.kinds]
    examples = _read_corpus(found, record, overlays, markdown)
    record.issues = [*found.issues, *markdown.issues]
    headings = skill_text.headings(markdown.body)
    listing = {
        "aliases": skill_text.aliases(names, labels + record.tags + triggers, claims, counts),
        "capability_terms": skill_text.capability_terms(" ".join([record.name, described, *headings])),
        "headings": headings,
    }
    identity = ascii([record.fingerprint or found.path, names, claims, examples])
    key = hashlib.sha256(identity.encode()).hexdigest()
    nonempty_signals = {name: value for name, value in signals.items() if value}
    document = Document(key, fields, nonempty_signals, examples, {"body": TermCounts.of(counts)})
    return ParsedSkill(record, listing, document, traits)


def text_document(name: str, description: str, body: str) -> Document:
    """Return a document for a skill that is given as text and has no file."""
    described = skill_text.without_disclaimers(description)
    fields = skill_text.fields([name], described, body)
    return Document(name, fields, Traits(name, described, body, Counter(fields["body"].split())).signals())


def _read_file(found: Found, record: Record) -> Markdown:
    """Return the skill's parsed Markdown, and set the record's modification time and fingerprint."""
    markdown = Markdown()
    if any(issue.code in ("broken_link", "unreadable") for issue in found.issues):
        return markdown
    try:
        untrusted.require_readable(found.path, found.root.repository)
        data = files.read_bytes(Path(found.path), limits.FILE_BYTES)
        record.mtime = os.path.getmtime(found.path)
    except SkillstackError as error:
        markdown.note_error(error)
        return markdown
    except OSError:
        return markdown  # The file was just deleted. The next refresh drops it.
    record.fingerprint = hashlib.sha256(data).hexdigest()
    markdown = frontmatter.split(data, Path(found.path))
    if found.root.layout == "commands":  # A command needs no frontmatter.
        markdown.issues = [issue for issue in markdown.issues if issue.code != "no_frontmatter"]
    else:
        _check_fields(markdown, found.folder)
    return markdown


def _check_fields(markdown: Markdown, folder: str) -> None:
    """Record an issue for each problem with the name, the description or `compatibility`."""
    if any(issue.code in ("no_frontmatter", "utf16") for issue in markdown.issues):
        return
    name, description = text_of(markdown.fields.get("name")), markdown.fields.get("description")
    if not name:
        markdown.note("missing_name", "The frontmatter has no name.", f"Add `name: {folder}`.")
    elif len(name) > NAME_CHARS:
        markdown.note("name_too_long", f"The name has {len(name)} characters.", f"Keep it to {NAME_CHARS}.")
    elif name != folder:
        markdown.note("name_mismatch", f"The name {name!r} differs from the folder {folder!r}.", "Make them equal.")
    if not isinstance(description, str) or not description.strip():
        markdown.note("missing_description", "The description is missing or not text.", "Say what it does, and when.")
    if len(text_of(markdown.fields.get("compatibility"))) > COMPATIBILITY_CHARS:
        markdown.note("compatibility_too_long", "`compatibility` is too long.", f"Keep it to {COMPATIBILITY_CHARS}.")


def _describe(record: Record, markdown: Markdown) -> None:
    """Fill in the record from the frontmatter. Without a description, use the first line of the body."""
    fields = markdown.fields
    first_line = next((line for line in markdown.body.split("\n", 50) if line.strip("# -\t")), "")
    if record.root.layout == "commands":
        record.stated_name = text_of(fields.get("name"))
    else:
        record.name = text_of(fields.get("name")) or record.folder
    record.description = text_of(fields.get("description")) or text_of(first_line.lstrip("# ")[:500])
    record.when_to_use = text_of(fields.get("when_to_use") or fields.get("when-to-use"))
    record.manual_in_frontmatter = bool(safe_yaml.flag(fields.get("disable-model-invocation")))
    noted = table(fields, "metadata").items()
    record.github = {
        key.removeprefix("github-"): text_of(value) for key, value in noted if str(key).startswith("github-")
    }
    record.needs_paths = bool(fields.get("paths"))
    record.frontmatter_keys = list(map(str, fields))
    record.platforms = [host for host in SPECS if re.search(rf"\b{host}", text_of(fields.get("platforms")).lower())]


def _measure_body(record: Record, body: str) -> None:
    """Set the body's length and fingerprint. The fingerprint ignores spacing, and the title, which holds the name."""
    words, title = body.split(), re.match(r"\s*# .*", body)
    record.body_words = len(words)
    untitled = " ".join(words[len(title[0].split()) :] if title else words)
    if len(untitled) >= STUB_CHARS:
        record.body_fingerprint = hashlib.sha256(untitled.encode(errors="replace")).hexdigest()[:16]


def _authored(markdown: Markdown, *keys: str) -> list[str]:
    """Return the phrases under these keys, from every part of the frontmatter where authors put them."""
    metadata = table(markdown.fields, "metadata")
    places = (markdown.fields, metadata, table(metadata, "routing"), table(metadata, "hermes"))
    return list(dict.fromkeys(phrase for place in places for key in keys for phrase in phrases_of(place.get(key))))


def _side_file(found: Found, name: str, markdown: Markdown) -> Path | None:
    """Return the path of a file beside the skill, or None if it is missing or must not be read."""
    for path in found.side_files:
        if path.endswith(name) and os.path.exists(path):
            try:
                untrusted.require_readable(path, found.root.repository)
                return Path(path)
            except SkillstackError as error:
                markdown.note("side_file_ignored", error.message, error.fix)
    return None


def _side_yaml(found: Found, name: str, markdown: Markdown) -> Any:
    """Return the content of a YAML file beside the skill, or None if it is missing or invalid."""
    path = _side_file(found, name, markdown)
    if not path:
        return None
    try:
        return safe_yaml.load(files.read_text(path, limits.FILE_BYTES), path)
    except SkillstackError as error:
        markdown.note("side_file_ignored", error.message, error.fix)
        return None


def _read_corpus(found: Found, record: Record, overlays: corpus.Overlays, markdown: Markdown) -> Json | None:
    """Return the calibrated corpus from the skill's own folder, or else from an overlay, or None."""
    names = spellings(record.name, record.folder, record.plugin)
    for path, is_overlay in ((_side_file(found, CORPUS, markdown), False), (overlays.path_for(names), True)):
        if path:
            try:
                return calibration.calibrated(corpus.read(path, names), is_overlay)
            except SkillstackError as error:
                markdown.note("corpus_ignored", error.message, error.fix)
    return None
