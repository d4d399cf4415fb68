"""The fitting of the model for the kinds of work that a prompt asks for, and the rarity of words in prompts."""

import math
from collections import Counter, defaultdict
from functools import cached_property

import numpy
from data import Data, Row
from linear import Table

from skillstack.index.document import MemoryLibrary
from skillstack.language import kinds
from skillstack.language.prompt_kinds import KIND_ODDS
from skillstack.routing.prompt.request import Request, request_terms

FREEDOM = 0.5
REAL_IMPORTANCE = 5  # Real prompts are few, and written ones are tidier than they are.
FAIR_IMPORTANCE = 0.15  # A prompt that does not want a kind, but would not mind it, counts this much in its favour.
LEAST_PROMPTS = 3
# A feature that is not in our own data must occur in this many projects, so that no one's private words are shipped.
LEAST_PROJECTS = 3
LEAST_WEIGHT = 0.12
FOLDS = 5
NEIGHBOURS = 50  # Written prompts that stand near each other are alike, so they are left out together.


def shareable(prompts: list[Row], held: list[list[str]]) -> set[str]:
    """Return the features or terms that may be shipped. `held` has those of each prompt."""
    projects: dict[str, set[str]] = defaultdict(set)
    for prompt, names in zip(prompts, held, strict=True):
        for name in names:
            projects[name].add(prompt.get("project", ""))
    return {name for name, seen_in in projects.items() if "" in seen_in or len(seen_in) >= LEAST_PROJECTS}


class PromptKinds:
    """The features of the labelled prompts, from which one model is fitted for each kind."""

    def __init__(self, data: Data) -> None:
        self.prompts = data.written_prompts + data.real_prompts
        library = MemoryLibrary([])
        self.requests = [Request(row["prompt"], library) for row in self.prompts]
        held = [list(request.features) for request in self.requests]
        counts = Counter(name for names in held for name in names)
        kept = {name for name in shareable(self.prompts, held) if counts[name] >= LEAST_PROMPTS}
        self.projects = numpy.array([row.get("project", "") for row in self.prompts])
        self.table = Table([{n: value for n, value in r.features.items() if n in kept} for r in self.requests])

    def _fitted(self, kind: str, left_out: numpy.ndarray | None = None) -> numpy.ndarray:
        """Return the weights for one kind, fitted without the prompts for which `left_out` is true."""
        wanted = numpy.array([kind in row["want"] for row in self.prompts])
        unclear = numpy.array([kind in row.get("ok", ()) for row in self.prompts])
        importance = numpy.where(self.projects == "", 1.0, REAL_IMPORTANCE)
        importance[unclear & ~wanted] *= FAIR_IMPORTANCE
        if left_out is not None:
            importance[left_out] = 0
        return self.table.fit(wanted | unclear, importance, FREEDOM, LEAST_WEIGHT)

    def model(self) -> dict[str, dict[str, float]]:
        """Return each feature's weight for each kind, without the weights that are zero."""
        model: dict[str, dict[str, float]] = defaultdict(dict)
        for kind in kinds.all_kinds():
            for name, weight in zip(self.table.names, self._fitted(kind), strict=True):
                if weight:
                    model[name][kind] = round(float(weight), 2)
        return model

    @cached_property
    def held_out_scores(self) -> numpy.ndarray:
        """Return each prompt's score for each kind, by a model that has seen neither it nor its project."""
        projects = [project for project, _ in Counter(self.projects).most_common() if project]
        folds = numpy.arange(len(self.prompts)) // NEIGHBOURS % FOLDS
        for number, project in enumerate(projects):
            folds[self.projects == project] = number % FOLDS
        scores = numpy.zeros((len(self.prompts), len(kinds.all_kinds())))
        for fold in range(FOLDS):
            tested = folds == fold
            for column, kind in enumerate(kinds.all_kinds()):
                scores[tested, column] = self.table.matrix[tested] @ self._fitted(kind, tested)
        return scores

    def held_out_kinds(self) -> dict[str, dict[str, float]]:
        """Return the held-out scores by prompt and kind."""
        return {
            row["prompt"]: dict(zip(kinds.all_kinds(), scores.tolist(), strict=True))
            for row, scores in zip(self.prompts, self.held_out_scores, strict=True)
        }

    def report(self) -> str:
        """Return a line with the precision and recall on projects that the model was not fitted on."""
        names, right, found = list(kinds.all_kinds()), [], []
        for row, request, scores in zip(self.prompts, self.requests, self.held_out_scores, strict=True):
            if "project" in row:
                kind = names[scores.argmax()]
                is_taken = scores.max() >= KIND_ODDS[0] and kind not in request.reading.forbidden
                if is_taken:
                    right.append(kind in row["want"] + row["ok"])
                if row["want"]:
                    found.append(is_taken and kind in row["want"])
        return f"with their project left out, precision {numpy.mean(right):.2f} and recall {numpy.mean(found):.2f}"


def rarity(data: Data) -> dict[str, float]:
    """Return each common term's rarity in prompts, from 0 to 1."""
    prompts = data.written_prompts + data.real_prompts
    held = [request_terms(row["prompt"]) for row in prompts]
    by_project: dict[str, Counter[str]] = defaultdict(Counter)
    for row, found in zip(prompts, held, strict=True):
        for term in found:
            by_project[term][row.get("project", "")] += 1
    counts = {}
    for term in shareable(prompts, held):
        written = by_project[term].pop("", 0)
        # The project that uses a word most does not count, as each has words of its own.
        counts[term] = written + REAL_IMPORTANCE * sum(sorted(by_project[term].values())[:-1])
    most = math.log(max(counts.values()))
    return {term: round(1 - math.log(count) / most, 2) for term, count in counts.items() if count >= LEAST_PROMPTS}
