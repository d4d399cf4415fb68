"""Hosts that load skills from a few fixed folders, name them by their frontmatter, and list them all in full."""

from abc import abstractmethod
from pathlib import Path

from skillstack import locations
from skillstack.hosts import base
from skillstack.hosts.base import Listing, Skills
from skillstack.index.skill import Installed, Issue, Record, Root
from skillstack.project import Project

# These hosts have rules of their own for depth, and share folders with hosts that have others.
NEVER_LOADS = base.UNLOADABLE - {"wrong_depth"}
NEEDS_FRONTMATTER = frozenset({"no_frontmatter", "late_frontmatter", "unclosed_frontmatter", "missing_description"})
NEEDS_STRICT_YAML = frozenset({"invalid_yaml", "duplicate_key", "unquoted_value"})


class FolderSkills(Skills):
    user_folders: tuple[str, ...]  # Under the user's home, or with `~` for the host's own. The first wins a name.
    project_skill_folders: tuple[str, ...]
    max_depth = 99
    finds_inner_skills = False  # Those inside another skill's folder.
    obeys_manual_only = True
    entry_chars: int  # What its list spends on a skill, beyond name, description and path.
    fixed_chars: int  # Its built-in skills.

    @abstractmethod
    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, Path]:
        """By name, the file in which the user has switched each one off."""

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        return set()

    def searched(self, project: Project, name: str) -> list[Path]:
        """The folders in which it looks for the project folder `name`."""
        return project.folders if self.spec.looks_up else [f for f in project.folders if f == project.cwd]

    def distrusts(self, project: Project) -> Issue | None:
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
        order = {root.path: at for at, root in enumerate([*self.project_roots(project), *self.library_roots()])}
        folders = {Path(record.path).parent for record in records}
        skills = [self.loading(r, r.name) for r in sorted(records, key=lambda record: order[record.root.path])]
        off, hidden, distrust = (
            self.switched_off(project, skills),
            self.hidden_by_focus(project, skills),
            self.distrusts(project),
        )
        winners: dict[str, Installed] = {}
        for skill in skills:
            record, title = skill.record, self.spec.title
            below = Path(record.path).parent.relative_to(record.root.path)
            is_inner = len(below.parts) > 1 and any(Path(record.root.path, up) in folders for up in below.parents[:-1])
            if len(below.parts) > self.max_depth or (is_inner and not self.finds_inner_skills):
                base.refuse(skill, "dropped", f"{title} does not look that deep.", "Move it up into the root.")
            elif distrust and record.root.project:
                base.refuse(skill, distrust.code, distrust.message, distrust.fix)
            elif skill.loaded and (winner := winners.setdefault(skill.name, skill)) is not skill:
                base.refuse(skill, "shadowed", f"{title} uses {winner.record.path} instead.", "Rename or remove one.")
            elif skill.name in off:
                base.switch(skill, "off", str(off[skill.name]), "Switch it on there.")
            elif record.manual_in_frontmatter and self.obeys_manual_only:
                base.switch(skill, "manual-only", "its frontmatter has `disable-model-invocation`", "Call it by name.")
            elif skill.name in hidden:
                skill.focus_state, skill.by_path = "manual-only", True
        return skills

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        shown = [skill for skill in skills if skill.is_listed and not skill.focus_state]
        return self.in_full(shown)

    def in_full(self, skills: list[Installed]) -> Listing:
        return Listing(self.fixed_chars + sum(map(self.cost, skills)), whole=[skill.name for skill in skills])

    def cost(self, skill: Installed) -> int:
        return self.entry_chars + len(skill.name) + len(skill.record.description) + len(skill.record.path)
