"""Which skills Gemini CLI loads, and how it lists them."""

import os
import re
from pathlib import Path

from skillstack import files, locations
from skillstack.host_specs import SPECS
from skillstack.hosts.base import Keys
from skillstack.hosts.gemini import trust
from skillstack.hosts.shared import extensions
from skillstack.hosts.shared.folder_skills import NEEDS_FRONTMATTER, NEVER_LOADS
from skillstack.hosts.shared.settings_json import SettingsSkills
from skillstack.index.skill import Issue, Record, Root
from skillstack.project import Project

SPEC = SPECS["gemini"]


def _is_valid(extension: extensions.Extension) -> bool:
    return bool(extension.manifest.get("version") and re.fullmatch(r"[a-zA-Z0-9-]+", extension.name))


class GeminiSkills(SettingsSkills):
    """Gemini CLI's rules for loading and listing skills."""

    spec = SPEC
    user_folders = (".agents/skills", "~/skills")
    project_skill_folders = (".agents/skills", ".gemini/skills")
    drops = NEVER_LOADS | NEEDS_FRONTMATTER | {"missing_name"}
    obeys_manual_only = False
    fixed_chars = 1100

    def user_home(self) -> str:
        return os.path.dirname(locations.host_home(SPEC))  # GEMINI_CLI_HOME stands for the whole home.

    def name_of(self, record: Record) -> str:
        return re.sub(r'[:\\/<>*?"|]', "-", record.name)

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        return {**super().deciding_files(project), trust.decisions_file(): []}

    def distrusts(self, project: Project) -> Issue | None:
        return trust.distrust(project)

    def skipped_roots(self, project: Project, roots: list[Root]) -> dict[Root, Issue]:
        for _, path in reversed(self.settings_files(project)):
            enabled = files.table(files.peek_settings(path), "skills").get("enabled")
            if enabled is False:
                message = f"Gemini CLI has all skills switched off in {path}."
                return dict.fromkeys(roots, Issue("skills_off", message, "Remove `skills.enabled` there."))
            if enabled is not None:
                break
        message = (
            "Gemini CLI does not load its extension, whose manifest lacks a version or has a name that it refuses."
        )
        invalid = Issue("dropped", message, "Give it a `version`, and a `name` of letters, digits and dashes.")
        refused = {each.name for each in extensions.installed(SPEC) if not _is_valid(each)}
        return {root: invalid for root in roots if root.plugin_id in refused} | super().skipped_roots(project, roots)
