"""The pure core over a library in memory: no files, no host and no catalog."""

from types import SimpleNamespace

from skillstack.index import skill_text
from skillstack.index.document import Document, MemoryLibrary
from skillstack.routing.decide import decide
from skillstack.routing.model import Turn, no_guidance

SKILLS = {
    "clip-trim": "Cut, trim and fade audio clips. Normalise the loudness of a podcast or a wav recording.",
    "ledger-export": "Export invoices and receipts to a spreadsheet for the accountant.",
    "kiln-firing": "Plan a kiln firing: cone, ramp and glaze for stoneware pottery.",
    "hive-check": "Inspect beehives for varroa mites and judge the brood.",
    "tide-tables": "Look up high and low tide for a harbour, and plan a mooring.",
}


def document(name, description, body="", **signals):
    return Document(name, skill_text.fields([name], description, body or description), signals)


def library(skills=SKILLS, *more):
    return MemoryLibrary([*(document(name, text) for name, text in skills.items()), *more])


def number(among, name):
    return among.named([name])[name]


def decision(prompt, among=None, top=0, **guidance):
    return decide(Turn(prompt), among or library(), no_guidance() | guidance, top)


def hinted(prompt, among=None, **guidance):
    return [pick.skill.name for pick in decision(prompt, among, **guidance).picks]


def inventory(among):
    """As much of an inventory as it takes to resolve names."""
    skills = [
        SimpleNamespace(spellings=[d.key], record=SimpleNamespace(document=n)) for n, d in enumerate(among.documents)
    ]
    by_name = {skill.spellings[0]: skill for skill in skills}
    return SimpleNamespace(
        candidates=skills,
        candidate=by_name.get,
        candidates_among=lambda names: [by_name[name] for name in names if name in by_name],
    )
