"""Qwen Code's hooks and controls."""

import os
from pathlib import Path

from skillstack.changes import git_exclude, undo
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts import command_line, session_list
from skillstack.hosts.base import FOCUS, Handler, Host, Listing, usual_events
from skillstack.hosts.qwen import trust
from skillstack.hosts.qwen.skills import SPEC, QwenSkills
from skillstack.hosts.shared import settings_json
from skillstack.hosts.shared.settings_json import SettingsControls, SettingsHooks, SettingsSwitch
from skillstack.index.skill import Installed, Issue
from skillstack.project import Project


class QwenHooks(SettingsHooks):
    """Qwen Code's hook settings."""

    spec = SPEC
    events = usual_events(SPEC)

    def runner(self, event: str, argv: list[str]) -> Json:
        keys = super().runner(event, argv)
        if command_line.ON_WINDOWS:  # Without this key, the shell depends on how Qwen Code was started.
            keys["shell"] = "powershell"
        return keys

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        distrust = trust.distrust(project)
        if distrust and handler.scope == "project":
            return distrust
        if settings_json.setting(SPEC, None if distrust else project, "disableAllHooks") is True:
            return Issue(
                "hooks_off", "Qwen Code has hooks switched off.", "Remove `disableAllHooks` from its settings."
            )
        return super().obstacle(handler, project)


class QwenControls(SettingsControls):
    """Controls that hide skills, and write their names to a file of rules.

    Subagents get the rules too. The built-in ones get nothing from a hook, not even from `SubagentStart`.
    """

    def unnamed(self, skills: list[Installed], project: Project) -> list[Installed]:
        path = self._names_file(project)
        has_rules = os.path.isfile(path) and undo.load(path, FOCUS)
        return [] if has_rules else skills

    def plan_focus(
        self, plan: Plan, project: Project, skills: list[Installed], kept: list[Installed], hide: bool
    ) -> Listing:
        if fault := trust.distrust(project):
            raise SkillstackError(fault.code, fault.message, fault.fix)
        path, names = self._names_file(project), "" if hide else session_list.named(skills, kept)
        if names:
            git_exclude.keep_out_of_git(plan, project, path)
            undo.change(plan, path, FOCUS, undo.without(plan, path, FOCUS), names + "\n", project.root)
        else:
            undo.take_back(plan, path, FOCUS, project.root)
        return super().plan_focus(plan, project, skills, kept, hide)

    def plan_unfocus(self, plan: Plan, project: Project) -> None:
        super().plan_unfocus(plan, project)
        undo.take_back(plan, self._names_file(project), FOCUS, project.root)

    def _names_file(self, project: Project) -> Path:
        return self.focus_file(project).parent / "rules" / "skillstack.md"


_SKILLS = QwenSkills()
HOST = Host(_SKILLS, QwenHooks(), QwenControls(_SKILLS), switch=SettingsSwitch(SPEC))
