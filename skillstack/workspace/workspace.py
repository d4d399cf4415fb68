"""Open a folder: refresh the catalogs that apply there, and answer questions about its skills."""

import os
import shutil
from collections.abc import Iterable
from functools import cached_property
from pathlib import Path

from skillstack import config, places
from skillstack.changes import folders, undo
from skillstack.config import Sources
from skillstack.errors import SkillstackError
from skillstack.hosts import HOSTS
from skillstack.hosts.base import FOCUS, Host
from skillstack.index import agents, build, manifest
from skillstack.index.build import Progress, Refreshed, Survey
from skillstack.index.catalog import Database
from skillstack.index.corpus import Overlays
from skillstack.profile.model import Profile
from skillstack.project import Project
from skillstack.skill import Installed, Record
from skillstack.workspace import roots
from skillstack.workspace.inventory import Inventory, unknown

INDEX_NAME = "skill-index.json"


class Workspace:
    """`standalone` is an index of given roots alone. With `save` off, nothing at all is written."""

    def __init__(
        self,
        project: Project,
        sources: Sources | None = None,
        *,
        standalone: bool = False,
        save: bool = True,
        progress: Progress = iter,
    ) -> None:
        self.project = project
        self.standalone = standalone
        self.save = save
        self.progress = progress
        # Stamps come before the reading, so that a change in between is seen next time.
        shared = [config.config_path(), config.sources_path()]
        self.library_watch = _stamps([*shared, *(p for host in HOSTS.values() for p in host.settings_files(None))])
        self.watch = _stamps([*shared, config.visibility_manifest(), *project.profile_places, *self._host_files()])
        self.watch |= {str(f / ".git"): "" for f in project.ancestors if f != project.git_root}
        self.config = config.load_config()
        self.sources = sources or Sources.remembered()
        self.added_roots = roots.added_roots(self.config, self.sources, standalone=standalone)
        self.library_roots = roots.library_roots(self.added_roots, standalone=standalone)
        self.project_roots = roots.project_roots(project, self.added_roots, standalone=standalone)
        self.library_watch |= _stamps([root.path for root in self.library_roots])
        self.watch |= _stamps([root.path for root in self.project_roots if root.origin != "other"])
        self.library_path = places.cache_file("library", *(sorted(self.added_roots) if standalone else ()))
        self._inventories: dict[str, Inventory] = {}

    def _host_files(self) -> list[Path]:
        paths = [path for host in HOSTS.values() for path in host.settings_files(self.project)]
        return [*paths, undo.record_path(HOSTS["claude"].controls.focus_file(self.project), FOCUS)]

    @cached_property
    def overlays(self) -> Overlays:
        return Overlays(config.configured_folders(self.config, "overlay_roots", "SKILL_ROUTER_OVERLAY_ROOTS"))

    @cached_property
    def library_survey(self) -> Survey:
        return Survey(roots.existing(self.library_roots), self.overlays)

    @cached_property
    def project_survey(self) -> Survey:
        survey = Survey(roots.existing(self.project_roots), self.overlays)
        self.watch |= _stamps([*survey.folders[:1000], *(found.path for found in survey.found[:1000])])
        return survey

    @property
    def project_path(self) -> str:
        return places.cache_file("project", str(self.project.root), *(root.path for root in self.project_survey.roots))

    @cached_property
    def library(self) -> Refreshed:
        return build.refresh(self.library_path, self.library_survey, save=self.save, progress=self.progress)

    @cached_property
    def parts(self) -> list[Refreshed]:
        """The user's catalog, then the project's own if it has skills. No other project's is ever opened."""
        if not self.project_survey.roots:
            return [self.library]
        return [
            self.library,
            build.refresh(self.project_path, self.project_survey, save=self.save, progress=self.progress),
        ]

    @property
    def catalogs(self) -> list[Database]:
        return [part.catalog for part in self.parts]

    @cached_property
    def records(self) -> list[Record]:
        """The project's first. Document ids run through both catalogs."""
        library, *own = self.catalogs
        return [*(r for catalog in own for r in build.records(catalog, library.meta["size"])), *build.records(library)]

    @cached_property
    def profile(self) -> Profile | None:
        path = self.project.profile_path
        return Profile.load(path) if path else None

    def require_profile(self) -> Profile:
        if not self.profile:
            raise SkillstackError("no_profile", "This project has no profile.", "Run `skillstack profile --apply`.")
        return self.profile

    @cached_property
    def agents(self) -> list[agents.Agent]:
        """The first of each name: the project's, then the user's, then a pack's."""
        searched = [] if self.standalone else [f for host in HOSTS.values() for f in host.agent_folders(self.project)]
        searched += map(Path, self.sources.agent_folders)
        self.watch |= _stamps(searched)
        named: dict[str, agents.Agent] = {}
        for path in agents.agent_files(searched):
            before = places.stamp(str(path))
            agent = agents.read_agent(path)
            named.setdefault(agent.name, agent)
            if agent.triggers:
                self.watch[agent.path] = before
        return list(named.values())

    def inventory(self, host: Host) -> Inventory:
        if host.name not in self._inventories:
            given = self.sources.visibility_manifest
            self.watch |= _stamps([given] if given else [])
            paths = [Path(given) if given else None, config.visibility_manifest()]
            states, own = (manifest.States(manifest.load(p) if p and p.exists() else {}, host.name) for p in paths)
            self._inventories[host.name] = Inventory(host, self.records, self.project, states, own)
        return self._inventories[host.name]

    def copies(self, name: str, hosts: list[Host] | None = None) -> dict[str, Installed]:
        """The skill of that name on each host that has it."""
        found = {host.name: skill for host in hosts or HOSTS.values() if (skill := self.inventory(host).find(name))}
        if not found:
            known = [skill.name for host in hosts or HOSTS.values() for skill in self.inventory(host).skills]
            raise unknown("skill", name, known, "`skillstack search WORDS` finds installed skills.")
        return found

    def pick_host(self, profile: Profile | None, name: str | None) -> Host:
        """The named host, or else the one that can use the most of what is here."""
        if (chosen := name or os.environ.get("SKILL_ROUTER_HOST", "").lower()) in HOSTS:
            return HOSTS[chosen]
        installed = installed_hosts()
        wanted = profile.skills if profile else []

        def fitness(host: Host) -> tuple[int, bool, bool, int]:
            inventory = self.inventory(host)
            own = [skill for skill in inventory.candidates if skill.record.root.origin != "bundled"]
            return len(inventory.candidates_among(wanted)), bool(own), host in installed, len(own)

        return max(HOSTS.values(), key=fitness)


def installed_hosts() -> list[Host]:
    """A folder that we made counts only once something in it is not of our making."""
    ours = {Path(record.path) for record in undo.all_records() if record.before is None}
    ours.add(HOSTS["codex"].home / INDEX_NAME)

    def is_installed(host: Host) -> bool:
        is_all_ours = folders.is_ours(host.home) and set(host.home.glob("*")) <= ours
        return bool(shutil.which(host.name)) or (host.home.is_dir() and not is_all_ours)

    return list(filter(is_installed, HOSTS.values()))


def _stamps(paths: Iterable[Path | str]) -> dict[str, str]:
    return {str(path): places.stamp(str(path)) for path in paths}
