"""The folders to index: the hosts', other agents', and those that the user added."""

import os
from pathlib import Path

from skillstack import config, places
from skillstack.config import Sources
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS
from skillstack.index.discovery import is_too_wide
from skillstack.project import Project
from skillstack.skill import Root

ROOT_VARIABLES = ("SKILLSTACK_ROOTS", "SKILL_ROUTER_EXTRA_ROOTS", "BM25_SKILLS_ROOT")
# Indexed for `list`, `search` and `audit`, and never hinted.
_OTHER_PROJECT_FOLDERS = {"gemini": ".gemini", "cursor": ".cursor", "opencode": ".opencode", "copilot": ".github"}


def _other_user_folders() -> dict[str, str]:
    home = places.home()
    return {
        "hermes": places.folder_from("HERMES_HOME", os.path.join(home, ".hermes")),
        "gemini": os.path.join(home, ".gemini"),
        "cursor": os.path.join(home, ".cursor"),
        "opencode": os.path.join(places.folder_from("XDG_CONFIG_HOME", os.path.join(home, ".config")), "opencode"),
        "copilot": os.path.join(home, ".copilot"),
    }


def added_roots(settings: Json, sources: Sources, *, standalone: bool) -> dict[str, str]:
    configured = [] if standalone else config.configured_folders(settings, "roots", *ROOT_VARIABLES)
    roots = {**sources.roots, **dict.fromkeys(configured, "")}
    for root in roots:
        require_narrow(root)
    return roots


def require_narrow(root: str) -> None:
    if is_too_wide(os.path.realpath(root)):
        raise SkillstackError("root_too_large", f"{root} is a whole file system.", "Name the folder of the skills.")


def library_roots(added: dict[str, str], *, standalone: bool) -> list[Root]:
    extra = [Root(path, "extra") for path, project in added.items() if not project]
    if standalone:
        return extra
    others = [Root(os.path.join(folder, "skills"), "other", agent) for agent, folder in _other_user_folders().items()]
    return [*(root for host in HOSTS.values() for root in host.skills.library_roots()), *extra, *others]


def project_roots(project: Project, added: dict[str, str], *, standalone: bool) -> list[Root]:
    extra = [
        Root(path, "extra", project=owner)
        for path, owner in added.items()
        if owner and project.cwd.is_relative_to(owner)
    ]
    if standalone:
        return extra
    others = [
        Root(str(folder / name / "skills"), "other", agent, project=str(project.root))
        for folder in project.folders
        for agent, name in _OTHER_PROJECT_FOLDERS.items()
    ]
    return [*(root for host in HOSTS.values() for root in host.skills.project_roots(project)), *extra, *others]


def is_found_anyway(path: str, project: Project) -> bool:
    """Adding such a root would show one project's skills in all, or bring stale plugin copies back."""
    caches = [host.home / "plugins" for host in HOSTS.values()]
    own = [Path(root.path).resolve() for root in project_roots(project, {}, standalone=False) if root.reader in HOSTS]
    return Path(path).resolve() in own or any(Path(path).is_relative_to(cache) for cache in caches)


def existing(roots: list[Root]) -> list[Root]:
    return [root for root in dict.fromkeys(roots) if os.path.isdir(root.path)]
