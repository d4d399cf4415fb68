"""`focus on`, `off` and `status`."""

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
commands = typer.Typer(no_args_is_help=True)
app.add_typer(commands, name="focus", help="Have your agent list only this project's skills.")


@commands.command()
def on(
    host: OneHost = None,
    hide: Annotated[bool, typer.Option("--hide", help="Leave out the other skills' names too.")] = False,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Show the model the profile's skills in full, and all others by name."""
    consent = Consent(apply, yes, dry_run, as_json)
    workspace = options.preview_workspace(project)
    result = turn_on(workspace, hooks.hosts_in_use(workspace.project, host), hide, consent)
    if as_json:
        output.print_json(result)


def turn_on(workspace: Workspace, hosts: list[Host], hide: bool, consent: Consent) -> Json:
    plan = Plan()
    lists = focus.plan_on(plan, workspace, workspace.require_profile(), hosts, hide)
    for entry in lists:
        if "after" in entry:
            title = HOSTS[entry["host"]].title
            plan.notes += [f"{title} {when}: {describe(entry[key])}." for when, key in _MOMENTS]
            change = entry["after"]["characters"] / max(1, entry["before"]["characters"]) - 1
            if change < 0:
                plan.notes.append(f"That is {-change:.0%} shorter.")
            else:
                cost = f"gets {change:.0%} longer, on every request" if change >= 0.01 else "stays as long"
                plan.warnings.append(f"On {title} focus saves nothing: the list {cost}.")
    consent.diff_lines = SHORT_DIFF
    result = consent.settle(plan, "Turn focus on?")
    if result["status"] == "applied":
        options.open_workspace(workspace.project.cwd)
        if not consent.as_json:
            output.say("It counts from your agent's next session. `skillstack focus off --apply` undoes it.")
    return result | {"hosts": lists}


_MOMENTS = (("without focus", "before"), ("with focus", "after"))


def describe(listing: Json) -> str:
    parts = [f"{listing['whole']:,} descriptions whole", f"{listing['cut']:,} cut"]
    parts += [
        f"{listing[key]:,} {words}"
        for key, words in (("name_only", "by name only"), ("dropped", "left out"))
        if listing[key]
    ]
    return f"about {listing['characters']:,} characters listed; {', '.join(parts)}"


@commands.command()
def off(
    host: OneHost = None,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Bring the agent's own list back."""
    consent, here, plan = Consent(apply, yes, dry_run, as_json, SHORT_DIFF), Project.at(project), Plan()
    for each in named_or_all(host):
        focus.plan_off(plan, each, here)
    consent.finish(plan)


@commands.command()
def status(host: OneHost = None, project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Show whether focus is on here, what the model sees, and any drift."""
    workspace = options.open_workspace(project)
    used = hooks.hosts_in_use(workspace.project, host)
    hosts = [each for each in named_or_all(host) if each in used or each.focus_mode(workspace.project)]
    states, present = [focus.status(workspace, each) for each in hosts], [each.name for each in used]

    def show(result: Json) -> None:
        for state in result["hosts"]:
            output.heading(
                f"{HOSTS[state['host']].title}: focus is {'on (' + state['mode'] + ')' if state['on'] else 'off'}"
            )
            output.say(describe(state["listing"]).capitalize() + ".", indent=2)
            if not HOSTS[state["host"]].controls:
                output.say("It has no working switch for its list, so focus is not available.", indent=2)
            for drift in state["drift"]:
                output.say(f"Drift: {drift['message']} {drift['fix']}", "yellow", indent=2)

    shown = [state for state in states if state["on"] or state["drift"] or state["host"] in present]
    output.report({"hosts": shown}, as_json, show)
