"""The commands `visibility set`, `plan` and `restore`."""

from fnmatch import fnmatch
from pathlib import Path
from typing import Annotated, get_args

import typer

from skillstack import config
from skillstack.changes.plan import Plan
from skillstack.cli import options, output
from skillstack.cli.commands.usage import spared_note
from skillstack.cli.consent import SHORT_DIFF, Consent
from skillstack.cli.options import Apply, AsJson, Days, DryRun, OneHost, OnlyRoots, ProjectFolder, Unused, Yes
from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.index.skill import Installed, Visibility
from skillstack.project import Project
from skillstack.setup import hooks, switches, visibility
from skillstack.usage.history import History
from skillstack.usage.tally import Tally
from skillstack.usage.unused import find_unused
from skillstack.workspace.workspace import Workspace

app = typer.Typer()
commands = options.command_group(
    app, "visibility", "Change how visible skills are, or undo the changes.", "visibility plan manual-only --unused"
)

SkillName = Annotated[str, typer.Argument(help="The skill's name.", metavar="SKILL")]
State = Annotated[Visibility, typer.Argument(help="implicit, name-only, manual-only or off.", metavar="STATE")]
Manifest = Annotated[Path | None, typer.Option(hidden=True)]


@commands.command("set", epilog=options.example("visibility set pdf-tools manual-only --apply"))
def set_state(
    skill: SkillName,
    state: State,
    host: OneHost = None,
    project: ProjectFolder = None,
    manifest: Manifest = None,
    roots: OnlyRoots = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Set one skill's state in each agent's own settings."""
    consent, workspace = Consent(apply, yes, dry_run, as_json), options.preview_workspace(project)
    chosen = {}
    for name, found in workspace.copies(skill, hooks.hosts_in_use(workspace.project, host)).items():
        # Codex loads every copy of a name, so all of them must change.
        copies = [each for each in _loaded_skills(workspace, HOSTS[name]) if each.name == found.name]
        chosen[HOSTS[name]] = copies or [found]
    chosen = within(chosen, roots)
    if not any(chosen.values()):
        raise SkillstackError("no_match", f"{skill} is in none of the given roots.", "See `skillstack list -v`.")
    change(workspace, chosen, state, manifest, consent, Plan())


def within(chosen: dict[Host, list[Installed]], roots: list[Path] | None) -> dict[Host, list[Installed]]:
    """Return only the skills in the given roots, if any are given."""
    if not roots:
        return chosen
    folders = [Path(options.existing_folder(root)).resolve() for root in roots]

    def is_within(skill: Installed) -> bool:
        places = (skill.record.real_folder, Path(skill.record.path).parents[1].resolve())
        return any(place.is_relative_to(folder) for place in places for folder in folders)

    return {host: list(filter(is_within, skills)) for host, skills in chosen.items()}


@commands.command("plan", epilog=options.example('visibility plan name-only --match "azure-*" --apply'))
def plan_many(
    state: State,
    match: Annotated[
        list[str] | None, typer.Option(metavar="PATTERN", help="Only names like this, such as 'azure-*'. Repeatable.")
    ] = None,
    keep: Annotated[list[str] | None, typer.Option(metavar="SKILL", help="Leave this one alone. Repeatable.")] = None,
    unused: Unused = False,
    days: Days = None,
    host: OneHost = None,
    project: ProjectFolder = None,
    manifest: Manifest = None,
    roots: OnlyRoots = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Set the state of many skills at once. The profile's skills never become less visible."""
    consent, workspace = Consent(apply, yes, dry_run, as_json, SHORT_DIFF), options.preview_workspace(project)
    for name in keep or []:
        workspace.copies(name)  # This raises an error for an unknown name.
    spared = list(keep or [])
    if workspace.profile and state != "implicit" and not unused:  # --unused spares them itself, and says so.
        spared += workspace.profile.skills
    patterns = [pattern.lower() for pattern in match or ["*"]]
    chosen = {}
    for each in hooks.hosts_in_use(workspace.project, host):
        kept = {skill.name for skill in map(workspace.inventory(each).find, spared) if skill}
        skills = [skill for skill in _loaded_skills(workspace, each) if skill.name not in kept]
        chosen[each] = [s for s in skills if any(fnmatch(s.name.lower(), pattern) for pattern in patterns)]
    chosen = within(chosen, roots)
    plan = Plan()
    if unused and state == "implicit":
        raise typer.BadParameter("--unused lowers skills; choose name-only, manual-only or off.")
    if days and not unused:
        raise typer.BadParameter("--days only goes with --unused.")
    if unused:
        chosen = only_unused(workspace, chosen, state, days, plan)
    elif not any(chosen.values()):
        raise SkillstackError("no_match", "No skill matches.", "See `skillstack list`.")
    change(workspace, chosen, state, manifest, consent, plan)


def only_unused(
    workspace: Workspace, chosen: dict[Host, list[Installed]], state: Visibility, days: int | None, plan: Plan
) -> dict[Host, list[Installed]]:
    """Return the chosen skills that the transcripts show no use of, and that are more visible than `state`.

    The plan gets notes on how many skills were spared, and why.
    """
    order = get_args(Visibility)
    lowerable = {
        host: [skill for skill in skills if order.index(skill.visibility) < order.index(state)]
        for host, skills in chosen.items()
    }
    history = History(workspace, options.hosts_with_history(None), days)
    verdict = find_unused(Tally(history, output.transcript_progress), lowerable)
    plan.warnings += history.warnings()
    for host, skills in verdict.unused.items():
        period = history.coverage[host].amount
        plan.notes.append(f"{host.title} is judged on {period}: {output.count(len(skills), 'unused skill')}.")
    plan.notes += [spared_note(reason, sorted(names)) for reason, names in verdict.spared.items()]
    return verdict.unused


@commands.command(epilog=options.example("visibility restore --apply"))
def restore(
    manifest: Manifest = None, apply: Apply = False, yes: Yes = False, dry_run: DryRun = False, as_json: AsJson = False
) -> None:
    """Undo every recorded visibility change, and every `disable`."""
    consent, plan = Consent(apply, yes, dry_run, as_json, SHORT_DIFF), Plan()
    names = [] if manifest else switches.plan_restore(plan, Project.at())
    if names := list(dict.fromkeys(names + visibility.plan_restore(plan, _manifest_path(manifest)))):
        plan.notes.append(f"This restores {output.some(names)}.")
    consent.finish(plan)


def _loaded_skills(workspace: Workspace, host: Host) -> list[Installed]:
    return [skill for skill in workspace.inventory(host).skills if skill.loaded]


def _manifest_path(given: Path | None) -> Path:
    return Path(config.expand(given)) if given else config.visibility_manifest()


def change(
    workspace: Workspace,
    chosen: dict[Host, list[Installed]],
    state: Visibility,
    manifest: Path | None,
    consent: Consent,
    plan: Plan,
) -> None:
    """Plan the new state for the chosen skills, say what will change, and apply it if the user agrees."""
    if state != "off":
        for host, skills in chosen.items():
            switches.plan_release(plan, workspace.project, host, skills)
    outcomes = visibility.plan_states(plan, workspace.project, chosen, state, _manifest_path(manifest))
    groups: dict[tuple[str, str | None], list[str]] = {}
    for outcome in outcomes:
        if outcome["before"] != state:
            groups.setdefault((HOSTS[outcome["host"]].title, outcome["unsupported"]), []).append(outcome["skill"])
    for (title, obstacle), names in groups.items():
        if obstacle:
            plan.warnings.append(f"{title} cannot make {output.some(names)} {state}: {obstacle}.")
        else:
            plan.notes.append(f"{title}: {output.some(names)} will be {state}, in every project that loads it.")
    if outcomes and all(outcome["unsupported"] for outcome in outcomes):
        raise SkillstackError("unsupported_state", " ".join(plan.warnings), "Choose another state.")
    result = consent.settle(plan)
    if consent.as_json:
        output.print_json(result | {"skills": outcomes, "manifest": str(_manifest_path(manifest))})
    elif result["status"] == "applied":
        output.say("`skillstack visibility restore --apply` undoes it.")
