"""Plans for `disable` and `enable`: our own list of skills that are off, and each host's switch.

A settings file is always made anew from its text without our switches, plus those that are still in the list. So
when the last one goes, the file has its old bytes again. A switch that the user undid by hand leaves the list.
"""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from skillstack import config
from skillstack.changes import git_exclude, undo
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts import base
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.index.skill import Installed
from skillstack.project import Project
from skillstack.setup import focus, visibility
from skillstack.workspace import disabled
from skillstack.workspace.disabled import Disabled
from skillstack.workspace.workspace import Workspace

PURPOSE = "disable"
Chosen = dict[Host, list[Installed]]


def plan_off(plan: Plan, workspace: Workspace, chosen: Chosen, here: bool, reason: str = "") -> list[Json]:
    """Plan to switch the skills off, and return the outcome for each."""
    outcomes = []
    for host, skills in chosen.items():
        with _below_focus(plan, workspace, host):
            outcomes += _plan_off_on_host(plan, workspace, host, skills, here, reason)
        if not here:
            _follow_in_other_projects(plan, workspace.project, host, skills)
    return outcomes


def _plan_off_on_host(
    plan: Plan, workspace: Workspace, host: Host, skills: list[Installed], here: bool, reason: str
) -> list[Json]:
    project = workspace.project
    entries = _entries_after_move(plan, project)
    earlier = {entry.name: entry.was for entry in entries if entry.host == host.name and entry.applies_in(project)}
    chosen_ids = set(map(id, skills))
    namesakes: dict[str, list[Installed]] = {}
    for skill in workspace.inventory(host).skills:
        namesakes.setdefault(skill.name, []).append(skill)
    obstacles: dict[Path | None, str] = {None: "it has no switch for that"}
    outcomes, added = [], []
    users_own = {skill.name for skill in skills if not skill.record.root.repository}
    for skill in (skill for skill in skills if skill.loaded):
        # Another project may have a different skill with the same name as this project's.
        only_here = here or skill.name not in users_own
        outcome: Json = {"skill": skill.name, "host": host.name, "before": skill.visibility, "after": "off"}
        outcome.update(unsupported=None, here=only_here)
        outcomes.append(outcome)
        if skill.visibility == "off" and skill.name not in earlier:
            continue  # The user's own setting has switched it off already.
        spared = [other for other in namesakes[skill.name] if id(other) not in chosen_ids]
        copy = skill.record.real_path if spared else ""
        was = earlier.get(skill.name, skill.visibility)
        entry = Disabled(host.name, skill.name, copy, str(project.root) if only_here else "", reason=reason, was=was)
        skill.blocker = entry.issue
        path = host.switch.file(skill, project, only_here) if host.switch and skill.is_native else None
        if path and path not in obstacles:
            obstacles[path] = _prepare(plan, project, host, path)
        if not host.switch or obstacles[path]:
            added.append(entry)
            if skill.is_native:
                outcome.update(after=skill.visibility, unsupported=obstacles[path])
            continue
        inside = "" if path == host.switch.user_file() else str(project.root)
        # Without a switch for one copy, the next copy with that name would take the place of this one.
        for each in [skill] if host.switch.per_copy else namesakes[skill.name]:
            added.append(replace(entry, file=str(path), key=host.switch.key(each), inside=inside))
        if not host.switch.per_copy and any(other.is_native for other in spared):
            plan.warnings.append(f"{host.title} switches skills by name, so every copy of {skill.name} goes off there.")
        skill.visibility = "off"
    if not host.spec.looks_up and project.cwd != project.root and any(entry.inside for entry in added):
        plan.notes.append(f"{host.title} reads this setting only when it is started in {project.cwd}.")
    _store(plan, [*entries, *added], added)
    return outcomes


def _prepare(plan: Plan, project: Project, host: Host, path: Path) -> str:
    """Plan to keep a project's settings file out of git. Return why the file must not be written, or ""."""
    if host.switch and path == host.switch.user_file():
        return ""
    try:
        git_exclude.keep_out_of_git(plan, project, path)
    except SkillstackError as error:
        if error.code != "tracked_file":
            raise
        return f"its switch is in {path}, which git tracks"
    return ""


def plan_on(plan: Plan, workspace: Workspace, chosen: Chosen, here: bool) -> list[Json]:
    """Plan to switch the skills on, whoever switched them off. Return the outcome for each."""
    outcomes = []
    projects = _projects(workspace.project, _entries(plan))
    for host, skills in chosen.items():
        with _below_focus(plan, workspace, host):
            before = {id(skill): skill.visibility for skill in skills}
            released = set(map(id, plan_release(plan, workspace.project, host, skills, here)))
            for skill in (skill for skill in skills if skill.loaded):
                outcome: Json = {
                    "skill": skill.name,
                    "host": host.name,
                    "before": before[id(skill)],
                    "after": "implicit",
                }
                if id(skill) in released:
                    outcomes.append(outcome | {"before": "off", "after": skill.visibility, "unsupported": None})
                elif here and (skill.visibility != "implicit" or _is_disabled(skill)):
                    why = "`disable --here` did not switch it off, so leave out --here"
                    outcomes.append(outcome | {"before": "off", "after": "off", "unsupported": why})
                elif _plan_on_in_users_list(plan, host, skill):
                    outcomes.append(outcome | {"unsupported": None})
                else:
                    manifest = config.visibility_manifest()
                    outcomes += visibility.plan_states(plan, workspace.project, {host: [skill]}, "implicit", manifest)
        if not here:
            _follow_in_other_projects(plan, workspace.project, host, skills)
    for project in projects:
        if project.root == workspace.project.root or any(c.inside == project.root for c in plan.visible):
            git_exclude.let_git_see(plan, project)
    return outcomes


def _is_disabled(skill: Installed) -> bool:
    return bool(skill.blocker and skill.blocker.code == "disabled")


def _plan_on_in_users_list(plan: Plan, host: Host, skill: Installed) -> bool:
    """Plan to remove an entry that the user made in the host's own settings. Return True if there is one."""
    if not host.switch or skill.visibility != "off":
        return False
    path = host.switch.user_file()
    before = plan.read(path)
    after = host.switch.with_on(before, path, [host.switch.key(skill)])
    if after == before:
        return False
    plan.write(path, after)
    skill.visibility, skill.blocker = "implicit", None
    return True


def plan_release(
    plan: Plan, project: Project, host: Host, skills: list[Installed], here: bool = False
) -> list[Installed]:
    """Plan to undo `disable` for these skills, and return those that are then on again."""
    entries = _entries_after_move(plan, project)
    covering: dict[str, list[Disabled]] = {}
    for entry in entries:
        if entry.host == host.name and entry.applies_in(project):
            covering.setdefault(entry.name, []).append(entry)
    removed, released = [], []
    for skill in skills:
        own = [entry for entry in covering.get(skill.name, []) if entry.covers(skill)]
        going = [entry for entry in own if entry.project or not here]
        removed += going
        if going and going == own:
            released.append(skill)
            skill.blocker = None
            base.switch(skill, going[0].was, "it was so before `disable`")
    names = {skill.name for skill in skills}
    removed += [entry for entry in entries if entry.host == host.name and entry.name in names and entry.is_left_over]
    gone = set(removed)
    _store(plan, [entry for entry in entries if entry not in gone], removed)
    return released


def plan_restore(plan: Plan, project: Project) -> list[str]:
    """Plan to undo every `disable`, in all projects. Return the names of the skills."""
    entries = _entries_after_move(plan, project)
    projects = _projects(project, entries)
    for each in projects:
        for host in HOSTS.values():
            if any(entry.host == host.name for entry in entries) and host.focus_mode(each):
                workspace = Workspace(each, save=False)
                with _below_focus(plan, workspace, host):
                    plan_release(plan, each, host, workspace.inventory(host).skills)
    _store(plan, [], _entries(plan))
    for path in undo.paths_with(PURPOSE):  # A run that was killed can leave a record that the list no longer names.
        if plan.read(undo.record_path(path, PURPOSE)):
            undo.take_back(plan, path, PURPOSE)
    for each in projects:
        git_exclude.let_git_see(plan, each)
    return list(dict.fromkeys(entry.name for entry in entries))


def _entries(plan: Plan) -> list[Disabled]:
    return disabled.from_text(plan.read(config.disabled_skills()))


def _projects(here: Project, entries: list[Disabled]) -> list[Project]:
    """Return this project and each one that has a switch in its own settings."""
    projects = [here, *(Project(Path(folder)) for folder in dict.fromkeys(entry.inside for entry in entries) if folder)]
    return list({each.root: each for each in projects}.values())


def _entries_after_move(plan: Plan, project: Project) -> list[Disabled]:
    """Return the entries. If this project was moved or copied, first plan to give it those of its earlier place."""
    entries = _entries(plan)
    old = _earlier_place(plan, project, entries)
    if not old:
        return entries
    moved = {entry: entry.moved(old, project.root) for entry in entries if old in (entry.project, entry.inside)}
    for old_file, new_file in {entry.file: new.file for entry, new in moved.items() if entry.inside}.items():
        undo.adopt(plan, Path(new_file), PURPOSE, Path(old_file))
    if os.path.isdir(old):
        # A copy must not share a switch in the user's settings, which belongs to the original.
        entries += [new for new in moved.values() if new.inside or not new.file]
    else:
        entries = [moved.get(entry, entry) for entry in entries]
    plan.write(config.disabled_skills(), disabled.to_text(entries), is_record=True)
    return entries


def _earlier_place(plan: Plan, project: Project, entries: list[Disabled]) -> str:
    """Return the project whose switches came here with a settings file, or ""."""
    if any(entry.inside == str(project.root) for entry in entries):
        return ""
    for entry in {entry.file: entry for entry in entries if entry.inside}.values():
        with suppress(SkillstackError):  # That file may be broken, and have nothing to do with this command.
            record = undo.load(Path(entry.moved(entry.inside, project.root).file), PURPOSE, plan)
            if record and record.path == entry.file:
                return entry.inside
    return ""


def _store(plan: Plan, entries: list[Disabled], changed: list[Disabled]) -> None:
    """Stage the new list, and each settings file that a `changed` entry is in."""
    if not changed:
        return
    entries, asked_for = list(dict.fromkeys(entries)), set(changed)
    for file, sample in {entry.file: entry for entry in changed if entry.file}.items():
        path, inside = Path(file), Path(sample.inside) if sample.inside else None
        switch = HOSTS[sample.host].switch
        if switch:
            others = [entry for entry in entries if entry.file == file and entry not in asked_for]
            undone = disabled.undone_by_hand(plan, switch, others)
            entries = [entry for entry in entries if entry not in undone]
        keys = list(dict.fromkeys(entry.key for entry in entries if entry.file == file))
        if not keys or not switch:
            undo.take_back(plan, path, PURPOSE, inside)
            continue
        record = undo.load(path, PURPOSE, plan)
        # If only the file was copied here, the list does not name its earlier switches. They must stay.
        is_ours = record and record.path == file
        before = undo.original(plan, path, PURPOSE) if is_ours else plan.read(path)
        undo.change(plan, path, PURPOSE, before, switch.with_off(before, path, keys), inside)
    plan.write(config.disabled_skills(), disabled.to_text(entries), is_record=True)


@contextmanager
def _below_focus(plan: Plan, workspace: Workspace, host: Host) -> Iterator[None]:
    """Take focus out of the host's settings while they are edited, and then set it for the skills' new states.

    Focus uses the same keys, so its entry would otherwise override a switch, or remove it when focus goes off.
    """
    if host.controls and _has_focus_entries(workspace, host):
        host.controls.plan_unfocus(plan, workspace.project)
    yield
    _set_focus_again(plan, workspace, host)


def _has_focus_entries(workspace: Workspace, host: Host) -> bool:
    """Return True if focus is on, and names single skills in the host's settings."""
    names_skills = host.controls and host.controls.names_single_skills
    return bool(names_skills and host.focus_mode(workspace.project) and workspace.profile)


def _set_focus_again(plan: Plan, workspace: Workspace, host: Host) -> None:
    """Plan focus for the states that the workspace's skills now have, if focus has entries there."""
    if not _has_focus_entries(workspace, host):
        return
    project, inventory = workspace.project, workspace.inventory(host)
    notes, warnings = list(plan.notes), list(plan.warnings)
    kept = inventory.candidates_among(workspace.require_profile().skills)
    host.require_controls().plan_focus(plan, project, inventory.skills, kept, host.focus_mode(project) == "hide")
    plan.notes, plan.warnings = notes, warnings  # The user saw focus's own remarks when turning it on.


def _follow_in_other_projects(plan: Plan, here: Project, host: Host, skills: list[Installed]) -> None:
    """Plan to update focus in the user's other projects, where its entries can override the user's switch."""
    changed = {skill.record.path: skill for skill in skills if not skill.record.root.project}
    entries = [entry for entry in _entries(plan) if entry.host == host.name]
    for project in focus.focused_projects(host):
        if not changed or project.root == here.root:
            continue
        with suppress(SkillstackError):  # If that project is broken, `doctor` reports there that focus is out of date.
            workspace = Workspace(project, save=False)
            own = {entry.name for entry in entries if entry.project == str(project.root)}
            for skill in workspace.inventory(host).skills:
                if (known := changed.get(skill.record.path)) and skill.name not in own:
                    skill.visibility, skill.blocker = known.visibility, known.blocker
            _set_focus_again(plan, workspace, host)
