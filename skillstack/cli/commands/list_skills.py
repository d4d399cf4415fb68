"""The `list` command."""

import typer

from skillstack.cli import options, output
from skillstack.cli.options import AsJson, IndexFile, OneHost, OnlyRoots, Pack, ProjectFolder, Verbose
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS
from skillstack.workspace.packs import Packs
from skillstack.workspace.search import listing

app = typer.Typer()


@app.command("list", epilog=options.example("list --host claude"))
def list_skills(
    pack: Pack = None,
    host: OneHost = None,
    project: ProjectFolder = None,
    index: IndexFile = None,
    roots: OnlyRoots = None,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """List your skills. With --host, list only those that this agent can use here."""
    workspace = options.open_workspace(project, index, roots)

    def show(result: Json) -> None:
        show_skills(result["skills"], verbose)
        output.say(f"{output.count(len(result['skills']), 'skill')}.", "dim")

    entries = listing.entries(workspace, [HOSTS[host]] if host else None)
    packs = Packs(workspace.project)
    if pack:
        paths = packs.paths_in(pack, workspace.records)
        entries = [entry for entry in entries if not paths.isdisjoint(entry.paths)]
    skills = [entry.to_json() | {"pack": packs.name_of(entry.record)} for entry in entries]
    output.report({"skills": skills}, as_json, show)


def show_skills(skills: list[Json], verbose: bool) -> None:
    """Print the skills as a table, or with `verbose` as one block each."""
    if not verbose:
        headings = ["Skill", "Scope", "Profile", "Summary"]
        rows = [[s["name"], s["scope"], "yes" if s["in_profile"] else "", _marked_summary(s)] for s in skills]
        if any(skill.get("pack") for skill in skills):
            headings.insert(1, "Pack")
            for row, skill in zip(rows, skills, strict=True):
                row.insert(1, skill["pack"] or "")
        if rows:
            output.table(headings, rows)
        return
    for skill in skills:
        facts = [skill["scope"], *skill["hosts"]]
        if skill.get("pack"):
            facts.append(f"from {skill['pack']}")
        if skill["in_profile"]:
            facts.append("in the profile")
        if "score" in skill:
            facts.append(f"score {skill['score']:.1f}")
        output.heading(f"{skill['name']} ({', '.join(facts)})")
        output.say(_marked_summary(skill), indent=2)
        for line in [skill["path"], *skill["copies"], f"sha256 {skill['fingerprint']}"]:
            output.say(line, "dim", indent=2)


def summary_of(skill: Json) -> str:
    """Return the skill's summary, or else its first issue."""
    if not skill["summary"] and skill["issues"]:
        return str(skill["issues"][0]["message"])
    return str(skill["summary"] or "")


def why_unusable(skill: Json) -> str:
    """Return in a few words why no agent can get a hint for the skill, or an empty string if one can."""
    if skill["hosts"]:
        return ""
    state = next(iter(skill["not_hinted"].values()), "").replace("_", " ")
    if not state and skill["reader"]:
        state = f"{skill['reader']} only"
    return state or "not loaded"


def _marked_summary(skill: Json) -> str:
    cause = why_unusable(skill)
    return f"({cause}) {summary_of(skill)}" if cause else summary_of(skill)
