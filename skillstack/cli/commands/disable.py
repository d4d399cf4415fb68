"""The commands `disable` and `enable`."""

from pathlib import Path
from typing import Annotated

import typer

from skillstack import config
from skillstack.changes.plan import Plan
from skillstack.cli import options, output
from skillstack.cli.commands import visibility
from skillstack.cli.commands.visibility import Manifest
from skillstack.cli.consent import SHORT_DIFF, Consent
from skillstack.cli.options import Apply, AsJson, Days, DryRun, OneHost, OnlyRoots, Pack, ProjectFolder, Unused, Yes
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS
from skillstack.index.skill import Visibility
from skillstack.setup import hooks, switches
from skillstack.setup.switches import Chosen
from skillstack.workspace import disabled, selection
from skillstack.workspace.packs import Packs
from skillstack.workspace.workspace import Workspace

app = typer.Typer()
UNUSED = "unused"

Skills = Annotated[
    list[str] | None,
    typer.Argument(help="Names, patterns such as 'azure-*', or the path of one copy.", metavar="SKILL"),
]
Here = Annotated[bool, typer.Option("--here", help="In this project only.")]


@app.command(epilog=options.example("disable pdf-tools 'docker-*' --here --apply"))
def disable(
    skills: Skills = None,
    pack: Pack = None,
    unused: Unused = False,
    days: Days = None,
    here: Here = False,
    host: OneHost = None,
    project: ProjectFolder = None,
    manifest: Manifest = None,
    roots: OnlyRoots = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Switch skills off without removing them. Your agents stop listing them, and their hints stop."""
    consent, plan = Consent(apply, yes, dry_run, as_json, SHORT_DIFF), Plan()
    if days and not unused:
        raise typer.BadParameter("--days only goes with --unused.")
    workspace = options.preview_workspace(project)
    chosen = _choose(workspace, skills, pack, unused, here, host, roots)
    if unused:
        chosen = visibility.only_unused(workspace, chosen, "off", days, plan)
    else:
        plan.warnings += [f"{user} uses {output.some(names)}." for user, names in _needed_by(workspace, chosen).items()]
    if manifest:
        _change_with_manifest(workspace, chosen, "off", here, manifest, consent, plan)
    else:
        outcomes = switches.plan_off(plan, workspace, chosen, here, UNUSED if unused else "")
        _finish(plan, outcomes, "off", here, consent)


@app.command(epilog=options.example("enable pdf-tools --apply"))
def enable(
    skills: Skills = None,
    pack: Pack = None,
    unused: Annotated[bool, typer.Option("--unused", help="Only skills that `disable --unused` switched off.")] = False,
    here: Here = False,
    host: OneHost = None,
    project: ProjectFolder = None,
    manifest: Manifest = None,
    roots: OnlyRoots = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Switch skills on again."""
    consent, plan = Consent(apply, yes, dry_run, as_json, SHORT_DIFF), Plan()
    workspace = options.preview_workspace(project)
    # The pack and the root of an uninstalled skill are unknown, and a manifest needs its file.
    with_uninstalled = not (pack or roots or manifest)
    chosen = _choose(workspace, skills, pack, unused, here, host, roots, with_uninstalled)
    if unused:
        idle = {(entry.host, entry.name) for entry in disabled.load() if entry.reason == UNUSED}
        chosen = {each: [s for s in found if (each.name, s.name) in idle] for each, found in chosen.items()}
    if manifest:
        _change_with_manifest(workspace, chosen, "implicit", here, manifest, consent, plan)
        return
    # A pattern or a pack must not make a skill automatic that its author made manual-only.
    named = {id(workspace.inventory(each).find(word)) for each in chosen for word in skills or []}
    for each, found in chosen.items():
        is_off = {skill.name for skill in found if skill.blocker and skill.blocker.code == "disabled"}
        chosen[each] = [skill for skill in found if skill.name in is_off or id(skill) in named]
    _finish(plan, switches.plan_on(plan, workspace, chosen, here), "implicit", here, consent)


def _choose(
    workspace: Workspace,
    words: list[str] | None,
    pack: str | None,
    unused: bool,
    here: bool,
    host: str | None,
    roots: list[Path] | None,
    with_uninstalled: bool = False,
) -> Chosen:
    """Return each host's skills that the arguments name, narrowed by --pack and --root."""
    if not (words or pack or unused):
        raise typer.BadParameter("Name a skill, or pass --pack or --unused.")
    if here:
        workspace.project.require_root()
    chosen = selection.select(workspace, hooks.hosts_in_use(workspace.project, host), words or [], with_uninstalled)
    if pack:
        paths = Packs(workspace.project).paths_in(pack, workspace.records)
        chosen = {each: [skill for skill in found if skill.record.path in paths] for each, found in chosen.items()}
    chosen = visibility.within(chosen, roots)
    if not any(chosen.values()):
        raise SkillstackError("no_match", "No skill matches.", "See `skillstack list -v`.")
    return chosen


def _needed_by(workspace: Workspace, chosen: Chosen) -> dict[str, list[str]]:
    """Return the profile and each subagent that uses some of the chosen skills, with the names of those skills."""
    users = {f"The subagent {agent.name}": agent.skills for agent in workspace.agents}
    if workspace.profile:
        users["This project's profile"] = workspace.profile.skills
    needed: dict[str, set[str]] = {}
    for host, skills in chosen.items():
        inventory, chosen_ids = workspace.inventory(host), set(map(id, skills))
        for user, names in users.items():
            for skill in map(inventory.find, names):
                if skill and id(skill) in chosen_ids:
                    needed.setdefault(user, set()).add(skill.name)
    return {user: sorted(names) for user, names in needed.items()}


def _change_with_manifest(
    workspace: Workspace, chosen: Chosen, state: Visibility, here: bool, manifest: Path, consent: Consent, plan: Plan
) -> None:
    """Make the change as `visibility set` does, for a script that keeps its own skillspec manifest."""
    if here:
        raise typer.BadParameter("--here does not go with --manifest.")
    loaded = {host: [skill for skill in skills if skill.loaded] for host, skills in chosen.items()}
    visibility.change(workspace, loaded, state, manifest, consent, plan)


def _finish(plan: Plan, outcomes: list[Json], state: Visibility, here: bool, consent: Consent) -> None:
    """Say what will change on which agents, and apply the plan if the user agrees."""
    names: dict[tuple[str, str | None, bool], dict[str, None]] = {}
    for outcome in outcomes:
        if outcome["before"] != state:
            is_local = outcome.get("here", here)
            names.setdefault((outcome["host"], outcome["unsupported"], is_local), {})[outcome["skill"]] = None
    titles: dict[tuple[str, str | None, bool], list[str]] = {}
    for (host, obstacle, is_local), skills in names.items():
        titles.setdefault((output.some(list(skills)), obstacle, is_local), []).append(HOSTS[host].title)
    for (listed, obstacle, is_local), hosts in titles.items():
        where = " in this project" if is_local else ""
        agents = ", ".join(hosts)
        if not obstacle:
            plan.notes.append(f"{agents}: {listed} will be {'off' if state == 'off' else 'on'}{where}.")
        elif state == "off":
            plan.warnings.append(f"{agents}: hints for {listed} stop{where}, but the agent's list stays: {obstacle}.")
        else:
            plan.warnings.append(f"{agents}: cannot switch on {listed}: {obstacle}.")
    if state != "off" and outcomes and not plan.changes and all(outcome["unsupported"] for outcome in outcomes):
        raise SkillstackError("unsupported_state", " ".join(plan.warnings), "`skillstack show SKILL` says why.")
    result = consent.settle(plan)
    if consent.as_json:
        output.print_json(result | {"skills": outcomes, "manifest": str(config.visibility_manifest())})
    elif result["status"] == "applied" and state == "off":
        output.say("`skillstack enable` with the same arguments undoes it.")
