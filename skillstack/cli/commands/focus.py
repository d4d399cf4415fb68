"""The commands `focus on`, `focus off` and `focus status`."""

from typing import Annotated

import typer

from skillstack.changes.plan import Plan
from skillstack.cli import options, output
from skillstack.cli.consent import SHORT_DIFF, Consent
from skillstack.cli.options import Apply, AsJson, DryRun, OneHost, ProjectFolder, Yes
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS, named_or_all
from skillstack.project import Project
from skillstack.setup import focus, hooks
from skillstack.workspace.workspace import Workspace

app = typer.Typer()
commands = options.command_group(app, "focus", "Have your agent list only this project's skills.", "focus on --apply")


@commands.command(epilog=options.example("focus on --host claude --apply"))
def on(
    host: OneHost = None,
    hide: Annotated[bool, typer.Option("--hide", help="Leave out the other skills' names too.")] = False,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """List the profile's skills in full, and all others by name only."""
    consent = Consent(apply, yes, dry_run, as_json)
    workspace = options.preview_workspace(project)
    result = turn_on(workspace, hooks.hosts_in_use(workspace.project, host), hide, consent)
    if as_json:
        output.print_json(result)


def turn_on(workspace: Workspace, hosts: list[Host], hide: bool, consent: Consent) -> Json:
    """Plan focus for these agents, say how much it saves, and apply it if the user agrees."""
    plan = Plan()
    lists = focus.plan_on(plan, workspace, workspace.require_profile(), hosts, hide)
    for entry in lists:
        if "after" in entry:
            title = HOSTS[entry["host"]].title
            plan.notes.append(f"{title} without focus: {describe(entry['before'])}.")
            plan.notes.append(f"{title} with focus: {describe(entry['after'])}.")
            change = entry["after"]["characters"] / max(1, entry["before"]["characters"]) - 1
            if change < 0:
                plan.notes.append(f"That is {-change:.0%} shorter.")
            else:
                cost = f"gets {change:.0%} longer, on every request" if change >= 0.01 else "stays as long"
                advice = "" if hide else " With --hide it would leave out the other names."
                plan.warnings.append(f"On {title} focus saves nothing: the list {cost}.{advice}")
    consent.diff_lines = SHORT_DIFF
    result = consent.settle(plan, "Turn focus on?")
    if result["status"] == "applied":
        options.open_workspace(workspace.project.cwd)
        if not consent.as_json:
            output.say("It takes effect in your agent's next session. `skillstack focus off --apply` undoes it.")
    return result | {"hosts": lists}


def describe(listing: Json) -> str:
    """Return a phrase that gives the size of an agent's list of skills, and how much of it is cut."""
    parts = [f"{listing['whole']:,} descriptions whole", f"{listing['cut']:,} cut"]
    if listing["name_only"]:
        parts.append(f"{listing['name_only']:,} by name only")
    if listing["dropped"]:
        parts.append(f"{listing['dropped']:,} left out")
    return f"about {listing['characters']:,} characters listed; {', '.join(parts)}"


@commands.command(epilog=options.example("focus off --apply"))
def off(
    host: OneHost = None,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Restore the agent's own list of skills."""
    consent, here, plan = Consent(apply, yes, dry_run, as_json, SHORT_DIFF), Project.at(project), Plan()
    for each in named_or_all(host):
        focus.plan_off(plan, each, here)
    consent.finish(plan)


@commands.command(epilog=options.example("focus status --host claude"))
def status(host: OneHost = None, project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Show whether focus is on here and still up to date. Also show what the model sees."""
    workspace = options.open_workspace(project)
    used = hooks.hosts_in_use(workspace.project, host)
    hosts = [each for each in named_or_all(host) if each in used or each.focus_mode(workspace.project)]
    states = [focus.status(workspace, each) for each in hosts]
    present = [each.name for each in used]

    def show(result: Json) -> None:
        for state in result["hosts"]:
            setting = f"on ({state['mode']})" if state["on"] else "off"
            output.heading(f"{HOSTS[state['host']].title}: focus is {setting}")
            output.say(describe(state["listing"]).capitalize() + ".", indent=2)
            if not HOSTS[state["host"]].controls:
                output.say("It has no working switch for its list, so focus is not available.", indent=2)
            for drift in state["drift"]:
                output.say(f"Drift: {drift['message']} {drift['fix']}", "yellow", indent=2)

    shown = [state for state in states if state["on"] or state["drift"] or state["host"] in present]
    output.report({"hosts": shown}, as_json, show)
