"""Which skills Qwen Code loads, and how it lists them."""

import os
import re
from pathlib import Path

from skillstack import files, locations
from skillstack.files import items, table
from skillstack.host_specs import SPECS
from skillstack.hosts import base
from skillstack.hosts.base import Keys
from skillstack.hosts.qwen import trust
from skillstack.hosts.shared import extensions
from skillstack.hosts.shared.added_folders import AddedFolder, paths_in, with_home
from skillstack.hosts.shared.folder_skills import NEEDS_FRONTMATTER, NEVER_LOADS
from skillstack.hosts.shared.settings_json import SettingsSkills
from skillstack.index.skill import Installed, Issue, Record, Root
from skillstack.project import Project

SPEC = SPECS["qwen"]
# The name that `skills.disabledLevels` has for each kind of root.
_LEVELS = {"project": "project", "user": "user", "configured": "user", "plugin": "extension"}
_DESCRIPTION_CHARS = 1024


def _extension_state_file() -> Path:
    return Path(locations.host_home(SPEC), "extension-store", "state.json")


def _off_in_extensions(project: Project) -> dict[str, Path]:
    """Map each extension's skill that is off to the file that says so. A choice for this folder beats the author's."""
    states: dict[str, tuple[object, Path]] = {}
    for extension in extensions.installed(SPEC):
        for name, is_on in table(extension.manifest, "skillStates").items():
            states[f"{extension.name}:{name}".lower()] = is_on, extension.manifest_file
    path = _extension_state_file()
    for entry in map(table, table(files.peek_settings(path), "extensions").values()):
        for name, is_on in table(entry, "skillWorkspaceOverrides", str(project.cwd)).items():
            states[f"{entry.get('name')}:{name}".lower()] = is_on, path
    return {name: source for name, (is_on, source) in states.items() if is_on is False}


def _follows_the_specification(record: Record) -> bool:
    """Return True if the skill's name and description follow the Agent Skills specification."""
    is_plain_name = bool(re.fullmatch(r"[a-z0-9]+(-[a-z0-9]+)*", record.name))
    return is_plain_name and record.name == record.folder and len(record.description) <= _DESCRIPTION_CHARS


class QwenSkills(SettingsSkills):
    """Qwen Code's rules for loading and listing skills."""

    spec = SPEC
    user_folders = ("~/skills", ".agents/skills")
    project_skill_folders = (".qwen/skills", ".agents/skills")
    drops = NEVER_LOADS | NEEDS_FRONTMATTER | {"missing_name"}
    finds_hidden_folders = True
    fixed_chars = 5900
    deciding_keys = (*SettingsSkills.deciding_keys, ("permissions", "deny"))

    def ignores_settings(self, project: Project) -> bool:
        return bool(trust.distrust(project))

    def _listed(self, project: Project, key: str, section: str = "skills") -> dict[str, Path]:
        """Map each entry of a list in the settings, in lower case, to its file. The lists of all files add up."""
        return {
            str(entry).strip().lower(): path
            for _, path in self.settings_files(project)
            for entry in items(table(files.peek_settings(path), section).get(key))
        }

    def added_folders(self, project: Project | None) -> list[AddedFolder]:
        found = []
        for scope, path in self.settings_files(project):
            for folder in paths_in(table(files.peek_settings(path), "skills").get("directories")):
                # A variable may hold a secret, which a repository must not get into our paths.
                expanded = folder if scope == "project" else os.path.expandvars(folder)
                found.append(AddedFolder(with_home(expanded), path, from_project=scope == "project"))
        return found

    def name_of(self, record: Record) -> str:
        return f"{record.plugin}:{record.name}" if record.root.plugin_id else record.name

    def loading(self, record: Record, name: str) -> Installed:
        skill = super().loading(record, name)
        if not re.fullmatch(r"[\w:.-]+", name):
            message = f'Qwen Code refuses the name "{name}": it allows only letters, digits and `_:.-`.'
            base.refuse(skill, "dropped", message, "Change its `name`.")
        elif record.needs_paths:
            base.refuse(skill, "needs_paths", "It loads only once a file in its `paths` is read.", "Remove `paths`.")
        elif os.path.dirname(record.path) == record.root.path:
            message = "Qwen Code looks only in the subfolders of a skills folder."
            base.refuse(skill, "dropped", message, "Give it a folder of its own.")
        return skill

    def load(self, records: list[Record], project: Project) -> list[Installed]:
        skills, rules = super().load(records, project), self._listed(project, "deny", "permissions")
        strict = {extension.name for extension in extensions.installed(SPEC) if extension.is_agent_plugin}
        for skill in skills:
            if skill.record.root.plugin_id in strict and not _follows_the_specification(skill.record):
                message = "Qwen Code holds the skills of such a plugin to the Agent Skills specification."
                fix = "Name it as its folder, in lower case, and keep its description to 1,024 characters."
                base.refuse(skill, "dropped", message, fix)
            # Qwen Code still lists such a skill, but its tool refuses it.
            if path := rules.get("skill") or rules.get(f"skill({skill.name.lower()})"):
                message = f"`permissions.deny` in {path} keeps the model from loading it."
                skill.blocker = skill.blocker or Issue("denied", message, "Remove that rule.")
        return skills

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        return {
            **super().deciding_files(project),
            _extension_state_file(): [("extensions",)],
            trust.decisions_file(): [],
        }

    def skipped_roots(self, project: Project, roots: list[Root]) -> dict[Root, Issue]:
        found, levels = super().skipped_roots(project, roots), self._listed(project, "disabledLevels")
        for root in roots:
            if path := levels.get(_LEVELS[root.origin]):
                message = f"Qwen Code has all {_LEVELS[root.origin]} skills switched off in {path}."
                found[root] = Issue("skills_off", message, "See `skills.disabledLevels` there.")
        return found

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, str]:
        enabled = self._listed(project, "enabled")
        by_default = _off_in_extensions(project) | self._listed(project, "defaultDisabled")
        off = {name: path for name, path in by_default.items() if name not in enabled}
        found = {}
        for skill in skills:
            if path := off.get(skill.name.lower()) or off.get(skill.record.name.lower()):
                found[skill.record.path] = str(path)
        return found | super().switched_off(project, skills)

    def cost(self, skill: Installed) -> int:
        """Return the skill's size in the list. Qwen Code does not list paths."""
        return super().cost(skill) - len(skill.record.path)
