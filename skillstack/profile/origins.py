"""The origins of skills. A profile is committed, so an origin never holds a local path or a credential."""

import re
from dataclasses import asdict, dataclass, fields
from urllib.parse import urlsplit

from skillstack.files import Json, table

KEY = "origins"
_SCHEMES = ("http", "https", "git", "ssh")
_ADDRESS_CHARS = 500
_HOST = r"(?!localhost|127\.)[A-Za-z0-9][A-Za-z0-9.-]*"
_USER = r"\w[\w.-]*"
_PATH = r"[\w./+~%-]*"
_REPOSITORY = r"\w[\w.-]*/[\w.-]*\w"
_WORD = r"(?!.*\.\.)[\w.][\w .@+#/-]{0,200}"


@dataclass(frozen=True)
class Origin:
    """The installer and the source that a skill came from."""

    installer: str  # This is "skills", "gh", "git", or a host's name followed by "-plugin".
    source: str = ""  # This is owner/repository on GitHub, or an address.
    ref: str = ""
    path: str = ""  # This is the skill's folder in the source.
    skill: str = ""  # This is the skill's name in the source.
    plugin: str = ""  # This has the form plugin@marketplace.
    upstream: str = ""  # This is where the marketplace gets the plugin.

    @classmethod
    def checked(cls, given: object) -> "Origin | None":
        """Return an origin made from the safe values in `given`, or None if they are not enough.

        The values come from lock files, frontmatter and profiles, which anyone may have written.
        """
        clean = {}
        for field in fields(cls):
            value = table(given).get(field.name)
            if not isinstance(value, str):
                continue
            if field.name in ("source", "upstream"):
                clean[field.name] = public_address(value)
            elif is_skill_name(value) if field.name == "skill" else is_plain(value):
                clean[field.name] = value
        if clean.get("installer") and (clean.get("source") or clean.get("plugin")):
            return cls(**clean)
        return None

    def to_json(self) -> Json:
        return {key: value for key, value in asdict(self).items() if value}

    def is_same_source(self, other: "Origin") -> bool:
        """Return True if both origins name the same repository. If either has no source, compare their plugins."""
        if self.source and other.source:
            return not self._sources.isdisjoint(other._sources)
        return self.plugin == other.plugin

    @property
    def _sources(self) -> set[str]:
        """Return the source and the upstream in a form that is the same for HTTPS, SSH and short addresses."""
        bare = (
            re.sub(r"^(\w+://)?([\w.-]+@)?|\.git/?$|/$", "", address.lower())
            for address in (self.source, self.upstream)
        )
        return {address.replace(":", "/").removeprefix("github.com/") for address in bare if address}

    def __str__(self) -> str:
        name = self.source or self.plugin
        return f"{name} at {self.ref}" if self.ref else name


def is_plain(word: str) -> bool:
    """Return True if a value is a short name or relative path, without `..` or unusual characters."""
    return bool(re.fullmatch(_WORD, word))


def is_skill_name(word: str) -> bool:
    """Return True if a value is plain, apart from the colons that a skill's own name may have, as in `kit:trim`."""
    return is_plain(word.replace(":", "-"))


def public_address(text: str) -> str:
    """Return a repository's address without password, token or query. Return nothing for a local path."""
    if len(text) > _ADDRESS_CHARS or not text.isprintable():
        return ""
    if re.fullmatch(_REPOSITORY, text):
        return text
    is_short_ssh = "://" not in text and "@" in text.partition(":")[0]  # An example is git@host:owner/repository.
    try:
        url = urlsplit("ssh://" + text.replace(":", "/", 1) if is_short_ssh else text)
        host = url.hostname or ""
        port = f":{url.port}" if url.port else ""
    except ValueError:
        return ""
    is_public = url.scheme in _SCHEMES and re.fullmatch(_HOST, host) and re.fullmatch(_PATH, url.path)
    if not is_public or "/-" in url.path:
        return ""
    # Over SSH the user's name is part of the address. Over HTTP it is often a token.
    user = f"{url.username}@" if url.scheme == "ssh" and re.fullmatch(_USER, url.username or "") else ""
    if is_short_ssh:
        return f"{user}{host}:{url.path[1:]}" if user and url.path[1:] else ""
    return f"{url.scheme}://{user}{host}{port}{url.path}"
