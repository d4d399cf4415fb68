"""The search that finds skills for a few words."""

from skillstack.files import Json
from skillstack.index.skill import Installed
from skillstack.language import tokens
from skillstack.routing.prompt.request import MAX_TERMS
from skillstack.workspace.search.glossary import WORD, subjects_in
from skillstack.workspace.search.listing import Entry
from skillstack.workspace.search.relevance import Relevance
from skillstack.workspace.search.spelling import Speller
from skillstack.workspace.view_builder import search_view
from skillstack.workspace.workspace import Workspace


class Search:
    """A search among the given skills."""

    def __init__(self, workspace: Workspace, among: list[Entry]) -> None:
        self.by_id = {entry.record.document: entry for entry in sorted(among, key=lambda entry: len(entry.hosts))}
        self.view = search_view(workspace, [Installed(entry.record, entry.name) for entry in self.by_id.values()])
        self.speller = Speller(self.view, [f"{entry.name} {entry.record.description}" for entry in among])

    def run(self, query: str, limit: int) -> Json:
        """Return the best `limit` results and the typos that were corrected. An exact name comes first."""
        corrections = {}
        understood = tokens.words(" ".join(subjects_in(query).values()))
        for word in dict.fromkeys(tokens.words(query)[:MAX_TERMS]):
            if word in understood:
                continue
            if meant := self.speller.correction(word):
                corrections[word] = meant
        corrected = WORD.sub(lambda word: corrections.get(tokens.fold(word[0]), word[0]), query)
        relevance = Relevance(self.view, corrected)
        as_name = tokens.fold(query).strip()
        named = [relevance.match(i) for i, entry in self.by_id.items() if tokens.fold(entry.name) == as_name]
        matches = dict.fromkeys([*filter(None, named), *relevance.best(limit)])
        words = tokens.written_forms(corrected) | {tokens.stem(meant): typed for typed, meant in corrections.items()}
        results = []
        for match in list(matches)[:limit]:
            matched = [words[term] for term in match.terms if term in words]
            scores = {"score": round(relevance.score(match), 3), "matched_terms": matched[:20]}
            results.append(self.by_id[match.id].to_json() | scores)
        return {"query": query, "corrections": corrections, "results": results}
