"""Which skills Qwen Code loads, and how it lists them."""

import re

from skillstack.host_specs import SPECS
from skillstack.hosts import base
from skillstack.hosts.shared.folder_skills import NEEDS_FRONTMATTER, NEVER_LOADS
from skillstack.hosts.shared.settings_json import SettingsSkills
from skillstack.index.skill import Installed, Record

SPEC = SPECS["qwen"]


class QwenSkills(SettingsSkills):
    """Qwen Code's rules for loading and listing skills."""

    spec = SPEC
    user_folders = ("~/skills", ".agents/skills")
    project_skill_folders = (".qwen/skills", ".agents/skills")
    drops = NEVER_LOADS | NEEDS_FRONTMATTER | {"missing_name"}
    entry_chars, fixed_chars = 96, 5900

    def loading(self, record: Record, name: str) -> Installed:
        skill = super().loading(record, name)
        if not re.fullmatch(r"[\w:.-]+", name):
            message = "Qwen Code allows only letters, digits and the characters `_:.-` in a name."
            base.refuse(skill, "dropped", message, "Rename it.")
        elif record.needs_paths:
            base.refuse(skill, "needs_paths", "It loads only once a file in its `paths` is read.", "Remove `paths`.")
        return skill

    def cost(self, skill: Installed) -> int:
        """Return the skill's size in the list. Qwen Code does not list paths."""
        return super().cost(skill) - len(skill.record.path)
