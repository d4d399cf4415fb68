"""The ranking of skills for a search, by how strongly and how fully they have its topics."""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from skillstack.language.rarity import general_rarity
from skillstack.language.reading import Reading
from skillstack.language.tokens import stem
from skillstack.routing.library import Skill
from skillstack.routing.signals.generalists import POSTING
from skillstack.workspace.search.topics import Topic, Wording, topics_of
from skillstack.workspace.search_view import SearchView

SHORTLIST = 30  # This many skills beyond the limit are scored in full.

# A term's strength in a skill is the sum of its BM25 factors with these weights. For a kind, the factor is the fit.
FIELDS = {"name": 1.2, "description": 0.7, "body": 0.6, "examples": 0.3, "kinds": 2.2}
LEAD_TERMS, LEAD = 8, 0.4  # A wording gains this strength among the first terms of the description.
SCATTERED = 0.6  # A wording keeps this share if its terms never stand together.
SECOND_WORDING = 0.4  # A topic's second best wording adds this share of its strength.
PASSING_MENTION = 1.0  # Below this strength, a skill only says the word once or twice.
FULL_STRENGTH = 2.2  # From this strength, a skill covers a topic fully.

COVERAGE_POWER = 1.5  # Having all topics counts for more than saying one of them often.
# What two neighbouring topics add to the score if they are neighbours in the skill too.
PAIR_IN_NAME, PAIR_IN_DESCRIPTION, PAIR_IN_BODY = 0.5, 0.3, 0.3
NAME_ASKED = 0.4  # The score grows by up to this share, as the search has more of the skill's name.
OTHER_SUBJECT = 0.15  # It shrinks by up to this share, as the skill is about another word of its name.
MAIN_SUBJECT = 0.03  # A skill is wholly about a word that makes up this share of its body.
OTHER_STACK = 0.2  # It shrinks by this share if the skill needs a technology that the search does not name.

LEAST_COVERAGE = 0.48  # A skill that covers less of the search is no result.
LEAST_WITH_SUBJECT = 0.37  # This is enough for a skill that is about a subject of the glossary.
SUBJECT_STRENGTH = 3.0  # From this strength, a skill is about a topic.


@dataclass(frozen=True)
class Result:
    """How well one skill answers a search."""

    id: int
    score: float = 0.0
    matched: tuple[str, ...] = ()  # The words of the search that the skill has in some wording.
    is_answer: bool = False  # False if the skill just happens to have some of the words.


class Found(NamedTuple):
    """How strongly a skill has a topic, and in which wording."""

    topic: Topic
    strength: float
    wording: Wording


class Relevance:
    """How well each skill answers one search."""

    def __init__(self, view: SearchView, query: str) -> None:
        self._view = view
        reading = Reading(query, view)
        self._technologies = reading.technologies
        self._topics = topics_of(query, reading, view)
        terms = {term for topic in self._topics for wording in topic.wordings for term in wording}
        self._strengths = {term: self._strengths_of(term) for term in terms}

    def best(self, count: int) -> list[Result]:
        """Return up to `count` skills that answer the search, best first."""
        results = [result for result in map(self.result, self._shortlist(count + SHORTLIST)) if result.is_answer]
        return sorted(results, key=lambda result: -result.score)[:count]

    def result(self, skill_id: int) -> Result:
        skill = self._view.skill(skill_id)
        if not skill or not self._topics:
            return Result(skill_id)
        found = [self._find(topic, skill_id, skill) for topic in self._topics]
        covered = sum(one.topic.need * min(1.0, one.strength / FULL_STRENGTH) for one in found)
        coverage = covered / sum(topic.need for topic in self._topics)
        score = sum(one.topic.need * one.strength for one in found)
        score += sum(_pair_score(first.wording, second.wording, skill) for first, second in pairwise(found))
        score *= coverage**COVERAGE_POWER * self._generality(skill)
        matched = tuple(dict.fromkeys(one.topic.said for one in found if one.strength and one.topic.said))
        is_for_named_stack = not self._technologies.isdisjoint(skill.signals.get("stack", ()))
        return Result(skill_id, score, matched, is_for_named_stack or _is_answer(found, coverage, skill))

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
        for topic in self._topics:
            for wording, weight in topic.wordings.items():
                share = topic.need * weight / len(wording)
                for term in wording:
                    for skill_id, strength in self._strengths[term].items():
                        totals[skill_id] += share * strength
        return sorted(filter(totals.__contains__, self._view.candidates), key=totals.__getitem__, reverse=True)[:count]

    def _find(self, topic: Topic, skill_id: int, skill: Skill) -> Found:
        lead = _phrase(skill.description.partition("|")[2].split()[:LEAD_TERMS])
        strengths: list[tuple[float, Wording]] = [(0.0, ()), (0.0, ())]
        for wording, weight in topic.wordings.items():
            if strength := min(self._strengths[term].get(skill_id, 0.0) for term in wording):
                if _phrase(wording) in lead:
                    strength += LEAD
                elif len(wording) > 1 and _phrase(wording) not in skill.body:
                    strength *= SCATTERED
                strengths.append((weight * strength, wording))
        (best, wording), (second, _), *_ = sorted(strengths, reverse=True)
        return Found(topic, best + SECOND_WORDING * second, wording)

    def _generality(self, skill: Skill) -> float:
        """Return a factor that prefers a skill for just what was asked to a specialist for something else."""
        unasked = [term for term in skill.title if term not in self._strengths]
        if not unasked:
            return 1 + NAME_ASKED
        factor = 1 + NAME_ASKED * (1 - len(unasked) / len(skill.title))
        often = MAIN_SUBJECT * (skill.body.count(" ") + 100)
        weights = (general_rarity(term) * min(1.0, skill.body.count(f" {term} ") / often) for term in unasked)
        factor *= 1 - OTHER_SUBJECT * max(weights)
        stack = skill.signals.get("stack")
        if stack and not any(name in self._technologies or stem(name) in self._strengths for name in stack):
            factor *= 1 - OTHER_STACK
        return factor


def _is_answer(found: list[Found], coverage: float, skill: Skill) -> bool:
    """Return True if the skill is about the search, and does not just happen to have some of its words."""
    if all(one.strength >= PASSING_MENTION for one in found):
        return True
    wordings = [one.wording for one in found if one.wording]
    if not any(_phrase(wording) in skill.description or wording[0].startswith(POSTING) for wording in wordings):
        return False
    has_subject = any(one.topic.is_subject and one.strength >= SUBJECT_STRENGTH for one in found)
    return coverage >= (LEAST_WITH_SUBJECT if has_subject else LEAST_COVERAGE)


def _pair_score(first: Wording, second: Wording, skill: Skill) -> float:
    """Return what a skill gains for having two wordings next to each other."""
    if not first or not second:
        return 0.0
    pair = _phrase([first[-1], second[0]])
    score = PAIR_IN_BODY * math.sqrt(min(3, skill.body.count(pair)))
    if pair in skill.description:
        score += PAIR_IN_DESCRIPTION
    if pair in _phrase(skill.title):
        score += PAIR_IN_NAME
    return score


def _phrase(terms: Iterable[str]) -> str:
    """Return terms in the form in which a skill's text holds them."""
    return f" {' '.join(terms)} "
