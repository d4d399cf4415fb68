"""The fitting of the model for the kinds of work that a skill is a general skill for."""

from collections import Counter, defaultdict

import numpy
from data import Data
from linear import Table

from skillstack.index.parsing import ParsedSkill
from skillstack.index.traits import ANY_KIND
from skillstack.language import kinds
from skillstack.routing import weights

FREEDOM = 3.0
WRITTEN_IMPORTANCE = 0.3
NEAR_IMPORTANCE = 0.3  # A skill that is near a kind is not the right choice, but would not seem wrong.
LEAST_SKILLS = 3
# A feature that is not in our own data must occur in this many collections, so that no pack's own words are shipped.
LEAST_COLLECTIONS = 3
LEAST_WEIGHT = 0.2  # Smaller weights add nothing on new collections, and each one slows a build.
SHARED_SCALE = 0.5  # This scales the copy of a feature that all kinds share.


class SkillKinds:
    """The examples for the model, one for each pair of a skill and a kind.

    One model holds all kinds, so that a rare kind learns from the others.
    """

    def __init__(self, data: Data, readings: list[ParsedSkill]) -> None:
        labelled = [(row, read.traits) for row, read in zip(data.skills, readings, strict=True) if "for" in row]
        described = [traits.features() for _, traits in labelled]
        counts = Counter(name for features in described for name in features)
        collections = defaultdict(set)
        for (row, _), features in zip(labelled, described, strict=True):
            for name in features:
                collections[name].add(row["set"])
        kept = {
            name
            for name, seen_in in collections.items()
            if counts[name] >= LEAST_SKILLS and ("written" in seen_in or len(seen_in) >= LEAST_COLLECTIONS)
        }
        self.pairs, examples = [], []
        for (row, traits), features in zip(labelled, described, strict=True):
            own = {name: value for name, value in features.items() if name in kept}
            shared = {f"{ANY_KIND}|{name}": SHARED_SCALE * value for name, value in own.items()}
            # These two absorb how written skills differ from real ones. They are not shipped.
            is_written = row["set"] == "written"
            source = {"|written": float(is_written), "|no body": float(is_written and "body" not in row)}
            for kind in kinds.all_kinds():
                of_kind = {f"{kind}|{name}": value for name, value in own.items()}
                spoken_of = {f"{ANY_KIND}|{name}": value for name, value in traits.kind_features(kind).items()}
                examples.append(shared | of_kind | spoken_of | source)
                self.pairs.append((row, kind))
        self.table, self._scaled = Table(examples), kept
        self.sets = numpy.array([row["set"] for row, _ in self.pairs])
        self.wanted = numpy.array([kind in row["for"] for row, kind in self.pairs])
        self.near = numpy.array([kind in row["near"] for row, kind in self.pairs])

    def _fitted(self, left_out: str = "") -> numpy.ndarray:
        """Return the weights, fitted without the collection `left_out`."""
        importance = numpy.where(self.sets == "written", WRITTEN_IMPORTANCE, 1.0)
        importance[self.near] *= NEAR_IMPORTANCE
        importance[self.sets == left_out] = 0
        return self.table.fit(self.wanted, importance, FREEDOM, LEAST_WEIGHT)

    def model(self) -> dict[str, dict[str, float]]:
        """Return each feature's weight for each kind, without the weights that are zero."""
        model: dict[str, dict[str, float]] = defaultdict(dict)
        for column, weight in zip(self.table.names, self._fitted(), strict=True):
            kind, _, name = column.partition("|")
            if weight and kind:
                scale = SHARED_SCALE if kind == ANY_KIND and name in self._scaled else 1.0
                model[name][kind] = round(float(weight) * scale, 2)
        return model

    def held_out_probabilities(self) -> numpy.ndarray:
        """Return each pair's probability, by a model that has not seen the skill's collection."""
        odds = numpy.full(len(self.pairs), -30.0)
        for collection in sorted(set(self.sets) - {"written"}):
            tested = self.sets == collection
            odds[tested] = self.table.matrix[tested] @ self._fitted(collection)
        return 1 / (1 + numpy.exp(-odds))

    def report(self) -> str:
        """Return lines that say how the model does on each collection when it is fitted without that collection."""
        taken, real = self.held_out_probabilities() >= weights.GENERAL, self.sets != "written"
        lines = []
        groups = [("all", real)]
        groups += [(name, self.sets == name) for name in sorted(set(self.sets[real]))]
        for name, among in groups:
            ours, wanted = taken & among, self.wanted & among
            lines.append(
                f"  {name}: found {(ours & wanted).sum()} of {wanted.sum()}, "
                f"and took {(ours & self.near).sum()} near and {(ours & ~wanted & ~self.near).sum()} wrong ones"
            )
        return "\n".join(["with each collection left out,", *lines])
