"""What the person is doing, read from the whole prompt; and the signal that ties it to skills."""

from __future__ import annotations

from itertools import islice

from skillstack.routing import weights
from skillstack.routing.cues import Scan
from skillstack.routing.wording import PAUSE, STOP, spoken

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Collection, Iterable

    from skillstack.routing.cues import Cue
    from skillstack.routing.model import Lexicon, Library, Match
    from skillstack.routing.span import Span

HEAD_WORDS, TAIL_WORDS = 220, 80  # People say what they want before or after their material.
FAILURE_KIND = "debugging"
NEAR_KEY = "#near "  # Before a kind's name, the vocabulary's key for the kinds whose skills will do for it.
GENERAL_KEY = "#general "  # Before a term, its key if it is a word of software work in general.
POSTING = "#"  # Before a kind's name, the term under which the catalog lists the skills for it.


class Activity:
    """One kind of work that a prompt shows signs of."""

    def __init__(self, kind: str, cues: list[Cue], words: list[str], shows_failure: bool) -> None:
        self.kind = kind
        sure = [cue for cue in cues if cue.form != "hints"]
        self.is_asked = any(cue.form == "asks" for cue in cues)
        self.reports = len({cue.end for cue in cues if cue.form == "reports"})
        self.shows_failure = shows_failure
        slight = [cue for cue in cues if cue.form == "hints" and not any(map(cue.overlaps, sure))]
        self.signs = len({words[cue.start] for cue in slight})
        first = min(sure or cues, key=lambda cue: cue.start, default=None)
        self.start = first.start if first else 0
        self.said = words[first.start : first.end] if first else []
        # How many sentences lie between it and the nearer end of the prompt.
        self.depth = min(
            (min(words[: c.start].count(STOP), words[c.end : -1].count(STOP)) for c in sure or cues), default=0
        )


class Reading:
    """The kinds of work and the technologies that a text speaks of."""

    def __init__(self, text: str, lexicon: Lexicon, shows_failure: bool = False) -> None:
        words = spoken(text)
        if len(words) > HEAD_WORDS + TAIL_WORDS:
            words[HEAD_WORDS:-TAIL_WORDS] = [STOP]
        self.words = words
        scan = Scan(words, lexicon)
        self._cues, self.declined = scan.cues(), scan.declined
        self.technologies = {cue.topic for cue in self._cues if cue.form == "technology"}
        by_kind: dict[str, list[Cue]] = {FAILURE_KIND: []} if shows_failure else {}
        for cue in self._cues:
            if cue.form in ("asks", "reports", "hints"):
                by_kind.setdefault(cue.topic, []).append(cue)
        self.activities = [
            Activity(kind, cues, words, shows_failure and kind == FAILURE_KIND) for kind, cues in by_kind.items()
        ]

    def named_kinds(self) -> tuple[list[str], list[str]]:
        """For a label, such as an intent or a search: the kinds that it names, and its words that name none."""
        cues = [cue for cue in self._cues if cue.form in ("asks", "reports", "subject", "mention")]
        used = {at for cue in cues if cue.form == "subject" for at in range(cue.start, cue.end)}
        cues = [c for c in cues if not any(c.overlaps(o) and o.end - o.start > c.end - c.start for o in cues)]
        used.update(at for cue in cues for at in (cue.start, cue.end - 1))
        rest = [word for at, word in enumerate(self.words) if at not in used and word not in (STOP, PAUSE)]
        return list(dict.fromkeys(cue.topic for cue in cues)), rest


class Workers:
    """The signal: skills that are for a kind of work in general, whatever words they share with the prompt."""

    def __init__(self, library: Library, stack: Collection[str]) -> None:
        self._library = library
        self._stack = stack

    def nominate(self, span: Span, among: Collection[int], count: int) -> Iterable[int]:
        return [skill for activity in span.activities for skill in self.serving(activity.kind, among)]

    def serving(self, kind: str, among: Collection[int]) -> list[int]:
        """The best fits, of those that need no technology or one that is in use."""
        fits = [pair for _, ids, fit in self._library.postings(POSTING + kind) for pair in zip(fit, ids, strict=True)]
        ranked = (skill for _, skill in sorted(fits, key=lambda pair: -pair[0]) if skill in among)
        return list(islice(filter(self._suits_the_stack, ranked), weights.WORKERS))

    def _suits_the_stack(self, skill_id: int) -> bool:
        needs = skill.signals.get("stack", ()) if (skill := self._library.skill(skill_id)) else ()
        return not needs or any(technology in self._stack for technology in needs)

    def score(self, match: Match, span: Span) -> None:
        needs = match.skill.signals.get("stack", ())
        match.is_own_stack = any(technology in self._stack for technology in needs)
        if match.is_own_stack:
            match.bonus += weights.OWN_STACK * match.base_score
        if span.activities and (match.is_own_stack or not needs):
            best = max(span.activities, key=lambda activity: match.fit(activity.kind))
            if match.fit(best.kind) >= weights.GENERAL:
                match.activity = best
                match.bonus += weights.KIND_SCORE * match.fit(best.kind)
