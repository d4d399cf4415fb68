"""Keep this machine's settings out of a project's commits."""

import os
import re
from pathlib import Path

from skillstack import config, files
from skillstack.changes import shell, undo
from skillstack.changes.plan import Plan, require_inside
from skillstack.errors import SkillstackError
from skillstack.project import Project


def keep_out_of_git(plan: Plan, project: Project, path: Path) -> None:
    """Settings for this machine must not reach teammates. Call it before staging the file itself."""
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
        # Git reads the line as a pattern, in which these signs have a meaning.
        line = "/" + re.sub(r"[][*?\\]", r"\\\g<0>", path.resolve().relative_to(project.git_root).as_posix())
        text = plan.read(exclude)
        if line not in (text or "").splitlines():
            start = text + "\n" if text and not text.endswith("\n") else text or ""
            undo.change(plan, exclude, f"exclude {path}", text, f"{start}{line}\n", project.git_dir)


def let_git_see(plan: Plan, project: Project) -> None:
    """Drop each exclusion of ours that no checkout needs any longer. All worktrees share them, even removed ones."""
    if not project.git_dir:
        return
    exclude = project.git_dir / "info" / "exclude"
    linked = (
        Path(files.read_text(path).strip()).parent for path in files.matching(project.git_dir, "worktrees/*/gitdir")
    )
    checkouts = {project.root, *filter(None, [project.main_checkout]), *linked}
    switched = plan.read(config.visibility_manifest()) or ""
    records = [record for record in undo.all_records() if record.purpose.startswith("exclude ")]
    # The newest first, so that the file is restored to the byte.
    for record in sorted(records, key=lambda record: -len(record.after or "")):
        line = (record.after or "").splitlines()[-1]
        is_here = record.path == str(exclude) or (
            not os.path.exists(record.path) and line in (plan.read(exclude) or "").splitlines()
        )
        relative = re.sub(r"\\(.)", r"\1", line).lstrip("/")
        paths = [checkout / relative for checkout in checkouts if is_here and os.path.isdir(checkout)]
        in_use = any(
            files.to_json(str(path)) in switched or undo.load(path, use, plan)
            for path in paths
            for use in ("hook", "focus")
        )
        if is_here and not in_use:
            undo.take_back(plan, exclude, record.purpose, project.git_dir)
