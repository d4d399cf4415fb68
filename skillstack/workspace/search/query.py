"""Rank skills for a few words, with typos mended."""

import difflib

from skillstack.files import Json
from skillstack.index.skill import Installed
from skillstack.language import tokens
from skillstack.routing.prompt.request import Request
from skillstack.routing.signals.ranking import Ranker
from skillstack.store.view import View
from skillstack.workspace.search.listing import Entry
from skillstack.workspace.view_builder import search_view
from skillstack.workspace.workspace import Workspace

SHORTEST_TYPO = 4
TYPO_LIKENESS = 0.78


class Search:
    def __init__(self, workspace: Workspace, among: list[Entry]) -> None:
        self.by_id = {entry.record.document: entry for entry in sorted(among, key=lambda entry: len(entry.hosts))}
        self.view = search_view(workspace, [Installed(entry.record, entry.name) for entry in self.by_id.values()])

    def run(self, query: str, limit: int) -> Json:
        written = tokens.written_forms(query)
        mended = {term: better for term, word in written.items() if (better := _mend(term, word, self.view))}
        ranker = Ranker(self.view, Request.of_label(query, self.view, mended))
        as_name = tokens.fold(query).strip()
        named = [i for i, entry in self.by_id.items() if tokens.fold(entry.name) == as_name]
        exact = list(filter(None, (ranker.match(ranker.whole, skill_id) for skill_id in named)))
        # The shortlist is cut before phrases are scored, so it is longer than the answer.
        ranked = ranker.ranking(ranker.whole, self.view.candidates, limit + 20)
        words = written | {better: written[term] for term, better in mended.items()}
        results = [
            self.by_id[match.id].to_json()
            | {"score": round(match.score, 3), "matched_terms": [words.get(term, term) for term in match.terms][:20]}
            for match in list(dict.fromkeys([*exact, *ranked]))[:limit]
        ]
        shown = tokens.written_forms(" ".join(f"{result['name']} {result['summary']}" for result in results))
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
    vocabulary = view.terms_from(term[0])
    # A typo in the ending defeats the stemmer, so the word's beginnings are tried as well.
    for spelling in (term, word[:-2], word[:-3], word[:-4]):
        if len(spelling) >= SHORTEST_TYPO and (
            close := difflib.get_close_matches(spelling, vocabulary, 1, TYPO_LIKENESS if spelling == term else 0.9)
        ):
            return close[0]
    return None
