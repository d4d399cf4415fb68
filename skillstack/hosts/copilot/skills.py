"""Which skills Copilot CLI loads, and how it lists them."""

import os
from pathlib import Path

from skillstack import files, locations
from skillstack.files import Json, items
from skillstack.host_specs import SPECS
from skillstack.hosts import base
from skillstack.hosts.base import Keys, Listing
from skillstack.hosts.copilot import plugins
from skillstack.hosts.copilot.settings import OWN_FILES, in_home, project_files
from skillstack.hosts.shared.added_folders import (
    AddedFolder,
    is_inside,
    is_within,
    paths_in,
    search_reaches_home,
    with_home,
)
from skillstack.hosts.shared.folder_skills import NEEDS_STRICT_YAML, NEVER_LOADS, FolderSkills, plugin_off
from skillstack.index.skill import Installed, Issue, Record, Root
from skillstack.project import Project

SPEC = SPECS["copilot"]
_DESCRIBED_CHARS, _NAME_CHARS = 15_000, 5_000
_LONGEST_DESCRIPTION = 1024
_SETTINGS = ("disabledSkills", "skillDirectories", "ignoredSkillsLocations", "enabledPlugins", "extraKnownMarketplaces")


def _setting(key: str) -> object:
    """Return a value from the user's settings."""
    return files.peek_settings(in_home("settings.json")).get(key)


def _added_in(root: Path) -> list[AddedFolder]:
    """Return the `skillDirectories` of the project at `root`. The last file that has this list decides."""
    for path in (root / name for name in reversed(OWN_FILES)):
        if (folders := files.peek_settings(path).get("skillDirectories")) is not None:
            return [AddedFolder(str(root / folder), path, from_project=True) for folder in paths_in(folders)]
    return []


def _is_added_by_project(root: Root) -> bool:
    added = _added_in(Path(root.project)) if root.project and root.origin == "configured" else []
    return any(root.path == os.path.normpath(folder.path) for folder in added)


def _inherited_from_home() -> list[str]:
    """Return the home's folders that Copilot CLI reads only if its search for a project's skills passes the home."""
    is_moved = locations.host_home(SPEC) != os.path.join(locations.home(), SPEC.home_folder)
    owners = (".github", ".agents") if is_moved else (".github",)
    return [os.path.join(locations.home(), owner, "skills") for owner in owners]


class CopilotSkills(FolderSkills):
    """Copilot CLI's rules for loading and listing skills."""

    spec = SPEC
    user_folders = ("~/skills", ".agents/skills")
    project_skill_folders = (".github/skills", ".agents/skills", ".claude/skills", ".claude/commands")
    searches_further_in = (".claude",)
    precedence = ("project", "user", "plugin", "configured")
    drops = NEVER_LOADS | NEEDS_STRICT_YAML | {
        "no_frontmatter", "late_frontmatter", "unclosed_frontmatter", "name_too_long"
    }  # fmt: skip
    entry_chars, fixed_chars = 90, 900

    def searched(self, project: Project, name: str) -> list[Path]:
        home = Path(locations.home())
        is_below_home = project.cwd.is_relative_to(home)
        return [folder for folder in project.ancestors if not (is_below_home and folder in home.parents)]

    def library_roots(self) -> list[Root]:
        inherited = _inherited_from_home()
        usual = [root for root in super().library_roots() if root.path not in inherited]
        # They count as "configured", so that `link` puts nothing into them.
        return [*(Root(path, "configured", SPEC.name, "nested") for path in inherited), *usual]

    def rank(self, root: Root) -> int:
        is_projects = root.path in _inherited_from_home() or _is_added_by_project(root)
        return self.precedence.index("project") if is_projects else super().rank(root)

    def added_folders(self, project: Project | None) -> list[AddedFolder]:
        # Copilot CLI does not take `~` for the home in either of these.
        in_variable = paths_in(os.environ.get("COPILOT_SKILLS_DIRS", "").split(","))
        return [
            *(AddedFolder(folder, "COPILOT_SKILLS_DIRS") for folder in in_variable),
            *(AddedFolder(folder, in_home("settings.json")) for folder in paths_in(_setting("skillDirectories"))),
            *(_added_in(project.root) if project and project_files(project) else []),
        ]

    def plugin_roots(self) -> list[Root]:
        return [root for plugin in plugins.installed() for root in plugin.roots]

    def plugin_origin(self, plugin_id: str) -> Json:
        return next((plugin.origin for plugin in plugins.installed() if plugin.id == plugin_id), {})

    def plugin_commands(self, plugin_id: str, source: str, ref: str) -> list[list[str]]:
        return plugins.install_commands(plugin_id, source)

    def name_of(self, record: Record) -> str:
        return (record.stated_name or record.name).replace(" ", "-")

    def loading(self, record: Record, name: str) -> Installed:
        skill = super().loading(record, name)
        if len(record.description) > _LONGEST_DESCRIPTION:
            base.refuse(
                skill,
                "dropped",
                "Copilot CLI does not load a skill whose description is this long.",
                "Keep it to 1,024 characters.",
            )
        return skill

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        return {
            in_home("settings.json"): [(key,) for key in _SETTINGS],
            in_home("config.json"): [("installedPlugins",), ("trustedFolders",)],
            **{path: [("enabledPlugins",), ("skillDirectories",)] for path in project_files(project)},
            **{plugin.manifest_file: [] for plugin in plugins.installed()},
        }

    def skipped_roots(self, project: Project, roots: list[Root]) -> dict[Root, Issue]:
        off = {plugin.id for plugin in plugins.installed(project) if not plugin.is_on}
        found = {root: plugin_off("see `copilot plugin list`") for root in roots if root.plugin_id in off}
        ignored = [os.path.normpath(with_home(folder)) for folder in paths_in(_setting("ignoredSkillsLocations"))]
        unread = set() if search_reaches_home(project) else set(_inherited_from_home())
        unread -= {folder.path_in(project) for folder in self.added_folders(project)}
        for root in roots:
            if root.path in unread:
                message = f"Copilot CLI reads {root.path} only in a folder of your home that has no git repository."
                fix = f"Add it to `skillDirectories` in {in_home('settings.json')}."
                found[root] = Issue("folder_not_read", message, fix)
            elif root.layout != "commands" and any(is_within(root.path, folder) for folder in ignored):
                message = f"{in_home('settings.json')} has Copilot CLI ignore {root.path}."
                found[root] = Issue("skills_off", message, "See `ignoredSkillsLocations` there.")
        return found

    def skipped(self, project: Project, skills: list[Installed]) -> dict[str, Issue]:
        records = [skill.record for skill in skills if skill.record.root.project]
        added = set(filter(_is_added_by_project, {record.root for record in records}))
        message = "In a folder that a project's settings add, Copilot CLI follows no link out of the project."
        leaving = (record for record in records if record.root in added and not is_inside(record.path, project.root))
        return {record.path: Issue("dropped", message, "Copy the skill there.") for record in leaving}

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, str]:
        names = set(map(str, items(_setting("disabledSkills"))))
        return {skill.record.path: str(in_home("settings.json")) for skill in skills if skill.name in names}

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        """Estimate the list that the model sees.

        Folder by folder, in alphabetical order, skills get their descriptions until one budget is used up. The rest get
        only their names, until a second budget is used up.
        """
        listing = Listing(budget=_DESCRIBED_CHARS + _NAME_CHARS)
        name_chars = 0
        listed = [skill for skill in skills if skill.is_listed]
        roots = list(dict.fromkeys(skill.record.root.path for skill in listed))
        for skill in sorted(listed, key=lambda skill: (roots.index(skill.record.root.path), skill.name)):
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
