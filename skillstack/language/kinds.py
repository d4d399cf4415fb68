"""The kinds of work and the technologies that the vocabulary knows."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from skillstack import files
from skillstack.language.tokens import terms

FOLDER = Path(__file__).parent / "languages"
ENGLISH = FOLDER / "en.toml"  # It defines the kinds. The other languages add their words for them.
MODELS = Path(__file__).parent / "models"
_TECHNOLOGIES = FOLDER / "technologies.toml"


@dataclass(frozen=True)
class Kind:
    """A kind of work, such as debugging, with the texts that describe it to the user."""

    label: str
    intent: str  # The intent to write in a route for this kind.
    example: str


@dataclass(frozen=True)
class Technology:
    """A language, framework or service, with the words, files and packages that show that it is in use."""

    says: str
    uses: str = ""
    is_service: bool = False  # A database, a platform or a tool. A project can start to use one at any moment.
    tags: list[str] = field(default_factory=list)
    files: list[str] = field(default_factory=list)
    packages: list[str] = field(default_factory=list)

    @property
    def word(self) -> str:
        """Return the first name in `says`, as plain words."""
        return self.says.partition("|")[0].rstrip("*").replace("-", " ")

    @property
    def is_language(self) -> bool:
        return not self.files and not self.packages and not self.is_service


def language_files() -> list[Path]:
    return sorted(path for path in files.matching(FOLDER, "*.toml") if path != _TECHNOLOGIES)


@cache
def vocabulary_file(path: Path) -> files.Json:
    return files.read_settings(path)


@cache
def model(name: str) -> files.Json:
    """Return the fitted weights of a model, which training/refit.py wrote."""
    return files.read_settings(MODELS / f"{name}.json")


@cache
def all_kinds() -> dict[str, Kind]:
    entries = vocabulary_file(ENGLISH)["kinds"].items()
    return {name: Kind(entry["label"], entry["intent"], entry["example"]) for name, entry in entries}


@cache
def technologies() -> dict[str, Technology]:
    return {name: Technology(**entry) for name, entry in vocabulary_file(_TECHNOLOGIES).items()}


def common_kinds() -> list[str]:
    """Return the names of the common kinds of work, the most common first."""
    return list(vocabulary_file(ENGLISH)["general"]["common_kinds"])


@cache
def request_verbs() -> dict[str, str]:
    """Return the verbs that a request may start with, keyed by their terms."""
    return {term: verb for verb in vocabulary_file(ENGLISH)["general"]["verbs"].split() for term in terms(verb)}


def with_foundations(names: Iterable[str]) -> list[str]:
    """Return these technologies and those that they are built on. For example, Django adds Python."""
    found = list(dict.fromkeys(names))
    for name in found:
        below = technologies()[name].uses
        if below and below not in found:
            found.append(below)
    return found


@cache
def general_terms() -> frozenset[str]:
    """Return the terms that are common to all software work."""
    return frozenset(terms(vocabulary_file(ENGLISH)["general"]["words"] + " codename number md"))
