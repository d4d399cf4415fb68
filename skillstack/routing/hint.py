"""The text that the agent is given. It holds names and paths, and nothing that a skill or profile says."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from skillstack.host_specs import HostSpec
    from skillstack.routing.decision import Pick

MAX_SKILLS = 3
MAX_CHARS = 700
_FRAME_CHARS = 150  # The longest opening, on any host.
_LINE_CHARS = 55  # The most that a line adds to a name and a path.

ONE = "[skillstack] This skill is relevant to the request."
SEVERAL = "[skillstack] These skills are relevant to the request."


def hint_text(picks: list[Pick], spec: HostSpec, has_profile: bool) -> str:
    """Return the hint. It names the skills, says how this host loads them, and lets the model ignore them."""
    if not picks:
        return ""
    tool = "" if all(pick.skill.by_path for pick in picks) else spec.skill_tool
    if len(picks) == 1:
        how = f"Load it with the {tool} tool" if tool else "Read its file"
        opening = f"{ONE} {how} first, or ignore this if it does not fit."
    else:
        how = f"Load them with the {tool} tool" if tool else "Read their files"
        opening = f"{SEVERAL} {how} first, or ignore any that does not fit."
    lines = [opening]
    for pick in picks:
        notes = []
        if pick.role == "supporting":
            notes.append("helper")
        elif pick.role == "alternative":
            notes.append("alternative")
        if has_profile and pick.source == "fallback":
            notes.append("outside the profile")
        if tool and pick.skill.by_path:
            notes.append("read the file")
        note = f" ({', '.join(notes)})" if notes else ""
        lines.append(f"- {spec.model_sigil}{pick.skill.name}{note}: {pick.skill.path}")
    return "\n".join(lines)


def fitting(picks: Iterable[Pick]) -> list[Pick]:
    """Return the picks that fit in a hint on any host.

    A path is never cut. If the first pick does not fit, the result is empty, so that a weaker pick never comes first.
    """
    kept: list[Pick] = []
    room = MAX_CHARS - _FRAME_CHARS
    for pick in picks:
        size = len(pick.skill.name) + len(pick.skill.path) + _LINE_CHARS
        if len(kept) < MAX_SKILLS and size <= room:
            kept.append(pick)
            room -= size
        elif not kept:
            break
    return kept
