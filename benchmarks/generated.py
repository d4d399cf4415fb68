"""A library of made-up skills, the same for a given size. Word frequencies follow Zipf's law, as real text does."""

import random
from dataclasses import dataclass
from itertools import accumulate, product
from pathlib import Path

_SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprtvz" for vowel in "aiou"]
_VOCABULARY = ["".join(parts) for parts in product(_SYLLABLES, repeat=3)]
random.Random(0).shuffle(_VOCABULARY)
_COMMON = _VOCABULARY[:30_000]
_CUMULATIVE = list(accumulate(1 / rank for rank in range(1, len(_COMMON) + 1)))


@dataclass
class Skill:
    """A made-up skill, with a prompt that should be routed to it."""

    name: str
    description: str
    prompt: str


def write_library(root: Path, size: int, body_words: int = 900) -> list[Skill]:
    """Write `size` made-up skills under `root`, and return them."""
    choose = random.Random(size)

    def filler(count: int) -> str:
        return " ".join(choose.choices(_COMMON, cum_weights=_CUMULATIVE, k=count))

    skills = []
    for number in range(size):
        topic = choose.sample(_VOCABULARY[len(_COMMON) :], 4)
        skill = Skill(
            f"{topic[0]}-{topic[1]}-{number}",
            f"Work on {' '.join(topic)}. Use for {filler(36)}.",
            f"Please {topic[0]} the {topic[2]} {topic[3]} with {filler(4)}",
        )
        body = "\n\n".join(f"{choose.choice(topic)} {filler(29)}" for _ in range(body_words // 30))
        (root / skill.name).mkdir(parents=True)
        text = f"---\nname: {skill.name}\ndescription: {skill.description}\n---\n\n{body}\n"
        (root / skill.name / "SKILL.md").write_text(text, encoding="utf-8")
        skills.append(skill)
    return skills
