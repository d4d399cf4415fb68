"""`list`."""

import typer

from skillstack.cli import options, output
from skillstack.cli.options import AsJson, IndexFile, OneHost, OnlyRoots, ProjectFolder, Verbose
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS
from skillstack.workspace.search import listing

app = typer.Typer()


@app.command("list")
def list_skills(
    host: OneHost = None,
    project: ProjectFolder = None,
    index: IndexFile = None,
    roots: OnlyRoots = None,
    verbose: Verbose = False,
    as_json: AsJson = False,
) -> None:
    """List your skills. With --host, only those that it can use here."""
    workspace = options.open_workspace(project, index, roots)

    def show(result: Json) -> None:
        show_skills(result["skills"], verbose)
        output.say(f"{output.count(len(result['skills']), 'skill')}.", "dim")

    output.report(
        {"skills": [entry.to_json() for entry in listing.entries(workspace, [HOSTS[host]] if host else None)]},
        as_json,
        show,
    )


def show_skills(skills: list[Json], verbose: bool) -> None:
    if not verbose:
        rows = [(s["name"], s["scope"], "yes" if s["in_profile"] else "", _summary(s)) for s in skills]
        return output.table(["Skill", "Scope", "Profile", "Summary"], rows) if rows else None
    for skill in skills:
        facts = [skill["scope"], *skill["hosts"], *["in the profile"] * skill["in_profile"]]
        facts += [f"score {skill['score']:.1f}"] if "score" in skill else []
        output.heading(f"{skill['name']} ({', '.join(facts)})")
        output.say(_summary(skill), indent=2)
        for line in [skill["path"], *skill["copies"], f"sha256 {skill['fingerprint']}"]:
            output.say(line, "dim", indent=2)


def _summary(skill: Json) -> str:
    text = skill["summary"] or next((issue["message"] for issue in skill["issues"]), "")
    if skill["hosts"]:
        return str(text)
    state = next(iter(skill["not_hinted"].values()), "").replace("_", " ")
    return f"({state if state or not skill['reader'] else skill['reader'] + ' only'}) {text}"
