"""Codex's switches: its skill list for one project, and each skill's state."""

import os
import re
from pathlib import Path
from typing import Any

from skillstack import files
from skillstack.changes import documents, undo
from skillstack.changes.plan import BOM, Plan
from skillstack.errors import SkillstackError
from skillstack.files import safe_yaml
from skillstack.hosts import session_list
from skillstack.hosts.base import FOCUS, Controls, Listing
from skillstack.hosts.codex import settings
from skillstack.hosts.codex.skills import switch_key
from skillstack.index.discovery import POLICY_FILE
from skillstack.index.skill import Installed, Visibility
from skillstack.project import Project

MARK = "skillstack focus"


class CodexControls(Controls):
    supplies = "all"

    def focus_file(self, project: Project) -> Path:
        # Focus may have been set in a folder that has since become part of a larger repository.
        paths = [folder / ".codex" / "config.toml" for folder in project.folders]
        focused = (path for path in paths if os.path.exists(undo.record_path(path, FOCUS)))
        return next(focused, project.root / ".codex" / "config.toml")

    def focus_mode(self, project: Project) -> str | None:
        path = self.focus_file(project)
        if files.table(files.peek_settings(path), "skills").get("include_instructions") is not False:
            return None
        record = undo.load(path, FOCUS)
        return (record.mode or "name-only") if record else None

    def plan_focus(
        self, plan: Plan, project: Project, skills: list[Installed], kept: list[Installed], hide: bool
    ) -> Listing:
        import tomlkit

        if not settings.trusts(project):
            fault = settings.untrusted(project)
            raise SkillstackError(fault.code, fault.message, fault.fix)
        path = self.focus_file(project)

        def switch_list_off(config: Any) -> None:
            skills_table = documents.child(config, "skills", {}, path)
            is_inline = isinstance(skills_table, tomlkit.items.InlineTable)
            skills_table["include_instructions"] = False if is_inline else tomlkit.item(False).comment(MARK)

        undo.edit(plan, path, FOCUS, switch_list_off, project.root, "hide" * hide)
        return session_list.with_names(session_list.described(kept)[1], skills, kept, hide)

    def plan_unfocus(self, plan: Plan, project: Project) -> None:
        super().plan_unfocus(plan, project)
        path = self.focus_file(project)
        text = plan.read(path) or ""
        if MARK in text:  # The record is lost.
            plan.write(path, re.sub(rf"(?m)^[^#\n]*# {MARK}[ \t\r]*\n", "", text), inside=project.root)

    def lacks(self, skill: Installed, state: Visibility) -> str:
        if state == "name-only":
            return "Codex has no name-only state"
        if state == "manual-only" and skill.record.root.origin in ("plugin", "bundled", "admin"):
            return "Codex keeps manual-only inside the skill's folder, and this one is not yours to edit"
        return ""

    def plan_visibility(self, plan: Plan, project: Project, skills: list[Installed], state: Visibility) -> None:
        self._set_enabled(plan, skills, state != "off")
        for skill in skills:
            record = skill.record
            if state != "off" and record.manual_in_policy != (state == "manual-only"):
                path = Path(record.path).parent / POLICY_FILE
                text = _with_implicit_invocation(plan.read(path), state == "implicit", path)
                plan.write(path, text, inside=Path(record.root.project) if record.root.project else None)

    def _set_enabled(self, plan: Plan, skills: list[Installed], enabled: bool) -> None:
        import tomlkit

        path = settings.user_config()
        changing = [skill for skill in skills if (skill.visibility == "off") == enabled]
        keys = {key for skill in changing for key in (skill.record.real_path, skill.name)}

        def set_entries(config: Any, inline: bool) -> None:
            skills_table = documents.child(config, "skills", tomlkit.table(is_super_table=True), path)
            is_inline = inline or isinstance(skills_table, tomlkit.items.InlineTable)
            entries = documents.child(skills_table, "config", tomlkit.array() if is_inline else tomlkit.aot(), path)
            if enabled:
                for entry in entries:
                    if switch_key(files.table(entry)) in keys:
                        entry["enabled"] = True
                return
            by_path = {switch_key(files.table(entry)): entry for entry in entries}
            for skill in changing:
                if skill.record.real_path in by_path:
                    by_path[skill.record.real_path]["enabled"] = False
                else:
                    entries.append({"path": skill.record.real_path, "enabled": False})

        if changing:
            try:
                text = documents.edited(plan.read(path), path, lambda config: set_entries(config, inline=False))
            except SkillstackError:  # Among dotted keys, only an inline list stays in its place.
                text = documents.edited(plan.read(path), path, lambda config: set_entries(config, inline=True))
            plan.write(path, text)


def _with_implicit_invocation(original: str | None, allowed: bool, path: Path) -> str:
    """Edit the one line, since no YAML writer keeps comments."""
    text = (original or "").removeprefix(BOM).replace("\r\n", "\n")
    before = files.table(safe_yaml.load(text, path))
    value = str(allowed).lower()
    entry = f"allow_implicit_invocation: {value}"
    if "allow_implicit_invocation" in files.table(before, "policy"):
        text = re.sub(r"(?m)^([^#\n]*)allow_implicit_invocation: *\w+", rf"\g<1>{entry}", text)
    elif found := re.search(r"(?m)^policy: *(?:#.*)?\n(?=( *))", text):
        text = f"{text[: found.end()]}{found[1] or '  '}{entry}\n{text[found.end() :]}"
    else:
        text += ("\n" if text and not text.endswith("\n") else "") + f"policy:\n  {entry}\n"
    expected = {**before, "policy": {**files.table(before, "policy"), "allow_implicit_invocation": value}}
    if safe_yaml.load(text, path) != expected:
        raise SkillstackError("invalid_settings", f"Cannot edit {path} safely.", f"Set `policy.{entry}` by hand.")
    return documents.in_style_of(original, text)
