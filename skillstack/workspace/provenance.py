"""The origin of an installed skill, read from the records that its installer left."""

import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path

from skillstack import files, locations
from skillstack.files import Json, table
from skillstack.hosts.registry import HOSTS
from skillstack.index.skill import Record
from skillstack.profile.origins import Origin
from skillstack.project import GIT, Project


def origin_of(record: Record, project: Project) -> Origin | None:
    """Return where a skill was installed from, or None if that is unknown."""
    if record.root.plugin_id:
        return Origin.checked(HOSTS[record.root.reader].skills.plugin_origin(record.root.plugin_id))
    return noted_origin(record, project, files.peek_settings) or _from_clone(record, project)


def noted_origin(record: Record, project: Project, read_lock: Callable[[Path], Json]) -> Origin | None:
    """Return the origin that an installer wrote down, or None. Git is not asked."""
    return _from_frontmatter(record) or _from_lock(record, project, read_lock)


def _from_frontmatter(record: Record) -> Origin | None:
    """Return the origin that `gh skill` wrote into the frontmatter, or None."""
    noted = record.github
    ref = re.sub("^refs/(tags|heads)/", "", noted.get("pinned") or noted.get("ref", ""))
    source = noted.get("repo", "").removeprefix("https://github.com/")
    if "owner" in noted and "/" not in source:
        source = f"{noted['owner']}/{source}"
    return Origin.checked(
        {"installer": "gh", "source": source, "ref": ref, "path": noted.get("path"), "skill": record.name}
    )


def lock_files(project: Project | None) -> list[Path]:
    """Return where the `skills` installer may keep the project's lock files, or the user's if there is no project."""
    if project:
        return [folder / "skills-lock.json" for folder in project.ancestors]
    default = Path(locations.home(), ".agents", ".skill-lock.json")
    if state := os.environ.get("XDG_STATE_HOME"):
        return [Path(state, "skills", ".skill-lock.json"), default]
    return [default]


def _from_lock(record: Record, project: Project, read_lock: Callable[[Path], Json]) -> Origin | None:
    """Return the origin that a lock file of the `skills` installer records, or None.

    A lock entry has only a name and stays after its skill is removed. So it is trusted only for a skill that is in a
    folder which the installer uses.
    """
    locks = lock_files(project if record.root.project else None)
    real = record.real_folder
    is_in_usual_folder = record.root.origin != "configured" and real == Path(record.root.path).resolve() / record.folder
    if record.root.has_single_files or not (".agents" in real.parts or is_in_usual_folder):
        return None
    for lock in locks:
        if entry := table(read_lock(lock), "skills", record.name):
            return _from_lock_entry(record.name, entry)
    return None


def origin_in_project_lock(name: str, project: Project) -> Origin | None:
    """Return the origin that the project's lock file records for a skill's name or folder, or None."""
    for lock in lock_files(project):
        for key, entry in table(files.peek_settings(lock), "skills").items():
            folder = re.sub("[^a-z0-9._]+", "-", key.lower())  # This is how the installer names the folder.
            if name in (key, folder):
                return _from_lock_entry(key, table(entry))
    return None


def _from_lock_entry(skill: str, entry: files.Json) -> Origin | None:
    kind = entry.get("sourceType")
    if kind in ("local", "node_modules"):
        return None
    url = entry.get("sourceBaseUrl") or entry.get("sourceUrl")
    source = entry.get("source") if kind == "github" else url
    ref = entry.get("ref") or entry.get("pinnedRef")
    path = os.path.dirname(str(entry.get("skillPath", "")))
    return Origin.checked({"installer": "skills", "source": source, "ref": ref, "path": path, "skill": skill})


def _from_clone(record: Record, project: Project) -> Origin | None:
    """Return the remote and the commit of the Git clone that tracks the skill, or None."""
    folder = record.real_folder
    top = Project(folder).git_root
    # The nearest repository may be the project's own, or the user's dotfiles.
    if not top or top in (project.git_root, project.main_checkout) or "dotfiles" in top.name.lower():
        return None
    if top in Path(record.root.path).parents and record.root.origin not in ("extra", "configured"):
        return None

    def git(*arguments: str) -> str:
        try:
            done = subprocess.run([*GIT, *arguments], cwd=folder, capture_output=True, timeout=10, check=True)
        except (OSError, subprocess.SubprocessError):
            return ""
        return os.fsdecode(done.stdout).strip()

    if not git("ls-files", "--", os.path.basename(record.path)):
        return None
    found = {"source": git("config", "--get", "remote.origin.url"), "ref": git("rev-parse", "HEAD")}
    if ":" not in found["source"]:  # For Git, "a/b" is a relative path and not a GitHub repository.
        return None
    return Origin.checked(
        {"installer": "git", "path": folder.relative_to(top).as_posix(), "skill": record.folder} | found
    )
