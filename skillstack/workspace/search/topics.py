"""The topics of a search: each thing that it asks for, with the wordings that a skill may have for it."""

import re
from dataclasses import dataclass, field
from itertools import pairwise

from skillstack.language import tokens
from skillstack.language.rarity import rarity
from skillstack.language.reading import Reading
from skillstack.routing.signals.generalists import POSTING
from skillstack.workspace.search import situations
from skillstack.workspace.search.glossary import Mention, Words
from skillstack.workspace.search.short_names import FULL_NAMES
from skillstack.workspace.search_view import SearchView

# How much a wording counts, if the user's own words count 1.
USUAL_NAME = 0.9  # The glossary's first name for the subject.
OTHER_NAME = 0.7
ANY_TECHNOLOGY = 0.45  # A general skill for the kind of work also serves the technology that the query names.

# How much a topic matters. This is mostly its rarity.
LEAST_NEED = 0.1
VERB_SHARE = 0.7  # A common verb keeps this share.
FOREIGN_NEED = 0.5  # An unknown word of another language may be a mere filler, so it matters less than a rare word.

RUNNER_UP_POWER = 3  # A situation that is a little less like the query than the best one matters much less.
SURE_LIKENESS = 0.65  # From this likeness, a situation is the query's subject.

# Stemming cuts these endings off, so "accessibility" becomes "access", and "productivity" becomes "product".
_QUALITY = r"(\w+(?:ib|ab|iv))(?:ility|le|ity|e)"

Wording = tuple[str, ...]  # The terms of one or more words. A kind of work is a term too, as in the catalog.


@dataclass
class Topic:
    """One thing that a search asks for."""

    said: str
    wordings: dict[Wording, float]  # How much each wording counts.
    need: float  # How much it matters that a skill has this topic.
    is_subject: bool = False  # It is a subject of the glossary, or a situation that the query surely describes.
    stack: str = ""  # The technology, if the topic is one that has a short name. Its skills have the topic.
    forms: dict[Wording, str] = field(default_factory=dict)  # How the word begins, if its stem is another word too.


def topics_of(query: str, reading: Reading, view: SearchView) -> list[Topic]:
    """Return the topics of a query whose typos are corrected, and whose short names are written out."""
    technologies = {reading.words[cue.start]: cue.meaning for cue in reading.cues if cue.form == "technology"}
    words = Words(query, view)
    topics = _typed_topics(words, view)
    if topics and not reading.naming_cues() and words.has_object(topics[0].said):
        topics[0].is_subject = False  # "Book a flight" is not about books.
        topics[0].need *= VERB_SHARE
    for topic in topics:
        if topic.said in FULL_NAMES.values():
            topic.stack = technologies.get(topic.said, "")
    for first, second in pairwise(topics):
        joined = tokens.stem(first.said + second.said)  # People type "dynamo db" for DynamoDB.
        if _holders(joined, "name", view):
            first.wordings[joined,] = second.wordings[joined,] = 1.0
    _add_named_kinds(topics, reading, technologies)
    return topics


def situations_of(query: str) -> list[Topic]:
    """Return a topic for each subject that the query may describe in everyday words."""
    found = situations.described_by(query)
    topics = []
    for situation in found:
        need = found[0].likeness * (situation.likeness / found[0].likeness) ** RUNNER_UP_POWER
        wordings = dict.fromkeys(map(_wording, situation.subjects), 1.0)
        topics.append(Topic(query, wordings, need, situation.likeness >= SURE_LIKENESS))
    return topics


def _typed_topics(words: Words, view: SearchView) -> list[Topic]:
    """Return a topic for each name of the glossary and for each other word, in the order of the query."""
    by_place = {mention.start: _subject(mention, words, view) for mention in words.mentions if mention.subjects}
    for word in re.finditer(r"\w\w+", words.rest):
        if wording := _wording(word[0]):
            is_foreign = words.is_foreign and not words.is_english(word[0])
            need = FOREIGN_NEED if is_foreign else _need(wording, view)
            by_place[word.start()] = Topic(word[0], {wording: 1.0}, need)
    return [by_place[place] for place in sorted(by_place)]


def _subject(mention: Mention, words: Words, view: SearchView) -> Topic:
    """Return the topic for a name of the glossary."""
    names = list(map(_wording, mention.subjects))
    typed = _wording(mention.said)
    main = typed if typed in names else names[0]
    wordings = dict.fromkeys(names, OTHER_NAME) | {main: USUAL_NAME}
    # "Is down" has no terms, and "sign in" only one that means something else. "Idée" has the term of "IDE".
    lost_words = " " in mention.said and len(typed) < 2
    if typed and not lost_words and not words.has_lost_accents(mention.said):
        wordings[typed] = 1.0
    if mention.is_verb:
        return Topic(mention.said, wordings, _need(main, view) * VERB_SHARE)
    quality = re.fullmatch(_QUALITY, mention.said if typed in names else mention.subjects[0])
    forms = {main: quality[1]} if quality and not main[0].startswith(quality[1]) else {}
    return Topic(mention.said, wordings, _need(main, view), is_subject=True, forms=forms)


def _add_named_kinds(topics: list[Topic], reading: Reading, technologies: dict[str, str]) -> None:
    """Make each kind of work that the query names a wording of the topics that name it."""
    for cue in reading.naming_cues():
        said = "".join(reading.words[cue.start : cue.end])
        naming = [topic for topic in topics if _overlap(topic.said.replace(" ", ""), said)]
        if not naming:
            naming = [Topic(said, {}, FOREIGN_NEED)]
            topics += naming
        for topic in topics:
            if topic.said in technologies:
                topic.wordings[POSTING + cue.meaning,] = ANY_TECHNOLOGY
        for topic in naming:
            topic.wordings[POSTING + cue.meaning,] = 1.0


def _overlap(first: str, second: str) -> bool:
    return first in second or second in first


def _wording(text: str) -> Wording:
    return tuple(tokens.terms(text))


def _need(wording: Wording, view: SearchView) -> float:
    rarities = (min(1.0, rarity(term, _holders(term, "body", view), view.size)) for term in wording)
    return sum(LEAST_NEED + (1 - LEAST_NEED) * value for value in rarities)


def _holders(term: str, wanted: str, view: SearchView) -> int:
    """Return how many skills have the term in this field."""
    return sum(len(ids) for name, ids, _ in view.postings(term) if name == wanted)
