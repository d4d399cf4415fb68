"""The commands `index build` and `index status`."""

import os
from collections import Counter
from pathlib import Path
from typing import Annotated

import typer

from skillstack import config
from skillstack.cli import options, output
from skillstack.cli.options import AsJson, IndexFile, ProjectFolder, Verbose
from skillstack.config import Sources
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hook import freshness
from skillstack.project import Project
from skillstack.setup import hooks
from skillstack.store import writing
from skillstack.workspace import index_file, index_status, roots, visibility_states
from skillstack.workspace.workspace import Workspace

app = typer.Typer()
index = options.command_group(app, "index", "Build the index of all skills, or see what changed.", "index status")


@index.command(epilog=options.example("index build --root ~/work/team-skills"))
def build(
    root: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Index this folder too, from now on. Repeatable.")
    ] = None,
    repo: Annotated[
        list[Path] | None, typer.Option(metavar="DIR", help="Add a pack's skills/ and agents/ folders. Repeatable.")
    ] = None,
    forget_root: Annotated[
        list[Path] | None, typer.Option(metavar="PATH", help="Forget a root, pack or manifest given earlier.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option("--output", metavar="FILE", help="Write here; with --root, index those roots alone.")
    ] = None,
    project_root: Annotated[
        Path | None, typer.Option("--project", metavar="DIR", help="Index this project's skills too.")
    ] = None,
    visibility_manifest: Annotated[Path | None, typer.Option(hidden=True)] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Report, and write nothing.")] = False,
    as_json: AsJson = False,
) -> None:
    """Build or refresh the index of every skill that your agents load."""
    project = Project.at(project_root)
    target = index_file.index_file(Path(config.expand(out))) if out else index_file.default_path()
    is_global = target == index_file.default_path()
    stored = None
    if not is_global and os.path.exists(target) and target.stat().st_size > 0:
        stored = index_file.stored_sources(target)
    standalone = not is_global and bool(root or repo or stored)
    if is_global and not dry_run:
        index_file.take_over_roots()
    if not standalone:
        sources = Sources.remembered()
    elif stored and not root and not repo:
        sources = stored
    else:
        sources = Sources()
    before = sources.to_json()
    for path in forget_root or []:
        sources.forget(config.expand(path))
    given = list(map(config.expand, root or []))
    packs = [sources.add_pack(options.existing_folder(pack)) for pack in repo or []]
    for folder in [*given, *packs]:
        roots.require_narrow(folder)
        if standalone or (os.path.isdir(folder) and not roots.is_plugin_cache(folder)):
            # A pack, or an index of given roots, serves all projects unless the user names one.
            serves_all = (standalone or folder in packs) and not project_root
            sources.roots[folder] = "" if serves_all else roots.owner_of(folder, project, bool(project_root))
    if not packs:
        _refuse_typos(list(sources.roots) if standalone else given, stored)
    if visibility_manifest:
        sources.visibility_manifest = config.expand(visibility_manifest)
        visibility_states.load(Path(sources.visibility_manifest))
    workspace = Workspace(project, sources, standalone=standalone, save=not dry_run, progress=output.progress)
    result = _summary(workspace, given) | {"status": "preview" if dry_run else "built", "output": str(target)}
    if not dry_run:
        if not standalone and sources.to_json() != before:
            sources.save()
        try:
            options.show_backups(index_file.publish(workspace, target))
        finally:  # On a full disk the index file and the cache both fail. The cache's error matters more.
            if not standalone:
                workspace.require_saved()
                writing.require_room(0)
                freshness.resume()
    output.report(result, as_json, _show_build)


def _refuse_typos(wanted: list[str], earlier: Sources | None) -> None:
    """Raise an error for a missing root, if all roots are missing or the earlier index would lose a root."""
    missing = [root for root in wanted if not os.path.isdir(root)]
    loses_one = earlier and any(os.path.isdir(root) and root not in wanted for root in earlier.roots)
    if missing and (missing == wanted or loses_one):
        message = f"{missing[0]} is not a folder, so nothing was written."
        raise SkillstackError("no_such_folder", message, "Check the path.")


def _summary(workspace: Workspace, given: list[str]) -> Json:
    """Return the counts and the facts about roots that `index build` reports."""
    wanted = dict.fromkeys([*given, *workspace.added_roots])
    owners = workspace.added_roots
    return {
        **index_status.counts(workspace.stored_skills),
        "agents_indexed": len(workspace.agents),
        "parsed": sum(part.parsed for part in workspace.parts),
        "calibrated": sum(part.calibrated for part in workspace.parts),
        "missing_roots": [root for root in wanted if not os.path.isdir(root)],
        "project_roots": {root: owners[root] for root in given if owners.get(root)},
        "hook_active": hooks.any_active(workspace.project),
    }


def _show_build(result: Json) -> None:
    verb = "Would index" if result["status"] == "preview" else "Indexed"
    agents = f" and {output.count(result['agents_indexed'], 'subagent')}" if result["agents_indexed"] else ""
    skills = output.count(result["skills_indexed"], "skill")
    output.say(f"{verb} {skills}{agents} ({result['parsed']:,} read anew) in {result['output']}", "bold")
    for root, number in Counter[str](result["roots"]).most_common(10):
        output.say(f"{number:,} in {root}", indent=2)
    if len(result["roots"]) > 10:
        output.say(f"and {output.count(len(result['roots']) - 10, 'more root')}", indent=2)
    for root, owner in result["project_roots"].items():
        output.say(f"{root} serves only {owner}. `roots` in your settings adds a folder for all projects.")
    for root in result["missing_roots"]:
        output.warn(f"{root} is not a folder, so it was skipped.")
    if not result["skills_indexed"]:
        output.say("No SKILL.md was found. If yours are somewhere else, add them with --root DIR.")
    if result["skills_with_issues"]:
        output.say(f"Found issues in {output.count(result['skills_with_issues'], 'skill')}: see `skillstack audit`.")
    if not result["hook_active"]:
        output.say("No hook is active, and the index alone changes nothing for your agent.", "yellow")
        output.say("Next: `skillstack hook install --apply`, or `skillstack hook status` if you have done that.")


@index.command("status", epilog=options.example("index status --verbose"))
def show_status(
    project: ProjectFolder = None, index_file: IndexFile = None, verbose: Verbose = False, as_json: AsJson = False
) -> None:
    """Show what changed since the last build. Also show which skills have example prompts."""
    sources = options.given_sources(index_file, None)
    workspace = Workspace(Project.at(project), sources, standalone=bool(sources), save=False)
    output.report(index_status.compare(workspace), as_json, lambda result: _show_status(result, verbose))


def _show_status(result: Json, verbose: bool) -> None:
    if result["status"] == "missing":
        output.say(f"No index yet. `skillstack index build` would index {output.count(len(result['new']), 'skill')}.")
        return
    state = "up to date" if result["status"] == "fresh" else "stale; `skillstack index build` refreshes it"
    output.heading(f"The index has {output.count(result['skills_indexed'], 'skill')} and is {state}.")
    for kind in ("new", "changed", "missing"):
        names = [path if verbose else Path(path).parent.name for path in result[kind]]
        if names:
            output.say(f"{len(names):,} {kind}: {output.some(names, len(names) if verbose else 8)}", indent=2, hang=2)
    for root in result["added_roots"]:
        output.say(f"Added root: {root}")
    corpora = result["corpora"]
    tally = ", ".join(f"{number} {name}" for name, number in corpora["statuses"].items())
    output.say(
        f"Example prompts: {corpora['covered']:,} of {result['skills_indexed']:,} skills have a corpus ({tally})."
    )
    if corpora["metrics"] and corpora["metrics"]["f1"]:
        figures = ", ".join(f"{name} {value:.2f}" for name, value in corpora["metrics"].items())
        output.say(f"Leave-one-out across skills: {figures}.", indent=2)
    for entry in corpora["skills"]:
        if verbose or entry["status"] != "ok":
            output.say(f"{entry['name']}: {entry['status']}. {entry.get('reason') or ''}", indent=2, hang=2)
    for problem in corpora["problems"]:
        output.warn(problem)
