"""The commands that prepare a profile for a team: `profile vendor` and `profile pin`."""

from dataclasses import asdict
from typing import Annotated

import typer

from skillstack.changes import shell
from skillstack.changes.plan import Plan
from skillstack.cli import abilities, options, output
from skillstack.cli.commands import profile_setup
from skillstack.cli.consent import SHORT_DIFF, Consent
from skillstack.cli.options import Apply, AsJson, DryRun, OneHost, ProjectFolder, Yes
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.index.abilities import reading
from skillstack.profile.digests import describe
from skillstack.profile.model import Profile
from skillstack.project import Project
from skillstack.setup import hooks
from skillstack.setup.profile import pinning, vendoring
from skillstack.setup.profile.edits import Editor
from skillstack.setup.profile.pinning import Outcome
from skillstack.workspace.workspace import Workspace

DIGEST_LINES = 8  # A long list of digests would push what matters off the screen.

commands = typer.Typer()
Names = Annotated[list[str] | None, typer.Argument(help="Only these of the profile's skills.", metavar="[SKILL]...")]


@commands.command(epilog=options.example("profile vendor --apply"))
def vendor(
    names: Names = None,
    host: OneHost = None,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Copy the profile's skills into the repository, for every agent.

    Run it again to update the copies. One that was edited in the repository stays. One that matches its pin
    is updated only if you name it.
    """
    consent, workspace, plan = Consent(apply, yes, dry_run, as_json), options.preview_workspace(project), Plan()
    consent.diff_lines = SHORT_DIFF
    profile, chosen = _draft(workspace, plan, names)
    hosts = hooks.hosts_in_use(workspace.project, host)
    planner = vendoring.Vendor(plan, workspace, profile, hosts, replace_pinned=bool(names))
    skills = _report(planner.plan_skills(chosen), "Left out", as_json)
    result = consent.settle(plan, "Copy these skills?")
    if result["status"] == "applied":
        result["next_steps"] = _steps_to_commit(workspace.project, plan)
        if not as_json:
            for step in result["next_steps"]:
                output.say(step)
    _end(result, skills, as_json)


@commands.command(epilog=options.example("profile pin --apply"))
def pin(
    names: Names = None,
    remove: Annotated[bool, typer.Option("--remove", help="Remove the pins instead.")] = False,
    host: OneHost = None,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Record the skills' files, so that a change is noticed.

    Run it again to see what changed, and to accept that.
    """
    consent, workspace, plan = Consent(apply, yes, dry_run, as_json), options.preview_workspace(project), Plan()
    consent.diff_lines = DIGEST_LINES
    profile, chosen = _draft(workspace, plan, names)
    if remove:
        for name in chosen if names else profile.pinned_names:
            profile.set_pin(name, None)
        profile.stage(plan)
        return consent.finish(plan)
    outcomes = pinning.plan_pins(plan, workspace, profile, chosen, hooks.hosts_in_use(workspace.project, host))
    skills = _report(outcomes, "Not pinned", as_json)
    _end(consent.settle(plan, "Pin these skills as they are now?"), skills, as_json)


def _draft(workspace: Workspace, plan: Plan, names: list[str] | None) -> tuple[Profile, list[str]]:
    """Return a copy of the profile to edit, and its spellings of the named skills, or else all its skills."""
    workspace.require_profile()
    profile = profile_setup.draft(workspace, plan)
    chosen = list(dict.fromkeys(map(Editor(workspace, profile).spelling, names or profile.skills)))
    for name in chosen:
        if name not in profile.skills:
            fix = shell.run("profile", skill=name, apply=True)
            raise SkillstackError("not_in_profile", f"{name} is not in the profile.", fix)
    return profile, chosen


def _report(outcomes: list[Outcome], left_out_title: str, as_json: bool) -> list[Json]:
    """Return the outcomes as JSON data. Without `as_json`, also print each skill that is new or has changed."""
    rows = []
    for outcome in outcomes:
        record = outcome.record
        row: Json = {"name": outcome.name, "state": outcome.state, "path": record.path if record else None}
        row |= {"files": outcome.changes, "left_out": outcome.left_out, "facts": None}
        rows.append(row)
        if not record or outcome.state not in ("new", "changed"):
            continue
        row["facts"] = [asdict(fact) for fact in reading.of_skill(record).facts]
        if as_json:
            continue
        summary = output.count(len(outcome.changes), "file") if outcome.state == "new" else "changed"
        output.heading(f"{outcome.name}: {summary}, in {record.real_folder}")
        if outcome.state == "changed":
            output.say(describe(outcome.changes, len(outcome.changes)), indent=2, hang=2)
        if outcome.left_out:
            output.say(f"{left_out_title}: {describe(outcome.left_out, len(outcome.left_out))}", indent=2, hang=2)
        abilities.show(row["facts"], indent=2)
        output.say()
    return rows


def _steps_to_commit(project: Project, plan: Plan) -> list[str]:
    """Return what the user must do so that a clone gets the files that were just written."""
    if not project.git_root:
        return []
    written = [change.path for change in plan.visible if change.after is not None]
    steps = ["Commit these files."]
    if ignored := project.ignored(written):
        command = shell.line(["git", "-C", project.git_root, "add", "--force", "--", *ignored])
        steps.append(f"Git ignores some, so a clone would lack them. If they hold nothing private, run `{command}`.")
    return steps


def _end(result: Json, skills: list[Json], as_json: bool) -> None:
    """Print the result if JSON was asked for. Exit with 1 if a skill was refused."""
    if as_json:
        output.print_json(result | {"skills": skills})
    if any(skill["state"] == "refused" for skill in skills):
        raise typer.Exit(1)
