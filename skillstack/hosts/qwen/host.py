"""Qwen Code's hooks and controls."""

from skillstack.hosts.base import Handler, Host, usual_events
from skillstack.hosts.qwen.skills import SPEC, QwenSkills
from skillstack.hosts.qwen.transcripts import QwenTranscripts
from skillstack.hosts.shared import settings_json
from skillstack.hosts.shared.settings_json import SettingsControls, SettingsHooks, SettingsSwitch
from skillstack.index.skill import Issue
from skillstack.project import Project


class QwenHooks(SettingsHooks):
    """Qwen Code's hook settings."""

    spec = SPEC
    events = usual_events(SPEC)

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        if settings_json.setting(SPEC, project, "disableAllHooks") is True:
            return Issue(
                "hooks_off", "Qwen Code has hooks switched off.", "Remove `disableAllHooks` from its settings."
            )
        return None


_SKILLS = QwenSkills()
HOST = Host(_SKILLS, QwenHooks(), SettingsControls(_SKILLS), QwenTranscripts(), switch=SettingsSwitch(SPEC))
