"""The skill rules shared by hosts that load skills from a few fixed folders."""

from abc import abstractmethod
from pathlib import Path

from skillstack import locations
from skillstack.hosts import base
from skillstack.hosts.base import Listing, Skills
from skillstack.index.skill import Installed, Issue, Record, Root
from skillstack.project import Project

# Depth is checked for each host in `load`, because hosts with different depth limits share folders.
NEVER_LOADS = base.UNLOADABLE - {"wrong_depth"}
NEEDS_FRONTMATTER = frozenset({"no_frontmatter", "late_frontmatter", "unclosed_frontmatter", "missing_description"})
NEEDS_STRICT_YAML = frozenset({"invalid_yaml", "duplicate_key", "unquoted_value"})


class FolderSkills(Skills):
    """The skills of a host that reads fixed folders, takes names from frontmatter, and lists each skill in full."""

    # These are relative to the user's home, and `~` means the host's home. On a name clash, the earlier folder wins.
    user_folders: tuple[str, ...]
    project_skill_folders: tuple[str, ...]
    max_depth = 99
    finds_inner_skills = False  # True if the host finds skills inside another skill's folder.
    obeys_manual_only = True
    entry_chars: int  # The characters that each list entry takes besides the name, description and path.
    fixed_chars: int  # The characters that the host's built-in skills take in the list.

    @abstractmethod
    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, Path]:
        """Map the name of each skill that the user has switched off to the file that does so."""

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        """Return the names of the skills that focus hides in this project."""
        return set()

    def searched(self, project: Project, name: str) -> list[Path]:
        """Return the folders in which the host looks for the project skill folder `name`."""
        if self.spec.looks_up:
            return project.folders
        return [folder for folder in project.folders if folder == project.cwd]

    def distrusts(self, project: Project) -> Issue | None:
        """Return an issue if the host ignores the project's skills because it does not trust the project."""
        return None

    def library_roots(self) -> list[Root]:
        own = locations.host_home(self.spec)
        paths = (Path(locations.home(), folder.replace("~", own)) for folder in self.user_folders)
        return [Root(str(path), "user", self.spec.name, "nested") for path in paths]

    def project_roots(self, project: Project) -> list[Root]:
        return [
            Root(str(folder / name), "project", self.spec.name, "nested", project=str(project.root))
            for folder in project.folders
            for name in self.project_skill_folders
            if folder in self.searched(project, name)
        ]

    def load(self, records: list[Record], project: Project) -> list[Installed]:
        roots = [*self.project_roots(project), *self.library_roots()]
        rank = {root.path: position for position, root in enumerate(roots)}
        skill_folders = {Path(record.path).parent for record in records}
        ranked = sorted(records, key=lambda record: rank[record.root.path])
        skills = [self.loading(record, record.name) for record in ranked]
        off = self.switched_off(project, skills)
        hidden = self.hidden_by_focus(project, skills)
        distrust = self.distrusts(project)
        winners: dict[str, Installed] = {}
        for skill in skills:
            record, title = skill.record, self.spec.title
            if self._is_too_deep(record, skill_folders):
                base.refuse(skill, "dropped", f"{title} does not look that deep.", "Move it up into the skills folder.")
            elif distrust and record.root.project:
                base.refuse(skill, distrust.code, distrust.message, distrust.fix)
            elif skill.loaded and winners.setdefault(skill.name, skill) is not skill:
                message = f"{title} uses {winners[skill.name].record.path} instead."
                base.refuse(skill, "shadowed", message, "Rename or remove one.")
            elif skill.name in off:
                base.switch(skill, "off", str(off[skill.name]), "Switch it on there.")
            elif record.manual_in_frontmatter and self.obeys_manual_only:
                base.switch(skill, "manual-only", "its frontmatter has `disable-model-invocation`", "Call it by name.")
            elif skill.name in hidden:
                skill.focus_state, skill.by_path = "manual-only", True
        return skills

    def _is_too_deep(self, record: Record, skill_folders: set[Path]) -> bool:
        """Return True if the skill is too far below its root, or inside another skill, for the host to find it."""
        below = Path(record.path).parent.relative_to(record.root.path)
        if len(below.parts) > self.max_depth:
            return True
        if self.finds_inner_skills or len(below.parts) <= 1:
            return False
        return any(Path(record.root.path, parent) in skill_folders for parent in below.parents[:-1])

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        shown = [skill for skill in skills if skill.is_listed and not skill.focus_state]
        return self.in_full(shown)

    def in_full(self, skills: list[Installed]) -> Listing:
        """Return the listing in which each of these skills has its whole description."""
        return Listing(self.fixed_chars + sum(map(self.cost, skills)), whole=[skill.name for skill in skills])

    def cost(self, skill: Installed) -> int:
        """Return the number of characters that the skill takes in the host's list."""
        return self.entry_chars + len(skill.name) + len(skill.record.description) + len(skill.record.path)
