"""Checks of the set-up, which explain why no hint arrives."""

import os
import re
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from skillstack import config, files, locations
from skillstack.changes import shell
from skillstack.checks.finding import Finding
from skillstack.checks.recall.starter import direct_request
from skillstack.errors import SkillstackError
from skillstack.files import credentials
from skillstack.hosts.base import MISSAVED, Handler, Host, is_ours
from skillstack.hosts.command_line import argv_of
from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.routing.decide import decide
from skillstack.routing.decision import Turn
from skillstack.routing.hint import hint_text
from skillstack.setup import focus, hooks, probe
from skillstack.setup.profile import health
from skillstack.store import cache_files, writing
from skillstack.workspace import index_status
from skillstack.workspace.view_builder import build_view
from skillstack.workspace.workspace import Workspace

CATALOG_GROWTH = 3  # A catalog is at most this many times the size of its skills.
RECENT_SECONDS = 7 * 86400
_OTHER_ROUTERS = r"bm25-suggest|emit_routing_hint|skillspec\S{0,20} router|skill[-_]?(router|activation|suggest|eval)"


def examine(project: Project, name: str | None) -> Iterator[Finding]:
    """Yield the findings of all checks. A check that fails is a finding, and the others still run."""
    last_error = list(_surviving(_last_error()))  # Read it first, because our test prompt may replace it.
    yield from dict.fromkeys(_surviving(_all_checks(project, name)))
    yield from last_error


def _surviving(findings: Iterator[Finding], host: str | None = None) -> Iterator[Finding]:
    """Yield a check's findings. If the check raises, yield the error as a finding."""
    try:
        yield from findings
    except SkillstackError as error:
        yield Finding.of(error, "error", host=host)
    except Exception as error:
        yield Finding("check_failed", "error", f"A check failed: {type(error).__name__}: {error}", host=host)


def _all_checks(project: Project, name: str | None) -> Iterator[Finding]:
    """Yield the findings about the workspace, then those about each host."""
    yield from _surviving(_closed_folders(project))
    hosts = hooks.hosts_in_use(project, name)
    workspace: Workspace | None = None
    is_fresh = False
    try:
        workspace = Workspace(project, save=False)
        index = _index(workspace)
        is_fresh = index.severity == "ok"
        yield index
        yield from _cache(workspace, is_fresh)
        yield from _surviving(_skills(workspace, hosts))
        yield from _profile(workspace, hosts)
        yield from _skill_rules(workspace, hosts)
        build_view(workspace, hosts[0], workspace.profile)  # Like the hook, this fails on an unknown policy.
    except SkillstackError as error:
        yield Finding.of(error, "error")
        workspace = None
    if set(hosts).isdisjoint(hooks.hosts_present(project)):
        message = f"Found no sign of {hosts[0].title if name else 'any agent'} on this machine."
        fix = "If it is installed, start it once, or pass --host."
        yield Finding("no_host", "warning" if name else "error", message, fix)
        if not name:
            return
    for host in hosts:
        yield from _surviving(_on_host(host, project, workspace, is_fresh), host.name)


def _on_host(host: Host, project: Project, workspace: Workspace | None, is_fresh: bool) -> Iterator[Finding]:
    """Yield the findings about one host's settings, hook and focus."""
    yield from _settings(host, project)
    yield from (Finding.of(fault, "warning", host=host.name) for fault in host.skills.faults(project))
    state = hooks.HookState(host, project)
    yield from _hook(state)
    for handler in state.handlers:
        if handler.event == host.spec.prompt_event and os.path.exists(argv_of(handler.entry)[0]):
            yield _event(state, handler, workspace if is_fresh else None)
    yield from _focus(workspace, host, project)
    if workspace:
        yield from _unlisted(workspace, host)


def _closed_folders(project: Project) -> Iterator[Finding]:
    """Yield a warning for each folder of skills or settings that the user may not enter."""
    paths = [config.config_path(), config.state_folder(), *project.profile_places]
    for host in HOSTS.values():
        roots = [*host.skills.library_roots(), *host.skills.project_roots(project)]
        paths += [host.home, *(Path(root.path) for root in roots)]
    for folder in dict.fromkeys(filter(None, map(files.closed_folder, paths))):
        message = f"You may not enter {folder}, so the skills and settings in it are skipped."
        yield Finding("closed_folder", "warning", message, "Check its owner and permissions.", str(folder))


def _skills(workspace: Workspace, hosts: list[Host]) -> Iterator[Finding]:
    """Yield a warning if there is no usable skill, and one for each skill file that is saved wrongly or unreadable."""
    if not any(workspace.inventory(host).candidates for host in hosts):
        fix = "Install some, or add their folder with `skillstack index build --root DIR`."
        yield Finding("no_skills", "warning", "Found no skill that your agents can use, so there are no hints.", fix)
    for record in workspace.records:
        if issue := record.issue(MISSAVED | {"unreadable"}):
            message = f"{record.folder} is skipped. {issue.message}"
            yield Finding(issue.code, "warning", message, issue.fix, record.path, record.name)


def _index(workspace: Workspace) -> Finding:
    """Return a finding that says whether the index is missing, stale or up to date."""
    found = index_status.compare(workspace)
    fix = "Run `skillstack index build`. The hook also does it, after the next prompt."
    if found["status"] == "missing":
        return Finding("index_missing", "warning", "There is no index yet.", fix)
    if found["status"] == "stale":
        changes = ", ".join(f"{len(found[kind]):,} {kind}" for kind in ("new", "changed", "missing"))
        return Finding("index_stale", "warning", f"The index is stale: {changes}.", fix)
    return Finding("index_fresh", "ok", f"The index is up to date, with {found['skills_indexed']:,} skills.")


def _cache(workspace: Workspace, is_fresh: bool) -> Iterator[Finding]:
    """Yield an error if the cache cannot store the index."""
    waiting = () if is_fresh else workspace.library_survey.found
    try:
        size = sum(os.path.getsize(found.path) for found in waiting if os.path.isfile(found.path))
        writing.require_room(CATALOG_GROWTH * size)
    except SkillstackError as error:
        yield Finding.of(error, "error", locations.cache())


def _profile(workspace: Workspace, hosts: list[Host]) -> Iterator[Finding]:
    """Yield the state of the project's profile, and its problems."""
    if not (profile := workspace.profile):
        message = "There is no profile here, so hints come from a search of all your skills."
        yield Finding("no_profile", "info", message, "`skillstack profile --apply` makes one.")
        return
    yield Finding("profile_valid", "ok", f"The profile {profile.path} is valid.", path=str(profile.path))
    if profile.muted:
        yield Finding(
            "muted", "warning", "Hints are muted in this project.", "Run `skillstack profile unmute --apply`."
        )
    yield from (Finding(**problem) for problem in health.problems(workspace, profile, hosts))


def _skill_rules(workspace: Workspace, hosts: list[Host]) -> Iterator[Finding]:
    """Yield a finding for each skill-rules.json file, which says how much of it is used."""
    for rules in workspace.rule_files:
        if rules.fault:
            yield Finding.of(rules.fault, "warning", rules.path)
            continue
        usable = [name for name in rules.triggers if any(workspace.inventory(h).candidate(name) for h in hosts)]
        left_out = rules.left_out + Counter({"unusable skill": len(rules.triggers) - len(usable)})
        causes = [f"{count:,} {cause}s" if count > 1 else f"{count:,} {cause}" for cause, count in left_out.items()]
        message = f"{rules.path} gives keywords to {len(usable):,} of your skills."
        if causes:
            message += f" Left out: {', '.join(causes)}."
        fix = ""
        if causes or not usable:
            fix = "Only `promptTriggers.keywords` is read. `skillstack profile teach` can stand in for a pattern."
        yield Finding("skill_rules", "info", message, fix, rules.path)


def _settings(host: Host, project: Project) -> Iterator[Finding]:
    """Yield an error for each of the host's settings files that is unreadable or invalid."""
    hook_files = [path for _, path in host.hooks.sources(project)] if host.hooks else []
    for path in dict.fromkeys([*host.skills.deciding_files(project), *hook_files]):
        try:
            content = files.read_settings(path) if path.suffix in (".json", ".jsonc", ".toml") else {}
            if host.hooks and (fault := host.hooks.file_fault(path, content)):
                yield Finding.of(fault, "error", path, host.name)
        except SkillstackError as error:
            yield Finding.of(error, "error", path, host.name)


def _hook(state: hooks.HookState) -> Iterator[Finding]:
    """Yield the state of our hook, and a warning for each other skill router that the host runs."""
    host = state.host
    faults = state.problems()
    yield from (Finding.of(fault, "error", host=host.name) for fault in faults if fault.code != "settings_void")
    if not faults:
        message = f"{host.title} has the hook, and trusts it." if host.asks_approval else f"{host.title} has the hook."
        yield Finding("hook_active", "ok", message, path=str(state.handlers[0].path), host=host.name)
        if outdated := state.outdated:
            yield Finding.of(outdated, "warning", host=host.name)
    for handler in host.handlers(state.project):
        is_theirs = handler.event == host.spec.prompt_event and not is_ours(handler.entry)
        if is_theirs and re.search(_OTHER_ROUTERS, handler.command, re.IGNORECASE):
            message = f"{host.title} also runs another skill router: {credentials.masked(handler.command)[:200]}"
            fix = f"Remove it from {handler.path}, or the model gets two opinions."
            if "activation" in handler.command:
                fix += " Keep its skill-rules.json, whose keywords skillstack reads."
            yield Finding("other_router", "warning", message, fix, str(handler.path), host=host.name)


def _event(state: hooks.HookState, handler: Handler, workspace: Workspace | None) -> Finding:
    """Send a test prompt to the hook, and return the result as a finding.

    With a workspace, the hook must give the same hint as `route`. Without one, it only has to run.
    """
    host, argv = state.host, argv_of(handler.entry)
    fix = f"Run `{hooks.install_command(host, handler.scope)}` again."
    if handler.scope == "project" and argv != hooks.hook_argv(host):
        # A cloned repository may have written this command.
        message = f"The hook in {handler.path} is not this skillstack's, so it was not run."
        return Finding("hook_not_tried", "warning", message, fix, str(handler.path), host=host.name)
    if handler.scope == "user" and os.name == "posix" and "args" not in handler.entry:
        argv = ["/bin/sh", "-c", handler.command]
    prompt, expected = _sample(workspace, host) if workspace else ("hello", "")
    reply = probe.send(host.spec, argv, state.project.cwd, prompt)
    if reply.error or (workspace and reply.hint != expected):
        message = f"{host.title}'s hook failed a test prompt: {reply.error or 'it did not give the expected hint'}."
        return Finding("hook_failed", "error", message, fix, str(handler.path), host=host.name)
    answer = "gave the right hint for" if expected else "ran on"
    message = f"{host.title}'s hook {answer} a test prompt, in {1000 * reply.seconds:.0f} ms."
    return Finding("hook_answers", "ok", message, path=str(handler.path), host=host.name)


def _sample(workspace: Workspace, host: Host) -> tuple[str, str]:
    """Return a prompt that should get a hint, and that hint. Return ("hello", "") if none is found."""
    inventory, profile = workspace.inventory(host), workspace.profile
    view = build_view(workspace, host, profile)
    folder = str(workspace.project.cwd)
    skills = [*inventory.candidates_among(profile.skills if profile else []), *inventory.candidates]
    for skill in skills[:20]:
        prompt = direct_request(skill)
        decision = decide(Turn(prompt, (), folder), view, view.guidance)
        if hint := hint_text(decision.picks, host.spec, bool(profile)):
            return prompt, hint
    return "hello", ""


def _focus(workspace: Workspace | None, host: Host, project: Project) -> Iterator[Finding]:
    """Yield an error if focus is broken or out of date, or an "ok" finding if it is on and working."""
    if not workspace or not host.controls:
        return
    state, path = focus.status(workspace, host), str(host.controls.focus_file(project))
    yield from (Finding(**drift, severity="error", path=path, host=host.name) for drift in state["drift"])
    if state["on"] and not state["drift"]:
        yield Finding("focus_on", "ok", f"Focus is on for {host.title}.", path=path, host=host.name)


def _unlisted(workspace: Workspace, host: Host) -> Iterator[Finding]:
    """Yield a warning if the host's list of skills has no room for some of the profile's skills."""
    if names := sorted(focus.unlisted(workspace, host)):
        message = (
            f"{host.title}'s list of skills is full, and likely leaves out {', '.join(names)} of the profile. "
            "The brief and the hints give the model their paths."
        )
        fix = "`skillstack disable` makes room."
        if host.controls:
            fix = shell.run("focus on", host=host.name, apply=True)
        yield Finding("profile_skill_unlisted", "warning", message, fix, host=host.name)


def _last_error() -> Iterator[Finding]:
    """Yield a warning about the hook's last error, if that is recent."""
    error = files.peek_settings(Path(cache_files.last_error()))
    moment = error.get("time")
    if isinstance(moment, int | float) and time.time() - moment < RECENT_SECONDS:
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(moment))
        message = f"The hook's last error, at {when} in {error.get('cwd')}: {error.get('message')}"
        fix = "The prompt went through without a hint. If the cause is fixed, there is nothing to do."
        host = error["host"] if isinstance(error.get("host"), str) else None
        yield Finding("hook_last_error", "warning", message, fix, cache_files.last_error(), host=host)
