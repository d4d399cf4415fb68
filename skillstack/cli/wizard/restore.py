"""The command that brings back the wizard's answers when they were not written."""

import copy

from skillstack.changes import shell
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.profile.model import Profile

# Each entry has a route's intent before and after one edit. The second is "" if the route was dropped.
IntentLog = list[tuple[str, str]]


def restoring_command(before: Profile, after: Profile, log: IntentLog, accepted: dict[str, bool], options: Json) -> str:
    """Return the command that turns one profile into the other, and gives the same answers to the offers.

    `options` are added to the command. It names only what differs, so it keeps the changes that someone else has
    made in the meantime.
    """
    current = copy.deepcopy(before) if options.get("replace") else _as_saved_now(before)
    others_need = {name for route in current.routes if route not in before.routes for name in route.skills}
    before = copy.deepcopy(before)
    dropped, rewordings = _of_saved_routes(before, log)
    removed, reworded = [], []
    for intent in dropped:
        before.drop_route(intent)
        if current.route_for(intent):
            removed.append(intent)
            current.drop_route(intent)
    for old, new in rewordings:
        if before.can_reword(old, new) and current.can_reword(old, new):
            reworded.append(f"{old}={new}")
            before.reword(old, new)
            current.reword(old, new)
    changed = [route for route in after.routes if route not in before.routes]
    routed = {name for route in changed for name in route.skills}
    handoffs = []
    for route in changed:
        saved = current.route_for(route.intent)
        saved_words = saved.helpers if saved else {}
        handoffs += [
            f"{route.intent}={helper}={words}"
            for helper, words in route.helpers.items()
            if words != saved_words.get(helper, "")
        ]
    gone = [name for name in before.skills if name not in after.skills]
    return shell.ours(
        "profile",
        name=after.name if after.name != before.name else None,
        reword=reworded,
        route=[f"{route.intent}={','.join(route.skills)}" for route in changed],
        handoff=handoffs,
        skill=[name for name in after.skills if name not in routed and name not in before.skills],
        remove_route=removed,
        remove=[name for name in gone if name in current.skills and name not in others_need],
        strict=after.strict and not before.strict,
        no_strict=before.strict and not after.strict,
        with_=",".join(key for key in accepted if accepted[key]) or None,
        without=",".join(key for key in accepted if not accepted[key]) or None,
        **options,
        apply=True,
    )


def _of_saved_routes(saved: Profile, log: IntentLog) -> tuple[list[str], IntentLog]:
    """Return the intents of the saved routes that were dropped, and the rewordings of the other saved routes."""
    first_intents = {route.intent: route.intent for route in saved.routes}  # The key is the route's latest intent.
    dropped, rewordings = [], []
    for old, new in log:
        first = first_intents.pop(old, None)
        if first and new:
            first_intents[new] = first
            rewordings.append((first, old, new))
        elif first:
            dropped.append(first)
    return dropped, [(old, new) for first, old, new in rewordings if first not in dropped]


def _as_saved_now(profile: Profile) -> Profile:
    """Return the profile as its file now has it, or a copy of it if that file cannot be read."""
    try:
        return Profile.load(profile.path)
    except SkillstackError:
        return copy.deepcopy(profile)
