"""The search that finds skills for a few words."""

import re

from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.language import tokens
from skillstack.workspace.search import listing
from skillstack.workspace.search.glossary import Words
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
        corrections = self._corrections(query)
        corrected = re.sub(r"\w+", lambda word: corrections.get(tokens.fold(word[0]), word[0]), query)
        relevance = Relevance(self.view, corrected)
        found = list(dict.fromkeys([*map(relevance.result, self._named(query)), *relevance.best(limit)]))[:limit]
        entries = self._entries({result.id for result in found})
        as_typed = {meant: typed for typed, meant in corrections.items()}
        results = []
        for result in found:
            matched = [as_typed.get(word, word) for word in result.matched]
            scores = {"score": round(result.score, 3), "matched_terms": matched[:20]}
            if result.id in entries:  # Copies in folders of different names have one entry.
                results.append(entries[result.id].to_json() | scores)
        return {"query": query, "corrections": corrections, "results": results}

    def _corrections(self, query: str) -> dict[str, str]:
        """Return each typo of the query with the word that was meant. A name of the glossary is no typo."""
        words = Words(query, self.view)
        whole = words.text.split()
        corrections = self.speller.corrections([word for word in words.rest.split() if word in whole], whole)
        foreign = [mention for mention in words.mentions if mention.is_foreign]
        # A typo may happen to hold a foreign name: "idiomatc" starts with the Spanish "idioma".
        if len(foreign) == 1 and query.isascii() and foreign[0].said != words.text[foreign[0].start : foreign[0].end]:
            corrections |= self.speller.slips(foreign[0].said)
        return corrections
