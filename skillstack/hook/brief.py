"""What the model is told when a conversation starts: which of the profile's skills is for which work."""

from collections.abc import Iterable, Iterator

from skillstack import locations
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed
from skillstack.language import kinds
from skillstack.language.reading import Reading
from skillstack.profile import confirmed
from skillstack.profile.model import Profile
from skillstack.workspace.workspace import Workspace

MAX_CHARS = 2000
INTENT_CHARS = 150
OPENING = "[skillstack] This project prefers the skills below. When the work fits one, load it before any other."
_MORE = "(and {} more)"


def brief(workspace: Workspace, host: Host) -> str:
    profile = workspace.profile
    if locations.switched_off(locations.HINTS_VARIABLE):
        return ""
    if not profile or profile.muted or not (lines := list(dict.fromkeys(_lines(workspace, host, profile)))):
        return ""
    kept, room = [OPENING], MAX_CHARS - len(OPENING) - len(_MORE) - 8
    for line in lines:
        if len(line) < room:
            kept.append(line)
            room -= len(line) + 1
    missing = len(lines) + 1 - len(kept)
    kept[1:] = sorted(kept[1:])  # In an order of a repository's choosing, the names could spell a paragraph.
    return "\n".join([*kept, *[_MORE.format(missing)] * bool(missing)])


def _lines(workspace: Workspace, host: Host, profile: Profile) -> Iterator[str]:
    inventory, routes = workspace.inventory(host), profile.routes
    untrusted = set(confirmed.unconfirmed(route.intent for route in routes))

    def called(skill: Installed) -> str:
        return host.spec.model_sigil + skill.name + (f" (read {skill.record.path})" if skill.by_path else "")

    routed: set[str] = set()
    for route in routes:
        if primary := inventory.candidate(route.primary):
            if route.intent in untrusted:
                work = _labels(Reading(route.intent, workspace.catalogs[0]).named_kinds()[0] or primary.record.kinds)
            else:
                work = " ".join("".join(c if c.isprintable() else " " for c in route.intent).split())[:INTENT_CHARS]
            helpers = inventory.candidates_among(list(route.helpers))
            routed.update(skill.name for skill in [primary, *helpers])
            yield _line(called(primary), work) + (
                f"; helped by {', '.join(sorted(map(called, helpers)))}" if helpers else ""
            )
    for skill in inventory.candidates_among(profile.skills):
        if skill.name not in routed:
            yield _line(called(skill), _labels(skill.record.kinds))


def _labels(names: Iterable[str]) -> str:
    return ", ".join(kinds.all_kinds()[name].label for name in list(names)[:3])


def _line(skill: str, work: str) -> str:
    return f"- {skill}, for: {work}" if work else f"- {skill}"
