"""The search that ranks skills for a few words, and corrects typos in them."""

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
    """A search among the given skills."""

    def __init__(self, workspace: Workspace, among: list[Entry]) -> None:
        self.by_id = {entry.record.document: entry for entry in sorted(among, key=lambda entry: len(entry.hosts))}
        self.view = search_view(workspace, [Installed(entry.record, entry.name) for entry in self.by_id.values()])

    def run(self, query: str, limit: int) -> Json:
        """Return the best `limit` results and the typos that were corrected. An exact name comes first."""
        written = tokens.written_forms(query)
        corrected = {}
        for term, word in written.items():
            if better := _correction(term, word, self.view):
                corrected[term] = better
        ranker = Ranker(self.view, Request.of_label(query, self.view, corrected))
        as_name = tokens.fold(query).strip()
        named = [i for i, entry in self.by_id.items() if tokens.fold(entry.name) == as_name]
        named_matches = [ranker.match(ranker.whole, skill_id) for skill_id in named]
        exact = [match for match in named_matches if match]
        # The ranker cuts its list before it scores phrases, so ask for more than `limit`.
        ranked = ranker.ranking(ranker.whole, self.view.candidates, limit + 20)
        words = written | {better: written[term] for term, better in corrected.items()}
        results = []
        for match in list(dict.fromkeys([*exact, *ranked]))[:limit]:
            matched = [words.get(term, term) for term in match.terms]
            scores = {"score": round(match.score, 3), "matched_terms": matched[:20]}
            results.append(self.by_id[match.id].to_json() | scores)
        shown = tokens.written_forms(" ".join(f"{result['name']} {result['summary']}" for result in results))
        corrections = {written[term]: shown.get(better, better) for term, better in corrected.items()}
        return {"query": query, "corrections": corrections, "results": results}


def _correction(term: str, word: str, view: View) -> str | None:
    """Return the closest term in the names and descriptions if the word looks like a typo, or None."""
    if len(word) < SHORTEST_TYPO or not term.isalpha():
        return None
    postings = view.postings(term)
    # A word that is in only a few bodies may be a typo there too.
    if any(name in ("name", "description") or len(ids) > view.size // 200 for name, ids, _ in postings):
        return None
    vocabulary = view.terms_from(term[0])
    # A typo in the ending breaks stemming, so the word is also tried without its last letters.
    for spelling in (term, word[:-2], word[:-3], word[:-4]):
        if len(spelling) < SHORTEST_TYPO:
            continue
        likeness = TYPO_LIKENESS if spelling == term else 0.9
        if close := difflib.get_close_matches(spelling, vocabulary, 1, likeness):
            return close[0]
    return None
