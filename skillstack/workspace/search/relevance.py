"""The ranking of skills for a search, by how strongly and how fully they have its topics."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from skillstack.language.reading import Reading
from skillstack.language.tokens import stem, terms
from skillstack.routing import weights
from skillstack.routing.library import Skill
from skillstack.routing.signals.generalists import POSTING
from skillstack.routing.signals.similarity import holds_phrase, nearest
from skillstack.workspace.search.short_names import short_terms, written_out
from skillstack.workspace.search.topics import Topic, Wording, situations_of, topics_of
from skillstack.workspace.search_view import SearchView

SHORTLIST = 30  # This many skills beyond the limit are scored in full.

# A term's strength in a skill is the sum of its BM25 factors with these weights. For a kind, the factor is the fit.
FIELDS = {"name": 1.2, "description": 0.7, "body": 0.6, "examples": 0.3, "kinds": 2.2}
LEAD_TERMS, LEAD = 8, 0.4  # A wording gains this strength among the first terms of the description.
SCATTERED = 0.6  # A wording keeps this share if its terms never stand together.
OTHER_FORM = 0.3  # It keeps this share if the name and description have only its stem: "access" for "accessibility".
NEXT_WORDING = 0.6  # Each further wording of a topic counts this share of the one before.
PASSING_MENTION = 1.0  # Below this strength, a skill only says the word once or twice.
FULL_STRENGTH = 2.2  # From this strength, a skill covers a topic fully.

COVERAGE_POWER = 1.5  # Having all topics counts for more than saying one of them often.
PAIR = 0.3  # Two neighbouring topics add this for each field in which they are neighbours too.
NAME_ASKED = 0.4  # The score grows by up to this share, as the search has more of the skill's name.
OTHER_STACK = 0.2  # It shrinks by this share if the skill needs a technology that the search does not name.
SITUATION = 0.25  # The weight of the subjects that a search describes, beside those that it names.
AGREEMENT = 0.1  # A skill that has both gains this share of the product of the two scores.

ENOUGH_SCORE = 1.5  # A skill with this score is a result, even if it covers little of a long search.
LEAST_COVERAGE = 0.48  # Any other skill must cover this share of the search.
LEAST_WITH_SUBJECT = 0.37  # This is enough for a skill that is about a subject of the glossary.
LEAST_IN_PASSING = 0.8  # A skill that says every topic, but none of them often, must cover this share.
SUBJECT_STRENGTH = 3.0  # From this strength, a skill is about a topic.


@dataclass(frozen=True)
class Result:
    """How well one skill answers a search."""

    id: int
    score: float = 0.0
    matched: tuple[str, ...] = ()  # The words of the search that the skill has in some wording.
    is_answer: bool = False  # False if the skill just happens to have some of the words.


class TopicMatch(NamedTuple):
    """How strongly a skill has a topic, and in which wording."""

    topic: Topic
    strength: float
    wording: Wording


class Relevance:
    """How well each skill answers one search."""

    def __init__(self, view: SearchView, query: str) -> None:
        self._view = view
        self._terms = terms(query)
        query = written_out(query, view)
        reading = Reading(query, view)
        self._technologies = reading.technologies
        self._topics = topics_of(query, reading, view)
        # A query that is just the name of a subject describes no other one.
        is_name = len(self._topics) == 1 and self._topics[0].is_subject and len(self._terms) <= 1
        self._situations = [] if is_name else situations_of(query)
        wordings = [wording for topic in self._topics + self._situations for wording in topic.wordings]
        self._strengths = {term: self._strengths_of(term) for term in set().union(*wordings)}

    def best(self, count: int) -> list[Result]:
        """Return up to `count` skills that answer the search, best first."""
        results = [result for result in map(self.result, self._shortlist(count + SHORTLIST)) if result.is_answer]
        return sorted(results, key=lambda result: -result.score)[:count]

    def result(self, skill_id: int) -> Result:
        skill = self._view.skill(skill_id)
        if not skill:
            return Result(skill_id)
        named = [self._find(topic, skill_id, skill) for topic in self._topics]
        described = [self._find(topic, skill_id, skill) for topic in self._situations]
        coverage = _coverage(named)
        for_pairs = sum(_pair_score(first.wording, second.wording, skill) for first, second in pairwise(named))
        for_named = (_score(named) + for_pairs) * coverage**COVERAGE_POWER
        score = for_named + _score(described) * (SITUATION + AGREEMENT * for_named)
        matched = dict.fromkeys(one.topic.said for one in named if one.strength)
        is_answer = self._authors_verdict(skill)
        if is_answer is None:
            is_answer = (
                score >= ENOUGH_SCORE
                or not self._technologies.isdisjoint(skill.signals.get("stack", ()))
                or _has_subject(described)
                or _is_answer(named, coverage, skill)
            )
        return Result(skill_id, score * self._generality(skill), tuple(matched), is_answer)

    def _authors_verdict(self, skill: Skill) -> bool | None:
        """Return whether the skill's author says that it is for this search, or None if the author does not say."""
        if any(holds_phrase(self._terms, phrase) for phrase in skill.signals.get("negative_triggers", ())):
            return False
        if any(holds_phrase(self._terms, phrase) for phrase in skill.signals.get("triggers", ())):
            return True
        positive = nearest(self._terms, skill.signals.get("positives", ()))
        negative = nearest(self._terms, skill.signals.get("negatives", ()))
        if max(positive, negative) < weights.SIMILAR:
            return None
        return positive > negative

    def _strengths_of(self, term: str) -> dict[int, float]:
        """Return the strength of a term in each skill that has it."""
        strengths: dict[int, float] = defaultdict(float)
        for field, ids, factors in self._view.postings(term):
            if weight := FIELDS.get(field):
                for skill_id, factor in zip(ids, factors, strict=True):
                    strengths[skill_id] += weight * factor
        return strengths

    def _shortlist(self, count: int) -> list[int]:
        """Return the best skills by a rough score, for which no skill's text has to be read."""
        totals: dict[int, float] = defaultdict(float)
        for topic in self._topics + self._situations:
            for wording, weight in topic.wordings.items():
                share = topic.need * weight / len(wording)
                for term in wording:
                    for skill_id, strength in self._strengths[term].items():
                        totals[skill_id] += share * strength
            for term in short_terms(topic.said):  # A skill may say only "Go" or "Next.js".
                for skill_id, strength in self._strengths_of(term).items():
                    totals[skill_id] += topic.need * strength
        return sorted(filter(totals.__contains__, self._view.candidates), key=totals.__getitem__, reverse=True)[:count]

    def _find(self, topic: Topic, skill_id: int, skill: Skill) -> TopicMatch:
        lead = _phrase(skill.description.partition("|")[2].split()[:LEAD_TERMS])
        strengths: list[tuple[float, Wording]] = [(0.0, ())]
        for wording, weight in topic.wordings.items():
            if strength := min(self._strengths[term].get(skill_id, 0.0) for term in wording):
                if _phrase(wording) in lead:
                    strength += LEAD
                elif len(wording) > 1 and _phrase(wording) not in skill.body:
                    strength *= SCATTERED
                if wording in topic.forms and topic.forms[wording] not in self._view.summary(skill_id):
                    strength *= OTHER_FORM
                strengths.append((weight * strength, wording))
        if topic.stack in skill.signals.get("stack", ()):
            strengths.append((SUBJECT_STRENGTH, (topic.said,)))
        strengths.sort(reverse=True)
        total = sum(strength * NEXT_WORDING**place for place, (strength, _) in enumerate(strengths))
        return TopicMatch(topic, total, strengths[0][1])

    def _generality(self, skill: Skill) -> float:
        """Return a factor that prefers a skill for just what was asked to a specialist for something else."""
        if all(term in self._strengths for term in skill.title):
            return 1 + NAME_ASKED
        factor = 1 + NAME_ASKED * sum(term in self._strengths for term in skill.title) / len(skill.title)
        stack = skill.signals.get("stack")
        if stack and not any(name in self._technologies or stem(name) in self._strengths for name in stack):
            factor *= 1 - OTHER_STACK
        return factor


def _score(found: list[TopicMatch]) -> float:
    return sum(one.topic.need * one.strength for one in found)


def _coverage(found: list[TopicMatch]) -> float:
    """Return the share of the topics that the skill has."""
    covered = sum(one.topic.need * min(1.0, one.strength / FULL_STRENGTH) for one in found)
    return covered / sum(one.topic.need for one in found) if found else 0.0


def _has_subject(found: list[TopicMatch]) -> bool:
    return any(one.topic.is_subject and one.strength >= SUBJECT_STRENGTH for one in found)


def _is_answer(found: list[TopicMatch], coverage: float, skill: Skill) -> bool:
    """Return True if the skill is about the search, and does not just happen to have some of its words."""
    strong = [one for one in found if one.strength >= FULL_STRENGTH]
    if found and all(one.strength >= PASSING_MENTION for one in found):
        # A long text has many words by chance, as in an example that books a flight.
        return len(found) == 1 or bool(strong) or coverage >= LEAST_IN_PASSING
    is_for_kind = any(one.wording[0].startswith(POSTING) for one in found if one.wording)
    if not is_for_kind and not any(_phrase(one.wording) in skill.description for one in strong):
        return False
    return coverage >= (LEAST_WITH_SUBJECT if _has_subject(found) else LEAST_COVERAGE)


def _pair_score(first: Wording, second: Wording, skill: Skill) -> float:
    """Return what a skill gains for having two wordings next to each other."""
    if not first or not second:
        return 0.0
    pair = _phrase([first[-1], second[0]])
    places = sum(pair in text for text in (_phrase(skill.title), skill.description))
    return PAIR * (places + math.sqrt(min(3, skill.body.count(pair))))


def _phrase(wording: Iterable[str]) -> str:
    """Return terms in the form in which a skill's text holds them."""
    return f" {' '.join(wording)} "
