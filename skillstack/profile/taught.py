"""The `taught` table, which a profile and the user's personal lessons share: each skill's `examples` and `not_for`."""

from dataclasses import dataclass

from skillstack.files import Json


@dataclass(frozen=True)
class Lesson:
    """The prompts that a skill was taught to be for, and not to be for."""

    skill: str
    examples: list[str]
    not_for: list[str]


def lessons(taught: Json) -> list[Lesson]:
    return [Lesson(name, got.get("examples", []), got.get("not_for", [])) for name, got in taught.items()]


def teach(taught: Json, prompt: str, skill: str, *, wanted: bool) -> None:
    """Record that a skill is or is not wanted for a prompt, and remove earlier lessons that contradict this."""
    if wanted:
        for other in set(taught) - {skill}:
            _remove(taught, other, "examples", prompt)
    _remove(taught, skill, "not_for" if wanted else "examples", prompt)
    prompts = taught.setdefault(skill, {}).setdefault("examples" if wanted else "not_for", [])
    if prompt not in prompts:
        prompts.append(prompt)


def forget(taught: Json, prompt: str, skill: str) -> None:
    """Remove a prompt from a skill's lessons."""
    for key in ("examples", "not_for"):
        _remove(taught, skill, key, prompt)


def forget_examples(taught: Json, skill: str) -> None:
    """Remove the prompts that lead to a skill, and keep those that it is not for."""
    for prompt in list(taught.get(skill, {}).get("examples", [])):
        _remove(taught, skill, "examples", prompt)


def _remove(taught: Json, skill: str, key: str, prompt: str) -> None:
    """Remove a prompt from one list of a skill's lesson, and remove the lesson if it is then empty."""
    lesson = taught.get(skill, {})
    if prompt in lesson.get(key, ()):
        lesson[key] = [other for other in lesson[key] if other != prompt]
        if not any(lesson.values()):
            del taught[skill]
