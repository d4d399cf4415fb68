"""The text that the agent is given. It holds names and paths, and nothing that a skill or profile says."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from skillstack.routing.model import Pick

MAX_SKILLS = 3
MAX_CHARS = 500

OPENING = "[skillstack] If a skill below fits the request, load it first."


def hint_text(picks: list[Pick], sigil: str, has_profile: bool) -> str:
    lines = [_line(pick, sigil, has_profile) for pick in picks]
    return "\n".join([OPENING, *lines]) if picks else ""


def fitting(picks: Iterable[Pick]) -> list[Pick]:
    """Those that fit in a hint on any host. A path is never cut, and a lesser pick never leads."""
    kept: list[Pick] = []
    for pick in picks:
        if len(kept) < MAX_SKILLS and len(hint_text([*kept, pick], "$", has_profile=True)) <= MAX_CHARS:
            kept.append(pick)
        elif not kept:
            break
    return kept


def _line(pick: Pick, sigil: str, has_profile: bool) -> str:
    notes = {"supporting": ["helper"], "alternative": ["alternative"]}.get(pick.role, [])
    if has_profile and pick.source == "fallback":
        notes.append("outside the profile")
    if pick.skill.by_path:
        notes.append("read the file")
    note = f" ({', '.join(notes)})" if notes else ""
    return f"- {sigil}{pick.skill.name}{note}: {pick.skill.path}"
