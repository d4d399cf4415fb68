"""The words of a skill that count as evidence, split into search fields."""

import re
from collections import Counter

from skillstack.language.rarity import general_rarity
from skillstack.language.tokens import split_humps, term_text, units, words, written_forms

OPENING_TERMS = 120
ALIAS_TERMS = 8
CAPABILITY_TERMS = 120
HEADINGS = 40

# It is compiled on first use, because most commands import this module and read no skill.
_DISCLAIMER = r"""(?ix)
    (?=\b[adefmnosuw]|不) (?:  # Checking the first letter lets most positions skip the list below.
      \b( (do\ not|don['’]t|never)\ (use|trigger|load|invoke|activate)
        | not\ (for|when|intended|meant|suitable|to\ be\ used)
        | (does\ not|doesn['’]t|never|will\ not|won['’]t|should\ not|must\ not)\ (be\ )?
            (cover|handle|appl|trigger|activat|fire|used\b|invoke|load\ (for|on|when)|run\ (for|on|when))\w*
        | skip\ (for|when|if|this|it) | avoid\ (for|when|using) | exclud(es|ing) | except\ for | out\ of\ scope
        | un(suitable|suited)\ (for|to) | not\ (designed|applicable|appropriate|needed) | ne\ pas\ utiliser
      )\b .*? (\.(?=\s|$)|$)
    | \b(skip|exclude[sd]?|exclusions?|not|avoid|anti-triggers?|negative\ triggers?): .*? (\.(?=\s|$)|$)
    | (?<=[.;]\ ) for\ [^.]{1,200}?\ (see|use)\ [^.]* (\.|$)
    | (不适用|不適用|不要用于|不用于) [^。]*
    )
    """
_HEADING = re.compile(r"\n(#{1,4} .*)")
_WHEN = re.compile(r"when to|use when|use this|use cases|trigger|何时|何時|quand")
_WHEN_NOT = re.compile(r"when not|not to use|not use|n['’]t use|not for|out of scope|不适用")
_REFERENCE = re.compile(r"/(?<![\w:/.~]/)([a-z][a-z0-9-]*[a-z0-9])(?![\w/-])")
_EDGE_CUES = {
    "depend_on": ("requires", "must use", "depends on", "prerequisite"),
    "belong_to": ("part of", "sub-task", "subtask", "component of"),
    "similar_to": ("instead of", "alternative", "substitute", "same function"),
}


def without_disclaimers(description: str) -> str:
    """Return the description without the parts that say what the skill is not for."""
    return re.sub(_DISCLAIMER, " ", description)


def skills_for_other_work(description: str) -> set[str]:
    """Return the names to which the description sends the work that the skill is not for."""
    disclaimers = " ".join(found[0] for found in re.finditer(_DISCLAIMER, description))
    return set(re.findall(r"\b(?:use|see) `?([\w-]+)", disclaimers))


def fields(names: list[str], claims: str, body: str) -> dict[str, str]:
    """Return the terms of each search field. Sections about when not to use the skill are left out.

    `claims` is the description without its disclaimers, plus the author's tags and triggers.
    """
    parts = _HEADING.split("\n" + body)
    sections = [("", parts[0]), *zip(parts[1::2], parts[2::2], strict=True)]
    kept = [(title, text) for title, text in sections if not _WHEN_NOT.search(title.lower())]
    when = " ".join(text for title, text in kept if _WHEN.search(title.lower()))
    name_terms = term_text(" ".join([*names, *map(split_humps, names)])).split()
    name = " ".join(dict.fromkeys(name_terms))
    description = term_text(claims)
    rest = term_text(" ".join(title + text for title, text in kept))
    lead = " ".join(rest.split(" ", OPENING_TERMS)[:OPENING_TERMS])
    return {
        "name": name,
        "description": description,
        "opening": f"{lead} {term_text(when)}",
        "body": f"{name} {description} {rest}",
    }


def aliases(names: list[str], authored: list[str], claims: str, counts: Counter[str]) -> list[str]:
    """Return a skill's aliases: variants of its names, the `authored` phrases, and its most distinctive words."""
    written = written_forms(claims)
    telling = sorted(written, key=lambda term: (-(general_rarity(term) ** 2) * min(counts[term], 6), term))
    variants = [variant for name in names for variant in (name, " ".join(words(name)))]
    telling_words = [written[term] for term in telling[:ALIAS_TERMS]]
    return list(dict.fromkeys(alias for alias in [*variants, *authored, *telling_words] if alias))


def headings(body: str) -> list[str]:
    """Return the body's first headings of levels 1 to 3."""
    titles = _HEADING.findall("\n" + body)
    return [title.lstrip("# ").strip()[:200] for title in titles if not title.startswith("####")][:HEADINGS]


def capability_terms(text: str) -> list[str]:
    return sorted({unit for word in set(words(text)) for unit in units(word)})[:CAPABILITY_TERMS]


def skill_references(text: str) -> list[str]:
    """Return the name in each `/name` in the text, in order."""
    return _REFERENCE.findall(text)


def typed_references(body: str) -> dict[str, str]:
    """Return each `/name` in the body, with the type of edge that the words on its line suggest."""
    edges: dict[str, str] = {}
    for found in _REFERENCE.finditer(body):
        before = body[max(0, found.start() - 300) : found.start()].rpartition("\n")[2]
        line = (before + body[found.start() : found.end() + 300].partition("\n")[0]).lower()
        kind = next((kind for kind, cues in _EDGE_CUES.items() if any(cue in line for cue in cues)), None)
        edges[found[1]] = kind or edges.get(found[1], "compose_with")
    return edges


def brand(name: str, description: str) -> str:
    """Return a one-word name as a term if the description uses it as a proper noun ("issues in Linear"), or ""."""
    if not name.isalpha() or name.lower() in description.split():
        return ""
    capitalized = re.escape(name.capitalize())
    is_proper = re.search(rf"[^.!?] {capitalized}\b|^{capitalized}\b", description)
    return term_text(name) if is_proper else ""
