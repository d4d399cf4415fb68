"""The subjects that a search names in everyday words, or in another language than the skills use."""

import re
from pathlib import Path

from skillstack.language import tokens

GLOSSARY = Path(__file__).with_name("glossary.txt")
WORD = re.compile(r"\w+")


def subjects_in(query: str) -> dict[str, str]:
    """Return each subject that the query names, with the query's words for it."""
    spaced = f" {' '.join(WORD.findall(tokens.fold(query)))} "
    found = {}
    for line in tokens.fold(GLOSSARY.read_text(encoding="utf-8")).splitlines():
        if line.startswith("#"):
            continue
        subject, _, names = line.partition(":")
        for name in names.split():
            if said := _as_said(name, spaced):
                found[subject] = said
    # The Chinese for "database" holds the Chinese for "data". Only the longer name is meant.
    return {
        subject: said
        for subject, said in found.items()
        if not any(said in other and said != other for other in found.values())
    }


def _as_said(name: str, spaced: str) -> str:
    """Return the words of the text that match one name of the glossary, or "" if none do."""
    phrase = name.rstrip("*").replace("-", " ")
    if tokens.is_unspaced(phrase[0]):
        return phrase if phrase in spaced else ""
    _, start, rest = spaced.partition(f" {phrase}")
    ending = rest.partition(" ")[0]
    if not start or (ending and not name.endswith("*")):
        return ""
    return phrase + ending
