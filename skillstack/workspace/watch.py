"""The files to watch, so that the hook notices when a view or the user's catalog is out of date."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from skillstack import config
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.profile import confirmed, personal
from skillstack.store import cache_files, version, watch
from skillstack.workspace import pins
from skillstack.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillstack.store.watch import Watch

PROJECT_FILES = 1000  # Each file costs one `stat` for every prompt. The background check covers the rest.
PINNED_PATHS = 100  # The same holds for the files and folders of pinned skills.


def of_view(workspace: Workspace, host: Host, pinned: list[Path]) -> "Watch":
    """Return a watch on the files that this host's view is built from. Other hosts' files are left out."""
    project, survey = workspace.project, workspace.project_survey
    roots = [*workspace.project_roots[host.name], *workspace.project_roots[""]]
    read = {root.place for root in roots}
    skill_folders = [folder for root in survey.roots if root.place in read for folder in survey.folders[root]]
    skill_files = [found.path for found in survey.found if found.root.place in read]
    paths = [
        *version.reading_code(),
        config.visibility_manifest(),
        config.disabled_skills(),
        confirmed.path(),
        personal.path(),
        *filter(None, [workspace.sources.visibility_manifest]),
        *project.profile_places,
        *(folder / ".git" for folder in project.ancestors if folder != project.git_root),
        *(root.path for root in roots),
        *skill_folders[:PROJECT_FILES],
        *skill_files[:PROJECT_FILES],
        *pinned[:PINNED_PATHS],
        *host.skills.hiding_files(workspace.inventory(host).skills)[:PROJECT_FILES],
        *workspace.agent_folders,
        *{Path(agent.path).parent for agent in workspace.agents},
        *(agent.path for agent in workspace.agents if agent.triggers),
        *(rules.path for rules in workspace.rule_files),
    ]
    # This workspace may have just written the note, which must not count as a change during the build.
    own_note = watch.taken([(workspace.stack_path, ())])
    return _taken(workspace, paths, host.skills.deciding_files(project).items()) | own_note


def of_library(workspace: Workspace) -> "Watch":
    """Return a watch on the user's roots with all their skills, and on every host's settings."""
    roots = [root.path for own in workspace.library_roots.values() for root in own]
    settings = [entry for host in HOSTS.values() for entry in host.skills.deciding_files(None).items()]
    return _taken(workspace, [*roots, *workspace.library_survey.paths, *workspace.overlays.paths], settings)


def of_folder(workspace: Workspace, host: Host) -> "Watch":
    """Return a watch on what a view does not watch itself: all the project's skills, its stack, and pinned files."""
    pinned = pins.notice(workspace, host, workspace.profile).paths if workspace.profile else []
    paths = [*workspace.project_survey.paths, *workspace.detected_stack.paths, *pinned]
    # A relative path in a variable can make another folder rebuild the user's catalog from other roots.
    catalog = watch.taken([(workspace.library_path, ()), (cache_files.patch(workspace.library_path), ())])
    return _taken(workspace, paths, ()) | catalog


def _taken(workspace: Workspace, whole: Iterable[object], in_part: "Iterable[tuple[object, watch.Keys]]") -> "Watch":
    """Return a watch on skillstack's settings, the `whole` files, and the given keys of the `in_part` files."""
    paths = [config.config_path(), config.sources_path(), *whole]
    return watch.taken([*((path, ()) for path in paths), *in_part], workspace.opened_ns)
