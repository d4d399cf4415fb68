"""Our entries in the hosts' hook settings: whether they work, and how to add and remove them."""

import os
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

from skillstack import files
from skillstack.changes import documents, git_exclude, shell, undo
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import HOOK_MODULE, OTHERWISE, Handler, Host, Scope, is_ours
from skillstack.hosts.registry import HOSTS, installed_hosts
from skillstack.index.skill import Issue
from skillstack.project import Project

PURPOSE = "hook"
_UNTRUSTED = ("hook_untrusted", "project_untrusted")


def interpreter() -> str:
    """Under its plainest name: a host may ask for approval again whenever the command changes."""
    names = (Path(sys.executable).with_name(name) for name in ("python", "python3"))
    return str(next((path for path in names if os.path.exists(path) and path.samefile(sys.executable)), sys.executable))


def hook_argv(host: Host) -> list[str]:
    # -E and -P: neither the environment nor the working directory decides what gets imported.
    return [interpreter(), "-E", "-P", "-m", HOOK_MODULE, "--host", host.name]


def argv_of(handler: Handler) -> list[str]:
    if "args" in handler.entry:
        return [str(handler.entry.get("command")), *map(str, files.items(handler.entry["args"]))]
    try:
        return shlex.split(handler.command.partition(OTHERWISE)[0].removesuffix("; exit 0")) or [""]
    except ValueError:
        return [handler.command]


@dataclass
class HookState:
    host: Host
    project: Project

    def __post_init__(self) -> None:
        self.handlers = [handler for handler in self.host.handlers(self.project) if is_ours(handler.entry)]

    def obstacle(self, handler: Handler) -> Issue | None:
        program = argv_of(handler)[0]
        if os.path.isabs(program) and not os.path.exists(program):
            fix = f"Run `{install_command(self.host, handler.scope)}` again."
            return Issue("interpreter_missing", f"The hook runs {program}, which is gone.", fix)
        hooks = self.host.require_hooks()
        return hooks.file_fault(handler.path, files.peek_settings(handler.path)) or hooks.obstacle(
            handler, self.project
        )

    def fault(self, event: str = "") -> Issue | None:
        """Return why no handler of ours answers an event, by default a prompt."""
        if not self.host.hooks:
            return Issue("no_hooks", f"{self.host.title} has no hook that can carry a hint.", "")
        event = event or self.host.spec.prompt_event
        obstacles = [self.obstacle(handler) for handler in self.handlers if handler.event == event]
        if not obstacles:
            message = f"{self.host.title} lacks skillstack's {event + ' hook' if self.handlers else 'hook'}."
            return Issue("hook_missing", message, f"Run `{install_command(self.host)}`.")
        return obstacles[0] if all(obstacles) else None

    def faults(self) -> list[Issue]:
        """Return the first fault of each kind, over all events."""
        events = self.host.hooks.events if self.host.hooks else [""]
        return list({fault.code: fault for fault in filter(None, map(self.fault, reversed(events)))}.values())

    @property
    def doubled(self) -> Issue | None:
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

    def problems(self) -> list[Issue]:
        return [*self.faults(), *filter(None, [self.doubled])]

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
    """The named host, or those that are present, or else all."""
    return [HOSTS[name]] if name else hosts_present(project) or list(HOSTS.values())


def any_active(project: Project) -> bool:
    return any(not HookState(host, project).fault() for host in HOSTS.values())


def is_lasting_environment() -> bool:
    # uv tags every environment as a cache, so only a tag above the environment tells.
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
    hooks = host.require_hooks()
    path = hooks.file(scope, project)
    if scope == "project":
        git_exclude.keep_out_of_git(plan, project, path)
    after = hooks.with_ours(plan.read(path), path, hook_argv(host))
    undo.change(plan, path, PURPOSE, undo.without(plan, path, PURPOSE), after, _inside(scope, project))
    if fault := hooks.file_fault(path, documents.parsed(after, path) if path.suffix != ".js" else {}):
        raise SkillstackError(fault.code, fault.message, fault.fix)
    if others := sorted({str(h.path) for h in HookState(host, project).handlers if h.path != path}):
        plan.warnings.append(f"The hook is already installed in {others[0]}. With both, hints may come twice.")


def plan_uninstall(plan: Plan, host: Host, scopes: list[Scope], project: Project) -> None:
    if not (hooks := host.hooks):
        return
    everyones = host.handlers(project)
    for scope, path in hooks.sources(project):
        if scope not in scopes:
            continue
        here = [handler for handler in everyones if handler.path == path]
        ours = [handler for handler in here if is_ours(handler.entry)]
        if not ours and not os.path.exists(undo.record_path(path, PURPOSE)):
            if os.path.isfile(path) and HOOK_MODULE.encode() in files.read_bytes(path):
                documents.parsed(plan.read(path), path)  # Our entry is in a file that does not parse: say so.
            continue
        inside = _inside(scope, project)
        undo.take_back(plan, path, PURPOSE, inside)
        text = hooks.without_ours(plan.read(path), path)
        if text != plan.read(path):
            plan.write(path, text, inside=inside)
        moved = [h for h in here if h not in ours and any(o.event == h.event and o.group < h.group for o in ours)]
        if moved and host.asks_approval:
            plan.warnings.append(f"Later hooks in {path} move up, so {host.title} will ask to approve them again.")


def warn_of_other_projects(plan: Plan, project: Project) -> None:
    """Name the hooks that other projects still have."""
    for path in undo.paths_with(PURPOSE):
        if not os.path.isfile(path) or (path.is_relative_to(project.root) and project.root in project.ancestors):
            continue
        if not any(path.is_relative_to(host.home) for host in HOSTS.values()):
            folder = next((up.parent for up in path.parents if up.name.startswith(".")), path.parent)
            remove = shell.run("hook uninstall", project=folder, scope="project", apply=True)
            plan.warnings.append(f"{folder} still has a hook of its own, in {path.name}. {remove}")


def _inside(scope: Scope, project: Project) -> Path | None:
    return project.root if scope == "project" else None
