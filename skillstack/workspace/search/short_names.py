"""The short names of technologies, which the index cannot find as people type them: "go", "r", "c#", "next"."""

import re

from skillstack.language import tokens
from skillstack.workspace.search.spelling import is_common, skills_with
from skillstack.workspace.search_view import SearchView

# Terms have no punctuation and at least two letters, and some names are also ordinary words.
FULL_NAMES = {
    "go": "golang",
    "r": "rstats",
    "c": "cpp",
    "c++": "cpp",
    "c#": "csharp",
    "f#": "fsharp",
    ".net": "dotnet",
    "next": "nextjs",
    "nest": "nestjs",
    "node": "nodejs",
}
_SHORT_NAME = r"(?ai)(?<![\w.])(?:c\+\+|[cf]#|\.net\b)|(?<![^ ,(])(?:go|r|c|next|nest|node)(?![^ ,:)?!])"

# Of the small words, only these stand beside a name. Others show a verb, as in "I go" and "go about".
_SMALL_WORDS_BEFORE = frozenset("a an the my our in for with of from on about and or".split())
_SMALL_WORDS_AFTER = frozenset(("and", "or"))
_BEFORE_ANY_NOUN = ("nextjs", "nestjs", "nodejs")  # "Next steps" and "node pool" name no technology.
_BEFORE_A_VERB = frozenset("s t never always must may might cannot cant".split())  # "Let's" ends with "s".
_AFTER_THE_VERB_GO = frozenset(
    "live back away home wrong bad well fast faster slow slower viral public global offline online deep deeper "
    "around beyond past without broke green dark big".split()
)


def written_out(query: str, view: SearchView) -> str:
    """Return the query with the full name of each technology in place of its short name."""

    def full_name(found: re.Match[str]) -> str:
        name = found[0].lower()
        if not name.isalpha():
            return f" {FULL_NAMES[name]} "  # The spaces part it from a version, as in "c++20".
        before = tokens.words(query[max(0, found.start() - 50) : found.start()])
        after = tokens.words(query[found.end() : found.end() + 50])
        if _fits(FULL_NAMES[name], "".join(before[-1:]), "".join(after[:1]), view):
            return FULL_NAMES[name]
        return found[0]

    return re.sub(_SHORT_NAME, full_name, query)


def short_terms(full_name: str) -> list[str]:
    """Return the terms that the index has for the short names of this technology. Any other word has none."""
    return [term for short, full in FULL_NAMES.items() if full == full_name for term in tokens.terms(short)]


def _fits(technology: str, before: str, after: str, view: SearchView) -> bool:
    """Return True if the technology's short name can stand between these words. A missing word is empty."""
    if before in _BEFORE_A_VERB or after in _AFTER_THE_VERB_GO:
        return False
    if before == "in" and not after:
        return True
    if before in tokens.STOP_WORDS and before not in _SMALL_WORDS_BEFORE:
        return False
    if after in tokens.STOP_WORDS and after not in _SMALL_WORDS_AFTER:
        return False
    neighbours = [word for word in (before, after) if word.isascii() and tokens.terms(word)]
    if technology in _BEFORE_ANY_NOUN:
        return all(_share_a_skill(word, technology, "description", view) for word in neighbours)
    # A rare word that no skill says with the language shows another meaning: "go fishing", "vitamin c".
    return all(is_common(word, view) or _share_a_skill(word, technology, "body", view) for word in neighbours)


def _share_a_skill(word: str, technology: str, field: str, view: SearchView) -> bool:
    """Return True if a skill that names the technology has the word in its name or in this field."""
    fields = ("name", field)
    return not skills_with(word, fields, view).isdisjoint(skills_with(technology, fields, view))
