"""The parts that a host implements. Only `Skills` is required."""

import json
import os
import shlex
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from skillstack import files, locations
from skillstack.changes import shell, undo
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.host_specs import HostSpec
from skillstack.hosts import hook_events
from skillstack.hosts.transcripts import Transcripts
from skillstack.index.skill import Installed, Issue, Record, Root, Visibility
from skillstack.project import Project

Scope = Literal["user", "project"]
Keys = list[tuple[str, ...]]
HOOK_MODULE = "skillstack.hook"
OTHERWISE = " || echo "
NOT_STARTED = "the hook could not run, so there are no hints. If its Python is gone, install the hook again."
FOCUS = "focus"
NO_SWITCH = "skillstack sets no such switch there"

# Faults that are hard to see in an editor or a file manager.
MISSAVED = frozenset({"utf16", "wrong_extension", "link_not_followed"})
# Faults that leave nothing to load, on any host.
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
    has_descriptions: bool = True  # False if the host lists none, however much room it has.

    def to_json(self) -> Json:
        counts = {key: len(value) for key, value in vars(self).items() if isinstance(value, list)}
        return {"characters": self.characters, "budget": self.budget, **counts}


def usual_events(spec: HostSpec) -> tuple[str, ...]:
    """Return the events that the hook must hear, the prompt's first."""
    return tuple(filter(None, [spec.prompt_event, spec.session_event, spec.compaction_event]))


class Controls(ABC):
    """The host's own switches, as changes to plan."""

    # What focus takes out of the host's list, and the hook must therefore send.
    supplies: Literal["", "names", "all"] = ""
    filters_by_hook = False  # Whether the hook's answer to each prompt does the hiding.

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

    def plan_visibility(self, plan: Plan, project: Project, skills: list[Installed], state: Visibility) -> None:
        """Only for skills that it `lacks` nothing for."""
        return

    def lacks(self, skill: Installed, state: Visibility) -> str:
        """Why the host cannot put the skill in that state, or nothing if it can."""
        return NO_SWITCH


class Skills(ABC):
    """Where a host finds skills, which of them it loads, and how it lists them."""

    spec: HostSpec
    drops = UNLOADABLE  # Issue codes for which it does not load a skill.
    misreads = frozenset[str]()

    @abstractmethod
    def library_roots(self) -> list[Root]: ...

    @abstractmethod
    def project_roots(self, project: Project) -> list[Root]:
        """Nearest first, whether or not they exist."""

    def agent_folders(self, project: Project) -> list[Path]:
        return []

    @abstractmethod
    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        """Every file that decides which skills it loads, with the keys that do. With no keys, all of it counts."""

    @abstractmethod
    def load(self, records: list[Record], project: Project) -> list[Installed]:
        """Name its skills and apply its switches. The copy that wins a name comes first."""

    @abstractmethod
    def listing(self, skills: list[Installed], project: Project) -> Listing: ...

    def faults(self, project: Project) -> list[Issue]:
        """Skills that its settings promise, and that it cannot load."""
        return []

    def plugin_origin(self, plugin_id: str) -> Json:
        """The keys of an origin, as far as its records tell."""
        return {}

    def plugin_commands(self, plugin_id: str, source: str, ref: str) -> list[list[str]]:
        """Those that install the plugin again."""
        return []

    def loading(self, record: Record, name: str) -> Installed:
        skill = Installed(record, name)
        if fault := record.issue(self.drops):
            refuse(skill, "dropped", f"{self.spec.title} does not load it. {fault.message}", fault.fix)
        return skill


class Hooks(ABC):
    """Our handlers in a host's settings."""

    spec: HostSpec
    events: tuple[str, ...]
    asks_approval = False  # Whether a hook runs only once the user has approved it in the host.

    @abstractmethod
    def file(self, scope: Scope, project: Project) -> Path: ...

    @abstractmethod
    def sources(self, project: Project) -> list[tuple[Scope, Path]]: ...

    @abstractmethod
    def handlers(self, project: Project) -> Iterator[Handler]:
        """Anyone's, for the events that we might use."""

    @abstractmethod
    def with_ours(self, text: str | None, path: Path, argv: list[str]) -> str | None: ...

    @abstractmethod
    def without_ours(self, text: str | None, path: Path) -> str | None:
        """For entries that no undo record covers."""

    def file_fault(self, path: Path, content: Json) -> Issue | None:
        """Why the host ignores a file that parses."""
        return None

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        """Why the host would not run a handler."""
        return None


class Host:
    def __init__(
        self,
        skills: Skills,
        hooks: Hooks | None = None,
        controls: Controls | None = None,
        transcripts: Transcripts | None = None,
    ) -> None:
        self.spec = skills.spec
        self.name, self.title = self.spec.name, self.spec.title
        self.skills, self.hooks, self.controls, self.transcripts = skills, hooks, controls, transcripts

    @property
    def home(self) -> Path:
        return Path(locations.host_home(self.spec))

    @property
    def user_root(self) -> Path:
        return Path(next(root.path for root in self.skills.library_roots() if root.origin == "user"))

    @property
    def asks_approval(self) -> bool:
        return bool(self.hooks and self.hooks.asks_approval)

    def handlers(self, project: Project) -> list[Handler]:
        found = self.hooks.handlers(project) if self.hooks else ()
        # With its home inside the project, one file is both the user's and the project's.
        return list({(h.path, h.event, h.group, h.position): h for h in reversed(list(found))}.values())[::-1]

    def focus_mode(self, project: Project) -> str | None:
        return self.controls.focus_mode(project) if self.controls else None

    def require_hooks(self) -> Hooks:
        if not self.hooks:
            raise SkillstackError("no_hooks", f"{self.title} has no hook that can carry a hint.", "Leave it out.")
        return self.hooks

    def require_controls(self) -> Controls:
        if not self.controls:
            message = f"{self.title} has no working switch for its list of skills."
            raise SkillstackError("no_controls", message, "Hints work there all the same.")
        return self.controls


def is_ours(entry: Json) -> bool:
    return f"-m {HOOK_MODULE} " in " ".join(map(str, [entry.get("command"), *files.items(entry.get("args")), ""]))


def refuse(skill: Installed, code: str, message: str, fix: str) -> None:
    skill.loaded = False
    skill.blocker = skill.blocker or Issue(code, message, fix)


def switch(skill: Installed, state: Visibility, where: str, fix: str = "") -> None:
    skill.visibility = state
    if state in ("off", "manual-only") and not skill.blocker:
        code = "disabled" if state == "off" else "manual_only"
        skill.blocker = Issue(code, f"It is {state}: {where}.", fix or shell.run("enable", skill.name, apply=True))


def shell_command(spec: HostSpec, event: str, argv: list[str]) -> str:
    """Return the hook's command line. It never fails, since some exit codes would block the prompt."""
    command = shlex.join(argv)
    if event == spec.session_event:
        # If skillstack or its Python is gone, only the shell can tell the user. This event comes once a conversation.
        command += OTHERWISE + shlex.quote(json.dumps(hook_events.reply(spec, event, "", fault=NOT_STARTED)))
    return command + "; exit 0"


def powershell(argv: list[str]) -> str:
    return "& " + " ".join("'" + part.replace("'", "''") + "'" for part in argv) + "; exit 0"


def outside_folders(skills: list[Installed]) -> list[Path]:
    """Those that a host must be allowed to read. A project's own skills need no leave, and their links earn none."""
    folders: dict[Path, None] = {}
    for record in (skill.record for skill in skills if not skill.record.root.project):
        root, real = Path(record.root.path), record.real_folder
        folders[root] = None
        if not real.is_relative_to(root):
            folders[real.parent if real.parent.name == "skills" else real] = None
    return list(folders)


def system_folder() -> Path:
    return Path(locations.folder_from("SKILLSTACK_SYSTEM_DIR", "/etc"))


def plugin_folders(plugin: Path, declared: object) -> list[str]:
    """The folders that a manifest names, if they stay inside the plugin."""
    folders = (os.path.normpath(plugin / part) for part in files.items(declared) if isinstance(part, str))
    return [folder for folder in folders if Path(folder).is_relative_to(plugin)]
