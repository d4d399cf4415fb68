"""Where a skill came from. A profile is committed, so an origin never holds a local path or a credential."""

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
    installer: str  # skills, gh, git, or a host's name and "-plugin".
    source: str = ""  # owner/repository on GitHub, or an address.
    ref: str = ""
    path: str = ""  # The skill's folder in the source.
    skill: str = ""  # Its name there.
    plugin: str = ""  # plugin@marketplace
    upstream: str = ""  # Where the marketplace gets the plugin.

    @classmethod
    def checked(cls, given: object) -> "Origin | None":
        """Lock files, frontmatter and profiles are anyone's text. A value that is not plain is dropped."""
        values = {f.name: value for f in fields(cls) if isinstance(value := table(given).get(f.name), str)}
        clean = {
            key: public_address(value) if key in ("source", "upstream") else value
            for key, value in values.items()
            if key in ("source", "upstream") or is_plain(value)
        }
        return cls(**clean) if clean.get("installer") and (clean.get("source") or clean.get("plugin")) else None

    def to_json(self) -> Json:
        return {key: value for key, value in asdict(self).items() if value}

    def is_same_source(self, other: "Origin") -> bool:
        return (
            not self._sources.isdisjoint(other._sources)
            if self.source and other.source
            else self.plugin == other.plugin
        )

    @property
    def _sources(self) -> set[str]:
        bare = (
            re.sub(r"^(\w+://)?([\w.-]+@)?|\.git/?$|/$", "", address.lower())
            for address in (self.source, self.upstream)
        )
        return {address.replace(":", "/").removeprefix("github.com/") for address in bare if address}

    def __str__(self) -> str:
        return (self.source or self.plugin) + (f" at {self.ref}" if self.ref else "")


def is_plain(word: str) -> bool:
    return bool(re.fullmatch(_WORD, word))


def public_address(text: str) -> str:
    """Return a repository's address without password, token or query. Return nothing for a local path."""
    if len(text) > _ADDRESS_CHARS or not text.isprintable():
        return ""
    if re.fullmatch(_REPOSITORY, text):
        return text
    is_short_ssh = "://" not in text and "@" in text.partition(":")[0]  # As in git@host:owner/repository.
    try:
        url = urlsplit("ssh://" + text.replace(":", "/", 1) if is_short_ssh else text)
        host, port = url.hostname or "", f":{url.port}" if url.port else ""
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
