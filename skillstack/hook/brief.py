"""The brief that the model gets when a conversation starts. It says what each of the profile's skills is for."""

from collections.abc import Iterable, Iterator

from skillstack import locations
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed
from skillstack.language import kinds
from skillstack.language.reading import Reading
from skillstack.profile import confirmed
from skillstack.profile.model import Profile
from skillstack.setup import focus
from skillstack.workspace.workspace import Workspace

MAX_CHARS = 2000
INTENT_CHARS = 150
OPENING = "[skillstack] This project prefers the skills below. When the work fits one, load it before any other."
_MORE = "(and {} more)"


def brief(workspace: Workspace, host: Host) -> str:
    """Return the brief, in at most MAX_CHARS characters. Return "" if hints are off or there is nothing to say."""
    profile = workspace.profile
    if locations.switched_off(locations.HINTS_VARIABLE):
        return ""
    if not profile or profile.muted:
        return ""
    lines = list(dict.fromkeys(_lines(workspace, host, profile)))
    if not lines:
        return ""
    kept = []
    room = MAX_CHARS - len(OPENING) - len(_MORE) - 8
    for line in lines:
        if len(line) < room:
            kept.append(line)
            room -= len(line) + 1
    missing = len(lines) - len(kept)
    kept.sort()  # If a repository could choose the order, its skill names could spell out instructions.
    if missing:
        kept.append(_MORE.format(missing))
    return "\n".join([OPENING, *kept])


def _lines(workspace: Workspace, host: Host, profile: Profile) -> Iterator[str]:
    """Yield a line for each route, and then for each of the profile's skills that is in no route."""
    inventory, routes = workspace.inventory(host), profile.routes
    untrusted = set(confirmed.unconfirmed(route.intent for route in routes))

    unlisted = focus.unlisted(workspace, host)

    def called(skill: Installed) -> str:
        name = host.spec.model_sigil + skill.name
        return f"{name} (read {skill.record.path})" if skill.by_path or skill.name in unlisted else name

    routed: set[str] = set()
    for route in routes:
        primary = inventory.candidate(route.primary)
        if not primary:
            continue
        if route.intent in untrusted:
            named_kinds, _ = Reading(route.intent, workspace.catalogs[0]).named_kinds()
            work = _labels(named_kinds or primary.record.kinds)
        else:
            work = _on_one_line(route.intent)[:INTENT_CHARS]
        helpers = inventory.candidates_among(list(route.helpers))
        routed.update(skill.name for skill in [primary, *helpers])
        line = _line(called(primary), work)
        if helpers:
            line += "; helped by " + ", ".join(sorted(map(called, helpers)))
        yield line
    for skill in inventory.candidates_among(profile.skills):
        if skill.name not in routed:
            yield _line(called(skill), _labels(skill.record.kinds))


def _on_one_line(text: str) -> str:
    """Return the text with each run of spaces and unprintable characters replaced by one space."""
    printable = "".join(character if character.isprintable() else " " for character in text)
    return " ".join(printable.split())


def _labels(names: Iterable[str]) -> str:
    """Return the labels of the first three kinds of work, joined by commas."""
    return ", ".join(kinds.all_kinds()[name].label for name in list(names)[:3])


def _line(skill: str, work: str) -> str:
    return f"- {skill}, for: {work}" if work else f"- {skill}"
