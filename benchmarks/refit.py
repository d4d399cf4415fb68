"""Fit the gate's weights from its named features, by logistic regression.

Usage: python benchmarks/refit.py [--leave-out] FOLDER[:WEIGHT]...

labelled.py describes the folders. Each counts the same unless it is given a weight. The result is printed as the
GATE table of skillstack/routing/weights.py, with what each feature earns: the rise in the loss without it.
--leave-out also scores each folder with weights that were fitted on the others.
"""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy
from labelled import LabelledSet, Prompt

from skillstack.routing import evidence, weights
from skillstack.routing.field import Field
from skillstack.routing.kind_stage import best_for
from skillstack.routing.request import Request

NEEDLESS = 2.0  # A needless hint costs this many missed ones.
WRONG = 0.15  # A wrong hint where some skill was wanted costs little: the model was going to look anyway.
RIDGE = 0.1
SCALE = 1.5  # Evidence per unit of log odds. The other thresholds in weights.py are in evidence.


@dataclass
class Example:
    features: dict[str, float]
    is_right: bool
    weight: float


def examples(labelled: LabelledSet, weight: float) -> list[Example]:
    share = weight * 100 / len(labelled.prompts)
    found = []
    for prompt in labelled.prompts:
        for features, names in _offers(labelled, prompt):
            if set(names) & set(prompt.want):
                found.append(Example(features, True, share))
            elif set(names) - set(prompt.ok):
                found.append(Example(features, False, share * (WRONG if prompt.want else NEEDLESS)))
    return found


def _offers(labelled: LabelledSet, prompt: Prompt) -> Iterator[tuple[dict[str, float], list[str]]]:
    """What the gate is asked about: each kind of work that shows, and the best match by words."""
    request = Request(prompt.prompt, labelled.library)
    if request.pass_through:
        return
    field = Field(request, labelled.library, labelled.guidance(prompt))
    for activity in request.reading.activities:
        if match := best_for(field, activity.kind, field.outside):
            yield evidence.activity_features(activity, request.reading), [match.skill.name]
    ranking = field.ranker.ranking(field.ranker.whole, field.outside)
    if ranking and ranking[0].anchors and not ranking[0].is_slight and not ranking[0].activity:
        close = [match.skill.name for match in ranking[:3] if match.score >= weights.ALTERNATIVE * ranking[0].score]
        yield evidence.features(ranking[0], field.ranker.whole, labelled.library.size), close


def fit(given: list[Example], names: list[str]) -> tuple[dict[str, float], float]:
    """The weights and the loss, by Newton's method."""
    values = numpy.array([[example.features.get(name, 0.0) for name in names] for example in given])
    right, counts = (numpy.array([getattr(e, key) for e in given], float) for key in ("is_right", "weight"))
    found = numpy.zeros(len(names))
    for _ in range(25):
        chance = 1 / (1 + numpy.exp(-values @ found))
        curvature = (values.T * counts * chance * (1 - chance)) @ values + RIDGE * numpy.eye(len(names))
        found -= numpy.linalg.solve(curvature, values.T @ (counts * (chance - right)) + RIDGE * found)
    loss = counts @ numpy.logaddexp(0, (1 - 2 * right) * (values @ found))
    return {name: round(float(SCALE * value), 2) for name, value in zip(names, found, strict=True)}, float(loss)


def gate(given: list[Example]) -> dict[str, float]:
    """A feature that never shows keeps its weight."""
    return weights.GATE | fit(given, _shown(given))[0]


def _shown(given: list[Example]) -> list[str]:
    return [name for name in weights.GATE if any(example.features.get(name) for example in given)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="+", metavar="FOLDER[:WEIGHT]")
    parser.add_argument("--leave-out", action="store_true")
    options = parser.parse_args()
    sets = {}
    for folder, _, weight in (given.partition(":") for given in options.folders):
        labelled = LabelledSet(Path(folder))
        sets[labelled] = examples(labelled, float(weight or 1))
    everything = [example for found in sets.values() for example in found]
    shown = _shown(everything)
    loss = fit(everything, shown)[1]
    print("GATE = {")
    for name, value in gate(everything).items():
        earned = fit(everything, [other for other in shown if other != name])[1] - loss
        print(f'    "{name}": {value},  # ' + (f"earns {earned:.1f}" if name in shown else "not fitted"))
    print("}")
    for labelled in sets if options.leave_out and len(sets) > 1 else ():
        weights.GATE.update(gate([e for other, found in sets.items() if other is not labelled for e in found]))
        print(labelled.name, *(f"{name} {value:.3f}" for name, value in labelled.figures().items()))


if __name__ == "__main__":
    main()
