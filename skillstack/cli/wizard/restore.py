"""The command that brings back the wizard's answers when they were not written."""

import copy

from skillstack.changes import shell
from skillstack.cli.wizard.draft import Draft, IntentChange
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.profile.model import Profile, Route


def restoring_command(before: Profile, draft: Draft, accepted: dict[str, bool], options: Json) -> str:
    """Return the command that makes a draft's edits, and gives the same answers to the offers.

    `before` is the profile as the wizard found it, and `options` are added to the command. The command names only
    what the user changed, so it keeps what someone else has changed in the meantime.
    """
    after = draft.answers()
    saved = before if options.get("replace") else _as_saved_now(before)
    dropped, rewordings = _changes_to_routes_of(before, draft.intent_changes)
    # The command removes and rewords routes first. Its other options meet the profile as that leaves it.
    expected, _ = _after_first_steps(before, dropped, rewordings)
    actual, first_steps = _after_first_steps(saved, dropped, rewordings)
    # A reworded route that someone else has removed cannot be reworded, so it is added again.
    missing = [new for _, new in rewordings if not actual.route_for(new)]
    changed = [route for route in after.routes if route not in expected.routes or route.intent in missing]
    routed = {name for route in changed for name in route.skills}
    needed_by_others = {name for route in saved.routes if route not in before.routes for name in route.skills}
    gone = [name for name in before.skills if name not in after.skills]
    return shell.ours(
        "profile",
        name=after.name if after.name != before.name else None,
        **first_steps,
        route=[f"{route.intent}={','.join(route.skills)}" for route in changed],
        handoff=[handoff for route in changed for handoff in _handoffs(route, actual)],
        goal=draft.open_task or None,
        skill=[name for name in after.skills if name not in routed and name not in before.skills],
        remove=[name for name in gone if name in saved.skills and name not in needed_by_others],
        strict=after.strict and not before.strict,
        no_strict=before.strict and not after.strict,
        with_=",".join(key for key in accepted if accepted[key]) or None,
        without=",".join(key for key in accepted if not accepted[key]) or None,
        **options,
        apply=True,
    )


def _as_saved_now(profile: Profile) -> Profile:
    """Return the profile as its file now has it, or unchanged if that file cannot be read."""
    try:
        return Profile.load(profile.path)
    except SkillstackError:
        return profile


def _changes_to_routes_of(profile: Profile, changes: list[IntentChange]) -> tuple[list[str], list[tuple[str, str]]]:
    """Return the intents of the profile's routes that were dropped, and the rewordings of its other routes."""
    first_intents = {route.intent: route.intent for route in profile.routes}  # The key is the route's latest intent.
    dropped, rewordings = [], []
    for old, new in changes:
        first = first_intents.pop(old, None)
        if first and new:
            first_intents[new] = first
            rewordings.append((first, old, new))
        elif first:
            dropped.append(first)
    return dropped, [(old, new) for first, old, new in rewordings if first not in dropped]


def _after_first_steps(profile: Profile, dropped: list[str], rewordings: list[tuple[str, str]]) -> tuple[Profile, Json]:
    """Return a copy of the profile with the removals and rewordings that it allows, and the options that make them."""
    edited = copy.deepcopy(profile)
    removed, reworded = [], []
    for intent in dropped:
        if edited.route_for(intent):
            edited.drop_route(intent)
            removed.append(intent)
    for old, new in rewordings:
        if edited.can_reword(old, new):
            edited.reword(old, new)
            reworded.append(f"{old}={new}")
    return edited, {"remove_route": removed, "reword": reworded}


def _handoffs(route: Route, profile: Profile) -> list[str]:
    """Return a value of --handoff for each helper whose words differ from those that the profile has for it."""
    existing = profile.route_for(route.intent)
    existing_words = existing.helpers if existing else {}
    return [
        f"{route.intent}={helper}={words}"
        for helper, words in route.helpers.items()
        if words != existing_words.get(helper, "")
    ]
