"""Codex's settings for one project's list of skills, and for each skill's state."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from skillstack import files
from skillstack.changes import documents, undo
from skillstack.changes.plan import BOM, Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json, safe_yaml
from skillstack.hosts import session_list
from skillstack.hosts.base import FOCUS, SURELY_LISTED, Controls, Listing, Skills
from skillstack.hosts.codex import settings
from skillstack.hosts.codex.listing import MAX_TOKENS, ListSettings, can_shorten_paths, estimate
from skillstack.hosts.codex.skills import switch_key
from skillstack.hosts.switches import Switch
from skillstack.index.discovery import POLICY_FILE
from skillstack.index.skill import Installed, Visibility
from skillstack.project import Project

MARK = "skillstack focus"


class CodexControls(Controls):
    """Controls that cut Codex's own list down to names, or switch it off. The hook adds the profile's descriptions.

    Codex ignores a project's switches for single skills, so focus can only change the list as a whole.
    """

    supplies = "all"

    def focus_file(self, project: Project) -> Path:
        # Focus may have been set in a folder that has since become part of a larger repository.
        paths = [folder / ".codex" / "config.toml" for folder in project.folders]
        focused = (path for path in paths if os.path.exists(undo.record_path(path, FOCUS)))
        return next(focused, project.root / ".codex" / "config.toml")

    def focus_mode(self, project: Project) -> str | None:
        path = self.focus_file(project)
        config = [files.peek_settings(path)]
        is_off = settings.value(config, "skills", "include_instructions") is False
        if not is_off and settings.value(config, "features", "omit_skill_descriptions") is not True:
            return None
        record = undo.load(path, FOCUS)
        if not record:
            return None
        return "hide" if is_off and record.mode == "hide" else "name-only"

    def plan_focus(
        self, plan: Plan, project: Project, skills: list[Installed], kept: list[Installed], hide: bool
    ) -> Listing:
        if not settings.trusts(project):
            fault = settings.untrusted(project)
            raise SkillstackError(fault.code, fault.message, fault.fix)
        path, wanted = self.focus_file(project), _focus_settings(hide)
        mode = "hide" if hide else "name-only"
        undo.edit(plan, path, FOCUS, lambda config: _set_marked(config, wanted, path), project.root, mode)
        _, listing = session_list.described(kept)
        if hide:
            plan.notes.append("Codex's whole list goes off, with any skill in it that skillstack does not know.")
            return listing
        chosen = self._list_settings(project, plan.read(path))
        if chosen.is_on:
            listing.characters += estimate(skills, chosen).characters
        listing.characters += len(session_list.named(_left_out(skills, chosen), kept))
        listing.name_only += [skill.name for skill in session_list.others_than(kept, skills)]
        return listing

    def unnamed(self, skills: list[Installed], project: Project) -> list[Installed]:
        return _left_out(skills, ListSettings.of(settings.layers(project)))

    def without_focus(self, rules: Skills, skills: list[Installed], project: Project) -> Listing:
        text = undo.without(Plan(), self.focus_file(project), FOCUS)
        return estimate(skills, self._list_settings(project, text))

    def _list_settings(self, project: Project, text: str | None) -> ListSettings:
        """Return the settings that the list would have if the project's config held this text."""
        path = self.focus_file(project)
        return ListSettings.of(settings.layers(project, instead={path: documents.parsed(text, path)}))

    def plan_unfocus(self, plan: Plan, project: Project) -> None:
        super().plan_unfocus(plan, project)
        path = self.focus_file(project)
        text = plan.read(path) or ""
        if MARK in text:  # The undo record is lost, so find the lines by their comment.
            plan.write(path, re.sub(rf"(?m)^[^#\n]*# {MARK}[ \t\r]*\n", "", text), inside=project.root)

    def lacks(self, skill: Installed, state: Visibility) -> str:
        if state == "name-only":
            return "Codex has no name-only state"
        if state == "manual-only" and skill.record.root.origin in ("plugin", "bundled", "admin"):
            return "Codex stores manual-only in the skill's folder, and this folder is not yours to edit"
        return ""

    def plan_visibility(self, plan: Plan, project: Project, skills: list[Installed], state: Visibility) -> None:
        enabled, config = state != "off", settings.user_config()
        changing = [skill for skill in skills if (skill.visibility == "off") == enabled]
        keys = [skill.record.real_path for skill in changing]
        if enabled:
            keys += [skill.name for skill in changing]
        if keys:
            plan.write(config, _with_enabled(plan.read(config), config, keys, enabled))
        for skill in skills:
            record = skill.record
            if state != "off" and record.manual_in_policy != (state == "manual-only"):
                path = Path(record.path).parent / POLICY_FILE
                text = _with_implicit_invocation(plan.read(path), state == "implicit", path)
                plan.write(path, text, inside=Path(record.root.project) if record.root.project else None)


class CodexSwitch(Switch):
    """The entries of `skills.config`. Codex ignores them in a project's config."""

    per_copy = True

    def user_file(self) -> Path:
        return settings.user_config()

    def file(self, skill: Installed, project: Project, here: bool) -> Path | None:
        # The entry names a path, so for a file inside the project it has no effect on other projects.
        is_projects = Path(skill.record.real_path).is_relative_to(project.root)
        return self.user_file() if is_projects or not here else None

    def key(self, skill: Installed) -> str:
        return skill.record.real_path

    def with_off(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        return _with_enabled(text, path, keys, enabled=False)


def _focus_settings(hide: bool) -> Json:
    """Return what focus sets in the project's config."""
    if hide:
        return {"skills": {"include_instructions": False}}
    if not can_shorten_paths():
        return {"features": {"omit_skill_descriptions": True}}
    return {
        "suppress_unstable_features_warning": True,  # Otherwise Codex warns of `compress_skill_paths` at each start.
        "features": {"omit_skill_descriptions": True, "compress_skill_paths": True},
        "skills": {"max_context_tokens": MAX_TOKENS},  # The default room differs from model to model.
    }


def _set_marked(table: Any, wanted: Json, path: Path) -> None:
    """Set the values in a TOML table and its inner tables. Each changed line gets focus's comment, if it can."""
    import tomlkit

    for key, value in wanted.items():
        if isinstance(value, dict):
            _set_marked(documents.child(table, key, {}, path), value, path)
        elif isinstance(table, tomlkit.items.InlineTable):
            table[key] = value
        elif table.get(key) != value:
            table[key] = tomlkit.item(value).comment(MARK)


def _left_out(skills: list[Installed], chosen: ListSettings) -> list[Installed]:
    """Return the skills that Codex's own list may lack, because it is off or full."""
    if not chosen.is_on:
        return skills
    dropped = set(estimate(skills, replace(chosen, tokens=int(SURELY_LISTED * chosen.tokens))).dropped)
    return [skill for skill in skills if skill.name in dropped]


def _with_enabled(text: str | None, path: Path, keys: list[str], enabled: bool) -> str | None:
    """Return the config's text with the skills switched on or off. To switch off, the keys must be paths."""
    import tomlkit

    def set_entries(config: Any, inline: bool) -> None:
        skills_table = documents.child(config, "skills", tomlkit.table(is_super_table=True), path)
        is_inline = inline or isinstance(skills_table, tomlkit.items.InlineTable)
        entries = documents.child(skills_table, "config", tomlkit.array() if is_inline else tomlkit.aot(), path)
        missing = dict.fromkeys(keys)
        for entry in entries:
            if (key := switch_key(files.table(entry))) in keys:
                entry["enabled"] = enabled
                missing.pop(key, None)
        if not enabled:
            for key in missing:
                entries.append({"path": key, "enabled": False})

    try:
        return documents.edited(text, path, lambda config: set_entries(config, inline=False))
    except SkillstackError:  # If the file uses dotted keys, only an inline list stays in the right table.
        return documents.edited(text, path, lambda config: set_entries(config, inline=True))


def _with_implicit_invocation(original: str | None, allowed: bool, path: Path) -> str:
    """Return the policy file's text with `allow_implicit_invocation` set to `allowed`.

    Only that line is edited, because a YAML writer would lose the comments.
    """
    text = (original or "").removeprefix(BOM).replace("\r\n", "\n")
    before = files.table(safe_yaml.load(text, path))
    value = str(allowed).lower()
    entry = f"allow_implicit_invocation: {value}"
    if "allow_implicit_invocation" in files.table(before, "policy"):
        text = re.sub(r"(?m)^([^#\n]*)allow_implicit_invocation: *\w+", rf"\g<1>{entry}", text)
    elif found := re.search(r"(?m)^policy: *(?:#.*)?\n(?=( *))", text):
        indent = found[1] or "  "
        text = f"{text[: found.end()]}{indent}{entry}\n{text[found.end() :]}"
    else:
        if text and not text.endswith("\n"):
            text += "\n"
        text += f"policy:\n  {entry}\n"
    expected = {**before, "policy": {**files.table(before, "policy"), "allow_implicit_invocation": value}}
    if safe_yaml.load(text, path) != expected:
        raise SkillstackError("invalid_settings", f"Cannot edit {path} safely.", f"Set `policy.{entry}` by hand.")
    return documents.in_style_of(original, text)
