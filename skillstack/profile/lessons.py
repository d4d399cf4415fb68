"""Functions that reduce a taught prompt to the parts that matter."""

import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from skillstack import locations
from skillstack.errors import SkillstackError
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

_LONGEST = 4000  # A prompt from a transcript may hold a whole pasted file.
# These match the folders in a path on someone's machine, but not a URL path such as "/api/orders".
_ROOTS = r"[A-Za-z]:\\|~[/\\]|/(?:home|Users|root|tmp|var|usr|opt|private|mnt|srv|Volumes|workspaces?)/"
_PATH = rf"(?<![\w:/])(?:{_ROOTS})(?:[^\s/\\'\":]+(?: [A-Z][^\s/\\'\":]*)?[/\\])*"


def storable(prompt: str) -> str:
    """Return the part of a prompt to commit: what was typed and the failure's lines, without folders or credentials."""
    prompt = credentials.masked(prompt)
    failure = failure_lines(prompt)
    typed = [line for line in request_text(prompt).split("\n") if line.strip() not in failure]
    is_kept_whole = not failure and len(prompt) <= _LONGEST
    kept = prompt if is_kept_whole else "\n".join([*typed, *failure])[:_LONGEST]
    return re.sub(_PATH, "", kept.replace(locations.home().rstrip(os.sep) + os.sep, "~/")).strip()


def require_subject(prompt: str) -> None:
    """Raise an error if a prompt has no word that routing could match."""
    if not request_terms(prompt) and not failure_terms(prompt):
        raise SkillstackError("empty_prompt", "That prompt has no word to learn from.", "Teach one with a subject.")


def point(prompt: str, description: str, lexicon: "Lexicon") -> "Terms":
    """Return the terms of the part of a prompt that asks for something.

    If several parts do, prefer the one closest to the skill's description. If none clearly does, use the whole request.
    """
    if failure_terms(prompt):
        return []
    verbs, described = kinds.request_verbs(), set(terms(description))
    asking, asides = grammar_list(lexicon, "asking"), grammar_list(lexicon, "asides")
    candidates = []
    for phrase in _phrases(prompt):
        # An aside says when, why or for whom. It does not say what to do.
        for number, part in enumerate(split_at(phrase, asides)):
            *before, asked = split_at(part, asking)
            found = request_terms(asked)
            if not found:
                continue
            is_aside = number > 0 and not before
            evidence = min(2, len(described.intersection(found)))
            if before or found[0] in verbs:
                evidence += 1
            rank = (not is_aside, len(found) > 1, evidence)
            candidates.append((rank, found))
    if candidates:
        best_rank, best = max(candidates, key=lambda candidate: candidate[0])
        _, has_several_terms, evidence = best_rank
        if has_several_terms and evidence:
            return best
    return request_terms(prompt)


def _phrases(prompt: str) -> Iterator[str]:
    """Yield the sentences of a prompt's request, split at commas, colons and dashes."""
    for sentence in sentences(request_text(prompt)):
        for phrase in re.split(r"[,:]\s|\s[-–—]\s", sentence):
            yield phrase.rstrip(".!?;")
