"""Codex's settings for one project's list of skills."""

import os
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from skillstack import files
from skillstack.changes import documents, undo
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts import session_list
from skillstack.hosts.base import FOCUS, SURELY_LISTED, Controls, Listing, Skills
from skillstack.hosts.codex import plugins, settings
from skillstack.hosts.codex.listing import MAX_TOKENS, ListSettings, can_shorten_paths, estimate
from skillstack.index.skill import Installed
from skillstack.project import Project

MARK = "skillstack focus"


class CodexFocus(Controls):
    """Controls that cut Codex's own list down to names, or switch it off. The hook adds the profile's descriptions.

    Codex ignores a project's switches for single skills, so focus can only change the list as a whole.
    """

    supplies = "all"
    names_single_skills = False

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
            plan.notes.append("Codex's whole list goes off, with any skill in it that no file on this machine shows.")
            unhidden = self.unhidden(skills)
            listing.characters += len(session_list.named(unhidden, kept))
            listing.name_only += [skill.name for skill in unhidden]
            return listing
        chosen = self._list_settings(project, plan.read(path))
        if chosen.is_on:
            listing.characters += estimate(skills, chosen).characters
        listing.characters += len(session_list.named(_left_out(skills, chosen), kept))
        listing.name_only += [skill.name for skill in session_list.others_than(kept, skills)]
        return listing

    def unnamed(self, skills: list[Installed], project: Project) -> list[Installed]:
        return _left_out(skills, ListSettings.of(settings.layers(project)))

    def unhidden(self, skills: list[Installed]) -> list[Installed]:
        from_account = (skill for skill in skills if skill.blocker and skill.blocker.code == plugins.FROM_ACCOUNT)
        return [
            replace(skill, blocker=None)
            for skill in from_account
            if skill.is_listed and (skill.name + skill.record.path).isprintable()
        ]

    def without_focus(self, rules: Skills, skills: list[Installed], project: Project) -> Listing:
        text = undo.without(Plan(), self.focus_file(project), FOCUS)
        return estimate(skills, self._list_settings(project, text))

    def _list_settings(self, project: Project, text: str | None) -> ListSettings:
        """Return the settings that the list would have if the project's config held this text."""
        path = self.focus_file(project)
        return ListSettings.of(settings.layers(project, instead={path: documents.parsed(text, path)}))

    def plan_unfocus(self, plan: Plan, project: Project) -> None:
        path = self.focus_file(project)
        record = undo.load(path, FOCUS, plan)
        super().plan_unfocus(plan, project)
        text = plan.read(path) or ""
        if MARK not in text:
            return
        if not record or MARK in (record.before or ""):  # An undo record was lost, so find the lines by their comment.
            text = re.sub(rf"(?m)^[^#\n]*# {MARK}[ \t\r]*\n", "", text)
        # A line that is left holds a value that the user has set since.
        plan.write(path, text.replace(f" # {MARK}", ""), inside=project.root)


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
    """Set the values in a TOML table and its inner tables. Each new line gets focus's comment, if it can."""
    import tomlkit

    for key, value in wanted.items():
        if isinstance(value, dict):
            _set_marked(documents.child(table, key, {}, path), value, path)
        elif key in table or isinstance(table, tomlkit.items.InlineTable):
            table[key] = value
        else:
            table[key] = tomlkit.item(value).comment(MARK)


def _left_out(skills: list[Installed], chosen: ListSettings) -> list[Installed]:
    """Return the skills that Codex's own list may lack, because it is off or full."""
    if not chosen.is_on:
        return skills
    dropped = set(estimate(skills, replace(chosen, tokens=int(SURELY_LISTED * chosen.tokens))).dropped)
    return [skill for skill in skills if skill.name in dropped]
