"""The `profile` command and its subcommands."""

from dataclasses import asdict
from typing import Annotated

import typer

from skillstack.changes.plan import Plan
from skillstack.cli import options, output
from skillstack.cli.commands import profile_setup, profile_sharing, teach
from skillstack.cli.commands.profile_setup import Wishes
from skillstack.cli.consent import Consent
from skillstack.cli.options import Apply, AsJson, DryRun, OneHost, ProjectFolder, Yes
from skillstack.cli.wizard import offers
from skillstack.files import Json
from skillstack.profile import templates
from skillstack.setup import hooks
from skillstack.setup.profile import health

app = typer.Typer()
commands = typer.Typer()
app.add_typer(commands, name="profile")
commands.add_typer(profile_sharing.commands)


@commands.callback(
    invoke_without_command=True, epilog=options.example('profile --skill bug-hunt --goal "write tests" --apply')
)
def profile(
    context: typer.Context,
    project: ProjectFolder = None,
    suggest: Annotated[bool, typer.Option("--suggest", help="Propose a whole profile, with no questions.")] = False,
    name: Annotated[str | None, typer.Option(metavar="TEXT", help="The profile's name.")] = None,
    skill: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Add a skill. Repeatable.")] = None,
    route: Annotated[
        list[str] | None, typer.Option(metavar="ROUTE", help='Add "intent=primary[,helper]". Repeatable.')
    ] = None,
    reword: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help='Change a route\'s intent: "old=new". Repeatable.')
    ] = None,
    handoff: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help='When a helper joins: "[intent=]helper=words". Repeatable.')
    ] = None,
    goal: Annotated[
        list[str] | None, typer.Option(metavar="TEXT", help="Add a route to the skill that fits best. Repeatable.")
    ] = None,
    template: Annotated[
        str | None, typer.Option(metavar="NAME", help=f"A TOML file, or {', '.join(templates.bundled_names())}.")
    ] = None,
    remove: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Drop a skill. Repeatable.")] = None,
    remove_route: Annotated[
        list[str] | None, typer.Option(metavar="INTENT", help="Drop a route, and keep its skills. Repeatable.")
    ] = None,
    strict: Annotated[
        bool | None, typer.Option("--strict/--no-strict", help="Hint no skill outside the profile.", show_default=False)
    ] = None,
    update: Annotated[bool, typer.Option("--update", hidden=True)] = False,
    replace: Annotated[bool, typer.Option("--replace", help="Discard the existing profile and start again.")] = False,
    start_cases: Annotated[
        bool, typer.Option("--start-cases", help="Also create or update the generated prompts for recall-check.")
    ] = False,
    with_: Annotated[
        list[str] | None, typer.Option("--with", metavar="OFFER", help=f"Also set up: {', '.join(offers.KEYS)}.")
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="OFFER", help="Neither set this up nor advise it.")
    ] = None,
    host: OneHost = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Choose the skills that this project tries first.

    If no flag names a skill, a wizard asks you.
    """
    if context.invoked_subcommand:
        if any(context.params.values()):
            raise typer.BadParameter(f"Put the options after `{context.invoked_subcommand}`.")
        return
    if update and replace:
        raise typer.BadParameter("--update and --replace contradict each other.")
    accepted = offers.answers_from_flags(with_ or [], without or [])
    if start_cases and accepted.get(offers.CASES) is False:
        raise typer.BadParameter("--start-cases and --without cases contradict each other.")
    consent = Consent(apply, yes, dry_run, as_json)
    wishes = Wishes(
        name=name,
        skills=skill or [],
        routes=route or [],
        rewordings=reword or [],
        handoffs=handoff or [],
        removals=remove or [],
        route_removals=remove_route or [],
        goals=goal or [],
        template=template,
        strict=strict,
        replace=replace,
        start_cases=start_cases,
        suggest=suggest,
        accepted=accepted,
    )
    result = profile_setup.set_up(options.preview_workspace(project), host, wishes, consent, project)
    if as_json:
        output.print_json(result)


@commands.command(epilog=options.example("profile show"))
def show(host: OneHost = None, project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Show the profile that applies here."""
    workspace = options.open_workspace(project)
    current = workspace.require_profile()
    states = health.skill_states(workspace, current, hooks.hosts_in_use(workspace.project, host))
    if as_json:
        return output.print_json({"profile_path": str(current.path), "profile": current.data, "skills": states})
    output.heading(f"{current.name} ({current.path})")
    search = "Outside skills are hinted only on request." if current.strict else "Other skills fill the gaps."
    output.say(f"{search} Hints are muted." if current.muted else search)
    output.say()
    rows = [(s["name"], s["summary"] if s["hosts"] else _skipped(s["installed"])) for s in states]
    output.table(["Skill", "Summary"], rows)
    if current.routes:
        output.say()
        output.heading("Routes")
    for route in current.routes:
        output.say(f'"{route.intent}" -> {route.primary}', indent=2, hang=2)
        for helper in route.helpers:
            handoff = route.handoffs.get(helper)
            output.say(f"+ {helper}" + (f', on "{handoff}"' if handoff else ""), indent=4, hang=2)
    for lesson in current.lessons:
        output.say(f"Taught {lesson.skill}: {len(lesson.examples)} for, {len(lesson.not_for)} against.")
    if current.rules:
        output.say(f"Rules: {', '.join(rule.id for rule in current.rules)}. See `skillstack policy show`.")


def _skipped(is_installed: bool) -> str:
    return "(skipped; see `skillstack profile check`)" if is_installed else "(skipped: not installed on this machine)"


@commands.command("check", epilog=options.example("profile check --host codex"))
def check_profile(host: OneHost = None, project: ProjectFolder = None, as_json: AsJson = False) -> None:
    """Check the profile, its skills and their pins."""
    workspace = options.open_workspace(project)
    current = workspace.require_profile()
    hosts = hooks.hosts_in_use(workspace.project, host)
    problems = health.problems(workspace, current, hosts)
    is_ok = not any(problem["severity"] == "error" for problem in problems)

    def render(result: Json) -> None:
        for problem in health.grouped(problems):
            output.finding(problem)
        size = f"{output.count(len(current.skills), 'skill')} and {output.count(len(current.routes), 'route')}"
        if any(problem["code"] == "skill_changed" for problem in problems):
            size += ", but not all match their pins"
        elif not is_ok:
            size += ", but not all can be used here"
        output.say(f"{current.path} is valid, with {size}.")

    installs = [asdict(install) for install in health.missing_installs(workspace, current, hosts)]
    result = {"ok": is_ok, "profile_path": str(current.path), "findings": problems, "install_commands": installs}
    output.report(result, as_json, render)
    raise typer.Exit(0 if is_ok else 1)


commands.command(epilog=teach.TEACH_EXAMPLE)(teach.teach)
commands.command(epilog=teach.LESSONS_EXAMPLE)(teach.lessons)


def _add_mute_command(name: str, muted: bool, help_text: str) -> None:
    @commands.command(name, help=help_text, epilog=options.example(f"profile {name} --apply"))
    def switch(
        project: ProjectFolder = None,
        apply: Apply = False,
        yes: Yes = False,
        dry_run: DryRun = False,
        as_json: AsJson = False,
    ) -> None:
        consent, workspace, plan = Consent(apply, yes, dry_run, as_json), options.preview_workspace(project), Plan()
        changed = profile_setup.draft(workspace, plan)
        changed.set_muted(muted)
        if muted or workspace.profile:
            changed.stage(plan)
        consent.finish(plan)


_add_mute_command("mute", True, "Switch hints off in this project.")
_add_mute_command("unmute", False, "Switch hints on again.")
