"""Our entries in the hosts' hook settings: whether they work, and how to add and remove them."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

from skillstack import files
from skillstack.changes import documents, git_exclude, shell, undo
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import HOOK_MODULE, Handler, Host, Scope, is_ours
from skillstack.hosts.command_line import argv_of
from skillstack.hosts.registry import HOSTS, installed_hosts
from skillstack.index.skill import Issue
from skillstack.project import Project

PURPOSE = "hook"
_UNTRUSTED = ("hook_untrusted", "project_untrusted")


def interpreter() -> str:
    """Return the path of this Python under its simplest name.

    The name must be stable, because a host may ask for approval again whenever the command changes.
    """
    for name in ("python", "python3"):
        path = Path(sys.executable).with_name(name)
        if os.path.exists(path) and path.samefile(sys.executable):
            return str(path)
    return sys.executable


def hook_argv(host: Host) -> list[str]:
    # With -E and -P, neither the environment nor the working directory decides what gets imported.
    return [interpreter(), "-E", "-P", "-m", HOOK_MODULE, "--host", host.name]


@dataclass
class HookState:
    """Our hook handlers on one host in one project, and whether they work."""

    host: Host
    project: Project

    def __post_init__(self) -> None:
        self.handlers = [handler for handler in self.host.handlers(self.project) if is_ours(handler.entry)]

    def obstacle(self, handler: Handler) -> Issue | None:
        """Return the reason why a handler cannot run, or None."""
        program = argv_of(handler.entry)[0]
        if os.path.isabs(program) and not os.path.exists(program):
            fix = f"Run `{install_command(self.host, handler.scope)}` again."
            return Issue("interpreter_missing", f"The hook runs {program}, which is gone.", fix)
        hooks = self.host.require_hooks()
        if fault := hooks.file_fault(handler.path, files.peek_settings(handler.path)):
            return fault
        return hooks.obstacle(handler, self.project)

    def fault(self, event: str = "") -> Issue | None:
        """Return why none of our handlers answers an event, or None if one does. The default event is a prompt."""
        if not self.host.hooks:
            return Issue("no_hooks", f"{self.host.title} has no hook that can carry a hint.", "")
        event = event or self.host.spec.prompt_event
        obstacles = [self.obstacle(handler) for handler in self.handlers if handler.event == event]
        if not obstacles:
            missing = f"{event} hook" if self.handlers else "hook"
            message = f"{self.host.title} lacks skillstack's {missing}."
            return Issue("hook_missing", message, f"Run `{install_command(self.host)}`.")
        return obstacles[0] if all(obstacles) else None

    def faults(self) -> list[Issue]:
        """Return the first fault of each kind, over all events that hints and focus need."""
        hooks = self.host.hooks
        events = [event for event in hooks.events if event not in hooks.optional_events] if hooks else [""]
        by_code = {}
        for event in reversed(events):  # The fault of an earlier event replaces that of a later one.
            if fault := self.fault(event):
                by_code[fault.code] = fault
        return list(by_code.values())

    @property
    def doubled(self) -> Issue | None:
        """Return an issue if our hook is installed twice for one event, or None."""
        for event in dict.fromkeys(handler.event for handler in self.handlers):
            first, *others = (handler for handler in self.handlers if handler.event == event)
            if others and others[-1].path == first.path:
                fix = f"Run `{install_command(self.host, first.scope)}`."
                return Issue("hook_doubled", f"{first.path} runs the {event} hook twice.", fix)
            if others:
                message = f"The hook is installed twice, in {first.path} and {others[-1].path}; hints may come twice."
                remove = shell.ours("hook uninstall", host=self.host.name, scope=others[-1].scope, apply=True)
                return Issue("hook_doubled", message, f"Keep one: `{remove}`.")
        return None

    @property
    def outdated(self) -> Issue | None:
        """Return an issue if installing the hook again would add to it or change it, or None."""
        for handler in self.handlers:
            if handler.event != self.host.spec.prompt_event:
                continue
            text = (Plan().read(handler.path) or "").replace("\r\n", "\n")
            if self.host.require_hooks().with_ours(text, handler.path, argv_of(handler.entry)) != text:
                message = f"The hook in {handler.path} works, but differs from the one that this version installs."
                return Issue("hook_outdated", message, f"Run `{install_command(self.host, handler.scope)}`.")
        return None

    def problems(self) -> list[Issue]:
        found = self.faults()
        if doubled := self.doubled:
            found.append(doubled)
        return found

    def to_json(self) -> Json:
        first = {handler.event: handler for handler in reversed(self.handlers)}
        obstacles = [self.host.require_hooks().obstacle(handler, self.project) for handler in first.values()]
        is_trusted = bool(self.handlers) and not any(fault and fault.code in _UNTRUSTED for fault in obstacles)
        return {
            "host": self.host.name,
            "installed": bool(self.handlers),
            "trusted": is_trusted if self.host.asks_approval else None,
            "active": not self.fault(),
            "handlers": [
                {"scope": h.scope, "event": h.event, "path": str(h.path), "command": h.command} for h in self.handlers
            ],
            "problems": list(map(vars, self.problems())),
        }


def install_command(host: Host, scope: Scope = "user") -> str:
    return shell.ours("hook install", host=host.name, scope=scope if scope == "project" else None, apply=True)


def hosts_present(project: Project) -> list[Host]:
    """Return the hosts that are installed, or that have our hook."""
    installed = installed_hosts()
    return [host for host in HOSTS.values() if host in installed or HookState(host, project).handlers]


def hosts_in_use(project: Project, name: str | None = None) -> list[Host]:
    """Return the named host, or else the hosts that are present, or else all hosts."""
    if name:
        return [HOSTS[name]]
    return hosts_present(project) or list(HOSTS.values())


def any_active(project: Project) -> bool:
    """Return True if our prompt hook works on at least one host."""
    return any(not HookState(host, project).fault() for host in HOSTS.values())


def is_lasting_environment() -> bool:
    """Return True unless skillstack runs from a cache, as it does under uvx or `pipx run`."""
    # uv tags every environment as a cache, so only a tag in a parent folder counts.
    above = Path(sys.prefix).resolve().parents
    return not any(os.path.exists(folder / "CACHEDIR.TAG") or folder.name == "archive-v0" for folder in above)


def require_lasting_environment() -> None:
    if not is_lasting_environment():
        raise SkillstackError(
            "throwaway_environment",
            f"skillstack is running from a cache ({sys.prefix}), as under uvx or `pipx run`. "
            "The hook would stop working when that is cleaned.",
            "Install skillstack with `uv tool install` or `pipx install`, then run this again.",
        )


def plan_install(plan: Plan, host: Host, scope: Scope, project: Project) -> None:
    """Plan to add our hook to the host's settings. Raise if the host would not accept the resulting file."""
    hooks = host.require_hooks()
    path = hooks.file(scope, project)
    if scope == "project":
        git_exclude.keep_out_of_git(plan, project, path)
    after = hooks.with_ours(plan.read(path), path, hook_argv(host))
    undo.change(plan, path, PURPOSE, undo.original(plan, path, PURPOSE), after, _inside(scope, project))
    content = documents.parsed(after, path) if path.suffix != ".js" else {}
    if fault := hooks.file_fault(path, content):
        raise SkillstackError(fault.code, fault.message, fault.fix)
    others = sorted({str(handler.path) for handler in HookState(host, project).handlers if handler.path != path})
    if others:
        plan.warnings.append(f"The hook is already installed in {others[0]}. With both, hints may come twice.")


def plan_uninstall(plan: Plan, host: Host, scopes: list[Scope], project: Project) -> None:
    """Plan to remove our hook from the host's settings in these scopes."""
    if not (hooks := host.hooks):
        return
    all_handlers = host.handlers(project)
    for scope, path in hooks.sources(project):
        if scope not in scopes:
            continue
        here = [handler for handler in all_handlers if handler.path == path]
        ours = [handler for handler in here if is_ours(handler.entry)]
        if not ours and not os.path.exists(undo.record_path(path, PURPOSE)):
            if os.path.isfile(path) and HOOK_MODULE.encode() in files.read_bytes(path):
                documents.parsed(plan.read(path), path)  # This raises if our entry is in a file that does not parse.
            continue
        inside = _inside(scope, project)
        undo.take_back(plan, path, PURPOSE, inside)
        text = hooks.without_ours(plan.read(path), path)
        if text != plan.read(path):
            plan.write(path, text, inside=inside)
        if host.asks_approval and _any_moves_up(here, ours):
            plan.warnings.append(f"Later hooks in {path} move up, so {host.title} will ask to approve them again.")


def _any_moves_up(handlers: list[Handler], ours: list[Handler]) -> bool:
    """Return True if removing our handlers changes the position of another handler in the same file."""
    theirs = [handler for handler in handlers if handler not in ours]
    return any(own.event == other.event and own.group < other.group for other in theirs for own in ours)


def warn_of_other_projects(plan: Plan, project: Project) -> None:
    """Add a warning for each other project that still has its own hook."""
    for path in undo.paths_with(PURPOSE):
        if not os.path.isfile(path) or (path.is_relative_to(project.root) and project.root in project.ancestors):
            continue
        if not any(path.is_relative_to(host.home) for host in HOSTS.values()):
            folder = next((up.parent for up in path.parents if up.name.startswith(".")), path.parent)
            remove = shell.run("hook uninstall", project=folder, scope="project", apply=True)
            plan.warnings.append(f"{folder} still has a hook of its own, in {path.name}. {remove}")


def _inside(scope: Scope, project: Project) -> Path | None:
    """Return the folder that a write in this scope must stay inside, or None if there is no limit."""
    return project.root if scope == "project" else None
