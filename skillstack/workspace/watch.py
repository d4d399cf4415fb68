"""The files that a view, and the user's catalog, are made from."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from skillstack import config
from skillstack.hosts.base import Host
from skillstack.profile import confirmed
from skillstack.store import version, watch
from skillstack.workspace.workspace import Workspace

if TYPE_CHECKING:
    from skillstack.store.watch import Watch

PROJECT_FILES = 1000  # Each costs every prompt a `stat`. Any others are left to the periodic check.


def of_view(workspace: Workspace, host: Host) -> "Watch":
    """Another host's files are not among them."""
    project, survey = workspace.project, workspace.project_survey
    roots = [*workspace.project_roots[host.name], *workspace.project_roots[""]]
    read = {root.place for root in roots}
    paths = [
        *version.reading_code(),
        config.visibility_manifest(),
        confirmed.path(),
        *filter(None, [workspace.sources.visibility_manifest]),
        *project.profile_places,
        *(folder / ".git" for folder in project.ancestors if folder != project.git_root),
        *(root.path for root in roots),
        *[folder for root in survey.roots if root.place in read for folder in survey.folders[root]][:PROJECT_FILES],
        *[found.path for found in survey.found if found.root.place in read][:PROJECT_FILES],
        *workspace.agent_folders,
        *(agent.path for agent in workspace.agents if agent.triggers),
        *(rules.path for rules in workspace.rule_files),
    ]
    own_note = watch.taken([(workspace.stack_path, ())])  # This very workspace may just have written it.
    return _taken(workspace, paths, host.skills.deciding_files(project).items()) | own_note


def of_library(workspace: Workspace, host: Host) -> "Watch":
    roots = [root.path for name in (host.name, "") for root in workspace.library_roots[name]]
    return _taken(workspace, roots, host.skills.deciding_files(None).items())


def _taken(workspace: Workspace, whole: Iterable[object], in_part: "Iterable[tuple[object, watch.Keys]]") -> "Watch":
    paths = [config.config_path(), config.sources_path(), *whole]
    return watch.taken([*((path, ()) for path in paths), *in_part], workspace.opened_ns)
