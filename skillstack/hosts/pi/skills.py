"""Which skills Pi loads, and how it lists them."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import undo
from skillstack.files import Json, items
from skillstack.host_specs import SPECS
from skillstack.hosts import base
from skillstack.hosts.base import FOCUS, Keys
from skillstack.hosts.pi import ignore_files, packages, sources
from skillstack.hosts.pi.ignore_files import IgnoreFiles
from skillstack.hosts.pi.sources import Settings, Source
from skillstack.hosts.shared.added_folders import is_inside, is_within
from skillstack.hosts.shared.folder_skills import (
    NEEDS_FRONTMATTER,
    NEEDS_STRICT_YAML,
    NEVER_LOADS,
    FolderSkills,
    outside_project,
)
from skillstack.index.skill import Installed, Issue, Record, Root
from skillstack.project import Project

SPEC = SPECS["pi"]
_NOT_LISTED = Issue("dropped", "Pi's settings or its package's manifest leave it out here.", "See `pi config`.")


def in_home(name: str) -> Path:
    return Path(locations.host_home(SPEC), name)


def focus_file_of(project: Project) -> Path:
    return project.root / ".pi" / "skillstack.json"


def trusts(project: Project) -> bool:
    """Return True if Pi trusts the project. The saved decision for the nearest folder overrides the default."""
    decisions = files.peek_settings(in_home("trust.json"))
    trusts_by_default = files.peek_settings(in_home("settings.json")).get("defaultProjectTrust") == "always"
    for folder in (project.cwd, *project.cwd.parents):
        decision = decisions.get(str(folder))
        if decision is not None:
            return decision is True
    return trusts_by_default


def distrust(project: Project) -> Issue | None:
    """Return the issue to report if Pi does not trust the project, or None."""
    if trusts(project):
        return None
    message = f"Pi does not trust {project.root}, so it ignores the project's skills and extensions."
    return Issue("project_untrusted", message, "Type /trust in Pi.")


def user_settings() -> Settings:
    return Settings(in_home("settings.json"))


def project_settings(project: Project) -> Settings:
    return Settings(project.cwd / ".pi" / "settings.json", str(project.root))


def _is_shared(root: Root) -> bool:
    """Return True for an `.agents/skills` folder. Pi takes single files from its subfolders, and not from its top."""
    return root.path.endswith(os.path.join(".agents", "skills"))


def _with_settings(usual: list[Root], settings: Settings) -> list[Root]:
    """Return the usual roots, those that a settings file adds, and the roots for single files beside them."""
    roots = list(usual)
    template = Root("", "configured", SPEC.name, project=settings.limit)
    for path in settings.skill_paths:
        is_known = any(is_within(path, root.path) and f"{os.sep}." not in path[len(root.path) :] for root in roots)
        if not is_known and (not settings.limit or is_inside(path, settings.limit)):
            roots.append(_root_at(path, template))
    for package in settings.packages:
        # A project's package gets no id, because a root with an id counts as the user's own.
        of_user = replace(template, origin="plugin", plugin=package.name, plugin_id=package.id)
        of_package = replace(template, plugin=package.name) if settings.limit else of_user
        roots += [_root_at(path, of_package) for path in package.skill_paths().values()]
    is_installed = os.path.isdir(locations.host_home(SPEC))  # Spare everyone else a second search of shared folders.
    single = [replace(root, layout="inner_files" if _is_shared(root) else "files") for root in roots]
    return list(dict.fromkeys([*roots, *(root for root in single if is_installed or not _is_shared(root))]))


def _root_at(path: str, template: Root) -> Root:
    """Return the root for a path in the settings, which may be a folder, a SKILL.md or another Markdown file."""
    if os.path.basename(path) == "SKILL.md":
        return replace(template, path=os.path.dirname(path))
    return replace(template, path=path, layout="files" if path.endswith(".md") else "tree")


class PiSkills(FolderSkills):
    """Pi's rules for loading and listing skills."""

    spec = SPEC
    user_folders = ("~/skills", ".agents/skills")
    project_skill_folders = (".pi/skills", ".agents/skills")
    drops = (NEVER_LOADS | NEEDS_FRONTMATTER | NEEDS_STRICT_YAML) - {"wrong_file_name"}
    searches_further_in = (".claude",)
    off_frees_name = True

    def searched(self, project: Project, name: str) -> list[Path]:
        return project.ancestors if name.startswith(".agents") else super().searched(project, name)

    def library_roots(self) -> list[Root]:
        return self.with_unreached(_with_settings(super().library_roots(), user_settings()))

    def project_roots(self, project: Project) -> list[Root]:
        return self.with_unreached(_with_settings(super().project_roots(project), project_settings(project)))

    def rank(self, root: Root) -> int:
        if root.plugin:
            return 4 if root.project else 5
        return (0 if root.project else 2) + (root.origin != "configured")

    def name_of(self, record: Record) -> str:
        # Without a name in its frontmatter, a single file is named after the folder that holds it.
        return record.name if "name" in record.frontmatter_keys else os.path.basename(os.path.dirname(record.path))

    def loading(self, record: Record, name: str) -> Installed:
        skill = super().loading(record, name)
        if "node_modules" in record.path[len(record.root.path) :].split(os.sep):
            base.refuse(skill, "dropped", "Pi does not look in node_modules.", "Move it out.")
        elif (fault := record.issue(frozenset({"wrong_file_name"}))) and not _is_shared(record.root):
            base.refuse(skill, "dropped", f"Pi does not load it. {fault.message}", fault.fix)
        return skill

    def distrusts(self, project: Project) -> Issue | None:
        # Where Pi is not installed, as in CI, nobody can have answered its question, so assume that they will.
        is_installed = os.path.isdir(locations.host_home(SPEC)) or shutil.which(SPEC.name)
        return distrust(project) if is_installed else None

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        found: dict[Path, Keys] = {}
        for settings in [user_settings(), *([project_settings(project)] if project else [])]:
            found[settings.path] = [("skills",), ("packages",), ("defaultProjectTrust",)]
            found |= {package.manifest_file: [("pi",)] for package in settings.packages if package.may_be_read}
        if project:
            found[in_home("trust.json")] = found[focus_file_of(project)] = []
        return found

    def hiding_files(self, skills: list[Installed]) -> list[Path]:
        """Return the ignore files that exist, and those that could appear in a folder of several skills."""
        folders: dict[str, bool] = {}
        for record in (skill.record for skill in skills if skill.record.path != skill.record.root.path):
            *outer, own = ignore_files.folders_above(record.path, record.root.path)
            folders |= dict.fromkeys([record.root.path, *outer], True)
            folders.setdefault(own, False)
        return [
            Path(folder, name)
            for folder, is_outer in folders.items()
            for name in ignore_files.NAMES
            if is_outer or os.path.exists(os.path.join(folder, name))
        ]

    def faults(self, project: Project) -> list[Issue]:
        own, users = project_settings(project), self.library_roots()
        paths = [*own.skill_paths, *(package.folder for package in own.packages)]
        for path in paths:
            is_users = any(is_within(path, root.path) or is_within(root.path, path) for root in users)
            if not is_users and not is_inside(path, project.root):
                return [outside_project(str(own.path))]
        return []

    def plugin_origin(self, plugin_id: str) -> Json:
        known = next((package.origin for package in user_settings().packages if package.id == plugin_id), {})
        return {"installer": "pi-plugin", "plugin": plugin_id, **known} if known else {}

    def plugin_commands(self, plugin_id: str, source: str, ref: str) -> list[list[str]]:
        return packages.install_commands(plugin_id, source, ref)

    def skipped(self, project: Project, skills: list[Installed]) -> dict[str, Issue]:
        return {path: found for path, found in self._deciding(project, skills).items() if isinstance(found, Issue)}

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, str]:
        deciding = self._deciding(project, skills)
        off: dict[str, str] = {}
        by_file: dict[str, str] = {}  # Of several links to one file, Pi keeps only the first, even if that is off.
        for record in (skill.record for skill in skills):
            if isinstance(source := deciding.get(record.path), Source):
                own = "" if source.is_on(record.path) else str(source.settings.path)
                if settings_file := by_file.setdefault(record.real_path, own):
                    off[record.path] = settings_file
        return off

    def _deciding(self, project: Project, skills: list[Installed]) -> dict[str, Source | Issue]:
        """Map each skill's path to the source that decides about it, or to the reason why no source has it."""
        users, own = user_settings(), project_settings(project)
        usual = [(root.path, users) for root in FolderSkills.library_roots(self)]
        # A glob can be written to take very long, so those of a project count only once the user trusts it.
        is_trusted = trusts(project)
        if is_trusted:
            usual[:0] = [(root.path, own) for root in FolderSkills.project_roots(self, project)]
        in_order = sources.in_order([own, users] if is_trusted else [users], usual)
        ignores = {source: IgnoreFiles(source.path, follows_links=not source.settings.limit) for source in in_order}
        found: dict[str, Source | Issue] = {}
        for path in (skill.record.path for skill in skills if is_trusted or not skill.record.root.project):
            found[path] = _NOT_LISTED
            for source in (source for source in in_order if source.has(path)):
                hiding = ignores[source].hiding(path) if path != source.path else None
                if not hiding:
                    found[path] = source
                    break
                message = f"Pi passes over it, because {hiding} ignores it."
                found[path] = Issue("ignored", message, "Remove that rule, or name its folder in Pi's `skills`.")
        return found

    def hidden_by_focus(self, project: Project, skills: list[Installed]) -> set[str]:
        path = focus_file_of(project)
        listed = files.peek_settings(path).get("listed") if undo.load(path, FOCUS) else None
        return {skill.name for skill in skills if skill.name not in items(listed)} if listed else set()
