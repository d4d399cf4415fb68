"""The search that finds skills for a few words."""

from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.language import tokens
from skillstack.routing.prompt.request import MAX_TERMS
from skillstack.workspace.search import listing
from skillstack.workspace.search.glossary import WORD, subjects_in
from skillstack.workspace.search.listing import Entry
from skillstack.workspace.search.relevance import Relevance
from skillstack.workspace.search.spelling import Speller
from skillstack.workspace.search_view import SearchView
from skillstack.workspace.workspace import Workspace


class Search:
    """A search among all skills, or among those that one host can use."""

    def __init__(self, workspace: Workspace, host: Host | None = None) -> None:
        self._workspace = workspace
        self._hosts = [host] if host else None
        self._stored = workspace.stored_skills
        if host:
            usable = {entry.record.document for entry in listing.entries(workspace, self._hosts)}
            self._stored = [skill for skill in self._stored if skill.document in usable]
        self.view = SearchView(workspace, {skill.document: skill.outline.name for skill in self._stored})
        self.speller = Speller(self.view, self._summaries)

    def _summaries(self) -> list[str]:
        by_document = {record.document: f"{record.name} {record.description}" for record in self._workspace.records}
        return [by_document[document] for document in self.view.candidates]

    def _named(self, query: str) -> list[int]:
        """Return the documents of the skills whose name is the whole query."""
        name = tokens.fold(query).strip()
        return [skill.document for skill in self._stored if name in map(tokens.fold, skill.outline.spellings)]

    def _entries(self, documents: set[int]) -> dict[int, Entry]:
        """Return the entry for each of these documents. Of several, it is the one that the most hosts can use."""
        found = listing.entries(self._workspace.narrowed_to(documents), self._hosts)
        return {entry.record.document: entry for entry in sorted(found, key=lambda entry: len(entry.hosts))}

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
        named = map(relevance.match, self._named(query))
        matches = list(dict.fromkeys([*filter(None, named), *relevance.best(limit)]))[:limit]
        entries = self._entries({match.id for match in matches})
        words = tokens.written_forms(corrected) | {tokens.stem(meant): typed for typed, meant in corrections.items()}
        results = []
        for match in matches:
            matched = [words[term] for term in match.terms if term in words]
            scores = {"score": round(relevance.score(match), 3), "matched_terms": matched[:20]}
            if match.id in entries:  # Copies in folders of different names have one entry.
                results.append(entries[match.id].to_json() | scores)
        return {"query": query, "corrections": corrections, "results": results}
