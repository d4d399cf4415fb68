"""The interface that each host implements."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from skillstack import files, places
from skillstack.changes import undo
from skillstack.changes.plan import Plan
from skillstack.files import Json
from skillstack.project import Project
from skillstack.skill import Installed, Issue, Record, Root, Visibility

Scope = Literal["user", "project"]
PROMPT_EVENT = "UserPromptSubmit"
SESSION_EVENT = "SessionStart"
FOCUS = "focus"

# Faults that leave nothing to load, on any host.
UNLOADABLE = frozenset({"broken_link", "unreadable", "not_a_file", "too_large", "wrong_file_name", "wrong_depth"})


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

    def to_json(self) -> Json:
        return {key: len(value) if isinstance(value, list) else value for key, value in vars(self).items()}


class Controls(ABC):
    """The host's own switches, as changes to plan."""

    can_list_names: bool  # Whether focus can leave a skill in the list by its name alone.

    @abstractmethod
    def focus_file(self, project: Project) -> Path: ...

    @abstractmethod
    def focus_mode(self, project: Project) -> str | None:
        """None while focus is off here."""

    @abstractmethod
    def plan_focus(
        self, plan: Plan, project: Project, skills: list[Installed], kept: list[Installed], hide: bool
    ) -> Listing:
        """Stage the change, and return the list that the model would then see."""

    def plan_unfocus(self, plan: Plan, project: Project) -> None:
        undo.take_back(plan, self.focus_file(project), FOCUS, project.root)

    @abstractmethod
    def plan_visibility(self, plan: Plan, project: Project, skills: list[Installed], state: Visibility) -> None: ...

    @abstractmethod
    def lacks(self, skill: Installed, state: Visibility) -> str:
        """Why the host cannot put the skill in that state, or nothing if it can."""


class Host(ABC):
    name: str
    title: str
    events: tuple[str, ...]
    asks_approval: bool  # Whether a hook runs only once the user has approved it in the host.
    drops: frozenset[str]  # Issue codes for which it does not load a skill.
    misreads: frozenset[str]

    @property
    @abstractmethod
    def home(self) -> Path: ...

    @property
    @abstractmethod
    def controls(self) -> Controls: ...

    @abstractmethod
    def library_roots(self) -> list[Root]: ...

    @abstractmethod
    def project_roots(self, project: Project) -> list[Root]:
        """Nearest first, whether or not they exist."""

    @abstractmethod
    def agent_folders(self, project: Project) -> list[Path]: ...

    @abstractmethod
    def settings_files(self, project: Project | None) -> list[Path]:
        """Every file that decides which skills it loads, weakest first."""

    @abstractmethod
    def install(self, records: list[Record], project: Project) -> list[Installed]:
        """Name its skills and apply its switches. The copy that wins a name comes first."""

    @abstractmethod
    def listing(self, skills: list[Installed], project: Project) -> Listing: ...

    @abstractmethod
    def hook_file(self, scope: Scope, project: Project) -> Path: ...

    @abstractmethod
    def hook_sources(self, project: Project) -> list[tuple[Scope, Path]]: ...

    @abstractmethod
    def handler_entry(self, argv: list[str]) -> Json: ...

    @abstractmethod
    def settings_fault(self, path: Path, content: Json) -> Issue | None:
        """Why the host ignores a file that parses."""

    @abstractmethod
    def hook_obstacle(self, handler: Handler, project: Project) -> Issue | None:
        """Why the host would not run a handler."""

    def handlers(self, project: Project) -> Iterator[Handler]:
        for scope, path in self.hook_sources(project):
            hooks = files.table(files.peek_settings(path), "hooks")
            for event in (PROMPT_EVENT, SESSION_EVENT):
                for number, group in enumerate(map(files.table, files.items(hooks.get(event)))):
                    for position, entry in enumerate(map(files.table, files.items(group.get("hooks")))):
                        yield Handler(path, scope, event, number, position, entry, group.get("matcher"))

    def loading(self, record: Record, name: str) -> Installed:
        skill = Installed(record, name)
        if fault := record.issue(self.drops):
            refuse(skill, "dropped", f"{self.title} does not load it. {fault.message}", fault.fix)
        return skill


def refuse(skill: Installed, code: str, message: str, fix: str) -> None:
    skill.loaded = False
    skill.blocker = skill.blocker or Issue(code, message, fix)


def switch(skill: Installed, state: Visibility, where: str) -> None:
    skill.visibility = state
    if state in ("off", "manual-only") and not skill.blocker:
        code = "disabled" if state == "off" else "manual_only"
        skill.blocker = Issue(code, f"It is {state}: {where}.", f"Run `skillstack enable {skill.name} --apply`.")


def system_folder() -> Path:
    return Path(places.folder_from("SKILLSTACK_SYSTEM_DIR", "/etc"))


def plugin_folders(plugin: Path, declared: object) -> list[str]:
    """The folders that a manifest names, if they stay inside the plugin."""
    folders = (os.path.normpath(plugin / part) for part in files.items(declared) if isinstance(part, str))
    return [folder for folder in folders if Path(folder).is_relative_to(plugin)]
