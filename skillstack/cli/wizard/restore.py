"""The command that brings back the wizard's answers when they were not written."""

import copy

from skillstack.changes import shell
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.profile.model import Profile


def restoring_command(
    before: Profile, after: Profile, rewordings: list[tuple[str, str]], accepted: dict[str, bool], options: Json
) -> str:
    """Return the command that turns one profile into the other, and gives the same answers to the offers.

    `rewordings` has the old and the new intent of each reworded route, in order. `options` are added to the command.
    The command names only what differs, so it keeps the changes that someone else has made in the meantime.
    """
    current = copy.deepcopy(before) if options.get("replace") else _as_saved_now(before)
    before = copy.deepcopy(before)
    reworded = []
    for old, new in rewordings:
        if before.route_for(old) and current.route_for(old):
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
    dropped = [route.intent for route in before.routes if not after.route_for(route.intent)]
    return shell.ours(
        "profile",
        name=after.name if after.name != before.name else None,
        reword=reworded,
        route=[f"{route.intent}={','.join(route.skills)}" for route in changed],
        handoff=handoffs,
        skill=[name for name in after.skills if name not in routed and name not in before.skills],
        remove_route=[intent for intent in dropped if current.route_for(intent)],
        remove=[name for name in before.skills if name not in after.skills and name in current.skills],
        strict=after.strict and not before.strict,
        no_strict=before.strict and not after.strict,
        with_=",".join(key for key in accepted if accepted[key]) or None,
        without=",".join(key for key in accepted if not accepted[key]) or None,
        **options,
        apply=True,
    )


def _as_saved_now(profile: Profile) -> Profile:
    """Return the profile as its file now has it, or a copy of it if that file cannot be read."""
    try:
        return Profile.load(profile.path)
    except SkillstackError:
        return copy.deepcopy(profile)
