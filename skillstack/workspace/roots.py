"""The folders to index: the hosts', other agents', and those that the user added."""

import os
from pathlib import Path

from skillstack import config, locations
from skillstack.config import Sources
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.index.discovery import is_too_wide
from skillstack.index.skill import Root
from skillstack.project import Project

ROOT_VARIABLES = ("SKILLSTACK_ROOTS", "SKILL_ROUTER_EXTRA_ROOTS", "BM25_SKILLS_ROOT")
# Skills in these folders are indexed for `list`, `search` and `audit`, but never hinted.
_OTHER_PROJECT_FOLDERS = {"cursor": ".cursor"}


def _other_user_folders() -> dict[str, str]:
    hermes = locations.folder_from("HERMES_HOME", os.path.join(locations.home(), ".hermes"))
    return {"hermes": hermes, "cursor": os.path.join(locations.home(), ".cursor")}


def added_roots(settings: Json, sources: Sources, *, standalone: bool) -> dict[str, str]:
    """Return each root that the user added, with the project that it is for, or "" for all projects."""
    configured = [] if standalone else config.configured_folders(settings, "roots", *ROOT_VARIABLES)
    roots = {**sources.roots, **dict.fromkeys(configured, "")}
    for root in roots:
        require_narrow(root)
    return roots


def require_narrow(root: str) -> None:
    """Raise an error if the root is a whole file system."""
    if is_too_wide(os.path.realpath(root)):
        raise SkillstackError("root_too_large", f"{root} is a whole file system.", "Name the folder of the skills.")


def library_roots(added: dict[str, str], hosts: list[Host]) -> dict[str, list[Root]]:
    """Return the user's roots by the host that reads them. Added roots are under "", other agents' under "other"."""
    others = [Root(os.path.join(folder, "skills"), "other", agent) for agent, folder in _other_user_folders().items()]
    extra = [Root(path, "extra") for path, project in added.items() if not project]
    return {**{host.name: host.skills.library_roots() for host in hosts}, "": extra, "other": others if hosts else []}


def project_roots(project: Project, added: dict[str, str], hosts: list[Host]) -> dict[str, list[Root]]:
    """Return the project's roots, with the same keys as `library_roots`."""
    extra = [
        Root(path, "extra", project=owner)
        for path, owner in added.items()
        if owner and project.cwd.is_relative_to(owner)
    ]
    others = [
        Root(str(folder / name / "skills"), "other", agent, project=str(project.root))
        for folder in (project.folders if hosts else ())
        for agent, name in _OTHER_PROJECT_FOLDERS.items()
    ]
    return {**{host.name: host.skills.project_roots(project) for host in hosts}, "": extra, "other": others}


def is_plugin_cache(path: str) -> bool:
    """Return True if the path is in a host's plugin folder. As a root, it would add outdated copies of skills."""
    return any(Path(path).is_relative_to(host.home / "plugins") for host in HOSTS.values())


def owner_of(root: str, project: Project, is_named: bool) -> str:
    """Return the one project that an added root is for, or "" if it is for all projects.

    `is_named` is True if the user named the project. Otherwise, a folder in another repository counts as a pack of
    skills for all projects, unless it is hidden.
    """
    real = Path(os.path.realpath(root))
    if is_named and real.is_relative_to(project.cwd):
        return str(project.cwd)
    around = project if real.is_relative_to(project.root) else Project(real)
    if around.root not in around.ancestors:
        return ""
    is_hidden = any(part.startswith(".") for part in real.relative_to(around.root).parts)
    if is_hidden or (around is project and project.git_root):
        return str(around.root)
    return ""


def existing(by_reader: dict[str, list[Root]]) -> list[Root]:
    """Return the roots that exist. A folder that several hosts read is returned once, for the first of them.

    A host that has it as one of its usual folders comes before a host whose settings name it.
    """
    first: dict[object, Root] = {}
    for roots in by_reader.values():
        for root in roots:
            if first.setdefault(root.place, root).origin == "configured" and root.origin != "configured":
                first[root.place] = root
    return [r for r in first.values() if os.path.isdir(r.path) or (r.has_single_files and os.path.isfile(r.path))]
