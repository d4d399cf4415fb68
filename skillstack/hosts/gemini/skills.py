"""Which skills Gemini CLI loads, and how it lists them."""

import re

from skillstack.host_specs import SPECS
from skillstack.hosts.shared.folder_skills import NEEDS_FRONTMATTER, NEVER_LOADS
from skillstack.hosts.shared.settings_json import SettingsSkills
from skillstack.index.skill import Installed, Record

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
