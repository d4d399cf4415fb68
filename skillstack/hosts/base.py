"""The parts that a host implements. Only `Skills` is required."""

import importlib.util
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from skillstack import files, locations
from skillstack.changes import shell, undo
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.host_specs import HostSpec
from skillstack.hosts.switches import Switch
from skillstack.index.skill import Installed, Issue, Record, Root, Visibility
from skillstack.project import Project

if TYPE_CHECKING:
    from skillstack.hosts.transcripts import Transcripts

Scope = Literal["user", "project"]
Keys = list[tuple[str, ...]]
HOOK_MODULE = "skillstack.hook"
FOCUS = "focus"
SURELY_LISTED = 0.95  # A full list can end a little earlier than we estimate.
NO_SWITCH = "skillstack sets no such switch there"

# Faults that are hard to see in an editor or a file manager.
MISSAVED = frozenset({"utf16", "wrong_extension", "link_not_followed"})
# Faults that stop every host from loading the skill.
UNLOADABLE = (
    frozenset({"broken_link", "unreadable", "not_a_file", "too_large", "wrong_file_name", "wrong_depth"}) | MISSAVED
)


@dataclass(frozen=True)
class Handler:
    """One hook handler in a host's settings, ours or another tool's."""

    path: Path
    scope: Scope
    event: str
    group: int
    position: int
    entry: Json
    matcher: str | None = None

    @property
    def command(self) -> str:
        """Return the handler's command and arguments as one line."""
        return " ".join(map(str, [self.entry.get("command", ""), *files.items(self.entry.get("args"))]))


@dataclass
class Listing:
    """An estimate of the skill list that the model is shown."""

    characters: int = 0
    budget: int = 0
    whole: list[str] = field(default_factory=list)
    cut: list[str] = field(default_factory=list)
    name_only: list[str] = field(default_factory=list)
    dropped: list[str] = field(default_factory=list)
    has_descriptions: bool = True  # False if the host never lists descriptions, even when it has room.

    def to_json(self) -> Json:
        """Return the size, the budget and the number of skills in each group."""
        counts = {key: len(value) for key, value in vars(self).items() if isinstance(value, list)}
        return {"characters": self.characters, "budget": self.budget, **counts}


def usual_events(spec: HostSpec) -> tuple[str, ...]:
    """Return the events that the hook must receive, with the prompt event first."""
    events = (spec.prompt_event, spec.session_event, spec.compaction_event)
    return tuple(event for event in events if event)


class Controls(ABC):
    """The host's own settings for hiding skills. The methods add changes to a plan and write nothing."""

    # What the hook must send at session start, because focus removes it from the host's list. "all" means names and
    # the profile's descriptions.
    supplies: Literal["", "names", "all"] = ""
    names_single_skills = True  # False if focus's settings are the same for any profile and any skills.
    filters_by_hook = False  # True if skills are hidden by the hook's answer to each prompt, not by a setting.

    @abstractmethod
    def focus_file(self, project: Project) -> Path:
        """Return the file that holds this project's focus settings."""

    @abstractmethod
    def focus_mode(self, project: Project) -> str | None:
        """Return "hide" or "name-only", or None if focus is off in this project."""

    @abstractmethod
    def plan_focus(
        self, plan: Plan, project: Project, skills: list[Installed], kept: list[Installed], hide: bool
    ) -> Listing:
        """Add the changes that turn focus on to the plan, and return the list that the model would then see."""

    def unnamed(self, skills: list[Installed], project: Project) -> list[Installed]:
        """Return those of the skills whose names the model gets only from the hook while focus is on."""
        return skills

    def unhidden(self, skills: list[Installed]) -> list[Installed]:
        """Return those of the skills whose names the hook supplies under `--hide`, as no hint can lead to them."""
        return []

    def without_focus(self, rules: "Skills", skills: list[Installed], project: Project) -> Listing:
        """Estimate the list that these skills would make if the settings that focus has changed were undone."""
        return rules.listing(skills, project)

    def plan_unfocus(self, plan: Plan, project: Project) -> None:
        """Add the changes that turn focus off to the plan."""
        undo.take_back(plan, self.focus_file(project), FOCUS, project.root)

    def plan_visibility(self, plan: Plan, project: Project, skills: list[Installed], state: Visibility) -> None:
        """Add the changes that put the skills in `state` to the plan.

        Pass only skills for which `lacks` returns an empty string.
        """
        return

    def lacks(self, skill: Installed, state: Visibility) -> str:
        """Return why the host cannot put the skill in that state, or an empty string if it can."""
        return NO_SWITCH


class Skills(ABC):
    """A host's rules for finding, loading and listing skills."""

    spec: HostSpec
    drops = UNLOADABLE  # Issue codes for which it does not load a skill.
    misreads = frozenset[str]()  # Issue codes for which it loads a skill, but reads it wrongly.

    @abstractmethod
    def library_roots(self) -> list[Root]:
        """Return the skill folders that the host reads in every project."""

    @abstractmethod
    def project_roots(self, project: Project) -> list[Root]:
        """Return the project's skill folders, nearest first, including those that do not exist."""

    def agent_folders(self, project: Project) -> list[Path]:
        """Return the folders in which the host looks for subagent definitions."""
        return []

    @abstractmethod
    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        """Return each file that decides which skills the host loads, with the keys that matter in it.

        An empty list of keys means that the whole file matters.
        """

    def hiding_files(self, skills: list[Installed]) -> list[Path]:
        """Return the files among the skills that can hide some of them, such as a .gitignore."""
        return []

    def denied_in_modes(self, project: Project, names: set[str]) -> dict[str, set[str]]:
        """Map each mode that a prompt can be sent in, such as "plan", to those of the names that it cannot load."""
        return {}

    def is_same_in_subfolders(self, project: Project) -> bool:
        """Return False if a subfolder has other skills than this folder, even without settings of its own."""
        return True

    @abstractmethod
    def load(self, records: list[Record], project: Project) -> list[Installed]:
        """Return the skills with the names and states that the host gives them.

        Of several copies with the same name, the one that the host uses comes first.
        """

    @abstractmethod
    def listing(self, skills: list[Installed], project: Project) -> Listing:
        """Estimate the list of skills that the host shows to the model."""

    def faults(self, project: Project) -> list[Issue]:
        """Return the problems in the host's settings that keep skills from the model, such as a missing plugin."""
        return []

    def plugin_origin(self, plugin_id: str) -> Json:
        """Return the fields of a plugin's origin that the host has recorded."""
        return {}

    def plugin_commands(self, plugin_id: str, source: str, ref: str) -> list[list[str]]:
        """Return the commands that install the plugin again."""
        return []

    def loading(self, record: Record, name: str) -> Installed:
        """Return the record as a skill called `name`, marked as not loaded if it has an issue in `drops`."""
        skill = Installed(record, name)
        if fault := record.issue(self.drops):
            refuse(skill, "dropped", f"{self.spec.title} does not load it. {fault.message}", fault.fix)
        return skill


class Hooks(ABC):
    """A host's hook settings, in which skillstack finds, adds and removes its handlers."""

    spec: HostSpec
    events: tuple[str, ...]
    optional_events: tuple[str, ...] = ()  # Those of `events` without which hints and focus still work.
    asks_approval = False  # True if a hook runs only after the user has approved it in the host.

    @abstractmethod
    def file(self, scope: Scope, project: Project) -> Path:
        """Return the file in which to install the hook for this scope."""

    @abstractmethod
    def sources(self, project: Project) -> list[tuple[Scope, Path]]:
        """Return each file from which the host reads hooks, with its scope."""

    @abstractmethod
    def handlers(self, project: Project) -> Iterator[Handler]:
        """Yield every handler for the events in `events`, including those of other tools."""

    @abstractmethod
    def with_ours(self, text: str | None, path: Path, argv: list[str]) -> str | None:
        """Return the file's text with skillstack's handlers added or updated to run `argv`."""

    @abstractmethod
    def without_ours(self, text: str | None, path: Path) -> str | None:
        """Return the file's text without skillstack's handlers, or None if there should be no file.

        This is for handlers that no undo record covers.
        """

    def file_fault(self, path: Path, content: Json) -> Issue | None:
        """Return why the host ignores this file although it parses, or None."""
        return None

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        """Return why the host would not run the handler, or None."""
        return None


class Host:
    """One coding agent, made of the parts that skillstack supports for it."""

    def __init__(
        self,
        skills: Skills,
        hooks: Hooks | None = None,
        controls: Controls | None = None,
        switch: Switch | None = None,
    ) -> None:
        self.spec = skills.spec
        self.name, self.title = self.spec.name, self.spec.title
        self.skills, self.hooks, self.controls = skills, hooks, controls
        self.switch = switch

    @cached_property
    def transcripts(self) -> "Transcripts | None":
        """Return the reader in the host's module `transcripts`, if it has one. Few commands need to import it."""
        module = f"skillstack.hosts.{self.name}.transcripts"
        return importlib.import_module(module).TRANSCRIPTS if importlib.util.find_spec(module) else None

    @property
    def home(self) -> Path:
        return Path(locations.host_home(self.spec))

    @property
    def user_root(self) -> Path:
        """Return the host's first folder for the user's own skills."""
        return Path(next(root.path for root in self.skills.library_roots() if root.origin == "user"))

    @property
    def asks_approval(self) -> bool:
        return bool(self.hooks and self.hooks.asks_approval)

    def handlers(self, project: Project) -> list[Handler]:
        """Return the host's hook handlers, each only once."""
        if not self.hooks:
            return []
        # If the host's home is inside the project, one file is both the user's and the project's. Keep the first.
        unique: dict[tuple[Path, str, int, int], Handler] = {}
        for handler in reversed(list(self.hooks.handlers(project))):
            unique[handler.path, handler.event, handler.group, handler.position] = handler
        return list(reversed(unique.values()))

    def focus_mode(self, project: Project) -> str | None:
        return self.controls.focus_mode(project) if self.controls else None

    def require_hooks(self) -> Hooks:
        if not self.hooks:
            raise SkillstackError(
                "no_hooks", f"{self.title} has no hook that can carry a hint.", "Choose another agent."
            )
        return self.hooks

    def require_controls(self) -> Controls:
        if not self.controls:
            message = f"{self.title} has no working switch for its list of skills."
            raise SkillstackError("no_controls", message, "Hints still work there.")
        return self.controls


def is_ours(entry: Json) -> bool:
    """Return True if the handler entry runs skillstack's hook."""
    words = [entry.get("command"), *files.items(entry.get("args"))]
    command = " ".join(map(str, words)).replace("'", "")  # For PowerShell, each word is in quotes.
    return f"-m {HOOK_MODULE} " in f"{command} "


def refuse(skill: Installed, code: str, message: str, fix: str) -> None:
    """Mark the skill as not loaded, and record the reason unless it already has one."""
    skill.loaded = False
    skill.blocker = skill.blocker or Issue(code, message, fix)


def switch(skill: Installed, state: Visibility, where: str, fix: str = "") -> None:
    """Set the skill's visibility. If that hides it from the model, record `where` it was set as the reason."""
    skill.visibility = state
    if state in ("off", "manual-only") and not skill.blocker:
        code = "disabled" if state == "off" else "manual_only"
        skill.blocker = Issue(code, f"It is {state}: {where}.", fix or shell.run("enable", skill.name, apply=True))


def outside_folders(skills: list[Installed]) -> list[Path]:
    """Return the folders that a host needs permission to read in order to use these skills.

    A project's own skills are skipped. They need no permission, and a link in a project must not gain access to a
    folder outside it.
    """
    folders: dict[Path, None] = {}
    for skill in skills:
        record = skill.record
        if record.root.project:
            continue
        root, real = Path(record.root.path), record.real_folder
        folders[root] = None
        if not real.is_relative_to(root):
            folders[real.parent if real.parent.name == "skills" else real] = None
    return list(folders)


def system_folder() -> Path:
    """Return the folder that holds the administrator's settings, normally /etc."""
    return Path(locations.folder_from("SKILLSTACK_SYSTEM_DIR", "/etc"))


def plugin_folders(plugin: Path, declared: object) -> list[str]:
    """Return the folders that a manifest declares, except those outside the plugin."""
    folders = (os.path.normpath(plugin / part) for part in files.items(declared) if isinstance(part, str))
    return [folder for folder in folders if Path(folder).is_relative_to(plugin)]
