"""Make a view from a workspace."""

from pathlib import Path

from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed
from skillstack.profile import confirmed
from skillstack.profile.model import Profile
from skillstack.profile.policy import Policy
from skillstack.store import cache_files
from skillstack.store.view import View
from skillstack.store.view_writer import Card, write_view
from skillstack.workspace import guidance, pins, watch
from skillstack.workspace.workspace import Workspace


def build_view(
    workspace: Workspace,
    host: Host,
    profile: Profile | None,
    policy: str | None = None,
    *,
    save: bool = False,
    all_rules: bool = False,
) -> View:
    """Return the view that routing uses for one host in this workspace.

    Pass `save` only for the view that the hook would build, which has the profile on disk and the active policy. With
    `all_rules`, the profile's rules apply even if the user has not confirmed them.
    """
    inventory, settings = workspace.inventory(host), workspace.config
    chosen, calibrated_only = Policy.select(settings, policy), settings.get("calibrated_only", False)
    spellings = {
        spelling: -1 if skill.blocker else skill.record.document
        for spelling, skill in inventory.by_spelling.items()
        if spelling.isprintable()
    }
    triggers = [*(agent.triggers for agent in workspace.agents), *(rules.triggers for rules in workspace.rule_files)]
    skipped = confirmed.unconfirmed_rules(profile.rules) if profile and not all_rules else []
    meta: Json = {
        "guidance": guidance.resolve(
            inventory,
            profile,
            chosen,
            triggers,
            calibrated_only,
            list(workspace.stack),
            workspace.catalogs[0],
            skipped,
            workspace.personal.lessons,
        ),
        "fault": workspace.fault,
        "log": settings.get("log", False),
        "announce": settings.get("announce", True),
        "denied_in_modes": _denied_in_modes(workspace, host),
        "list_filter": _list_filter(workspace, host),
        **_reach(workspace, host),
    }
    meta["guidance"]["parts"] = workspace.stack_note.get("parts", {})
    meta["guidance"]["muted"] |= workspace.must_stay_silent
    path = None
    if save and workspace.save and not workspace.standalone:
        pinned = pins.notice(workspace, host, profile) if profile and not profile.muted else pins.Notice()
        meta["fault"] = f"{workspace.fault} {pinned.text}".strip()
        meta["watch"] = watch.of_view(workspace, host, pinned.paths)
        path = cache_files.view(host.name, meta["folder"])
    return write_view(workspace.catalogs, _cards(inventory.candidates), spellings, meta, path)


def _cards(skills: list[Installed]) -> dict[int, Card]:
    """Return a card for each skill's document, in the order of the names."""
    by_name = sorted(skills, key=lambda skill: skill.name)
    return {skill.record.document: Card(skill.name, skill.record.path, skill.by_path) for skill in by_name}


def _denied_in_modes(workspace: Workspace, host: Host) -> dict[str, list[int]]:
    """Return the documents of the skills that each of the host's modes cannot load."""
    documents = {skill.name: skill.record.document for skill in workspace.inventory(host).candidates}
    denied = host.skills.denied_in_modes(workspace.project, set(documents))
    return {mode: sorted(documents[name] for name in names) for mode, names in denied.items() if names}


def _list_filter(workspace: Workspace, host: Host) -> Json:
    """Return the skills that the host's script must hide under focus, one on each line, or {} if it hides none."""
    if not (host.controls and host.controls.filters_by_hook and host.focus_mode(workspace.project)):
        return {}
    inventory = workspace.inventory(host)
    staying = [skill.name for skill in inventory.skills if skill.is_listed and not skill.focus_state]
    hidden = [skill.name for skill in inventory.candidates if skill.focus_state]
    # A script that an earlier version installed reads only `listed`.
    return {"hidden": "\n".join(hidden), "listed": "\n".join(staying)} if staying else {}


def _reach(workspace: Workspace, host: Host) -> Json:
    """Return what the hook needs to decide whether a subfolder can use this view.

    It may need its own view if a root was added for it (`apart`), or if the same folder in the main checkout has
    files of its own (`twin`).
    """
    project = workspace.project
    main, top = project.main_checkout, project.git_root
    apart = [owner for owner in workspace.added_roots.values() if project.cwd in Path(owner).parents]
    return {
        "folder": str(project.cwd),
        "apart": apart if host.skills.is_same_in_subfolders(project) else [str(project.cwd)],
        "twin": str(main / project.cwd.relative_to(top)) if main and top else None,
    }
