"""Changes to skill visibility, made with each host's own settings and recorded in a manifest for undoing."""

import time
from dataclasses import replace
from pathlib import Path

from skillstack import files
from skillstack.changes import documents, undo
from skillstack.changes.plan import BOM, Change, Plan
from skillstack.files import Json
from skillstack.hosts.base import FOCUS, NO_SWITCH, Host
from skillstack.index.skill import Installed, Visibility
from skillstack.project import Project
from skillstack.workspace import visibility_states


def plan_states(
    plan: Plan, project: Project, chosen: dict[Host, list[Installed]], state: Visibility, path: Path
) -> list[Json]:
    """Plan to give the chosen skills a visibility, and record that in the manifest at `path`.

    Return the outcome for each skill.
    """
    outcomes, entries = [], []
    for host, skills in chosen.items():
        changing = []
        for skill in skills:
            lack = _lack(host, skill, state) if skill.is_native and skill.visibility != state else ""
            outcome = {"skill": skill.name, "host": host.name, "before": skill.visibility, "unsupported": lack or None}
            outcomes.append(outcome | {"after": skill.visibility if lack else state})
            if skill.focus_state and state == "implicit" and len(skills) == 1:
                plan.warnings.append(f"Focus still hides {skill.name} here; `skillstack profile --skill` brings it in.")
            if not lack and skill.visibility != state:
                changing.append(skill)
        earlier = {change.path: change.after for change in plan.changes}
        if host.controls:
            host.controls.plan_visibility(plan, project, [skill for skill in changing if skill.is_native], state)
        own = (replace(change, before=earlier.get(change.path, change.before)) for change in plan.visible)
        file_changes = [_file_change(plan, change) for change in own if change.before != change.after]
        for number, skill in enumerate(changing):
            # The files change once for all of them, so only the first entry carries their content.
            entries.append(_entry(skill, host, state) | {"file_changes": [] if number else file_changes})
    if entries:
        blank = {
            "schema": visibility_states.SCHEMA,
            "created_at_unix": int(time.time()),
            "profile": "explicit",
            "changes": [],
        }
        text = plan.read(path)
        stored: Json = visibility_states.load(path, text.removeprefix(BOM)) if text else blank
        stored["changes"] += entries
        plan.write(path, files.to_json(stored) + "\n", is_record=True)
    return outcomes


def _lack(host: Host, skill: Installed, state: Visibility) -> str:
    """Return why the host cannot give the skill this visibility, or "" if it can."""
    return host.controls.lacks(skill, state) if host.controls else NO_SWITCH


def _entry(skill: Installed, host: Host, state: Visibility) -> Json:
    """Return the manifest entry for one skill's change."""
    return {
        "skill": skill.name,
        "skill_dir": str(Path(skill.record.path).parent),
        "skill_file": skill.record.path,
        "harness": host.name,
        "before_visibility": skill.visibility,
        "after_visibility": state,
    }


def _file_change(plan: Plan, change: Change) -> Json:
    """Return the manifest's record of a file's content before and after a change."""
    before, after = change.before, change.after
    if focus := undo.load(change.path, FOCUS, plan):
        # Record the content as if focus were off, so that either change can be undone first.
        before, after = (documents.reverted(change.path, focus.before, focus.after, text) for text in (before, after))
    return {
        "path": str(change.path),
        "before_present": before is not None,
        "before_content": before,
        "after_present": after is not None,
        "after_content": after,
        "inside": str(change.inside) if change.inside else None,
    }


def plan_restore(plan: Plan, path: Path) -> list[str]:
    """Plan to undo all changes in the manifest, newest first. Return the names of the restored skills."""
    if not plan.read(path):
        return []
    changes = visibility_states.load(path)["changes"]
    for change in reversed(changes):
        for stored in map(files.table, reversed(files.items(change.get("file_changes")))):
            target = Path(str(stored.get("path")))
            before, after = (_content(stored, moment) for moment in ("before", "after"))
            now, inside = plan.read(target), Path(stored["inside"]) if stored.get("inside") else None
            if now != before:
                plan.write(target, documents.reverted(target, before, after, now), inside=inside)
    plan.write(path, None, is_record=True)
    return list(dict.fromkeys(str(change.get("skill")) for change in changes))


def _content(stored: Json, moment: str) -> str | None:
    """Return a file's recorded content "before" or "after" a change, or None if the file did not exist."""
    if not stored.get(f"{moment}_present"):
        return None
    return str(stored.get(f"{moment}_content") or "")
