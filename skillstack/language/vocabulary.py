"""The compiler that turns the vocabulary files and the models into the look-ups that routing reads."""

import json
from collections import defaultdict
from collections.abc import Iterable
from functools import cache
from pathlib import Path
from typing import Any

from skillstack import files
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.language import kinds
from skillstack.language.lookup import GATE_KEY, LIST_KEY, RARITY_KEY, WEIGHTS_KEY
from skillstack.language.patterns import ENDINGS, FAR, NEAR, STEM_CHARS
from skillstack.language.tokens import fold
from skillstack.language.wording import spoken

_FORMS = ("asks", "reports", "hints", "unless")
_PLAIN_LISTS = ("joiners", "asking", "asides")  # These lists split a text. The other lists guard patterns.
_GAPS = {"~": NEAR, "~~": FAR}


class CompiledLexicon:
    """The vocabulary as a look-up table.

    A word gives the phrases that start with it, and their slots. A slot gives the patterns that start with it.
    """

    def __init__(self) -> None:
        self._phrases: dict[str, dict[tuple[str, ...], list[str]]] = defaultdict(lambda: defaultdict(list))
        self._patterns: dict[str, list[Json]] = defaultdict(list)
        self._slots: dict[str, str] = {}
        self.lists: dict[str, list[str]] = defaultdict(list)
        self.unspaced: set[str] = set()
        self.entries: dict[str, Any] = {}

    def look_up(self, keys: Iterable[str]) -> dict[str, Any]:
        return {key: self.entries[key] for key in keys if key in self.entries}

    def add_slot(self, alternatives: str, name: str = "") -> str:
        """Add a slot for phrases separated by `|`, and return its name. Equal slots with no name are shared."""
        if not name:
            if alternatives in self._slots:
                return self._slots[alternatives]
            name = self._slots[alternatives] = f"#{len(self._slots)}"
        for phrase in dict.fromkeys(map(_phrase, alternatives.split("|"))):
            key = phrase[0][:STEM_CHARS] + "*" if phrase[0].endswith("*") else phrase[0]
            self._phrases[key][phrase].append(name)
        return name

    def add_pattern(self, text: str, meaning: str, form: str, language: str, classes: Json) -> None:
        """Compile and add one pattern. `classes` holds the word lists that `@name` refers to."""
        slots, gaps, gap = [], [], 0
        for part in text.split():
            if part in _GAPS:
                gap = _GAPS[part]
            elif part not in ("^", "$"):
                expanded = (_joined(classes[word[1:]]) if word[0] == "@" else word for word in part.split("|"))
                slots.append(self.add_slot("|".join(expanded)))
                gaps.append(gap)
                gap = 0
        ends = {"opens": text.startswith("^"), "closes": text.endswith("$"), "unspaced": language in self.unspaced}
        pattern = {"meaning": meaning, "form": form, "language": language, "slots": slots, "gaps": gaps[1:], **ends}
        pattern["text"] = text if form in _FORMS else ""
        self._patterns[slots[0]].append(pattern)

    def finished(self) -> "CompiledLexicon":
        """Fill `entries` from all that was added, and return this lexicon."""
        by_word = {key: [[list(p), slots] for p, slots in held.items()] for key, held in self._phrases.items()}
        self.entries = {**by_word, **self._patterns, **self.lists}
        return self


def _joined(alternatives: str) -> str:
    return "".join(alternatives.split())


@cache
def _phrase(written: str) -> tuple[str, ...]:
    """Return the words of a phrase from a vocabulary file. A word that ends with `*` matches as a prefix."""
    if written in ENDINGS:
        return (written,)
    phrase: list[str] = []
    for part in written.split("-"):
        said = spoken(part.rstrip("*"))
        if said and part.endswith("*"):
            said[-1] += "*"
        phrase += said
    if not phrase or (phrase[0].endswith("*") and len(phrase[0]) <= STEM_CHARS):
        raise ValueError(f"{written!r} is empty, or has under {STEM_CHARS} letters before its *")
    return tuple(phrase)


def _add_language(lexicon: CompiledLexicon, path: Path, names_only: bool) -> None:
    """Add the grammar and the patterns of one language file."""
    language, content = path.stem, kinds.vocabulary_file(path)
    grammar = {} if names_only else files.table(content, "grammar")
    for name, alternatives in grammar.items():
        if name in _PLAIN_LISTS:
            lexicon.lists[LIST_KEY + name] += fold(_joined(alternatives)).replace("-", " ").split("|")
        else:
            lexicon.add_slot(_joined(alternatives), f"#{language}.{name}")
    if content.get("unspaced"):
        lexicon.unspaced.add(language)
    requests = {} if names_only else files.table(content, "requests")
    for meaning, patterns in requests.items():
        for text in patterns:
            lexicon.add_pattern(text, meaning, "request", language, files.table(content, "words"))
    pattern_forms = ("unless",) if names_only else _FORMS
    for kind, entry in content["kinds"].items():
        if kind not in kinds.all_kinds():
            raise ValueError(f"{kind!r} is no kind of work in {kinds.ENGLISH.name}")
        for form in ("subject", "mention"):
            if names := entry.get(form + "s"):
                lexicon.add_pattern(_joined(names), kind, form, language, {})
        if names_only and (names := entry.get("in_skills")):
            lexicon.add_pattern(_joined(names), kind, "mention", language, {})
        for form in pattern_forms:
            for text in entry.get(form, ()):
                lexicon.add_pattern(text, kind, form, language, files.table(content, "words"))


@cache
def compiled(*, names_only: bool = False) -> CompiledLexicon:
    """Return the compiled vocabulary.

    With `names_only`, it holds only what is needed to read a skill's text: the names of kinds and technologies.
    """
    lexicon = CompiledLexicon()
    for path in kinds.language_files():
        try:
            _add_language(lexicon, path, names_only)
        except (KeyError, ValueError) as error:
            raise SkillstackError("invalid_vocabulary", f"{path}: {error}.", "See docs/vocabulary.md.") from error
    for name, technology in kinds.technologies().items():
        lexicon.add_pattern(technology.says, name, "technology", "", {})
    return lexicon.finished()


@cache
def with_models() -> CompiledLexicon:
    """Return all that routing looks up: the vocabulary, and the weights of the models that read a prompt."""
    lexicon = CompiledLexicon()
    lexicon.entries = compiled().entries | {GATE_KEY: kinds.model("gate")}
    lexicon.entries |= {WEIGHTS_KEY + name: by_kind for name, by_kind in kinds.model("prompt_kinds").items()}
    lexicon.entries |= {RARITY_KEY + term: rarity for term, rarity in kinds.model("prompt_rarity").items()}
    return lexicon


@cache
def stored_tables() -> dict[str, str]:
    """Return the same entries as `with_models`, as JSON objects. Each is keyed by the prefix for its keys."""
    return {
        "": json.dumps(compiled().entries | {GATE_KEY: kinds.model("gate")}),
        WEIGHTS_KEY: files.read_text(kinds.MODELS / "prompt_kinds.json"),
        RARITY_KEY: files.read_text(kinds.MODELS / "prompt_rarity.json"),
    }
