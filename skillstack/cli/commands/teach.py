"""The `profile teach` command."""

from typing import Annotated

import typer

from skillstack.changes.plan import Plan
from skillstack.checks.recall import baseline, check, starter
from skillstack.checks.recall.cases import Case
from skillstack.cli import options, output
from skillstack.cli.commands import profile_setup
from skillstack.cli.consent import Consent
from skillstack.cli.options import Apply, AsJson, DryRun, OneHost, ProjectFolder, Yes
from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.profile.lessons import storable
from skillstack.profile.model import Profile
from skillstack.setup import focus
from skillstack.setup.profile.edits import Editor
from skillstack.workspace.workspace import Workspace

EXAMPLE = options.example('profile teach "the page is slow" sql-tuning --apply')


def teach(
    prompt: Annotated[str, typer.Argument(help="A request, as you would type it.", metavar="PROMPT")],
    skill: Annotated[str, typer.Argument(help="The skill that it should reach.", metavar="SKILL")],
    unwanted: Annotated[bool, typer.Option("--not", help="It should not reach this skill.")] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Remove this lesson.")] = False,
    host: OneHost = None,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Teach which skill a prompt should or should not reach."""
    consent, workspace, plan = Consent(apply, yes, dry_run, as_json), options.preview_workspace(project), Plan()
    typed, prompt = prompt, storable(prompt)
    taught = profile_setup.draft(workspace, plan)
    editor = Editor(workspace, taught)
    if forget:
        for text in (typed, prompt):
            taught.forget(text, editor.spelling(skill))
        if taught.data == workspace.require_profile().data:
            message = f"The profile has no such lesson for {skill}."
            raise SkillstackError("unknown_lesson", message, f"Copy the prompt from `taught` in {taught.path}.")
        taught.stage(plan)
        return consent.finish(plan)
    name = editor.teach(prompt, skill, wanted=not unwanted)
    editor.note_origins([])
    taught.stage(plan)
    focus.follow(plan, workspace, taught)
    chosen = workspace.pick_host(taught, host)
    if not host:
        copies_by_host = workspace.copies(name)
        if chosen.name not in copies_by_host:
            chosen = HOSTS[next(iter(copies_by_host))]
    if unwanted:
        lesson = Case(prompt, expected=[], forbidden=[name], allows_others=True)
    else:
        lesson = Case(prompt, expected=[name], forbidden=[], allows_others=True)
    for row in check.run(workspace, chosen, taught, [lesson])["rows"]:
        if row["faults"]:
            why = next(iter(row["faults"].values()))
            raise SkillstackError("lesson_without_effect", f"The lesson would have no effect. {why}", "Fix that first.")
    broken = _broken_cases(workspace, chosen, taught)
    if plan.changes:
        plan.warnings += [f'This would break the case "{task}".' for task in broken]
        if not broken:
            plan.notes.append("No other case breaks.")
        plan.notes.append("The prompt's text goes into the profile, which is committed. Credentials are masked.")
    result = consent.settle(plan, "Teach this?")
    if as_json:
        output.print_json(result | {"broken_cases": broken})
    elif result["status"] == "applied":
        output.say("To see which other wordings the lesson covers, try them with `skillstack route`.")


def _broken_cases(workspace: Workspace, host: Host, changed: Profile) -> list[str]:
    """Return the prompts of the recall cases that pass now and would fail with the changed profile."""
    if not workspace.profile:
        return []
    known = starter.project_cases(workspace, host, workspace.profile)
    after = check.run(workspace, host, changed, known)["rows"]
    failing = [case for case, row in zip(known, after, strict=True) if not row["passed"]]
    before = check.run(workspace, host, workspace.profile, failing)["rows"]
    return list(baseline.compare(before, after)["regressions"])
