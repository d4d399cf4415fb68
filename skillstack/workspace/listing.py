"""Every skill in sight, each once, whichever agents load it; and a search over them."""

import difflib
from contextlib import suppress
from dataclasses import dataclass, field

from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts import HOSTS
from skillstack.routing import tokens
from skillstack.routing.request import Request
from skillstack.routing.scoring import Scorer
from skillstack.skill import Installed, Record
from skillstack.workspace import export
from skillstack.workspace.view import View
from skillstack.workspace.view_builder import search_view
from skillstack.workspace.workspace import Workspace

SHORTEST_TYPO = 4
TYPO_LIKENESS = 0.78


@dataclass
class Entry:
    record: Record
    name: str
    paths: list[str] = field(default_factory=list)
    on_hosts: dict[str, Installed] = field(default_factory=dict)
    in_profile: bool = False

    @property
    def hosts(self) -> list[str]:
        return [host for host, skill in self.on_hosts.items() if not skill.blocker]

    def to_json(self) -> Json:
        blockers = {host: skill.blocker.code for host, skill in self.on_hosts.items() if skill.blocker}
        return export.describe(self.record) | {
            "name": self.name,
            "in_profile": self.in_profile,
            "hosts": self.hosts,
            "not_hinted": blockers,
            "reader": self.record.root.reader or None,
            "copies": [path for path in self.paths if path != self.record.path],
        }


def entries(workspace: Workspace, host: str | None = None) -> list[Entry]:
    """By name. With a host, only the skills that it can use."""
    found: dict[tuple[str, str], Entry] = {}
    profile_skills: list[str] = []
    with suppress(SkillstackError):  # Whoever mends a broken profile needs to look skills up.
        profile_skills = workspace.profile.skills if workspace.profile else []

    def entry_for(record: Record) -> Entry:
        return found.setdefault((record.name, record.fingerprint or record.path), Entry(record, record.name))

    for name in [host] if host else HOSTS:
        inventory = workspace.inventory(HOSTS[name])
        active = set(map(id, inventory.candidates_among(profile_skills)))
        for skill in sorted(inventory.skills, key=lambda skill: bool(skill.blocker)):
            entry = entry_for(skill.record)
            if not entry.hosts and (not entry.on_hosts or not skill.blocker):
                entry.record, entry.name = skill.record, skill.name
            entry.on_hosts.setdefault(name, skill)
            entry.in_profile |= id(skill) in active
    for record in workspace.records:
        entry_for(record).paths.append(record.path)
    shown = [entry for entry in found.values() if not host or entry.hosts]
    return sorted(shown, key=lambda entry: (entry.name.casefold(), entry.record.path))


class Search:
    def __init__(self, workspace: Workspace, among: list[Entry]) -> None:
        self.by_id = {entry.record.document: entry for entry in sorted(among, key=lambda entry: len(entry.hosts))}
        self.view = search_view(workspace, [Installed(entry.record, entry.name) for entry in self.by_id.values()])

    def run(self, query: str, limit: int) -> Json:
        written = tokens.spellings(query)
        mended = {term: better for term, word in written.items() if (better := _mend(term, word, self.view))}
        scorer = Scorer(
            self.view, Request.of_terms([mended.get(term, term) for term in tokens.terms(query)], self.view)
        )
        as_name = tokens.fold(query).strip()
        named = [i for i, entry in self.by_id.items() if tokens.fold(entry.name) == as_name]
        exact = list(filter(None, (scorer.match(scorer.whole, skill_id) for skill_id in named)))
        # The shortlist is cut before phrases are scored, so it is longer than the answer.
        ranked = scorer.ranking(scorer.whole, self.view.candidates, limit + 20)
        words = written | {better: written[term] for term, better in mended.items()}
        results = [
            self.by_id[match.id].to_json()
            | {"score": round(match.score, 3), "matched_terms": [words.get(term, term) for term in match.terms][:20]}
            for match in list(dict.fromkeys([*exact, *ranked]))[:limit]
        ]
        shown = tokens.spellings(" ".join(f"{result['name']} {result['summary']}" for result in results))
        corrections = {written[term]: shown.get(better, better) for term, better in mended.items()}
        return {"query": query, "corrections": corrections, "results": results}


def _mend(term: str, word: str, view: View) -> str | None:
    """The nearest word of a name or description, for one that no name or description has."""
    if len(word) < SHORTEST_TYPO or not term.isalpha():
        return None
    postings = view.postings(term)
    # A word that a few bodies hold may be their authors' typo, too.
    if any(name in ("name", "description") or len(ids) > view.size // 200 for name, ids, _ in postings):
        return None
    vocabulary = view.vocabulary(term[0])
    # A typo in the ending defeats the stemmer, so the word's beginnings are tried as well.
    for spelling in (term, word[:-2], word[:-3], word[:-4]):
        if len(spelling) >= SHORTEST_TYPO and (
            close := difflib.get_close_matches(spelling, vocabulary, 1, TYPO_LIKENESS if spelling == term else 0.9)
        ):
            return close[0]
    return None
