"""Focus, which makes a host list only the profile's skills in one project."""

import math
import os
from dataclasses import replace
from pathlib import Path

from skillstack.changes import git_exclude, shell, undo
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import FOCUS, SURELY_LISTED, Host, Scope
from skillstack.hosts.registry import HOSTS
from skillstack.index.skill import Issue
from skillstack.profile.model import Profile
from skillstack.project import Project
from skillstack.setup import hooks
from skillstack.workspace.workspace import Workspace

WORTHWHILE = 0.9  # Focus helps if it makes the list shorter than this share of its length.


def plan_on(plan: Plan, workspace: Workspace, profile: Profile, hosts: list[Host], hide: bool) -> list[Json]:
    """Plan to turn focus on, and return each host's list before and after, or why focus was refused for it.

    Raise if it is refused for every host.
    """
    results, errors = [], []
    for host in hosts:
        try:
            # Try a spare plan first, so that a refusal leaves nothing in the real plan.
            _stage(Plan(), workspace, profile, host, hide)
        except SkillstackError as error:
            errors.append(error)
            plan.warnings.append(f"Focus stays as it is for {host.title}. {error.message} {error.fix}")
            results.append({"host": host.name, "refused": vars(error)})
        else:
            results.append(_stage(plan, workspace, profile, host, hide))
    if len(errors) == len(hosts):
        raise errors[0]
    return results


def _stage(plan: Plan, workspace: Workspace, profile: Profile, host: Host, hide: bool) -> Json:
    """Plan focus for one host, and return its list before and after. Raise if focus cannot work there."""
    project, inventory = workspace.project, workspace.inventory(host)
    project.require_root()
    controls = host.require_controls()
    state = hooks.HookState(host, project)
    if faults := state.faults():
        fault = faults[0]
        raise SkillstackError(fault.code, f"Focus needs a working hook. {fault.message}", fault.fix)
    kept = inventory.candidates_among(profile.skills)
    if not kept:
        message = f"{host.title} can use none of the profile's skills, so focus would leave it with nothing."
        raise SkillstackError("empty_profile", message, "See `skillstack profile check`.")
    git_exclude.keep_out_of_git(plan, project, controls.focus_file(project))
    before = controls.without_focus(host.skills, [replace(s, focus_state=None) for s in inventory.skills], project)
    after = controls.plan_focus(plan, project, inventory.skills, kept, hide)
    if short := [skill.name for skill in kept if skill.is_listed and skill.name not in after.whole]:
        plan.warnings.append(f"The profile is too large for {host.title}'s list: {len(short)} skills get cut.")
    if not host.spec.looks_up and not controls.filters_by_hook:
        plan.notes.append(f"{host.title} reads this setting only when it is started in {project.cwd}.")
    return {"host": host.name, "before": before.to_json(), "after": after.to_json()}


def helps(workspace: Workspace, host: Host, profile: Profile | None = None) -> bool:
    """Return True if focus would make the host's list clearly shorter. The hook is not checked."""
    inventory, project = workspace.inventory(host), workspace.project
    kept = inventory.candidates_among((profile or workspace.require_profile()).skills)
    if not host.controls or not kept or host.focus_mode(project):
        return False
    try:
        after = host.controls.plan_focus(Plan(), project, inventory.skills, kept, hide=False)
    except SkillstackError:
        return False
    return after.characters < WORTHWHILE * host.skills.listing(inventory.skills, project).characters


def unlisted(workspace: Workspace, host: Host) -> set[str]:
    """Return the names of the profile's skills that likely fall out of the host's list. Focus lists them all."""
    if not workspace.profile or host.focus_mode(workspace.project):
        return set()
    inventory = workspace.inventory(host)
    wanted = {skill.name for skill in inventory.candidates_among(workspace.profile.skills)}
    listing = host.skills.listing(inventory.skills, workspace.project)
    if not listing.dropped:
        return set()
    near_the_end = listing.name_only[math.ceil(SURELY_LISTED * len(listing.name_only)) :]
    return wanted.intersection([*listing.dropped, *near_the_end])


def follow(plan: Plan, workspace: Workspace, profile: Profile) -> None:
    """Plan to update focus, where it is on, for a profile that is about to change."""
    for host in HOSTS.values():
        mode = host.focus_mode(workspace.project)
        if mode and host.require_controls().names_single_skills:
            try:
                plan_on(plan, workspace, profile, [host], mode == "hide")
            except SkillstackError:
                continue  # `plan_on` has left a warning.


def plan_off(plan: Plan, host: Host, project: Project) -> None:
    if host.controls:
        host.controls.plan_unfocus(plan, project)
        git_exclude.let_git_see(plan, project)


def plan_off_without_hook(plan: Plan, host: Host, scopes: list[Scope], here: Project) -> None:
    """Plan to turn focus off in each project that has no working hook once these scopes are uninstalled."""
    projects = {here.root: here}
    for project in focused_projects(host):
        projects[project.root] = project
    for project in projects.values():
        leaving = scopes if project.root == here.root else [scope for scope in scopes if scope == "user"]
        state = hooks.HookState(host, project)
        state.handlers = [handler for handler in state.handlers if handler.scope not in leaving]
        is_on = host.focus_mode(project) or (host.controls and undo.load(host.controls.focus_file(project), FOCUS))
        if leaving and is_on and state.faults():
            plan_off(plan, host, project)
            plan.notes.append(f"Focus goes off for {host.title} in {project.root}, as it needs the hook.")
    for path in _focus_files(host):
        if "user" in scopes and not os.path.isdir(path.parent) and plan.read(undo.record_path(path, FOCUS)):
            folder = path.parent.parent
            plan.warnings.append(f"Focus was on in {folder}. If that has moved, run `skillstack focus off` there.")


def warn_of_new_approval(plan: Plan, host: Host, here: Project) -> None:
    """Warn if the plan changes a hook that focus needs and that the host must then approve again."""
    focused = [str(project.root) for project in focused_projects(host)]
    if not host.asks_approval or not focused:
        return
    if any(change.path == host.require_hooks().file("user", here) for change in plan.visible):
        plan.warnings.append(
            f"{host.title} must approve the changed hook (/hooks). Until then its model misses what focus "
            f"takes out of its list of skills, in: {', '.join(focused)}."
        )


def _focus_files(host: Host) -> list[Path]:
    """Return the host's settings files, in any project, that have an undo record for focus."""
    return [
        path
        for path in undo.paths_with(FOCUS)
        if host.controls and path.parts[-2:] == host.controls.focus_file(Project(path.parent.parent)).parts[-2:]
    ]


def focused_projects(host: Host) -> list[Project]:
    return [Project.at(path.parent.parent) for path in _focus_files(host) if os.path.isdir(path.parent)]


def status(workspace: Workspace, host: Host) -> Json:
    """Return the state of focus on one host: its mode, the skill list and any drift."""
    mode = host.focus_mode(workspace.project)
    drift, listed = _inspect(workspace, host, mode)
    listed = listed or host.skills.listing(workspace.inventory(host).skills, workspace.project).to_json()
    return {
        "host": host.name,
        "on": bool(mode),
        "mode": mode,
        "listing": listed,
        "drift": [vars(drift)] if drift else [],
    }


def _inspect(workspace: Workspace, host: Host, mode: str | None) -> tuple[Issue | None, Json | None]:
    """Return (issue, None) if focus is broken or out of date, (None, list) if it works, or (None, None) if off."""
    if not host.controls:
        return None, None
    path = host.controls.focus_file(workspace.project)
    again = shell.run("focus on", host=host.name, hide=mode == "hide", apply=True)
    if not mode:
        if undo.load(path, FOCUS):
            return Issue("focus_drift", f"Focus's setting is gone from {path}.", again), None
        return None, None
    plan = Plan()
    try:
        staged = _stage(plan, workspace, workspace.require_profile(), host, mode == "hide")
    except SkillstackError as error:
        fix = f"{error.fix} Or run `skillstack focus off --apply`."
        return Issue("focus_broken", f"Focus is on for {host.title}. {error.message}", fix), None
    if not plan.visible:
        return None, staged["after"]
    if any(change.path.is_relative_to(path.parent) for change in plan.visible):
        message = f"Focus's settings for {host.title} are out of date: skills, the profile or a program have changed."
    else:
        message = f"Git does not exclude {path}, so it could reach your teammates."
    return Issue("focus_drift", message, again), None
