"""Undo records, which store what a change did to a file so that it can be taken back."""

import hashlib
import os
import re
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from skillstack import config, files
from skillstack.changes import documents
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.project import Project

VERSION = 1
MOVED_SHARE = 0.8


@dataclass
class Undo:
    """The text of one file before and after the changes made for one purpose."""

    path: str
    purpose: str
    before: str | None
    after: str | None
    # The file still holds this text if the process is killed after writing the record and before writing the file.
    replaces: str | None = None
    mode: str = ""  # This says which mode was set, for cases where the file does not show it.


def record_path(path: Path, purpose: str) -> Path:
    digest = hashlib.sha256(os.fsencode(f"{purpose}\0{path}")).hexdigest()[:20]
    return config.state_folder() / "undo" / f"{digest}.json"


def _from_text(text: str, source: Path) -> Undo:
    stored = files.json_object(text, source)
    files.require_version(stored, "version", VERSION, source)
    try:
        return Undo(
            stored["path"],
            stored["purpose"],
            stored["before"],
            stored["after"],
            stored.get("replaces"),
            stored.get("mode", ""),
        )
    except KeyError as error:
        raise SkillstackError("invalid_undo", f"{source} lacks the key {error}.", "Delete it.") from error


def load(path: Path, purpose: str, plan: Plan | None = None) -> Undo | None:
    """Return the undo record for a file and a purpose, or None. With a plan, staged records count too."""
    plan, source = plan or Plan(), record_path(path, purpose)
    text = plan.read(source)
    return _from_text(text, source) if text else _from_elsewhere(path, purpose, plan)


def _from_elsewhere(path: Path, purpose: str, plan: Plan) -> Undo | None:
    """Return the record of a project that was moved or copied here, or None.

    The record is recognized by the lines that skillstack added to the file.
    """
    if not os.path.isfile(path):
        return None
    for record in all_records():
        old = Path(record.path)
        if record.purpose != purpose or old == path or old.parts[-2:] != path.parts[-2:]:
            continue
        now = plan.read(path)
        added = _lines(record.after) - _lines(record.before)
        has_moved = not os.path.exists(old) and len(added & _lines(now)) > MOVED_SHARE * len(added)
        # skillstack never writes a tracked file, so a tracked file can only look like ours.
        if (has_moved or now == record.after) and not Project(path.parent.resolve()).tracks(path):
            return record
    return None


def _lines(text: str | None) -> set[str]:
    """Return the lines that contain a letter, without the spaces and commas around them."""
    return {line.strip(" \t,") for line in (text or "").splitlines() if any(map(str.isalpha, line))}


def _forget(plan: Plan, path: Path, record: Undo | None) -> None:
    """Plan to delete a record. If the project is a copy, the record belongs to the original and stays."""
    if record and (record.path == str(path) or not os.path.exists(record.path)):
        plan.write(record_path(Path(record.path), record.purpose), None, is_record=True)


def all_records() -> list[Undo]:
    return [_from_text(files.read_text(path), path) for path in files.matching(config.state_folder(), "undo/*.json")]


def without(plan: Plan, path: Path, purpose: str) -> str | None:
    """Return the file's text with the changes for this purpose undone."""
    now, undo = plan.read(path), load(path, purpose, plan)
    if not undo:
        return now
    if now == undo.before or (now is not None and now == undo.replaces):
        return undo.before
    return documents.reverted(path, undo.before, undo.after, now)


def original(plan: Plan, path: Path, purpose: str) -> str | None:
    """Return the same as `without`, but None for a file of our making in which no setting is left."""
    text, undo = without(plan, path, purpose), load(path, purpose, plan)
    if not undo or not _has_no_setting(text) or os.path.islink(path):
        return text
    # If the file had settings that are gone now, those were ours too, from another purpose.
    was_users = undo.before is not None and documents.parsed(undo.before, path).keys() <= {"$version"}
    return text if was_users else None


def _has_no_setting(text: str | None) -> bool:
    """Return True if the text is JSON with no key but `$version`, which Qwen Code adds to each file that it reads."""
    return bool(re.fullmatch(r'\s*+\{\s*+("\$version"\s*+:\s*+\d++\s*+)?\}\s*+', text or ""))


def paths_with(purpose: str) -> list[Path]:
    """Return every file, in any project, that has a record for this purpose."""
    return [Path(record.path) for record in all_records() if record.purpose == purpose]


def change(
    plan: Plan, path: Path, purpose: str, before: str | None, after: str | None, inside: Path | None, mode: str = ""
) -> None:
    """Stage `after`, with a record that leads back to `before`."""
    now = plan.read(path)
    is_structured = path.suffix in (".json", ".toml")
    record = load(path, purpose, plan)
    if after == now or (is_structured and documents.parsed(after, path) == documents.parsed(now, path)):
        if mode == (record.mode if record else ""):
            return
        after = now
    _forget(plan, path, record)
    plan.write(path, after, inside=inside)
    _keep(plan, Undo(str(path), purpose, before, after, now if now != before else None, mode))


def _keep(plan: Plan, record: Undo) -> None:
    text = files.to_json({"version": VERSION, **asdict(record)})
    plan.write(record_path(Path(record.path), record.purpose), text, is_record=True)


def adopt(plan: Plan, path: Path, purpose: str, old: Path) -> None:
    """Plan to give a file the record of the file `old`, from which it was moved or copied."""
    if record := load(old, purpose, plan):
        _forget(plan, path, record)
        _keep(plan, replace(record, path=str(path)))


def edit(
    plan: Plan, path: Path, purpose: str, apply: documents.Edit, inside: Path | None = None, mode: str = ""
) -> None:
    """Undo the earlier changes for this purpose and stage `apply` instead, so that no outdated entry stays."""
    after = documents.edited(without(plan, path, purpose), path, apply)
    change(plan, path, purpose, original(plan, path, purpose), after, inside, mode)


def take_back(plan: Plan, path: Path, purpose: str, inside: Path | None = None) -> None:
    """Plan to undo the changes for this purpose and to delete their record."""
    if record := load(path, purpose, plan):
        plan.write(path, original(plan, path, purpose), inside=inside)
        _forget(plan, path, record)
