"""One fact about what a skill can do, and the kinds of facts."""

from dataclasses import dataclass

from skillstack.files import credentials

# The kinds of facts with their titles, in the order in which they are shown.
KINDS = {
    "load_command": "Commands that run when it loads",
    "hook": "Hooks",
    "allowed_tools": "Tools that it pre-approves",
    "piped_download": "Downloads piped to a shell",
    "invisible_characters": "Invisible characters",
    "credential_path": "Paths of credentials that it names",
    "script": "Scripts",
    "binary": "Binary files",
    "not_read": "Not read",
}
QUOTED_CHARS = 300


@dataclass(frozen=True)
class Fact:
    """A fact about one line of a file, or about the whole file if `line` is None."""

    kind: str
    file: str  # The path is relative to the skill's folder.
    line: int | None = None
    text: str = ""


def quoted(text: str) -> str:
    """Return a skill's own text as one short line, with no credential and no control character."""
    words = " ".join(text.split())
    # Mask more than is shown, because a key that is cut in two is no longer recognised.
    line = credentials.masked(words[: 4 * QUOTED_CHARS])
    if len(line) > QUOTED_CHARS or len(words) > 4 * QUOTED_CHARS:
        line = line[: QUOTED_CHARS - 1] + "…"
    return "".join(character if character.isprintable() else "\ufffd" for character in line)
