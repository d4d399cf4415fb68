"""Find where an installed skill came from, in what its installer left behind."""

import os
import re
import subprocess
from pathlib import Path

from skillstack import files, locations
from skillstack.files import table
from skillstack.hosts.registry import HOSTS
from skillstack.index.skill import Record
from skillstack.profile.origins import Origin
from skillstack.project import GIT, Project


def origin_of(record: Record, project: Project) -> Origin | None:
    if record.root.plugin_id:
        return Origin.checked(HOSTS[record.root.reader].skills.plugin_origin(record.root.plugin_id))
    return _from_frontmatter(record) or _from_lock(record, project) or _from_clone(record, project)


def _from_frontmatter(record: Record) -> Origin | None:
    noted = record.github
    ref = re.sub("^refs/(tags|heads)/", "", noted.get("pinned") or noted.get("ref", ""))
    source = noted.get("repo", "").removeprefix("https://github.com/")
    source = f"{noted['owner']}/{source}" if "owner" in noted and "/" not in source else source
    return Origin.checked(
        {"installer": "gh", "source": source, "ref": ref, "path": noted.get("path"), "skill": record.name}
    )


def lock_files(project: Project | None) -> list[Path]:
    if project:
        return [folder / "skills-lock.json" for folder in project.ancestors]
    moved = [Path(state, "skills", ".skill-lock.json")] if (state := os.environ.get("XDG_STATE_HOME")) else []
    return [*moved, Path(locations.home(), ".agents", ".skill-lock.json")]


def _from_lock(record: Record, project: Project) -> Origin | None:
    """A lock goes by name alone and outlives its skill, so it counts only for a skill in an installer's folder."""
    locks = lock_files(project if record.root.project else None)
    real = record.real_folder
    if ".agents" not in real.parts and real != Path(record.root.path).resolve() / record.folder:
        return None
    for entry in filter(None, (table(files.peek_settings(lock), "skills", record.name) for lock in locks)):
        kind = entry.get("sourceType")
        if kind in ("local", "node_modules"):
            return None
        source = entry.get("source") if kind == "github" else entry.get("sourceBaseUrl") or entry.get("sourceUrl")
        ref, path = entry.get("ref") or entry.get("pinnedRef"), os.path.dirname(str(entry.get("skillPath", "")))
        return Origin.checked({"installer": "skills", "source": source, "ref": ref, "path": path, "skill": record.name})
    return None


def _from_clone(record: Record, project: Project) -> Origin | None:
    folder = record.real_folder
    top = Project(folder).git_root
    # The nearest repository may be the project's own, or the user's dotfiles.
    if not top or top in (project.git_root, project.main_checkout) or "dotfiles" in top.name.lower():
        return None
    if top in Path(record.root.path).parents and record.root.origin != "extra":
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
    if ":" not in found["source"]:  # Here, "a/b" is a relative path.
        return None
    return Origin.checked(
        {"installer": "git", "path": folder.relative_to(top).as_posix(), "skill": record.folder} | found
    )
