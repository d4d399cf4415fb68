"""Qwen Code's parts."""

import re

from skillstack.host_specs import SPECS
from skillstack.hosts import base
from skillstack.hosts.base import Handler, Host, usual_events
from skillstack.hosts.shared import settings_json
from skillstack.hosts.shared.folder_skills import NEEDS_FRONTMATTER, NEVER_LOADS
from skillstack.hosts.shared.settings_json import SettingsControls, SettingsHooks, SettingsSkills
from skillstack.index.skill import Installed, Issue, Record
from skillstack.project import Project

SPEC = SPECS["qwen"]


class QwenSkills(SettingsSkills):
    spec = SPEC
    user_folders = ("~/skills", ".agents/skills")
    project_skill_folders = (".qwen/skills", ".agents/skills")
    drops = NEVER_LOADS | NEEDS_FRONTMATTER | {"missing_name"}
    entry_chars, fixed_chars = 96, 5900

    def loading(self, record: Record, name: str) -> Installed:
        skill = super().loading(record, name)
        if not re.fullmatch(r"[\w:.-]+", name):
            base.refuse(skill, "dropped", "Qwen Code takes no spaces or signs in a name.", "Rename it.")
        elif record.needs_paths:
            base.refuse(skill, "needs_paths", "It loads only once a file in its `paths` is read.", "Remove `paths`.")
        return skill

    def cost(self, skill: Installed) -> int:
        return super().cost(skill) - len(skill.record.path)


class QwenHooks(SettingsHooks):
    spec = SPEC
    events = usual_events(SPEC)

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        if settings_json.setting(SPEC, project, "disableAllHooks") is True:
            return Issue(
                "hooks_off", "Qwen Code has hooks switched off.", "Remove `disableAllHooks` from its settings."
            )
        return None


HOST = Host(skills := QwenSkills(), QwenHooks(), SettingsControls(skills))
