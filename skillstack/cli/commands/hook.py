"""The commands `hook install`, `hook uninstall`, `hook status` and `hook benchmark`."""

from typing import Annotated

import typer

from skillstack.changes import git_exclude
from skillstack.changes.plan import Plan
from skillstack.checks.recall import starter
from skillstack.cli import options, output
from skillstack.cli.consent import Consent
from skillstack.cli.options import Apply, AsJson, DryRun, OneHost, ProjectFolder, Yes
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import Scope
from skillstack.hosts.registry import HOSTS, named_or_all
from skillstack.project import Project
from skillstack.setup import focus, hooks, probe

app = typer.Typer()
hook = options.command_group(app, "hook", "Install, inspect and time the prompt hook.", "hook install --apply")


@hook.command(epilog=options.example("hook install --host claude --scope project --apply"))
def install(
    host: OneHost = None,
    scope: Annotated[
        Scope, typer.Option(metavar="user|project", help="For all your projects, or only this one.")
    ] = "user",
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Have your agents ask skillstack before each prompt."""
    consent, here, plan = Consent(apply, yes, dry_run, as_json), Project.at(project), Plan()
    hosts = options.chosen_hosts(host)
    hooks.require_lasting_environment()
    errors = []
    for each in list(hosts):
        try:
            # Try on a spare plan first, so that a failure leaves no partial change in the real one.
            hooks.plan_install(Plan(), each, scope, here)
        except SkillstackError as error:
            errors.append(error)
            plan.warnings.append(f"{each.title} is left out. {error.message} {error.fix}")
            hosts.remove(each)
        else:
            hooks.plan_install(plan, each, scope, here)
            focus.warn_of_new_approval(plan, each, here)
    if not hosts:
        raise errors[0]
    result = consent.settle(plan, "Install the hook?")
    is_installed = apply and result["status"] in ("applied", "unchanged")
    if is_installed:
        options.open_workspace(project)  # The first prompt should find an index.
    result["hosts"] = [hooks.HookState(each, here).to_json() for each in hosts]
    if as_json:
        output.print_json(result)
    elif is_installed:
        output.say()
        _show_status(result)
        output.say()
        output.say("`skillstack link skillstack --apply` adds a skill with which your agent can search your skills.")
    raise typer.Exit(1 if errors else 0)


@hook.command(epilog=options.example("hook uninstall --apply"))
def uninstall(
    host: OneHost = None,
    scope: Annotated[Scope | None, typer.Option(metavar="user|project", help="Only this scope, not both.")] = None,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Remove the hook. Also turn off focus wherever it needs the hook."""
    consent, here, plan = Consent(apply, yes, dry_run, as_json), Project.at(project), Plan()
    scopes: list[Scope] = [scope] if scope else ["user", "project"]
    for each in named_or_all(host):
        # Focus goes first, so that an interrupted run never leaves a model with neither its list nor the hook.
        focus.plan_off_without_hook(plan, each, scopes, here)
        hooks.plan_uninstall(plan, each, scopes, here)
    git_exclude.let_git_see(plan, here)
    if not scope:
        hooks.warn_of_other_projects(plan, here)
    consent.finish(plan)


@hook.command(epilog=options.example("hook status --host codex"))
def status(host: OneHost = None, project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Show where the hook is installed and whether it will run."""
    here = Project.at(project)
    states = [hooks.HookState(each, here).to_json() for each in hooks.hosts_in_use(here, host)]
    output.report({"hosts": states}, as_json, _show_status)


def _show_status(result: Json) -> None:
    for state in result["hosts"]:
        trust = {None: "", True: " and trusted", False: ", not trusted"}[state["trusted"]]
        summary = f"installed{trust}" if state["installed"] else "not installed"
        output.say(f"{HOSTS[state['host']].title}: {summary}", "bold green" if state["active"] else "bold yellow")
        for scope, path in dict.fromkeys((handler["scope"], handler["path"]) for handler in state["handlers"]):
            output.say(f"{scope} scope: {path}", indent=2)
        for problem in state["problems"]:
            output.say(f"{problem['message']} {problem['fix']}" if state["installed"] else problem["fix"], indent=2)


@hook.command(epilog=options.example("hook benchmark --runs 100"))
def benchmark(
    host: OneHost = None,
    project: ProjectFolder = None,
    runs: Annotated[int, typer.Option(min=1, metavar="N", help="How many prompts to time.")] = 40,
    as_json: AsJson = False,
) -> None:
    """Time the hook on your skills. Compare it with a bare start of Python."""
    workspace = options.open_workspace(project)
    chosen = workspace.pick_host(workspace.profile, host)
    skills = workspace.inventory(chosen).candidates
    step = len(skills) // 10 + 1  # This picks at most ten skills, evenly spread.
    requests = [starter.direct_request(skill) for skill in skills[::step]]
    timings = probe.benchmark(
        chosen.spec, hooks.hook_argv(chosen), workspace.project.cwd, [*requests, *starter.UNRELATED], runs
    )

    def show(result: Json) -> None:
        output.heading(
            f"{chosen.title}, {output.count(len(skills), 'skill')}, {runs} prompts, {result['hints']} hinted"
        )
        rows = [("Hook", *result["hook_ms"].values()), ("Bare Python", *result["bare_ms"].values())]
        output.table(["Milliseconds", "p50", "p95", "max"], rows)
        output.say(f"The hook takes {result['hook_ratio']} times a bare start.")

    output.report({"host": chosen.name, "usable_skills": len(skills), **timings}, as_json, show)
