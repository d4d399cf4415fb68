"""Refit the three models from labelled files, and write their weights into the package.

    python training/refit.py [--data FOLDER] [--report]

docs/routing.md describes the models. docs/vocabulary.md describes the outside data that they were also fitted on.
"""

import argparse
from pathlib import Path

import gate
import prompt_kinds
from data import Data, read_skills
from linear import save
from skill_kinds import SkillKinds

from skillstack.language import vocabulary


def refit(data: Data, report: bool) -> None:
    """Fit the models in order, since the gate reads what the other two say."""
    prompts = prompt_kinds.PromptKinds(data)
    save("prompt_kinds", prompts.model())
    save("prompt_rarity", prompt_kinds.rarity(data))
    vocabulary.with_models.cache_clear()
    if report:
        print("Kinds of work in real prompts:", prompts.report())

    readings = read_skills(data.skills)
    skills = SkillKinds(data, readings)
    save("skill_kinds", skills.model())
    for reading in readings:
        reading.document.signals.update(reading.traits.signals())
    if report:
        print("General skills:", skills.report())

    held_out = prompts.held_out_kinds()
    for row in data.real_prompts + data.conversations:
        row["kind_scores"] = held_out[row["prompt"]]
    examples = list(gate.examples(data, readings))
    save("gate", gate.model(examples))
    if report:
        print("The gate:", gate.report(examples))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--data", type=Path, help="a folder of real conversations, skills and authors' prompts")
    parser.add_argument("--report", action="store_true", help="also score each model on data that it has not seen")
    arguments = parser.parse_args()
    if arguments.report and not arguments.data:
        parser.error("--report needs --data")
    refit(Data.load(arguments.data), arguments.report)


if __name__ == "__main__":
    main()
