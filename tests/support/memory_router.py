"""The pure core over a library in memory: no files, no host and no catalog."""

from types import SimpleNamespace

from skillstack.index.document import MemoryLibrary
from skillstack.index.parsing import text_document
from skillstack.profile.model import Profile
from skillstack.profile.policy import Policy
from skillstack.routing.decide import decide
from skillstack.routing.decision import Turn
from skillstack.workspace import guidance

SKILLS = {
    "clip-trim": "Cut, trim and fade audio clips. Normalise the loudness of a podcast or a wav recording.",
    "ledger-export": "Export invoices and receipts to a spreadsheet for the accountant.",
    "kiln-firing": "Plan a kiln firing: cone, ramp and glaze for stoneware pottery.",
    "hive-check": "Inspect beehives for varroa mites and judge the brood.",
    "tide-tables": "Look up high and low tide for a harbour, and plan a mooring.",
}
# No name gives its kind of work away.
GENERAL = {
    "sleuth": "Debug any bug, crash or failing test: find the root cause before changing the code.",
    "prover": "Write unit tests for new or existing code, with the edge cases covered.",
    "second-look": "Code review of a diff or a branch, with findings by severity.",
    "scribe": "Commit changes to git with a clear commit message.",
    "herald": "Write release notes or a changelog entry from the commits.",
}


class Router:
    def __init__(self, skills=SKILLS, stack=(), bodies=None, **profile):
        self.library = MemoryLibrary(
            [text_document(name, text, (bodies or {}).get(name, text)) for name, text in skills.items()]
        )
        stored = Profile("profile.json", {"active_skills": [], **profile}) if profile else None
        self.guidance = guidance.resolve(self._inventory(), stored, Policy(), [], False, list(stack), self.library)

    def _inventory(self):
        """As much of one as it takes to resolve names."""
        by_name = {
            document.key: SimpleNamespace(
                name=document.key,
                spellings=[document.key],
                record=SimpleNamespace(
                    document=number,
                    description=document.fields["description"],
                    technologies=document.signals.get("stack", []),
                    root=SimpleNamespace(project=""),
                ),
            )
            for number, document in enumerate(self.library.documents)
        }
        return SimpleNamespace(
            candidates=list(by_name.values()),
            candidate=by_name.get,
            candidates_among=lambda names: [by_name[name] for name in names if name in by_name],
        )

    def decide(self, prompt, known=(), top=0):
        return decide(Turn(prompt, known), self.library, self.guidance, top)

    def hinted(self, prompt, known=()):
        return [pick.skill.name for pick in self.decide(prompt, known).picks]

    def evidence(self, prompt):
        return self.decide(prompt, top=1).candidates[0].evidence
