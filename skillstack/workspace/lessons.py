"""What a taught prompt is about, without the words that merely came with it."""

import os
import re
from typing import TYPE_CHECKING

from skillstack import credentials, kinds, places
from skillstack.routing.pasted import failure_lines
from skillstack.routing.request import failure_terms, request_terms, request_text
from skillstack.routing.tokens import terms

if TYPE_CHECKING:
    from skillstack.routing.model import Terms

_ASKING = r"\b(?:(?:can|could|would|will) (?:you|we)|please|let's|lets|(?:need|want|like|have)(?: you)? to|help me)\b"
# What follows these says when, why or for whom, and not what.
_ASIDE = (
    r"\b(?:because|since|so that|before|after|while|when|whenever|by (?=\w+day|tomorrow|noon|\d)|today|tomorrow|tonight"
    r"|yesterday|asap|(?:right )?now|this (?:morning|afternoon|evening|week)|thanks|thank you|real quick|btw|anyway)\b"
)
_FOR_SOMEONE = r"\b(?:for|to|with|from) (?:me|us|him|her|them|my (?:boss|manager))\b"
# The folders of a file on someone's machine. "/api/orders" is no such thing.
_ROOTS = r"[A-Za-z]:\\|~[/\\]|/(?:home|Users|root|tmp|var|usr|opt|private|mnt|srv|Volumes|workspaces?)/"
_PATH = rf"(?<![\w:/])(?:{_ROOTS})(?:[^\s/\\'\":]+(?: [A-Z][^\s/\\'\":]*)?[/\\])*"


def storable(prompt: str) -> str:
    """Return the part of a prompt to commit: what was typed and the failure's lines, without folders or credentials."""
    prompt = credentials.masked(prompt)
    failure = failure_lines(prompt)
    typed = [line for line in request_text(prompt).split("\n") if line.strip() not in failure]
    kept = "\n".join([*typed, *failure]) if failure else prompt
    return re.sub(_PATH, "", kept.replace(places.home().rstrip(os.sep) + os.sep, "~/")).strip()


def point(prompt: str, description: str) -> "Terms":
    """The terms of the part that asks for something. Among several, the one nearest to the skill's own words."""
    if failure_terms(prompt):
        return []
    verbs, claimed = kinds.request_verbs(), set(terms(description))
    sentence_parts = re.split(rf"(?i)[.!?;,:]\s|\n|\s[-–—]\s|{_FOR_SOMEONE}|(?={_ASIDE})", request_text(prompt))
    candidates = []
    for part in sentence_parts:
        *before, asked = re.split(f"(?i){_ASKING}", part)
        if found := request_terms(asked):
            is_request = bool(before) or found[0] in verbs
            is_aside = not before and bool(re.match(f"(?i)\\s*{_ASIDE}", part))
            candidates.append(
                ((not is_aside, len(found) > 1, is_request + min(2, len(claimed.intersection(found)))), found)
            )
    (_, is_whole, signs), best = max(candidates, key=lambda pair: pair[0], default=((True, False, 0), []))
    return best if is_whole and signs else request_terms(prompt)
