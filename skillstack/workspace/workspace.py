"""Open a folder: refresh the catalogs that apply there, and answer questions about its skills."""

import copy
import os
import time
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from skillstack import config, files, limits
from skillstack.config import Sources
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS, named_or_installed
from skillstack.index import build, outline, skill_rules, subagents
from skillstack.index.build import Refreshed
from skillstack.index.corpus import Overlays
from skillstack.index.outline import Stored
from skillstack.index.skill import Installed, Record
from skillstack.index.survey import Progress, Survey
from skillstack.language.typos import unknown
from skillstack.profile import personal
from skillstack.profile.model import Profile
from skillstack.profile.origins import Origin
from skillstack.profile.personal import PersonalLessons
from skillstack.project import Project
from skillstack.store import cache_files, version, writing
from skillstack.store.catalog import Catalog
from skillstack.workspace import provenance, roots, visibility_states
from skillstack.workspace.inventory import Inventory

if TYPE_CHECKING:
    from skillstack.index.technologies.detection import Stack


class Workspace:
    """The catalogs, settings and profile that apply in one folder. Most are loaded on first use.

    With `standalone`, only the given roots are indexed. With `save` off, nothing is written. With `forgiving`, a
    broken profile or config is left out and described in `fault`, so that the hook can continue.
    """

    def __init__(
        self,
        project: Project,
        sources: Sources | None = None,
        *,
        standalone: bool = False,
        save: bool = True,
        forgiving: bool = False,
        progress: Progress = iter,
    ) -> None:
        self.project = project
        self.standalone = standalone
        self.save = save
        self.progress = progress
        self.opened_ns = time.time_ns()
        self.forgiving = forgiving
        self.fault = ""
        self.must_stay_silent = False
        try:
            self.config = config.load_config()
        except SkillstackError as error:
            self.config = config.valid_settings()
            lost = [key for key in ("active_policy", "calibrated_only") if key not in self.config]
            self._go_on_without(config.config_path(), error, f"{error.message} {error.fix}", lost)
        self.sources = sources or Sources.remembered()
        self.added_roots = roots.added_roots(self.config, self.sources, standalone=standalone)
        self._readers = [] if standalone else list(HOSTS.values())
        self.library_roots = roots.library_roots(self.added_roots, self._readers)
        self.project_roots = roots.project_roots(project, self.added_roots, self._readers)
        self.library_path = version.library_path(*(sorted(self.added_roots) if standalone else ()))
        self._origins: dict[str, Origin | None] = {}
        self._inventories: dict[str, Inventory] = {}

    def _go_on_without(self, path: Path, error: SkillstackError, cause: str, limiting_words: list[str]) -> None:
        """Record a broken file in `fault`, or raise its error if this workspace is not `forgiving`.

        Hints stop if the file is unreadable or has one of the `limiting_words`, because it may forbid some hints.
        """
        if not self.forgiving:
            raise error
        try:
            text = files.read_text(path, limits.FILE_BYTES).lower() if error.code != "link_not_followed" else ""
            self.must_stay_silent |= any(word in text for word in limiting_words)
        except SkillstackError:
            self.must_stay_silent = True
        effect = "There are no hints until that is fixed." if self.must_stay_silent else "Hints go on without it."
        self.fault = f"{cause} {effect}"

    @cached_property
    def overlays(self) -> Overlays:
        return Overlays(config.configured_folders(self.config, "overlay_roots", "SKILL_ROUTER_OVERLAY_ROOTS"))

    @cached_property
    def library_survey(self) -> Survey:
        return Survey(roots.existing(self.library_roots), self.overlays)

    @cached_property
    def project_survey(self) -> Survey:
        return Survey(roots.existing(self.project_roots), self.overlays)

    @property
    def project_path(self) -> str:
        return version.project_path(str(self.project.root), *(root.path for root in self.project_survey.roots))

    @cached_property
    def library(self) -> Refreshed:
        return build.refresh(self.library_path, self.library_survey, save=self.save, progress=self.progress)

    @cached_property
    def parts(self) -> list[Refreshed]:
        """Return the user's catalog, then this project's if it has roots. No other project's is ever opened."""
        if not self.project_survey.roots:
            return [self.library]
        return [
            self.library,
            build.refresh(self.project_path, self.project_survey, save=self.save, progress=self.progress),
        ]

    @property
    def catalogs(self) -> list[Catalog]:
        return [part.catalog for part in self.parts]

    def require_saved(self) -> None:
        """Raise an error if a catalog could not be saved."""
        for catalog in self.catalogs:
            if catalog.save_fault:
                raise writing.unwritable(catalog.save_fault)

    def _with_first_ids(self) -> list[tuple[Catalog, int]]:
        """Return each catalog with its first document id, the project's first. Its ids continue after the user's."""
        library, *own = self.catalogs
        return [*((catalog, library.id_limit) for catalog in own), (library, 0)]

    @cached_property
    def records(self) -> list[Record]:
        """Return all records, the project's first."""
        return [record for catalog, first in self._with_first_ids() for record in outline.records(catalog, first)]

    @cached_property
    def stored_skills(self) -> list[Stored]:
        """Return all skills in brief, in the order of `records`."""
        return [skill for catalog, first in self._with_first_ids() for skill in outline.stored_skills(catalog, first)]

    def narrowed_to(self, documents: set[int]) -> "Workspace":
        """Return a copy with only these documents' skills, and those that can affect how a host treats them."""
        narrowed = copy.copy(self)
        narrowed.records = [skill.record() for skill in outline.with_rivals(self.stored_skills, documents)]
        narrowed._inventories = {}
        return narrowed

    @cached_property
    def detected_stack(self) -> "Stack":
        """Detect and return the project's stack. Save it for the hook to read."""
        from skillstack.index.technologies.detection import Stack, read_stack

        root = self.project.root
        stack = read_stack(root) if root in self.project.ancestors else Stack()
        if self.save and files.to_json(files.peek_settings(self.stack_path)) != files.to_json(stack.to_json()):
            writing.write_note(str(self.stack_path), stack.to_json())
        return stack

    @cached_property
    def stack_note(self) -> Json:
        """Return the stack as routing needs it. The hook sets this to the saved one."""
        return self.detected_stack.to_json()

    @property
    def stack_path(self) -> Path:
        return Path(cache_files.stack(str(self.project.root)))

    @property
    def stack(self) -> dict[str, str]:
        """Return each of the project's technologies with its evidence."""
        return files.table(self.stack_note, "technologies")

    @cached_property
    def profile(self) -> Profile | None:
        """Return the project's profile, or None if it has none or a broken one is left out."""
        path = self.project.profile_path
        if not path:
            return None
        try:
            return Profile.load(path)
        except SkillstackError as error:
            # These two errors quote the file, and text from a repository is not trusted.
            is_quoting = error.code in ("invalid_profile", "duplicate_key")
            cause = f"{path} is not a valid profile." if is_quoting else error.message
            self._go_on_without(path, error, cause, ['"hints"', '"never"', '"forbid"', '"calibrated_only"'])
            return None

    @cached_property
    def personal(self) -> PersonalLessons:
        """Return the user's personal lessons, or none if a broken file is left out."""
        try:
            return PersonalLessons.load()
        except SkillstackError as error:
            self._go_on_without(personal.path(), error, f"{error.message} {error.fix}", [])
            return PersonalLessons()

    def require_profile(self) -> Profile:
        if not self.profile:
            raise SkillstackError("no_profile", "This project has no profile.", "Run `skillstack profile --apply`.")
        return self.profile

    @property
    def agent_folders(self) -> list[Path]:
        own = [folder for host in self._readers for folder in host.skills.agent_folders(self.project)]
        return [*own, *map(Path, self.sources.agent_folders)]

    @cached_property
    def agents(self) -> list[subagents.Subagent]:
        """Return the first agent of each name, looking in the project, then the user's folders, then packs."""
        named: dict[str, subagents.Subagent] = {}
        for folder in self.agent_folders:
            is_projects = folder.parent.parent in self.project.ancestors
            for agent in subagents.in_folder(folder, str(self.project.root) if is_projects else ""):
                named.setdefault(agent.name, agent)
        return list(named.values())

    @cached_property
    def rule_files(self) -> list[skill_rules.SkillRules]:
        """Return the rules files in all roots except plugins. Each applies to every host."""
        owners: dict[Path, str] = {}
        for roots_of_reader in [*self.project_roots.values(), *self.library_roots.values()]:
            for root in roots_of_reader:
                if not root.plugin_id:
                    owners[Path(root.path, skill_rules.FILE_NAME)] = root.repository
        return [skill_rules.read_rules(path, owner) for path, owner in owners.items() if os.path.exists(path)]

    def inventory(self, host: Host) -> Inventory:
        """Return the host's skills in this project."""
        if host.name not in self._inventories:
            given = self.sources.visibility_manifest
            states = _read_states(Path(given) if given else None, host)
            own = _read_states(config.visibility_manifest(), host)
            self._inventories[host.name] = Inventory(
                host, self._records_of(host), self.project, states, own, self._is_other, self._vendored
            )
        return self._inventories[host.name]

    @cached_property
    def _vendored(self) -> dict[str, str]:
        """Map the folder name of each vendored copy to the plugin that it came from, or to an empty string."""
        try:
            vendored = self.profile.vendored if self.profile else {}
        except SkillstackError:
            return {}
        return {folder: entry.plugin for folder, entry in vendored.items()}

    def is_vendored(self, record: Record) -> bool:
        """Return True if `profile vendor` put this skill into the project."""
        return bool(record.root.repository) and record.folder in self._vendored

    def _is_other(self, name: str, skill: Installed) -> bool:
        """Return True if the profile records an origin for the name, and the skill is known to have another."""
        try:
            recorded = self.profile.origin(name) if self.profile else None
        except SkillstackError:
            return False
        if not recorded:
            return False
        found = self.origin_of(skill)
        return found is not None and not recorded.is_same_source(found)

    def origin_of(self, skill: Installed) -> Origin | None:
        if skill.record.path not in self._origins:
            self._origins[skill.record.path] = provenance.origin_of(skill.record, self.project)
        return self._origins[skill.record.path]

    def _records_of(self, host: Host) -> list[Record]:
        """Return the records in the roots that the host reads and in the added roots."""
        places = set()
        for by_reader in (self.project_roots, self.library_roots):
            for root in [*by_reader.get(host.name, ()), *by_reader.get("", ())]:
                places.add(root.place)
        return [record for record in self.records if record.root.place in places]

    def copies(self, name: str, hosts: list[Host] | None = None) -> dict[str, Installed]:
        """Return the skill with this name on each host that has it. Raise an error if no host has it.

        Without `hosts`, look in the named or installed hosts first, and then in all hosts.
        """
        host_groups = [hosts] if hosts else [named_or_installed(), list(HOSTS.values())]
        for among in host_groups:
            on_hosts = {host.name: self.inventory(host).find(name) for host in among}
            found = {host_name: skill for host_name, skill in on_hosts.items() if skill}
            if found:
                return found
        known = [skill.name for host in among for skill in self.inventory(host).skills]
        raise unknown("skill", name, known, "`skillstack search WORDS` finds installed skills.")

    def pick_host(self, profile: Profile | None, name: str | None) -> Host:
        """Return the named host, or else the one that can use the most profile skills, then the most skills."""
        chosen = name or os.environ.get("SKILL_ROUTER_HOST", "").lower()
        if chosen in HOSTS:
            return HOSTS[chosen]
        wanted = profile.skills if profile else []

        def fitness(host: Host) -> tuple[int, int]:
            inventory = self.inventory(host)
            own = [skill for skill in inventory.candidates if skill.record.root.origin != "bundled"]
            return len(inventory.candidates_among(wanted)), len(own)

        return max(named_or_installed(), key=fitness)


def _read_states(path: Path | None, host: Host) -> visibility_states.States:
    """Return the host's states from a visibility manifest. If there is no such file, no skill has a state."""
    manifest = visibility_states.load(path) if path and os.path.exists(path) else {}
    return visibility_states.States(manifest, host.name)
