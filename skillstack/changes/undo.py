"""Remember what a change did to a file, so that it can be taken back."""

import hashlib
import os
from dataclasses import asdict, dataclass
from pathlib import Path

from skillstack import config, files
from skillstack.changes import documents
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.project import Project

VERSION = 1


@dataclass
class Undo:
    path: str
    purpose: str
    before: str | None
    after: str | None
    # What `after` replaces, since the file still holds that if we are killed between the two writes.
    replaces: str | None = None


def record_path(path: Path, purpose: str) -> Path:
    digest = hashlib.sha256(os.fsencode(f"{purpose}\0{path}")).hexdigest()[:20]
    return config.state_folder() / "undo" / f"{digest}.json"


def _from_text(text: str, source: Path) -> Undo:
    stored = files.json_object(text, source)
    files.require_version(stored, "version", VERSION, source)
    try:
        return Undo(stored["path"], stored["purpose"], stored["before"], stored["after"], stored.get("replaces"))
    except KeyError as error:
        raise SkillstackError("invalid_undo", f"{source} lacks the key {error}.", "Delete it.") from error


def load(path: Path, purpose: str, plan: Plan | None = None) -> Undo | None:
    source = record_path(path, purpose)
    text = (plan or Plan()).read(source)
    return _from_text(text, source) if text else None


def all_records() -> list[Undo]:
    return [_from_text(files.read_text(path), path) for path in sorted(config.state_folder().glob("undo/*.json"))]


def without(plan: Plan, path: Path, purpose: str) -> str | None:
    """The file's text with this purpose's changes taken back."""
    now, undo = plan.read(path), load(path, purpose, plan)
    if not undo:
        return now
    if now == undo.before or (now is not None and now == undo.replaces):
        return undo.before
    return documents.reverted(path, undo.before, undo.after, now)


def change(plan: Plan, path: Path, purpose: str, before: str | None, after: str | None, inside: Path | None) -> None:
    """Stage `after`, with a record that leads back to `before`."""
    now = plan.read(path)
    is_structured = path.suffix in (".json", ".toml")
    if after == now or (is_structured and documents.parsed(after, path) == documents.parsed(now, path)):
        return
    plan.write(path, after, inside=inside)
    undo = Undo(str(path), purpose, before, after, now if now != before else None)
    plan.write(record_path(path, purpose), files.to_json({"version": VERSION, **asdict(undo)}), is_record=True)


def edit(plan: Plan, path: Path, purpose: str, apply: documents.Edit, inside: Path | None = None) -> None:
    """Redo this purpose's changes from the start, so that what it no longer needs goes away."""
    before = without(plan, path, purpose)
    change(plan, path, purpose, before, documents.edited(before, path, apply), inside)


def take_back(plan: Plan, path: Path, purpose: str, inside: Path | None = None) -> None:
    if load(path, purpose, plan):
        plan.write(path, without(plan, path, purpose), inside=inside)
        plan.write(record_path(path, purpose), None, is_record=True)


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
        line = "/" + path.relative_to(project.git_root).as_posix()
        text = plan.read(exclude)
        if line not in (text or "").splitlines():
            start = text + "\n" if text and not text.endswith("\n") else text or ""
            change(plan, exclude, f"exclude {path}", text, f"{start}{line}\n", project.git_dir)


def let_git_see(plan: Plan, project: Project, path: Path) -> None:
    """Drop our exclusion, which all worktrees share, once none of them has a setting of ours in the file."""
    others = [project.root, *filter(None, [project.main_checkout])]
    relative = path.relative_to(project.root)
    if project.git_dir:
        worktrees = (Path(files.read_text(p).strip()).parent for p in project.git_dir.glob("worktrees/*/gitdir"))
        in_use = any(load(root / relative, use, plan) for root in {*others, *worktrees} for use in ("hook", "focus"))
        if not in_use:
            take_back(plan, project.git_dir / "info" / "exclude", f"exclude {path}", project.git_dir)
