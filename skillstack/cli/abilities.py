"""The printing of what a skill can do."""

from collections import Counter
from collections.abc import Sequence

from skillstack.cli import output
from skillstack.files import Json
from skillstack.index.abilities.fact import KINDS

FEW = 3


def show(facts: Sequence[Json], *, in_full: bool = False, indent: int = 0) -> None:
    """Print facts, given as JSON, under the title of their kind. Without `in_full`, print a few of each kind."""
    if not facts:
        output.say("Found no script, hook, download or the like. Its text still instructs the agent.", indent=indent)
    for kind, title in KINDS.items():
        lines = [_line(fact) for fact in facts if fact["kind"] == kind]
        if not lines:
            continue
        shown = lines if in_full else lines[:FEW]
        more = f" and {len(lines) - len(shown):,} more" if len(shown) < len(lines) else ""
        if len(lines) == 1 or kind in ("script", "binary"):
            output.say(f"{title}: {', '.join(shown)}{more}", indent=indent, hang=2)
            continue
        output.say(f"{title}:", indent=indent)
        for line in shown:
            output.say(line, indent=indent + 2, hang=2)
        if more:
            output.say(more.strip(), indent=indent + 2)


def counts(facts: Sequence[Json]) -> str:
    """Return the number of facts of each kind, as one text."""
    numbers = Counter(fact["kind"] for fact in facts)
    found = [f"{title.lower()}: {numbers[kind]:,}" for kind, title in KINDS.items() if numbers[kind]]
    return "; ".join(found) or "found no script, hook or download"


def _line(fact: Json) -> str:
    if fact["line"]:
        return f"{fact['file']}:{fact['line']} {fact['text']}"
    return f"{fact['file']} ({fact['text']})" if fact["text"] else str(fact["file"])
