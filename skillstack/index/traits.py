"""Tell from a skill's own text which technologies it needs, and which kinds of work it is the general skill for."""

import math
import re
from collections import Counter
from functools import cached_property

from skillstack.files import Json
from skillstack.index import names_lexicon, skill_text
from skillstack.language import kinds
from skillstack.language.patterns import Cue, Scan, longest
from skillstack.language.rarity import general_rarity
from skillstack.language.tokens import is_unspaced, terms
from skillstack.language.wording import PAUSE, STOP, spoken
from skillstack.routing import weights

ANY_KIND = "*"  # The model's key for a weight that applies to all kinds.
DESCRIPTION_CHARS = 1000
OPENING_CHARS = 300
LEAD_TERMS = 8
BODY_TERMS = 60  # The model reads this many of the body's most frequent terms.
MANY_LANGUAGES = 3  # A skill that names this many languages is not tied to any language.
LATE_IN_A_LIST = 3  # An item is late in a list after this many commas.
# A tool that is written in Rust serves any project. A skill for "code written in Rust" does not.
_MADE_IN = re.compile(r"\b(?:tool|toolkit|engine|manager|editor|library|proxy|database) (?:written|built) in$")
_SLASHED_LIST = re.compile(r"(?<!\S)\w+(?:/\w+){2,}(?![\w/.])")  # Such as "iOS/macOS/watchOS", which is no path.
_GENERAL_ODDS = math.log(weights.GENERAL / (1 - weights.GENERAL))
_STARTS: Json = {}  # All scans share this cache of the patterns that start with each word.
_CODE_TERMS = terms("code codebase diff git commit branch function implementation")


class Traits:
    """The technologies, kinds of work and product name that a skill's text shows."""

    def __init__(self, name: str, description: str, body: str, body_counts: Counter[str], folder: str = "") -> None:
        self._body = body_counts
        self._size = body_counts.total() + 100
        unslashed = _SLASHED_LIST.sub(lambda found: found[0].replace("/", ", "), description[:DESCRIPTION_CHARS])
        described = spoken(unslashed)
        named = [
            "golang" if word == "go" and "golang" in described else word for word in spoken(name.replace("_", "-"))
        ]
        self._name = _Text(named)
        self._description = _Text(described)
        self._opening = _Text(spoken(body[:OPENING_CHARS]))
        self.brand = skill_text.brand(name, description)
        self.technologies = self._technologies(folder if folder != name else "")
        self.side_subjects = len(self._name.other_terms)  # Such words in the name make a skill less general.
        self.named_kinds = {*self._name.kinds, *self._description.kinds, *self._opening.kinds}

    def signals(self) -> Json:
        """Return the traits in the form that routing reads."""
        return {"fits": self.fits(), "stack": self.technologies, "brand": self.brand}

    def fits(self) -> dict[str, float]:
        """Return the kinds of work that this is a general skill for, each with its probability."""
        model, odds = kinds.model("skill_kinds"), dict.fromkeys([ANY_KIND, *kinds.all_kinds()], 0.0)
        features = self.features()
        for feature in filter(model.__contains__, features):
            value = features[feature]
            for kind, weight in model[feature].items():
                odds[kind] += weight * value
        for kind in self.named_kinds:
            for feature, value in self.kind_features(kind).items():
                odds[kind] += model.get(feature, {}).get(ANY_KIND, 0) * value
        shared = odds.pop(ANY_KIND)
        totals = {kind: own + shared for kind, own in odds.items() if own + shared >= _GENERAL_ODDS}
        return {kind: round(1 / (1 + math.exp(-total)), 2) for kind, total in totals.items()}

    def features(self) -> dict[str, float]:
        """Return the features of the skill as a whole. Each has a weight for every kind, and one for all kinds."""
        name, described = self._name.terms, self._description.terms
        found = {f"name {term}": 1.0 for term in name}
        found |= {f"lead {term}": 0.35 for term in described[:LEAD_TERMS]}
        word_value = 2 / math.sqrt(len(set(described)) + 4)
        found |= {f"word {term}": word_value for term in described}
        frequent = self._body.most_common()[:BODY_TERMS]  # Sorting all is faster than a heap.
        body_value = 1.5 / math.sqrt(len(frequent) + 4)
        for term, _ in frequent:
            found[f"word {term}"] = found.get(f"word {term}", 0.0) + body_value
        found |= {f"name of {kind}": 1.0 for kind in self._name.kinds}
        found |= {f"description of {kind}": 1 / len(self._description.kinds) for kind in self._description.kinds}
        return found | {
            "has other words in the name": min(2, self.side_subjects),
            "has a technology": float(bool(self.technologies)),
            "has a product's name": float(bool(self.brand)),
            "bias": 1.0,
        }

    def kind_features(self, kind: str) -> dict[str, float]:
        """Return the features of how the skill mentions one kind. Each has the same weight for all kinds."""
        if kind not in self.named_kinds:
            return {}
        in_name, described = kind in self._name.kinds, self._description.kinds.get(kind, [])
        said = [
            (text, cue) for text in (self._name, self._description, self._opening) for cue in text.kinds.get(kind, ())
        ]
        # A phrase can occur in the body at most as often as its least frequent term.
        uses = max(min((self._body[term] for term in terms(text.said(cue))), default=0) for text, cue in said)
        others = self._description.other_terms
        described_terms = len(self._description.terms) + 4
        return {
            "kind is named": 1.0,
            "kind in the name": float(in_name),
            "name is only the kind": float(in_name and not self.side_subjects),
            "name is of another kind": float(bool(self._name.kinds) and not in_name),
            "kind in the description": math.log1p(len(described)),
            "kind early in the description": 2 / math.sqrt(described[0].start + 2) if described else 0.0,
            "kind first in the description": float(kind == self._description.first_kind),
            "kind in the opening": float(kind in self._opening.kinds),
            "kind all through the body": math.log1p(100 * uses / self._size),
            "kind by a sure word": float(any(cue.form == "subject" for _, cue in said)),
            "number of kinds": math.log1p(len(self.named_kinds)),
            "about code": math.log1p(100 * sum(self._body[term] for term in _CODE_TERMS) / self._size),
            "other words in the name": min(2, self.side_subjects),
            "other subject in the name": float(any(term in others for term in self._name.other_terms)),
            "other subject all through the body": math.log1p(
                100 * max((self._body[term] for term in self._name.other_terms), default=0) / self._size
            ),
            "other words in the description": 3 * len(others) / described_terms,
            "rare words in the description": 3 * sum(general_rarity(term) == 1 for term in others) / described_terms,
            "needs a technology": float(bool(self.technologies)),
            "a product's name": float(bool(self.brand)),
            "length of the name": len(self._name.words) / 2,
        }

    def _technologies(self, folder: str) -> list[str]:
        """Return the languages or frameworks of which a project must use one. Some agents name a skill by `folder`."""
        cues = self._name.technologies or self._described_technologies()
        if folder and not cues:
            cues = _Text(spoken(folder.replace("_", "-"))).technologies
        found = list(dict.fromkeys(cue.meaning for cue in cues))
        languages = [name for name in found if kinds.technologies()[name].is_language]
        if len(languages) >= MANY_LANGUAGES:
            return []
        narrower = [name for name in found if name not in languages]
        return narrower or languages

    def _described_technologies(self) -> list[Cue]:
        """Return the technologies that the description's first sentence gives as what the skill is for."""
        words = self._description.words
        first_sentence = words.index(STOP) if STOP in words else len(words)
        cues = [
            cue
            for cue in self._description.technologies
            if cue.start < first_sentence and not _MADE_IN.search(" ".join(words[: cue.start]))
        ]
        if not cues:
            return []
        # A technology that stands late in a list of other things is only one more example.
        first = min(cues, key=lambda cue: cue.start)
        before, after = words[: first.start], words[first.end :]
        if before.count(PAUSE) >= LATE_IN_A_LIST and before[-1] == PAUSE and after[:1] == [PAUSE]:
            return []
        return cues


class _Text:
    """One part of a skill's text, with the kinds and the technologies that it names."""

    def __init__(self, words: list[str]) -> None:
        self.words = words
        cues = Scan(words, names_lexicon.lexicon(), _STARTS).cues()
        subjects = longest([cue for cue in cues if cue.form != "technology"])
        technologies = longest([cue for cue in cues if cue.form == "technology"])  # "React Native" is not "React".
        self.technologies = [cue for cue in technologies if not kinds.technologies()[cue.meaning].is_service]
        self.kinds: dict[str, list[Cue]] = {}
        for cue in sorted(subjects, key=lambda cue: cue.start):
            self.kinds.setdefault(cue.meaning, []).append(cue)
        self.first_kind = next(iter(self.kinds), "")
        self._cues = [*subjects, *self.technologies]

    @cached_property
    def terms(self) -> list[str]:
        text = " ".join(self.words)
        if not text.isascii():
            text = "".join(word if is_unspaced(word[0]) else f" {word} " for word in self.words)
        return terms(text)

    @cached_property
    def other_terms(self) -> list[str]:
        """Return the terms that are not a kind, a technology, or a word common to all software work."""
        known = {at for cue in self._cues for at in range(cue.start, cue.end)}
        rest = [word for at, word in enumerate(self.words) if at not in known and word.isascii()]
        general = kinds.general_terms()
        return [term for term in terms(" ".join(rest)) if term not in general]

    def said(self, cue: Cue) -> str:
        """Return the words that a cue covers, as one text."""
        words = self.words[cue.start : cue.end]
        separator = "" if is_unspaced(words[0][0]) else " "
        return separator.join(words)
