"""Gemini CLI's skills, hooks and controls."""

import re
from pathlib import Path

from skillstack import limits
from skillstack.changes import documents
from skillstack.files import Json, items
from skillstack.host_specs import SPECS
from skillstack.hosts.base import Handler, Host, outside_folders, usual_events
from skillstack.hosts.gemini.transcripts import GeminiTranscripts
from skillstack.hosts.shared import settings_json
from skillstack.hosts.shared.folder_skills import NEEDS_FRONTMATTER, NEVER_LOADS
from skillstack.hosts.shared.settings_json import SettingsControls, SettingsHooks, SettingsSkills, SettingsSwitch
from skillstack.index.skill import Installed, Issue, Record
from skillstack.project import Project

SPEC = SPECS["gemini"]


class GeminiSkills(SettingsSkills):
    """Gemini CLI's rules for loading and listing skills."""

    spec = SPEC
    user_folders = (".agents/skills", "~/skills")
    project_skill_folders = (".agents/skills", ".gemini/skills")
    drops = NEVER_LOADS | NEEDS_FRONTMATTER | {"missing_name"}
    obeys_manual_only = False
    entry_chars, fixed_chars = 96, 1100

    def loading(self, record: Record, name: str) -> Installed:
        return super().loading(record, re.sub(r'[:\\/<>*?"|]', "-", name))


class GeminiHooks(SettingsHooks):
    """Gemini CLI's hook settings. Its timeouts are in milliseconds."""

    spec = SPEC
    events = usual_events(SPEC)

    def options(self, event: str) -> Json:
        return {"name": "skillstack", "timeout": 1000 * limits.HOST_TIMEOUT_SECONDS}

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        disabled = items(settings_json.setting(SPEC, project, "hooksConfig", "disabled"))
        is_off = settings_json.setting(SPEC, project, "hooksConfig", "enabled") is False
        if is_off or handler.entry.get("name", handler.command) in disabled:
            return Issue("hooks_off", "Gemini CLI has the hook switched off.", "See `hooksConfig` in its settings.")
        return None


class GeminiControls(SettingsControls):
    """Controls that hide skills and let Gemini CLI still read their files."""

    def hide(self, content: Json, path: Path, kept: list[Installed], others: list[Installed]) -> None:
        super().hide(content, path, kept, others)
        # Gemini CLI reads a file outside the project only if its folder is in `includeDirectories`.
        if folders := outside_folders(others):
            included = documents.child(documents.child(content, "context", {}, path), "includeDirectories", [], path)
            included += [str(folder) for folder in folders if str(folder) not in included]


_SKILLS = GeminiSkills()
HOST = Host(_SKILLS, GeminiHooks(), GeminiControls(_SKILLS), GeminiTranscripts(), switch=SettingsSwitch(SPEC))
