"""The fitting of the gate, which decides whether a skill that matches by its words is worth a hint.

It is fitted on real prompts and authors' prompts together.
"""

import random
from collections.abc import Iterator
from dataclasses import dataclass

import numpy
from data import Data, Row
from linear import Table

from skillstack.index.document import MemoryLibrary
from skillstack.index.parsing import ParsedSkill
from skillstack.language.prompt_kinds import ScoredKind, asked_for
from skillstack.routing.prompt.request import Request
from skillstack.routing.signals.match import Match
from skillstack.routing.signals.ranking import Ranker

FREEDOM = 3.0
# These say how much each sort of example counts. A wrong hint on an everyday prompt is the worst mistake.
RIGHT, UNWANTED, MISTAKEN = 1.0, 3.0, 0.3
SHORT_RIGHT = 2.0  # Our own prompts are short requests, as people type them. Authors' prompts are seldom short.
PROFILE_RIVALS = 6  # A profile's skill is judged even where it does not lead, so the runners-up are examples too.
# No labelled prompt comes with an author's examples, and few with triggers. Few have a lone word in the body
# of a small library's skill, where it scores high. So these weights are not fitted.
SET_WEIGHTS = {"like an example": 4.0, "trigger": 4.0, "one word, only in the body": -4.0}
# These are added to the fitted biases, to set how readily a hint is given.
# They were chosen on the training parts of the benchmarks.
READINESS = {"search": 0.45, "alone": 0.4}
FEW_SKILLS = (1, 3, 8, 20)


@dataclass
class Example:
    """One labelled match, for the "search" gate or the "alone" gate."""

    gate: str
    features: dict[str, float]
    is_right: bool
    importance: float
    source: str


def examples(data: Data, readings: list[ParsedSkill]) -> Iterator[Example]:
    """Yield the examples of every prompt in each library that its labels are about."""
    skills = {row["name"]: (row, reading) for row, reading in zip(data.skills, readings, strict=True)}
    draw = random.Random(0)

    def holding(place: str) -> list[tuple[Row, ParsedSkill]]:
        return [pair for pair in zip(data.skills, readings, strict=True) if place in pair[0].get("in", [])]

    authored = [
        {"prompt": row["query"], "want_skills": row["relevant"], "project": row["set"]}
        for row in data.authors_prompts
        if row["relevant"]
    ]
    yield from _in_library(holding("authors"), authored)
    yield from _in_library(holding("authors") + holding("pool"), authored[::4] + data.real_prompts[::3])
    for collection in sorted({row["project"] for row in authored}):
        own = [pair for pair in holding("authors") if pair[0]["set"] == collection]
        prompts = [row for row in authored if row["project"] == collection][::2]
        yield from _in_library(own, prompts + draw.sample(data.real_prompts, len(prompts)))
    for place in ("small", "large", "mixed"):
        yield from _in_library(holding(place), data.real_prompts)
    # These are full of jargon and other languages, which must not be mistaken for a request for a special skill.
    talk = [row | {"want_skills": [], "project": "conversations"} for row in data.conversations]
    for share, place in enumerate(("large", "mixed")):
        yield from _in_library(holding(place), talk[share::2])
    special = [row | {"project": "written"} for row in data.special_prompts]
    subjects = sorted({name for row in special for name in row["want_skills"] if name in skills})
    yield from _in_library([skills[name] for name in subjects], special)
    # With a few skills, the right one is mostly missing. Some of these have only a description.
    sizes = FEW_SKILLS * 15 if subjects else ()
    for size in sizes:
        names = draw.sample(subjects, size)
        fitting = [row for row in special if set(row["want_skills"]) & set(names)]
        others = [row | {"want_skills": []} for row in draw.sample(special + data.real_prompts, 40)]
        yield from _in_library([skills[name] for name in names], fitting + [row for row in others if "want" in row])
    # The project's own set has skills of a few lines, as people write for themselves.
    yield from _in_library(holding("own set"), data.own_set_prompts)


def _in_library(installed: list[tuple[Row, ParsedSkill]], prompts: list[Row]) -> Iterator[Example]:
    """Yield the examples that these prompts give when exactly these skills are installed."""
    if not installed:
        return
    labels = {row["name"]: row for row, _ in installed}
    library = MemoryLibrary([reading.document for _, reading in installed])
    for prompt in prompts:
        request = Request(prompt["prompt"], library)
        if request.pass_through:
            continue
        if "kind_scores" in prompt and request.scored_kinds:
            # The shipped model has seen this prompt, and is surer of it than it will be of a new one.
            likeliest_first = sorted(prompt["kind_scores"].items(), key=lambda pair: -pair[1])
            request.scored_kinds = [ScoredKind(name, score) for name, score in likeliest_first]
            request.kinds = asked_for(request.scored_kinds, request.reading)
        ranker = Ranker(library, request)
        for span in ranker.whole_and_ends():
            ranking = [match for match in ranker.ranking(span, library.candidates) if match.terms]
            for rank, match in enumerate(ranking[:PROFILE_RIVALS]):
                is_right = _verdict(match, labels[match.skill.name], prompt)
                if is_right is None:
                    continue
                if is_right:
                    importance = RIGHT
                elif prompt["want_skills"]:
                    importance = MISTAKEN
                else:
                    importance = UNWANTED
                if rank == 0:
                    yield Example("search", ranker.gate.features(match), is_right, importance, prompt["project"])
                if is_right and prompt["project"] in ("written", "own set"):
                    importance = SHORT_RIGHT
                yield Example("alone", ranker.gate.own_features(match), is_right, importance, prompt["project"])


def _verdict(match: Match, skill: Row, prompt: Row) -> bool | None:
    """Return whether a hint for this skill is right, or None if it is neither right nor wrong."""
    if match.skill.name in prompt["want_skills"]:
        return True
    serves = {*skill.get("for", ()), *skill.get("near", ())}
    acceptable_kinds = {*prompt.get("want", ()), *prompt.get("ok", ())}
    is_fair = match.skill.name in prompt.get("ok_skills", ()) or not serves.isdisjoint(acceptable_kinds)
    return None if is_fair else False


def model(found: list[Example], left_out: frozenset[str] = frozenset()) -> dict[str, dict[str, float]]:
    """Fit both gates and return their weights. Examples from the sources in `left_out` are not used."""
    fitted = {}
    for gate, readiness in READINESS.items():
        own = [example for example in found if example.gate == gate and example.source not in left_out]
        table = Table([{n: value for n, value in e.features.items() if n not in SET_WEIGHTS} for e in own])
        labels, importance = numpy.array([e.is_right for e in own]), numpy.array([e.importance for e in own])
        by_name = dict(zip(table.names, table.fit(labels, importance, FREEDOM), strict=True))
        by_name["bias"] += readiness
        fitted[gate] = {name: round(float(weight), 2) for name, weight in by_name.items()} | SET_WEIGHTS
    return fitted


def report(found: list[Example]) -> str:
    """Return a line that says how the search gate does on sources that it was not fitted on."""
    sources = sorted({example.source for example in found})
    passed: dict[bool, list[bool]] = {True: [], False: []}
    for left_out in (frozenset(sources[fold::5]) for fold in range(5)):
        by_name = model(found, left_out)["search"]
        for example in found:
            if example.gate == "search" and example.source in left_out and example.importance != MISTAKEN:
                evidence = sum(by_name[name] * value for name, value in example.features.items())
                passed[example.is_right].append(evidence >= 0)
    return (
        f"with their source left out, it passes {numpy.mean(passed[True]):.2f} of the right matches "
        f"and {numpy.mean(passed[False]):.3f} of the unwanted ones"
    )
