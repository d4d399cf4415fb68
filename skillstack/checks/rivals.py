"""The check for skills that overlap, or that win each other's requests."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cache

from skillstack.checks.finding import Finding
from skillstack.checks.recall.starter import direct_request
from skillstack.index.skill import Installed
from skillstack.language.tokens import terms
from skillstack.routing.prompt.request import Request
from skillstack.routing.signals.ranking import Ranker
from skillstack.workspace.search.listing import Entry
from skillstack.workspace.view_builder import search_view
from skillstack.workspace.workspace import Workspace

OVERLAP = 0.5  # Two descriptions overlap if their cosine similarity is at least this.
THEFT = 1.1  # A rival wins a skill's own request if it scores more than this multiple of the skill's score.
# Neighbours are found through a description's rarest words, to avoid comparing every pair of skills.
_RAREST = 12
_MAX_HOLDERS = 200
_NEIGHBOURS = 4
_ADD_BOUNDARY = 'Add "Not for ..." to the description, or disable one of them.'


def findings(workspace: Workspace, entries: list[Entry]) -> Iterator[Finding]:
    """Yield findings for skills that a similar skill outranks or overlaps with."""
    by_id = {entry.record.document: entry for entry in entries}
    skills = {number: Installed(entry.record, entry.name) for number, entry in by_id.items()}
    view = search_view(workspace, list(skills.values()))
    view.postings = cache(view.postings)  # type: ignore[method-assign]
    words = {}
    for number in by_id:
        if card := view.skill(number):
            words[number] = set(card.description.split()) - {"|"}
    descriptions = _Descriptions(words)
    reported = set()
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
        elif (other, number) not in reported:
            reported.add((number, other))
            message = f"{entry.name} and {by_id[other].name} describe much the same work."
            fix = "Say in each description when it applies, or disable one."
            yield Finding("overlap", "info", message, fix, record.path, entry.name)
        if not record.has_boundary:
            message = f"{entry.name} does not say what it is not for, and {by_id[other].name} is a close rival."
            yield Finding("missing_boundary", "warning", message, _ADD_BOUNDARY, record.path, entry.name)


class _Descriptions:
    """An index of the words in skill descriptions, used to find similar ones."""

    def __init__(self, words: dict[int, set[str]]) -> None:
        self.words = words
        self.holders: dict[str, list[int]] = defaultdict(list)
        for number, held in words.items():
            for word in held:
                self.holders[word].append(number)
        # Count at least 20 skills, so that a shared word still has weight in a very small library.
        self.weights = {word: math.log(1 + max(len(words), 20) / len(ids)) ** 2 for word, ids in self.holders.items()}
        self.norms = {number: math.sqrt(sum(map(self.weights.__getitem__, held))) for number, held in words.items()}

    def nearest(self, number: int) -> list[tuple[int, float]]:
        """Return the ids and cosine similarities of the most similar descriptions, best first."""
        held = self.words.get(number, set())
        shared = [word for word in held if len(self.holders[word]) > 1]
        shared.sort(key=lambda word: (len(self.holders[word]), word))
        votes = Counter[int]()
        for word in shared[:_RAREST]:
            votes.update(self.holders[word][:_MAX_HOLDERS])
        del votes[number]
        likeness = {}
        for other, _ in votes.most_common(3 * _NEIGHBOURS):
            shared_weight = sum(self.weights[word] for word in held & self.words[other])
            likeness[other] = shared_weight / self.norms[number] / self.norms[other]
        return sorted(likeness.items(), key=lambda pair: -pair[1])[:_NEIGHBOURS]
