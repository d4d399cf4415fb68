"""Which skills are safe to switch off as unused, and why the other idle ones are spared."""

import os
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from skillstack import files, locations
from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.index import subagents
from skillstack.index.skill import Installed, Record
from skillstack.profile.model import Profile
from skillstack.project import Project
from skillstack.store.database import Database
from skillstack.usage.history import History
from skillstack.usage.tally import Tally

# With less history than this, "never used" means nothing.
LEAST_DAYS, LEAST_PROMPTS = 7, 10


@dataclass
class Verdict:
    """The unused skills of each host that could be judged, and the names of the spared skills for each reason."""

    unused: dict[Host, list[Installed]] = field(default_factory=dict)
    spared: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))


def find_unused(tally: Tally, chosen: dict[Host, list[Installed]]) -> Verdict:
    """Judge the chosen skills. Raise an error if no host has enough history."""
    verdict, history = Verdict(), tally.history
    shortfalls = {host: _shortfall(history, host) for host in chosen}
    if chosen and all(shortfalls.values()):
        message = " ".join([*(f"{reason}." for reason in shortfalls.values()), *history.warnings()])
        raise SkillstackError(
            "too_little_history", message, f"It takes {LEAST_PROMPTS} prompts over {LEAST_DAYS} days."
        )
    needed = _needed_names(history)
    for host, skills in chosen.items():
        inventory = history.workspace.inventory(host)
        needs = {skill.name: reason for name, reason in needed.items() if (skill := inventory.find(name))}
        if not shortfalls[host]:
            verdict.unused[host] = []
        settings_changed = _settings_changed_at(host, history.workspace.project)
        for skill in tally.never_loaded(skills):
            reason = shortfalls[host] or needs.get(skill.name) or tally.doubt(skill)
            reason = reason or _untried(history, host, skill, settings_changed)
            if reason:
                verdict.spared[reason].add(skill.name)
            else:
                verdict.unused[host].append(skill)
    return verdict


def _shortfall(history: History, host: Host) -> str:
    """Return why the host's history is too short to judge by, or an empty string."""
    coverage = history.coverage.get(host)
    if coverage and coverage.days >= LEAST_DAYS and coverage.prompts >= LEAST_PROMPTS:
        return ""
    held = coverage.amount if coverage else "nothing readable"
    return f"{host.title}'s transcripts hold {held}, too little to call a skill unused there"


def _untried(history: History, host: Host, skill: Installed, settings_changed: float) -> str:
    """Return why the skill had too little chance to be used, or an empty string."""
    coverage = history.coverage[host]
    if _installed_at(skill.record) > coverage.first:
        return "installed or changed during the period, which --days shortens"
    if settings_changed > coverage.first and _is_added_in_place(skill.record, host):
        return "added by the agent's settings, which changed during the period"
    if skill.record.root.project and coverage.prompts_here < LEAST_PROMPTS:
        return f"in this project, which has fewer than {LEAST_PROMPTS} prompts"
    return ""


def _installed_at(record: Record) -> float:
    """Return when a skill's file was last written, copied or moved, or a link to it was made.

    `cp -a` and unpacking keep a file's modification time, but nothing keeps the time of its last status change. `mv`
    changes that time only for the folder that it moves.
    """
    path = Path(record.path)
    times = [record.mtime]
    with suppress(OSError):
        inside_root = [folder for folder in path.parents if Path(record.root.path) in folder.parents]
        times += [each.stat().st_ctime for each in (path, *inside_root)]
        times += [os.lstat(each).st_mtime for each in (path, *path.parents) if os.path.islink(each)]
    return max(times)


def _is_added_in_place(record: Record, host: Host) -> bool:
    """Return True if the host's settings add the skill's folder where it is.

    The times of such a folder do not show when it was added. Those of an installer's copy do.
    """
    is_copy = Path(record.path).is_relative_to(locations.host_home(host.spec))
    return record.root.origin in ("plugin", "configured") and not is_copy


def _settings_changed_at(host: Host, project: Project) -> float:
    """Return when a file that decides the host's skills last changed, or 0 if there is none."""
    paths = filter(os.path.exists, host.skills.deciding_files(project))
    return max(map(os.path.getmtime, paths), default=0.0)


def _needed_names(history: History) -> dict[str, str]:
    """Return the skills that a lesson, a profile or a subagent names in any known project, each with that reason."""
    workspace = history.workspace
    projects = [workspace.project]
    for cwd in sorted(history.working_folders() | _routed_folders()):
        with suppress(SkillstackError):  # The folder may be gone.
            projects.append(Project.at(cwd))
    needed = {}
    for lesson in workspace.personal.lessons:
        if lesson.examples:
            needed[lesson.skill] = "taught in your personal lessons"
    known = list(workspace.agents)
    agent_folders = {
        folder for each in projects for host in HOSTS.values() for folder in host.skills.agent_folders(each)
    }
    for folder in agent_folders.difference(workspace.agent_folders):
        known += subagents.in_folder(folder, str(folder.parent.parent))
    for subagent in known:
        needed |= dict.fromkeys(subagent.skills, "used by a subagent")
    own = workspace.project.profile_path
    for path in {project.profile_path for project in projects} - {own}:
        with suppress(SkillstackError):  # A broken profile gives no hints, and is that project's matter.
            needed |= dict.fromkeys(Profile.load(path).skills if path else [], "in another project's profile")
    if workspace.profile:
        needed |= dict.fromkeys(workspace.profile.skills, "in this project's profile")
    return needed


def _routed_folders() -> set[str]:
    """Return the folders in which the hook or `route` ran lately. An agent may keep no transcript of them."""
    views = (Database.open(str(path)) for path in files.matching(Path(locations.cache()), "view-*"))
    return {str(view.meta["folder"]) for view in views if view and view.meta.get("folder")}
