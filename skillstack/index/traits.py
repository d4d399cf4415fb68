"""What a skill is for, from its own text: its kinds of work, and the technologies that it needs."""

from collections import Counter

from skillstack import kinds
from skillstack.files import Json
from skillstack.index import skill_text, vocabulary
from skillstack.routing.cues import Cue, Scan
from skillstack.routing.rarity import general_rarity
from skillstack.routing.tokens import is_unspaced, terms
from skillstack.routing.wording import STOP, spoken

# How much each place that names a kind adds to the skill's claim on it.
IN_NAME, IN_LEAD, IN_DESCRIPTION, REPEATED, IN_OPENING, ALL_THROUGH = 0.45, 0.45, 0.2, 0.1, 0.2, 0.25
MENTION = 0.45  # What is left of a claim that rests on words which often mean something else.
LEAD_WORDS = 12
OPENING_CHARS = 300
THROUGHOUT = 0.012  # The share of a body's terms at which a word runs all through it.
STRESSED = 6  # In a long body, so many uses make a word its subject.
LEAST_CLAIM = 0.25
FULL_CLAIM = 1.1  # Past this, saying it more often does not make up for another subject.
COMMON = 0.5  # Words up to this rarity are no skill's special subject, unless they stand in its name.
MANY_LANGUAGES = 3  # A skill that lists so many is for any of them.
_STARTS: Json = {}
_CODE_TERMS = terms("code codebase diff git commit branch function implementation")


class Traits:
    """`claims` tells how much the skill is about each kind, and `fits` how well it serves as the general one."""

    def __init__(self, name: str, description: str, body: str, body_counts: Counter[str]) -> None:
        self._body = body_counts
        self._size = body_counts.total() + 100
        described = spoken(description[:1000])
        named = [
            "golang" if word == "go" and "golang" in described else word for word in spoken(name.replace("_", "-"))
        ]
        self._name, self._description, self._opening = map(_Text, (named, described, spoken(body[:OPENING_CHARS])))
        self.brand = skill_text.brand(name, description)
        self.technologies = self._technologies()
        topics = {kind for text in (self._name, self._description, self._opening) for kind in text.kinds}
        claims = {kind: claim for kind in sorted(topics) if (claim := self._claim(kind)) >= LEAST_CLAIM}
        # A skill that lists several kinds is about the one that it stresses.
        self.claims = {kind: round(claim * claim / max(claims.values()), 2) for kind, claim in claims.items()}
        self.generality = round(self._generality(), 2) if claims or self.technologies else 0.0
        self.fits = {kind: round(min(claim, FULL_CLAIM) * self.generality, 2) for kind, claim in self.claims.items()}

    def _technologies(self) -> list[str]:
        words = self._description.words
        first_sentence = words.index(STOP) if STOP in words else len(words)
        cues = self._name.technologies or [c for c in self._description.technologies if c.start < first_sentence]
        found = list(dict.fromkeys(cue.topic for cue in cues))
        languages = [name for name in found if kinds.technologies()[name].is_language]
        if len(languages) >= MANY_LANGUAGES:
            return []
        narrower = [name for name in found if name not in languages]
        return narrower or languages

    def _claim(self, kind: str) -> float:
        found = [
            (text, cue) for text in (self._name, self._description, self._opening) for cue in text.kinds.get(kind, ())
        ]
        density = max(min((self._body[term] for term in terms(text.said(cue))), default=0) for text, cue in found)
        places = sorted({cue.start for cue in self._description.kinds.get(kind, ())})
        claim = (
            IN_NAME * (kind in self._name.kinds)
            + (max(IN_DESCRIPTION, min(IN_LEAD, IN_LEAD * LEAD_WORDS / (places[0] + 1))) if places else 0.0)
            + REPEATED * min(2, len(places[1:]))
            + IN_OPENING * (kind in self._opening.kinds)
            + ALL_THROUGH * min(1.0, density / self._size / THROUGHOUT)
        )
        # "Review" alone may be of anything, unless the skill is about code.
        is_sure = any(cue.form == "subject" for _, cue in found)
        is_about_code = (
            kind in self._name.kinds and sum(map(self._body.__getitem__, _CODE_TERMS)) >= THROUGHOUT * self._size
        )
        return claim * (1 if is_sure or is_about_code else MENTION)

    def _generality(self) -> float:
        """From 1 for a skill with no subject but its kind of work, down to 0 for one about something else."""
        described = self._description.other_terms()
        special = [term for term in described if general_rarity(term) > COMMON]
        # A word in the name may be a mere flourish. It is a subject if the text keeps returning to it.
        in_name = sum(
            0.4 * self._stress(term, 2) if term not in described else max(0.6, self._stress(term, 3))
            for term in self._name.other_terms()
        )
        in_description = sum(max(0.25, self._stress(term, 1)) for term in special) / (
            len(terms(" ".join(self._description.words))) + 4
        )
        # Of two skills for one kind, the one whose name says nothing else is the more general.
        in_name += 0.4 * max(0, len(self._name.kinds) - 1) + 0.03 * len(self._name.words)
        return max(0.0, 1 - 0.7 * in_name) * max(0.0, min(1.0, 1.15 - 3 * in_description))

    def signals(self) -> Json:
        return {"claims": self.claims, "fits": self.fits, "stack": self.technologies, "brand": self.brand}

    def _stress(self, term: str, anyway: int) -> float:
        """How often the text returns to a term, beyond the times that name, description and title account for."""
        return min(1.0, max(0, self._body[term] - anyway) / max(1.5, min(STRESSED, self._size * THROUGHOUT / 2)))


class _Text:
    def __init__(self, words: list[str]) -> None:
        self.words = words
        self._cues = Scan(words, vocabulary.compiled(names_only=True), _STARTS).cues()
        self.technologies = [cue for cue in self._cues if cue.form == "technology"]
        subjects = [cue for cue in self._cues if cue.form != "technology"]
        self.kinds: dict[str, list[Cue]] = {}
        for cue in subjects:
            # "Release notes" is not about releases.
            if not any(cue.overlaps(other) and other.end - other.start > cue.end - cue.start for other in subjects):
                self.kinds.setdefault(cue.topic, []).append(cue)

    def said(self, cue: Cue) -> str:
        words = self.words[cue.start : cue.end]
        return ("" if is_unspaced(words[0][0]) else " ").join(words)

    def other_terms(self) -> list[str]:
        """Those that name no kind, no technology, and nothing that all software work shares."""
        known = {at for cue in self._cues for at in range(cue.start, cue.end)}
        rest = (word for at, word in enumerate(self.words) if at not in known and word.isascii())
        return [term for term in terms(" ".join(rest)) if term not in kinds.general_terms()]
