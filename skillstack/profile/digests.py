"""The digests of a skill's files, as a profile stores them for a pin and for a vendored copy."""

import hashlib
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from skillstack import files, limits
from skillstack.files import Json

_WHOLE = re.compile("sha256:[0-9a-f]{64}")
_SHORT_CHARS = 16
_NAME_CHARS = 300


@dataclass(frozen=True)
class Digests:
    """One digest of a whole skill, and a short one of each file, which tells where a change is.

    The names of the files come from a repository. They are compared and shown, and never opened.
    """

    whole: str
    by_file: dict[str, str]
    # These links lead out of the skill. A copy may lack them, as a vendored one does, but may have no others.
    links: frozenset[str] = frozenset()

    @classmethod
    def of(cls, paths: Mapping[str, Path], links: Iterable[str] = ()) -> "Digests":
        """Read the files, which are given by their names within the skill, and return their digests."""
        # macOS and git may spell one accented name in two ways.
        found = sorted((unicodedata.normalize("NFC", name), _digest(path)) for name, path in paths.items())
        listing = b"".join(os.fsencode(f"{digest} {name}\0") for name, digest in found)
        by_file = {printable(name): digest[:_SHORT_CHARS] for name, digest in found}
        return cls(f"sha256:{hashlib.sha256(listing).hexdigest()}", by_file, frozenset(map(printable, links)))

    @classmethod
    def checked(cls, stored: object) -> "Digests | None":
        """Return the digests in a profile's entry, or None if it has none. Names that no file has are dropped."""
        whole = files.table(stored).get("digest")
        if not isinstance(whole, str) or not _WHOLE.fullmatch(whole):
            return None
        listed = files.table(stored, "files")
        by_file = {name: str(digest) for name, digest in listed.items() if _is_within_a_skill(name)}
        links = map(str, files.items(files.table(stored).get("links")))
        return cls(whole, by_file, frozenset(filter(_is_within_a_skill, links)))

    def to_json(self) -> Json:
        stored: Json = {"digest": self.whole, "files": self.by_file}
        if self.links:
            stored["links"] = sorted(self.links)
        return stored

    def matches(self, pin: "Digests") -> bool:
        return self.whole == pin.whole and self.links <= pin.links

    def changes_since(self, earlier: "Digests") -> dict[str, str]:
        """Return "changed", "added" or "removed" for each file that differs, and a remark for each new link."""
        changes = {}
        for name in sorted({*self.by_file, *earlier.by_file}):
            if name not in earlier.by_file:
                changes[name] = "added"
            elif name not in self.by_file:
                changes[name] = "removed"
            elif self.by_file[name] != earlier.by_file[name]:
                changes[name] = "changed"
        return changes | dict.fromkeys(sorted(self.links - earlier.links), "a new link out of the skill")


@dataclass(frozen=True)
class Vendored:
    """What `profile vendor` wrote into one folder."""

    digests: Digests
    plugin: str  # This is the plugin that the original belongs to, or "".
    licences: list[str]  # These files came from the pack around the original, so the original lacks them.

    @classmethod
    def checked(cls, stored: object) -> "Vendored | None":
        digests, entry = Digests.checked(stored), files.table(stored)
        if not digests:
            return None
        return cls(digests, str(entry.get("plugin", "")), list(map(str, files.items(entry.get("licences")))))

    def to_json(self) -> Json:
        more = {"plugin": self.plugin, "licences": self.licences}
        return {key: value for key, value in more.items() if value} | self.digests.to_json()


def with_plain_line_ends(data: bytes) -> bytes:
    """Return text with LF in place of CRLF. Binary data is returned as it is, as git leaves it."""
    return data if b"\0" in data else data.replace(b"\r\n", b"\n")


def _digest(path: Path) -> str:
    return hashlib.sha256(with_plain_line_ends(files.read_bytes(path, limits.PINNED_BYTES))).hexdigest()


def printable(name: str) -> str:
    """Return a file's name as digests list it, with an escape in place of each unprintable character."""
    composed = unicodedata.normalize("NFC", name)
    return "".join(char if char.isprintable() else ascii(char)[1:-1] for char in composed)[:_NAME_CHARS]


def _is_within_a_skill(name: str) -> bool:
    return name == printable(name) and not {"", ".", ".."}.intersection(name.split("/"))


def describe(changes: Mapping[str, str], limit: int = 10) -> str:
    """Return files with a remark on each, such as "SKILL.md (changed), run.sh (added)"."""
    named = [f"{printable(name)} ({remark})" for name, remark in changes.items()]
    more = f" and {len(named) - limit:,} more" if len(named) > limit else ""
    return ", ".join(named[:limit]) + more
