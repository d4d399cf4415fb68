"""A forgiving reader of Markdown frontmatter. It reads what it can, and records each problem as an issue."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from skillstack import files, limits
from skillstack.errors import SkillstackError
from skillstack.files import safe_yaml
from skillstack.index.skill import Issue, Record

_FENCE = re.compile(r"^---[ \t]*$", re.MULTILINE)
_KEY = re.compile(r"^([\w-]+)[ \t]*:(?=\s|$)", re.MULTILINE)
_PLAIN_WITH_COMMENT = re.compile(r"^description:[ \t]*[^\s\"'>|].*[ \t]#\S", re.MULTILINE)


@dataclass
class Markdown:
    """A Markdown file's frontmatter fields, its body, and the problems found in it."""

    fields: dict[str, Any] = field(default_factory=dict)
    body: str = ""
    issues: list[Issue] = field(default_factory=list)

    def note(self, code: str, message: str, fix: str) -> None:
        self.issues.append(Issue(code, message, fix))

    def note_error(self, error: SkillstackError) -> None:
        self.note(error.code, error.message, error.fix)


def split(data: bytes, path: Path) -> Markdown:
    """Split a file into frontmatter and body. A problem is recorded as an issue, not raised."""
    document = Markdown()
    if data.startswith(b"\xef\xbb\xbf"):
        document.note("bom", "The file starts with a byte order mark.", "Save it as UTF-8 without a BOM.")
    try:
        text = files.decode(data, path)
    except SkillstackError as error:
        document.note_error(error)
        if error.code != "not_utf8":  # A file with a few invalid bytes is still worth reading.
            return document
        text = data.decode("utf-8-sig", "replace")
    text = document.body = text.replace("\r\n", "\n").replace("\r", "\n")
    opening = _FENCE.match(text, len(text) - len(text.lstrip()))
    if not opening:
        document.note("no_frontmatter", "The file has no frontmatter.", "Start it with ---, name, description, ---.")
        return document
    if opening.start():
        document.note("late_frontmatter", "Line 1 is blank.", "Make --- the first line.")
    closing = _FENCE.search(text, opening.end())
    if closing:
        header, document.body = text[opening.end() : closing.start()], text[closing.end() :]
        if len(header) > limits.FRONTMATTER_CHARS:
            message = f"The frontmatter has {len(header):,} characters; only {limits.FRONTMATTER_CHARS:,} are read."
            document.note("frontmatter_too_long", message, "Move the long values into the body.")
            header = header[: limits.FRONTMATTER_CHARS].rpartition("\n")[0]
    else:
        document.note("unclosed_frontmatter", "The frontmatter never closes.", "End it with a line of ---.")
        header, _, document.body = text[opening.end() :].partition("\n\n")
    _read_fields(document, header[: limits.FRONTMATTER_CHARS], path, text.count("\n", 0, opening.start()) + 1)
    return document


def read_body(record: Record) -> str:
    """Read an indexed skill's body from its file. Return "" if the index could not read it, or was not allowed to."""
    if not record.fingerprint:
        return ""
    path = Path(record.path)
    return split(files.read_bytes(path, limits.FILE_BYTES), path).body


def _read_fields(document: Markdown, header: str, path: Path, first_line: int) -> None:
    """Parse the frontmatter into `document.fields`. `first_line` is its line number in the file."""
    keys = list(_KEY.finditer(header))
    seen = set()
    for key in keys:
        if key[1] in seen:
            line = first_line + header.count("\n", 0, key.start())
            document.note("duplicate_key", f"{path}, line {line}: `{key[1]}` appears twice.", "Keep one.")
            break
        seen.add(key[1])
    if comment := _PLAIN_WITH_COMMENT.search(header):
        line = first_line + header.count("\n", 0, comment.start())
        document.note(
            "description_cut", f"{path}, line {line}: ` #` starts a comment.", "Put the description in double quotes."
        )
    try:
        fields = safe_yaml.load(header, path, first_line)
    except SkillstackError as error:
        fields, only_quotes_missing = _key_by_key(header, keys, path)
        repairable = only_quotes_missing and error.code == "invalid_yaml"
        document.note("unquoted_value" if repairable else error.code, error.message, error.fix)
    if isinstance(fields, dict):
        document.fields = fields


def _key_by_key(header: str, keys: list[re.Match[str]], path: Path) -> tuple[dict[str, Any], bool]:
    """Return the fields, parsed one at a time, and whether missing quotes were the only problem.

    A value that is not valid YAML is taken as plain text.
    """
    fields: dict[str, Any] = {}
    repairable = []
    for key, following in zip(keys, [*keys[1:], None], strict=False):
        end = following.start() if following else len(header)
        try:
            entry = safe_yaml.load(header[key.start() : end], path)
            if not isinstance(entry, dict):
                raise SkillstackError("invalid_yaml", "No space follows the colon.")
            fields.update(entry)
        except SkillstackError as error:
            value = header[key.end() : end].strip()
            fields[key[1]] = re.sub(r"^[>|][+-]?\s", "", value) if error.code == "invalid_yaml" else ""
            repairable.append(_hosts_repair(header[key.start() : end], path))
    return fields, bool(repairable) and all(repairable)


def _hosts_repair(entry: str, path: Path) -> bool:
    """Return True if quoting one-line values makes the entry valid YAML. The hosts make only this repair."""
    quoted = re.sub(r"(?m)^([ \t]*+[\w-]++: ++)(?![\"'>|])(?:[\[{@`].*|.*:(?: .*)?)$", r"\1''", entry)
    try:
        return isinstance(safe_yaml.load(quoted, path), dict)
    except SkillstackError:
        return False


def text_of(value: Any) -> str:
    """Return a string, or the strings in a list, as one line of text."""
    return " ".join(word for item in files.items(value) if isinstance(item, str) for word in item.split())


def phrases_of(value: Any) -> list[str]:
    """Return the phrases in a list, or in a string that separates them by commas, semicolons or line breaks."""
    parts = re.split(r"[,;\n，、]", value) if isinstance(value, str) else files.items(value)
    return [text for part in parts if (text := text_of(part))]
