"""Qwen Code's hooks and controls."""

from skillstack.files import Json
from skillstack.hosts import command_line
from skillstack.hosts.base import Handler, Host, usual_events
from skillstack.hosts.hook_events import SUBAGENT_EVENT
from skillstack.hosts.qwen.skills import SPEC, QwenSkills
from skillstack.hosts.qwen.transcripts import QwenTranscripts
from skillstack.hosts.shared import settings_json
from skillstack.hosts.shared.settings_json import SettingsControls, SettingsHooks, SettingsSwitch
from skillstack.index.skill import Issue
from skillstack.project import Project


class QwenHooks(SettingsHooks):
    """Qwen Code's hook settings."""

    spec = SPEC
    optional_events = (SUBAGENT_EVENT,)
    events = (*usual_events(SPEC), *optional_events)

    def runner(self, event: str, argv: list[str]) -> Json:
        keys = super().runner(event, argv)
        if command_line.ON_WINDOWS:  # Without this key, the shell depends on how Qwen Code was started.
            keys["shell"] = "powershell"
        return keys

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        if settings_json.setting(SPEC, project, "disableAllHooks") is True:
            return Issue(
                "hooks_off", "Qwen Code has hooks switched off.", "Remove `disableAllHooks` from its settings."
            )
        return super().obstacle(handler, project)


_SKILLS = QwenSkills()
HOST = Host(_SKILLS, QwenHooks(), SettingsControls(_SKILLS), QwenTranscripts(), switch=SettingsSwitch(SPEC))
