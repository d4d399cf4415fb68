"""What a taught prompt is about, without the words that merely came with it."""

import os
import re
from typing import TYPE_CHECKING

from skillstack import locations
from skillstack.files import credentials
from skillstack.language import kinds
from skillstack.language.patterns import grammar_list
from skillstack.language.sentences import sentences, split_at
from skillstack.language.tokens import terms
from skillstack.routing.prompt.pasted import failure_lines
from skillstack.routing.prompt.request import failure_terms, request_terms, request_text

if TYPE_CHECKING:
    from skillstack.language.lookup import Lexicon
    from skillstack.routing.library import Terms

# The folders of a file on someone's machine. "/api/orders" is no such thing.
_ROOTS = r"[A-Za-z]:\\|~[/\\]|/(?:home|Users|root|tmp|var|usr|opt|private|mnt|srv|Volumes|workspaces?)/"
_PATH = rf"(?<![\w:/])(?:{_ROOTS})(?:[^\s/\\'\":]+(?: [A-Z][^\s/\\'\":]*)?[/\\])*"


def storable(prompt: str) -> str:
    """Return the part of a prompt to commit: what was typed and the failure's lines, without folders or credentials."""
    prompt = credentials.masked(prompt)
    failure = failure_lines(prompt)
    typed = [line for line in request_text(prompt).split("\n") if line.strip() not in failure]
    kept = "\n".join([*typed, *failure]) if failure else prompt
    return re.sub(_PATH, "", kept.replace(locations.home().rstrip(os.sep) + os.sep, "~/")).strip()


def point(prompt: str, description: str, lexicon: "Lexicon") -> "Terms":
    """The terms of the part that asks for something. Among several, the one nearest to the skill's own words."""
    if failure_terms(prompt):
        return []
    verbs, described = kinds.request_verbs(), set(terms(description))
    asking, asides = grammar_list(lexicon, "asking"), grammar_list(lexicon, "asides")
    candidates = []
    for phrase in (p for sentence in sentences(request_text(prompt)) for p in re.split(r"[,:]\s|\s[-–—]\s", sentence)):
        # What follows an aside's first words says when, why or for whom, and not what.
        for number, part in enumerate(split_at(phrase.rstrip(".!?;"), asides)):
            *before, asked = split_at(part, asking)
            if found := request_terms(asked):
                is_request = bool(before) or found[0] in verbs
                is_aside = number > 0 and not before
                signs = is_request + min(2, len(described.intersection(found)))
                candidates.append(((not is_aside, len(found) > 1, signs), found))
    (_, is_whole, signs), best = max(candidates, key=lambda pair: pair[0], default=((True, False, 0), []))
    return best if is_whole and signs else request_terms(prompt)
