"""Where a skill came from. A profile is committed, so an origin never holds a local path or a credential."""

import re
from dataclasses import asdict, dataclass, fields

from skillstack.files import Json, table

KEY = "origins"
_PART = r"[\w.][\w.+~%-]*"
_HOST = r"(?!localhost|127\.)[A-Za-z0-9][A-Za-z0-9.-]*"
_ADDRESSES = (
    rf"(?P<start>https?://|git://|ssh://)(?:(?P<user>[^/]*)@)?(?P<host>{_HOST}(?::\d+)?)(?P<path>(?:/{_PART})*/?)",
    rf"(?P<start>)(?P<user>\w[\w.-]*)@(?P<host>{_HOST}:)(?P<path>{_PART}(?:/{_PART})*)",
)
_REPOSITORY = r"\w[\w.-]*/[\w.-]*\w"
_WORD = r"(?!.*\.\.)[\w.][\w .@+/-]{0,200}"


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
            key: public_address(value) if key in ("source", "upstream") else value * is_plain(value)
            for key, value in values.items()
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
        bare = (re.sub(r"^\w+://|git@|\.git/?$|/$", "", address.lower()) for address in (self.source, self.upstream))
        return {address.replace(":", "/").removeprefix("github.com/") for address in bare if address}

    def __str__(self) -> str:
        return (self.source or self.plugin) + (f" at {self.ref}" if self.ref else "")


def is_plain(word: str) -> bool:
    return bool(re.fullmatch(_WORD, word))


def public_address(text: str) -> str:
    """Without user, password or query. Nothing for a local path, or for what is no address."""
    if re.fullmatch(_REPOSITORY, text):
        return text
    for pattern in _ADDRESSES:
        if found := re.fullmatch(pattern + r"(?:[?#].*)?", text):
            user = "git@" if found["start"] in ("", "ssh://") else ""
            return found["start"] + user + found["host"] + found["path"]
    return ""
