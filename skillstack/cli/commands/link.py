"""The `link` command."""

from typing import Annotated

import typer

from skillstack.changes.plan import Plan
from skillstack.cli import options
from skillstack.cli.consent import Consent
from skillstack.cli.options import Apply, AsJson, DryRun, OneHost, ProjectFolder, Yes
from skillstack.errors import SkillstackError
from skillstack.hosts.registry import installed_hosts, named_or_all
from skillstack.setup import links

app = typer.Typer()


@app.command(epilog=options.example("link pdf-tools --host codex --apply"))
def link(
    skills: Annotated[
        list[str] | None,
        typer.Argument(metavar="[SKILL]...", help="The default is the profile's skills.", show_default=False),
    ] = None,
    remove: Annotated[
        bool, typer.Option("--remove", help="Remove skillstack's links. With no SKILL and no profile, remove all.")
    ] = False,
    host: OneHost = None,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Make one agent's skill available to your other agents."""
    consent, workspace, plan = Consent(apply, yes, dry_run, as_json), options.preview_workspace(project), Plan()
    if skills:
        names = skills
    elif remove and not workspace.profile:
        names = links.linked_names(plan)
    else:
        names = workspace.require_profile().skills
    if remove:
        links.plan_unlinks(plan, workspace, names, named_or_all(host))
        if not plan.changes and not plan.warnings:
            plan.notes.append("skillstack has made no such link.")
    else:
        hosts, installed = options.chosen_hosts(host), installed_hosts()
        for name in dict.fromkeys(names):
            try:
                links.plan_links(plan, workspace, name, hosts, installed)
            except SkillstackError as error:
                if skills or error.code != "unknown_skill":
                    raise
                plan.warnings.append(f"No agent has {name}. `skillstack profile check` says more.")
        if not plan.changes and not plan.warnings:
            plan.notes.append(f"Already available to {', '.join(each.title for each in hosts)}.")
    consent.finish(plan)
    has_failed = not remove and plan.warnings and not plan.visible
    raise typer.Exit(1 if has_failed else 0)
