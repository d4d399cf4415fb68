"""Entries in `.git/info/exclude` that keep this machine's settings out of a project's commits."""

import os
import re
from pathlib import Path

from skillstack import config, files
from skillstack.changes import shell, undo
from skillstack.changes.plan import Plan, require_inside
from skillstack.errors import SkillstackError
from skillstack.project import Project


def keep_out_of_git(plan: Plan, project: Project, path: Path) -> None:
    """Plan to exclude a file from git, or raise an error if it is tracked. Call this before staging the file."""
    require_inside(path, project.root)
    if project.tracks(path):
        untrack = shell.line(["git", "rm", "--cached", "--", os.path.relpath(path, project.cwd)])
        raise SkillstackError(
            "tracked_file",
            f"{path} is tracked by git, and this setting must stay on this machine.",
            f"Untrack it with `{untrack}`, then run this again.",
        )
    if project.git_dir and project.git_root:
        exclude = project.git_dir / "info" / "exclude"
        # Git reads the line as a pattern, so its special characters must be escaped.
        line = "/" + re.sub(r"[][*?\\]", r"\\\g<0>", path.resolve().relative_to(project.git_root).as_posix())
        text = plan.read(exclude)
        if line not in (text or "").splitlines():
            start = text or ""
            if start and not start.endswith("\n"):
                start += "\n"
            undo.change(plan, exclude, f"exclude {path}", text, f"{start}{line}\n", project.git_dir)


def let_git_see(plan: Plan, project: Project) -> None:
    """Plan to remove each of our exclusions that no checkout needs any longer.

    All worktrees share the exclusions, so this also removes those of worktrees that no longer exist.
    """
    if not project.git_dir:
        return
    exclude = project.git_dir / "info" / "exclude"
    checkouts = {project.root}
    if project.main_checkout:
        checkouts.add(project.main_checkout)
    for pointer in files.matching(project.git_dir, "worktrees/*/gitdir"):
        checkouts.add(Path(files.read_text(pointer).strip()).parent)
    switched = plan.read(config.visibility_manifest()) or ""
    records = [record for record in undo.all_records() if record.purpose.startswith("exclude ")]
    # The longest text is the newest change. Undoing that first restores the file exactly.
    for record in sorted(records, key=lambda record: -len(record.after or "")):
        line = (record.after or "").splitlines()[-1]
        is_here = record.path == str(exclude) or (
            not os.path.exists(record.path) and line in (plan.read(exclude) or "").splitlines()
        )
        if not is_here:
            continue
        relative = re.sub(r"\\(.)", r"\1", line).lstrip("/")
        paths = [checkout / relative for checkout in checkouts if os.path.isdir(checkout)]
        in_use = any(
            files.to_json(str(path)) in switched or undo.load(path, use, plan)
            for path in paths
            for use in ("hook", "focus", "disable")
        )
        if not in_use:
            undo.take_back(plan, exclude, record.purpose, project.git_dir)
