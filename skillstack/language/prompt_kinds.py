"""The linear models, one for each kind of work, that tell which kinds a prompt asks for."""

from __future__ import annotations

import math
from itertools import pairwise

from skillstack.language.lookup import WEIGHTS_KEY
from skillstack.language.tokens import stem
from skillstack.language.wording import STOP

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.language.lookup import Lexicon
    from skillstack.language.reading import Reading

FAILURE_KIND = "debugging"
KIND_ODDS = (0.9, 2.0)  # The log-odds that a prompt's first and second kind of work need.
_OPENING_WORDS, _CLOSING_WORDS = 4, 5
_GRAM = 4


class ScoredKind:
    """A kind of work, with the score of how clearly a prompt asks for it."""

    def __init__(self, name: str, score: float = 0.0, reasons: dict[str, float] | None = None) -> None:
        self.name = name
        self.score = score  # The log-odds that the prompt asks for it.
        self.reasons = reasons or {}  # What each feature adds to that.
        self.said: list[str] = []  # The words that ask for it.


def paste_features(prompt: str, typed: str, word_count: int, shows_failure: bool) -> dict[str, float]:
    """Return the features of what was pasted into a prompt. `typed` is the rest, which has `word_count` words."""
    features = {}
    if shows_failure:
        features["pasted failure"] = 1.5
        # The fewer words come with a failure, the more surely it is the subject.
        features["little but a failure"] = 4 / math.sqrt(word_count + 4)
    if prompt.split() != typed.split():
        features["pasted text"] = 0.7
        features["pasted share"] = max(0.0, 1 - len(typed) / len(prompt))
        features["pasted lines"] = 0.4 * math.log(1 + max(0, prompt.count("\n") - typed.count("\n")))
    return features


def wording_features(reading: Reading) -> dict[str, float]:
    """Return the named features of what the user typed, with their values."""
    stems = list(map(stem, reading.words))
    wording = {
        *(f"word {word}" for word in stems),
        *(f"pair {first} {second}" for first, second in pairwise([STOP, *stems, STOP])),
        *(f"early {word}" for word in stems[:_OPENING_WORDS]),
        *(f"late {word}" for word in stems[-_CLOSING_WORDS:]),
        *(f"question {stem(word)}" for word in reading.question_words),
    }
    marked = (f"<{word}>" for word in set(reading.words) if len(word) >= _GRAM)
    letters = {f"letters {word[at : at + _GRAM]}" for word in marked for at in range(len(word) - _GRAM + 1)}
    # A long prompt has more words, so each one counts for less.
    features = dict.fromkeys(wording, 4.8 / math.sqrt(len(wording) + 4))
    features |= dict.fromkeys(letters, 2 / math.sqrt(len(letters) + 4))
    for cue in reading.cues:
        if cue.form not in ("technology", "request"):
            features[f"{cue.form} {cue.meaning}"] = 1.5 if cue.form in ("asks", "reports") else 0.7
            if cue.form in ("asks", "reports", "hints"):
                features[f"pattern {cue.pattern}"] = 0.4
    features |= {f"declined {kind}": 1.5 for kind in reading.declined}
    # Fitting keeps all weights small. A large value lets the bias have a large effect with a small weight.
    return features | {"length": math.log(len(stems) + 1), "bias": 5.0}


def scored_kinds(features: dict[str, float], lexicon: Lexicon) -> list[ScoredKind]:
    """Return every kind of work with its score, the likeliest first."""
    reasons: dict[str, dict[str, float]] = {}
    for key, by_kind in sorted(lexicon.look_up(WEIGHTS_KEY + name for name in features).items()):
        name = key.removeprefix(WEIGHTS_KEY)
        for kind, weight in by_kind.items():
            reasons.setdefault(kind, {})[name] = weight * features[name]
    found = [ScoredKind(kind, sum(added.values()), added) for kind, added in reasons.items()]
    return sorted(found, key=lambda kind: -kind.score)


def asked_for(scored: list[ScoredKind], reading: Reading) -> list[ScoredKind]:
    """Return the kinds that are likely enough, and that the prompt does not forbid."""
    allowed = [kind for kind in scored if kind.name not in reading.forbidden]
    asked = [kind for kind, least in zip(allowed, KIND_ODDS, strict=False) if kind.score >= least]
    for kind in asked:
        cues = [cue for cue in reading.cues if cue.meaning == kind.name and cue.form in ("asks", "reports")]
        if cues:
            kind.said = reading.words[cues[0].start : cues[0].end]
        else:
            kind.said = [max(reading.words, key=lambda w: kind.reasons.get(f"word {stem(w)}", 0), default="")]
    return asked
