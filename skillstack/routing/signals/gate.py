"""The gate: a linear model that decides whether a match is worth a hint. Some skill always ranks first."""

from __future__ import annotations

import math

from skillstack.language.lookup import GATE_KEY, RARITY_KEY

TYPE_CHECKING = False
if TYPE_CHECKING:
    from skillstack.routing.library import Library
    from skillstack.routing.prompt.request import Request
    from skillstack.routing.signals.lexical import Lexical
    from skillstack.routing.signals.match import Match


class Gate:
    """The gate for one request. Its feature names and values must match those that the model was fitted on."""

    def __init__(self, library: Library, request: Request, lexical: Lexical) -> None:
        self._size = library.size
        self._request = request
        self._lexical = lexical
        asked = {term for clause in request.clauses for term in clause.terms}
        found = library.look_up([GATE_KEY, *(RARITY_KEY + term for term in asked)])
        self._weights: dict[str, dict[str, float]] = found[GATE_KEY]
        self._rarity: dict[str, float] = {term: found.get(RARITY_KEY + term, 1.0) for term in asked}

    def reasons(self, match: Match, *, alone: bool = False) -> dict[str, float]:
        """Return what each feature adds to the evidence. With `alone`, no other installed skill plays a part."""
        features = self.own_features(match) if alone else self.features(match)
        by_feature = self._weights["alone" if alone else "search"]
        return {name: by_feature.get(name, 0.0) * value for name, value in features.items()}

    def features(self, match: Match) -> dict[str, float]:
        """Return the features of a match among all installed skills."""
        totals = self._lexical.totals(match.span)
        rival = max((totals[i] for i in self._lexical.leaders(match.span) if i != match.id), default=0.0)
        return self._common_features(match) | {
            "score among these skills": math.log(match.base_score + 0.3),
            "margin over the next skill": (totals[match.id] - rival) / (max(totals[match.id], rival) + 0.3),
            "size of the library": math.log(self._size + 10),
        }

    def own_features(self, match: Match) -> dict[str, float]:
        """Return the features that depend on nothing but the prompt and this skill."""
        # A short skill has fewer chances to score. With no rival to compare it with, its length corrects for that.
        return self._common_features(match) | {"length of the skill": math.log(len(match.skill.body) + 500) - 8}

    def _common_features(self, match: Match) -> dict[str, float]:
        span, request, rarity = match.span, self._request, self._rarity
        rarities = sorted((rarity[term] for term in match.described), reverse=True)
        rarest, second, third = [*rarities, 0.0, 0.0, 0.0][:3]
        name = match.skill.title
        named = [rarity[term] for term in name if term in span.terms]
        asked = sum(rarity[term] for term in span.terms)
        described = sum(rarity[term] for term in match.described)
        held = sum(rarity[term] for term in match.terms)
        fits = match.skill.signals.get("fits", {})
        suits_the_stack = match.is_own_stack or not match.skill.signals.get("stack")
        serves = suits_the_stack and any(kind.name in fits for kind in request.kinds)
        own_work = max((kind.score for kind in request.scored_kinds if kind.name in fits), default=-math.inf)
        clearest = max((kind.score for kind in request.kinds), default=0.0)
        return {
            "score": math.log(match.own_score + 0.3),
            "length": math.log(span.length),
            "share of the request in the description": described / (asked + 0.5),
            "share of the request in the skill": held / (asked + 0.5),
            "rare words in the skill": held / span.length,
            "share of the name": len(named) / max(1, len(name)),
            "rarest word of the name": max(named, default=0.0),
            "rarest word": rarest,
            "second rarest word": second,
            "third rarest word": third,
            "pair in the description": float(any(f" {a} {b} " in match.skill.description for a, b in span.phrases)),
            "only in the body": float(not match.anchors),
            "one word, only in the body": float(not match.anchors and len(match.terms) == 1),
            "trigger": float(match.quotes_trigger),
            "like an example": match.like_example,
            "namesake": float(self._is_namesake(match)),
            "general skill, not asked for": float(bool(fits) and not serves),
            "general skill, asked for": float(serves),
            "its work is nearly asked for": max(0.0, min(4.0, own_work + 3)) if suits_the_stack and not serves else 0.0,
            "its work is declined": float(not serves and not request.reading.declined.isdisjoint(fits)),
            "asks for other work": float(bool(request.kinds) and not serves),
            "part of the request": float(span.is_part),
            "length of the prompt": math.log(len(request.reading.words) + 1),
            "clearly asks for other work": 0.0 if serves else min(4.0, clearest),
            "question": float(bool(request.reading.question_words)),
            "names from the code": min(2, request.reading.words.count("codename") + request.reading.words.count("md")),
            "pasted text": float(request.has_paste),
            "bias": 1.0,
        }

    def _is_namesake(self, match: Match) -> bool:
        """Return True if the request uses the skill's brand as a plain word, such as "linear" in "a linear scale"."""
        brand = match.skill.signals.get("brand", "")
        return brand in match.span.terms and brand not in self._request.proper_nouns
