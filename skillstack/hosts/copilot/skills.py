"""Which skills Copilot CLI loads, and how it lists them."""

from pathlib import Path

from skillstack import files, locations
from skillstack.files import items
from skillstack.host_specs import SPECS
from skillstack.hosts import base
from skillstack.hosts.base import Keys, Listing
from skillstack.hosts.shared.folder_skills import NEEDS_STRICT_YAML, NEVER_LOADS, FolderSkills
from skillstack.index.skill import Installed, Record
from skillstack.project import Project

SPEC = SPECS["copilot"]
_DESCRIBED_CHARS, _NAME_CHARS = 15_000, 5_000
_LONGEST_DESCRIPTION = 1024


def in_home(name: str) -> Path:
    return Path(locations.host_home(SPEC), name)


class CopilotSkills(FolderSkills):
    """Copilot CLI's rules for loading and listing skills."""

    spec = SPEC
    user_folders = ("~/skills", ".agents/skills")
    project_skill_folders = (".github/skills", ".agents/skills", ".claude/skills")
    drops = NEVER_LOADS | NEEDS_STRICT_YAML | {
        "no_frontmatter", "late_frontmatter", "unclosed_frontmatter", "name_too_long"
    }  # fmt: skip
    entry_chars, fixed_chars = 90, 900

    def loading(self, record: Record, name: str) -> Installed:
        skill = super().loading(record, name.replace(" ", "-"))
        if len(record.description) > _LONGEST_DESCRIPTION:
            base.refuse(
                skill,
                "dropped",
                "Copilot CLI does not load a skill whose description is this long.",
                "Keep it to 1,024 characters.",
            )
        return skill

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        return {in_home("settings.json"): [("disabledSkills",)]}

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, Path]:
        path = in_home("settings.json")
        return dict.fromkeys(map(str, items(files.peek_settings(path).get("disabledSkills"))), path)

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        """Estimate the list that the model sees.

        In alphabetical order, skills get their descriptions until one budget is used up. The rest get only their names,
        until a second budget is used up.
        """
        listing = Listing(budget=_DESCRIBED_CHARS + _NAME_CHARS)
        name_chars = 0
        listed = [skill for skill in skills if skill.is_listed]
        for skill in sorted(listed, key=lambda skill: skill.name):
            cost = self.cost(skill) - len(skill.record.path)
            if name_chars == 0 and listing.characters + cost <= _DESCRIBED_CHARS:
                listing.characters += cost
                listing.whole.append(skill.name)
                continue
            name_chars += len(skill.name) + 2
            if name_chars <= _NAME_CHARS:
                listing.name_only.append(skill.name)
            else:
                listing.dropped.append(skill.name)
        listing.characters += min(name_chars, _NAME_CHARS) if name_chars else self.fixed_chars
        return listing
