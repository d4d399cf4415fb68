"""The `doctor` command."""

from typing import Annotated

import typer

from skillstack.checks import doctor as checks
from skillstack.checks import one_skill
from skillstack.cli import options, output
from skillstack.cli.options import AsJson, OneHost, ProjectFolder
from skillstack.files import Json
from skillstack.hosts.registry import HOSTS
from skillstack.project import Project
from skillstack.setup import hooks
from skillstack.setup.profile import health

app = typer.Typer()


@app.command(epilog=options.example("doctor pdf-tools --host codex"))
def doctor(
    skill: Annotated[
        str | None,
        typer.Argument(metavar="[SKILL]", help="Say why an agent does not see this skill.", show_default=False),
    ] = None,
    host: OneHost = None,
    project: ProjectFolder = None,
    as_json: AsJson = False,
) -> None:
    """Say why hints do not arrive, or why a skill is missing."""
    if skill:
        workspace = options.open_workspace(project)
        hosts = hooks.hosts_in_use(workspace.project, host)
        findings = list(one_skill.examine(workspace, skill, hosts))
        failing = {finding.host for finding in findings if finding.severity == "error"}
        is_ok = len(failing) < len(hosts)
    else:
        findings = list(checks.examine(Project.at(project), host))
        is_ok = not any(finding.severity == "error" for finding in findings)

    def show(result: Json) -> None:
        previous = None
        for finding in health.grouped(result["findings"]):
            if skill and finding["host"] != previous:
                previous = finding["host"]
                output.heading(HOSTS[previous].title)
            output.finding(finding)

    output.report({"ok": is_ok, "findings": list(map(vars, findings))}, as_json, show)
    raise typer.Exit(0 if is_ok else 1)
