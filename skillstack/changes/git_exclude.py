"""Keep this machine's settings out of a project's commits."""

from pathlib import Path

from skillstack import config, files
from skillstack.changes import undo
from skillstack.changes.plan import Plan, require_inside
from skillstack.errors import SkillstackError
from skillstack.project import Project


def keep_out_of_git(plan: Plan, project: Project, path: Path) -> None:
    """Settings for this machine must not reach teammates. Call it before staging the file itself."""
    if project.tracks(path):
        raise SkillstackError(
            "tracked_file",
            f"{path} is tracked by git, and this setting must stay on this machine.",
            f"Untrack it with `git rm --cached {path.relative_to(project.root)}`, then run this again.",
        )
    if project.git_dir and project.git_root:
        exclude = project.git_dir / "info" / "exclude"
        require_inside(path, project.root)
        line = "/" + path.resolve().relative_to(project.git_root).as_posix()
        text = plan.read(exclude)
        if line not in (text or "").splitlines():
            start = text + "\n" if text and not text.endswith("\n") else text or ""
            undo.change(plan, exclude, f"exclude {path}", text, f"{start}{line}\n", project.git_dir)


def let_git_see(plan: Plan, project: Project, path: Path) -> None:
    """Drop our exclusion, which all worktrees share, once none of them has a setting of ours in the file."""
    others = [project.root, *filter(None, [project.main_checkout])]
    relative = path.relative_to(project.root)
    if project.git_dir:
        worktrees = (Path(files.read_text(p).strip()).parent for p in project.git_dir.glob("worktrees/*/gitdir"))
        in_use = any(
            undo.load(root / relative, use, plan) for root in {*others, *worktrees} for use in ("hook", "focus")
        )
        switched = files.to_json(str(path)) in (plan.read(config.visibility_manifest()) or "")
        if not in_use and not switched:
            undo.take_back(plan, project.git_dir / "info" / "exclude", f"exclude {path}", project.git_dir)
