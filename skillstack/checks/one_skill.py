"""Checks that explain why an agent does not see one skill."""

from collections.abc import Iterator
from dataclasses import replace

from skillstack.changes import shell
from skillstack.checks.finding import Finding
from skillstack.checks.recall.starter import direct_request
from skillstack.hosts.base import Host
from skillstack.index.skill import Installed, Record
from skillstack.setup import hooks
from skillstack.workspace.explain.router import Router
from skillstack.workspace.guidance import is_foreign
from skillstack.workspace.search import listing
from skillstack.workspace.workspace import Workspace


def examine(workspace: Workspace, name: str, hosts: list[Host]) -> Iterator[Finding]:
    """Yield the findings about the named skill on each host. Raise if no skill has that name."""
    records = listing.records_named(workspace, name)
    for host in hosts:
        for finding in _on_host(workspace, host, records):
            yield replace(finding, host=host.name, skill=name)


def _on_host(workspace: Workspace, host: Host, records: list[Record]) -> Iterator[Finding]:
    """Yield findings that say whether the host loads and lists the skill, and whether it gets hints."""
    copies = [skill for skill in workspace.inventory(host).skills if any(skill.record is r for r in records)]
    if not copies:
        fix = shell.run("link", records[0].name, host=host.name, apply=True)
        if not records[0].root.reader or records[0].root.origin == "other":
            fix = shell.run("index build", root=records[0].root.path)
        message = f"It is in {records[0].root.path}, which {host.title} does not read."
        if records[0].root.layout in ("unreached", "inner_files"):  # The host may well read the rest of that root.
            message = f"{host.title} does not find it at {records[0].path}."
        yield Finding("not_on_host", "error", message, fix)
        return
    usable = next((skill for skill in copies if not skill.blocker), None)
    for skill in copies:
        if fault := skill.blocker:
            message = f"{fault.message} Its file is {skill.record.path}."
            yield Finding(fault.code, "info" if usable else "error", message, fault.fix, skill.record.path)
    if usable:
        yield replace(_listed(workspace, host, usable), path=usable.record.path)
        for issue in usable.record.issues:
            if issue.code in host.skills.misreads:
                yield Finding.of(issue, "warning", usable.record.path)
        yield _hinted(workspace, host, usable)


def _listed(workspace: Workspace, host: Host, skill: Installed) -> Finding:
    """Return a finding that says how much of the skill appears in the host's skill list."""
    inventory, profile = workspace.inventory(host), workspace.profile
    add = f"`{shell.ours('profile', skill=skill.name, apply=True)}`"
    loads = f"{host.title} loads {skill.record.path}"
    if not skill.is_native:
        return Finding("added_root", "ok", f"{host.title} does not list {skill.record.path}; hints point to the file.")
    if skill.is_out_of_reach:
        root = skill.record.root.path
        message = f"{host.title} stops searching {root} before it finds {skill.record.path}; hints point to the file."
        return Finding("out_of_reach", "warning", message, f"Move the folders that you do not need out of {root}.")
    in_profile = profile is not None and skill in inventory.candidates_among(profile.skills)
    mode = host.focus_mode(workspace.project)
    if mode and (skill.focus_state or host.require_controls().supplies):
        if in_profile and not skill.focus_state:
            return Finding("listed", "ok", f"{loads}, and focus lists it in full.")
        loss = "hides it" if mode == "hide" else "lists only its name"
        return Finding("hidden_by_focus", "warning", f"{loads}, but focus {loss} here.", f"Add it: {add}.")
    if skill.visibility == "name-only":
        fix = shell.run("enable", skill.name, apply=True)
        return Finding("name_only", "warning", f"{loads}, and is set to list only its name.", fix)
    shown = host.skills.listing(inventory.skills, workspace.project)
    if skill.name in shown.whole:
        return Finding("listed", "ok", f"{loads}, and lists it in full.")
    if skill.name in shown.name_only and not shown.has_descriptions:
        return Finding("listed", "ok", f"{loads}, and lists it by name, as it does every skill.")
    loss = "cuts its description" if skill.name in shown.cut else "likely shows no more than its name"
    if skill.name in shown.dropped:
        loss = "likely leaves it out of its list"
    fix = f"Put it in the profile ({add})" + (", then run `skillstack focus on --apply`." if host.controls else ".")
    if in_profile:
        fix = "Run `skillstack focus on --apply`." if host.controls else "Disable skills that you never use."
    return Finding("listing_overflow", "warning", f"{loads}, but is short of room and {loss}.", fix)


def _hinted(workspace: Workspace, host: Host, skill: Installed) -> Finding:
    """Return a finding that says whether a request in the words of the skill's description gets its hint."""
    if fault := hooks.HookState(host, workspace.project).fault():
        return Finding.of(fault, "warning")
    result = Router(workspace, host, workspace.profile).route(direct_request(skill))
    names, needs = result.hinted, skill.record.technologies
    profile_skills = workspace.profile.skills if workspace.profile else []
    if is_foreign(skill, result.stack) and skill not in workspace.inventory(host).candidates_among(profile_skills):
        message = f"It is for {', '.join(needs)}, which this project does not use, so a prompt must name that."
        fix = f"Or put it in the profile: `{shell.ours('profile', skill=skill.name, apply=True)}`."
        return Finding("other_stack", "info", message, fix)
    if skill.name in names:
        return Finding("hinted", "ok", "A request in the words of its description gets its hint.")
    if skill.name in result.forbidden:
        return Finding("forbidden", "warning", "A policy rule forbids hinting it.", "See `skillstack policy show`.")
    why = f"{names[0]} wins." if names else result.decision_reason
    fix = f"Teach it: `{shell.ours('profile teach', 'your request', skill.name, apply=True)}`."
    return Finding(
        "not_hinted", "warning", f"A request in the words of its description gets no hint for it. {why}", fix
    )
