"""The command that brings back the wizard's answers when they were not written."""

from skillstack.changes import shell
from skillstack.profile.model import Profile


def restoring_command(before: Profile, after: Profile, **options: object) -> str:
    """Return the command that turns one profile into the other, with these further options.

    It names only what differs, so it keeps the changes that someone else has made in the meantime.
    """
    changed = [route for route in after.routes if route not in before.routes]
    routed = {name for route in changed for name in route.skills}
    return shell.ours(
        "profile",
        name=after.name if after.name != before.name else None,
        route=[f"{route.intent}={','.join(route.skills)}" for route in changed],
        handoff=["=".join(pair) for route in changed for pair in route.handoffs.items()],
        skill=[name for name in after.skills if name not in routed and name not in before.skills],
        remove_route=[route.intent for route in before.routes if not after.route_for(route.intent)],
        remove=[name for name in before.skills if name not in after.skills],
        strict=after.strict and not before.strict,
        no_strict=before.strict and not after.strict,
        **options,
        apply=True,
    )
