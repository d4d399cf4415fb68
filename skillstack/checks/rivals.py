"""The check for skills whose descriptions are close enough to win each other's requests."""

from collections.abc import Iterator
from functools import cache

from skillstack.checks.descriptions import Descriptions
from skillstack.checks.finding import Finding
from skillstack.checks.recall.starter import direct_request
from skillstack.index.skill import Installed
from skillstack.language.tokens import terms
from skillstack.routing.prompt.request import Request
from skillstack.routing.signals.ranking import Ranker
from skillstack.workspace.search.listing import Entry
from skillstack.workspace.search_view import SearchView
from skillstack.workspace.workspace import Workspace

OVERLAP = 0.5  # Two descriptions overlap if their cosine similarity is at least this.
THEFT = 1.1  # A rival wins a skill's own request if it scores more than this multiple of the skill's score.
_ADD_BOUNDARY = 'Add "Not for ..." to the description, or disable one of them.'


def findings(workspace: Workspace, entries: list[Entry]) -> Iterator[Finding]:
    """Yield findings for skills that a similar skill outranks, or that need a boundary against one."""
    by_id = {entry.record.document: entry for entry in entries}
    skills = {number: Installed(entry.record, entry.name) for number, entry in by_id.items()}
    view = SearchView.of(workspace, list(skills.values()))
    view.postings = cache(view.postings)  # type: ignore[method-assign]
    words = {}
    for number in by_id:
        if card := view.skill(number):
            words[number] = set(card.description.split()) - {"|"}
    descriptions = Descriptions(words)
    for number, entry in by_id.items():
        record = entry.record
        neighbours = [
            (other, likeness)
            for other, likeness in descriptions.nearest(number)
            if by_id[other].record.name != record.name and set(by_id[other].hosts) & set(entry.hosts)
        ]
        if not neighbours or record.root.origin == "bundled":
            continue
        ranker = Ranker(view, Request.of_terms(terms(direct_request(skills[number])), view))
        neighbour_ids = [other for other, _ in neighbours]
        matches = {i: ranker.match(ranker.whole, i) for i in [number, *neighbour_ids]}
        scores = {i: match.score if match else 0.0 for i, match in matches.items()}
        strongest = max(neighbour_ids, key=scores.__getitem__)
        other, likeness = neighbours[0]
        if scores[strongest] > THEFT * scores[number]:
            other = strongest
            message = f"{by_id[other].name} outranks {entry.name} on the opening of {entry.name}'s own description."
            fix = "Open the description with what only this skill does."
            yield Finding("steals_prompts", "warning", message, fix, record.path, entry.name)
        elif likeness < OVERLAP:
            continue
        if not record.has_boundary:
            message = f"{entry.name} does not say what it is not for, and {by_id[other].name} is a close rival."
            yield Finding("missing_boundary", "warning", message, _ADD_BOUNDARY, record.path, entry.name)
