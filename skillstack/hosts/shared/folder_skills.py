"""The skill rules shared by hosts that load skills from a few usual folders, added folders and plugins."""

import os
from dataclasses import replace
from pathlib import Path

from skillstack import locations
from skillstack.hosts import base
from skillstack.hosts.base import Keys, Listing, Skills
from skillstack.hosts.shared.added_folders import AddedFolder
from skillstack.index.skill import Installed, Issue, Layout, Record, Root, RootScope
from skillstack.project import Project

# Depth is checked for each host in `load`, because hosts with different depth limits share folders.
NEVER_LOADS = base.UNLOADABLE - {"wrong_depth"}
NEEDS_FRONTMATTER = frozenset({"no_frontmatter", "late_frontmatter", "unclosed_frontmatter", "missing_description"})
NEEDS_STRICT_YAML = frozenset({"invalid_yaml", "duplicate_key", "unquoted_value"})


class FolderSkills(Skills):
    """The skills of a host that reads folders, takes names from frontmatter, and lists each skill in full.

    A host must set `spec`, `user_folders` and `project_skill_folders`. Everything else has a default.
    """

    # These are relative to the user's home, and `~` means the host's home. On a name clash, the earlier folder wins.
    user_folders: tuple[str, ...]
    project_skill_folders: tuple[str, ...]
    precedence: tuple[RootScope, ...] = ("project", "user", "configured", "plugin")
    added_layout: Layout = "tree"
    max_depth = 99
    finds_inner_skills = False  # True if the host finds skills inside another skill's folder.
    finds_hidden_folders = False
    # The shared folders in whose `skills` the host finds more than Codex or Claude Code, whose search we share.
    searches_further_in: tuple[str, ...] = ()
    obeys_manual_only = True
    off_frees_name = False  # True if the next skill of the same name is used in place of one that is off.
    entry_chars = 96  # The characters that each list entry takes besides the name, description and path.
    fixed_chars = 0  # The characters that the host's built-in skills take in the list.

    # Where the skills are.

    def user_home(self) -> str:
        """Return the folder that `user_folders` are relative to."""
        return locations.home()

    def searched(self, project: Project, name: str) -> list[Path]:
        """Return the folders in which the host looks for the project skill folder `name`, nearest first."""
        if self.spec.looks_up:
            return project.ancestors
        return [folder for folder in project.folders if folder == project.cwd]

    def added_folders(self, project: Project | None) -> list[AddedFolder]:
        """Return the folders that the host's settings name in this project, or else in the user's settings."""
        return []

    def plugin_roots(self) -> list[Root]:
        """Return the skill folders of the installed plugins, including plugins that are off."""
        return []

    def library_roots(self) -> list[Root]:
        own, home = locations.host_home(self.spec), self.user_home()
        paths = (os.path.normpath(os.path.join(home, folder.replace("~", own))) for folder in self.user_folders)
        usual = [Root(path, "user", self.spec.name, "nested") for path in paths]
        added = [folder.users_path for folder in self.added_folders(None)]
        return self.with_unreached([*usual, *self._added_roots(added, usual, ""), *self.plugin_roots()])

    def project_roots(self, project: Project) -> list[Root]:
        name, owner = self.spec.name, str(project.root)
        searched = {folder: set(self.searched(project, folder)) for folder in self.project_skill_folders}
        usual = [
            Root(str(top / folder), "project", name, _layout_of(folder), project=owner)
            for top in project.ancestors
            for folder in self.project_skill_folders
            if top in searched[folder]
        ]
        added = [folder.projects_path(project) for folder in self.added_folders(project)]
        return self.with_unreached([*usual, *self._added_roots(added, usual, owner)])

    def with_unreached(self, roots: list[Root]) -> list[Root]:
        """Return the roots, and a second one for each folder in which the host searches further than others."""
        if not os.path.isdir(locations.host_home(self.spec)):  # Spare the users of other hosts the second search.
            return roots
        shared = [root for root in roots if not root.has_single_files and owner_of(root) in self.searches_further_in]
        return list(dict.fromkeys([*roots, *(replace(root, layout="unreached") for root in shared)]))

    def _added_roots(self, paths: list[str | None], usual: list[Root], owner: str) -> list[Root]:
        new = [path for path in dict.fromkeys(paths) if path and all(path != root.path for root in usual)]
        return [Root(path, "configured", self.spec.name, self.added_layout, project=owner) for path in new]

    def is_same_in_subfolders(self, project: Project) -> bool:
        return not any(folder.is_relative for folder in self.added_folders(project))

    def faults(self, project: Project) -> list[Issue]:
        refused = [folder for folder in self.added_folders(project) if folder.leaves(project)]
        return [outside_project(source) for source in dict.fromkeys(folder.source for folder in refused)]

    # Which of them the host uses.

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        return {}

    def distrusts(self, project: Project) -> Issue | None:
        """Return an issue if the host ignores the project's skills because it does not trust the project."""
        return None

    def skipped_roots(self, project: Project, roots: list[Root]) -> dict[Root, Issue]:
        """Return those of the host's roots that it does not read in this project, each with the reason."""
        return {}

    def skipped(self, project: Project, skills: list[Installed]) -> dict[str, Issue]:
        """Map the path of each skill that the host passes over in a root that it reads to the reason."""
        return {}

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, str]:
        """Map the path of each skill that the user has switched off to the file or variable that does so."""
        return {}

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        """Return the names of the skills that focus hides in this project."""
        return set()

    def name_of(self, record: Record) -> str:
        """Return the name under which the host lists the skill."""
        return record.name

    def rank(self, root: Root) -> int:
        """Return a number that is lower for the roots whose skills win a name clash."""
        return self.precedence.index(root.origin) + (len(self.precedence) if root.layout == "commands" else 0)

    def load(self, records: list[Record], project: Project) -> list[Installed]:
        roots = self._ranked_roots(project)
        skipped_roots = self.skipped_roots(project, roots)
        # A record has the root of the first host that reads its folder, so this host's own is found by its place.
        own: dict[object, tuple[int, Root]] = {}
        for position, root in enumerate(sorted(roots, key=lambda root: root in skipped_roots)):
            own.setdefault(root.place, (position, root))
        ranked = sorted(records, key=lambda record: own[record.root.place][0])
        skills = [self.loading(record, self.name_of(record)) for record in ranked]

        skill_folders = {os.path.dirname(record.path) for record in records if not record.root.has_single_files}
        distrust, skipped = self.distrusts(project), self.skipped(project, skills)
        for skill in skills:
            record, root = skill.record, own[skill.record.root.place][1]
            reason = self._out_of_reach(record, skill_folders) or skipped_roots.get(root) or skipped.get(record.path)
            if reason := reason or (distrust if root.project else None):
                base.refuse(skill, reason.code, reason.message, reason.fix)
        self._apply_switches(skills, project)
        return skills

    def _ranked_roots(self, project: Project) -> list[Root]:
        """Return the host's roots, the winner of a name clash first. Added folders keep the order of the settings."""
        added = [folder.path_in(project) for folder in self.added_folders(project)]

        def position(root: Root) -> int:
            return added.index(root.path) if root.origin == "configured" and root.path in added else 0

        roots = [*self.project_roots(project), *self.library_roots()]
        return sorted(roots, key=lambda root: (self.rank(root), position(root)))

    def _apply_switches(self, skills: list[Installed], project: Project) -> None:
        """Choose one skill for each name, and set its visibility."""
        off, hidden = self.switched_off(project, skills), self.hidden_by_focus(project, skills)
        winners: dict[str, Installed] = {}
        for skill in skills:
            record = skill.record
            takes_name = skill.loaded and not (self.off_frees_name and record.path in off)
            if takes_name and winners.setdefault(skill.name, skill) is not skill:
                message = f"{self.spec.title} uses {winners[skill.name].record.path} instead."
                base.refuse(skill, "shadowed", message, "Rename or remove one.")
            elif record.path in off:
                base.switch(skill, "off", off[record.path], "Switch it on there.")
            elif record.manual_in_frontmatter and self.obeys_manual_only:
                base.switch(skill, "manual-only", "its frontmatter has `disable-model-invocation`", "Call it by name.")
            elif skill.name in hidden:
                skill.focus_state, skill.by_path = "manual-only", True

    def _out_of_reach(self, record: Record, skill_folders: set[str]) -> Issue | None:
        """Return an issue if the skill is too far below its root, in a hidden folder, or inside another skill."""
        top = record.root.path
        below = record.path[len(top) + 1 :].split(os.sep)[:-1]
        outer = (os.path.join(top, *below[:depth]) for depth in range(1, len(below)))
        is_inner = not self.finds_inner_skills and any(folder in skill_folders for folder in outer)
        if is_inner or len(below) > (0 if record.root.layout == "commands" else self.max_depth):
            return Issue("dropped", f"{self.spec.title} does not look that deep.", "Move it up into the skills folder.")
        if not self.finds_hidden_folders and any(name.startswith(".") for name in below):
            return Issue("dropped", f"{self.spec.title} does not look in hidden folders.", "Rename the folder.")
        return None

    # What the model is shown.

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        shown = [skill for skill in skills if skill.is_listed and not skill.focus_state]
        return self.in_full(shown)

    def in_full(self, skills: list[Installed]) -> Listing:
        """Return the listing in which each of these skills has its whole description."""
        return Listing(self.fixed_chars + sum(map(self.cost, skills)), whole=[skill.name for skill in skills])

    def cost(self, skill: Installed) -> int:
        """Return the number of characters that the skill takes in the host's list."""
        return self.entry_chars + len(skill.name) + len(skill.record.description) + len(skill.record.path)


def owner_of(root: Root) -> str:
    """Return the name of the folder that holds the root, such as `.claude`."""
    return os.path.basename(os.path.dirname(root.path))


def _layout_of(folder: str) -> Layout:
    return "commands" if folder.endswith("commands") else "nested"


def outside_project(source: str) -> Issue:
    """Return the issue to report for a project's settings file that names skills outside the project."""
    message = f"{source} names skills outside the project. A repository may not have those read, so they get no hints."
    return Issue("skills_outside_project", message, "Name that folder in your own settings for the agent.")


def plugin_off(source: object) -> Issue:
    return Issue("plugin_off", f"Its plugin is off here: {source}.", "Enable the plugin.")
