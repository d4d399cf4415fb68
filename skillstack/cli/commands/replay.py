"""The `replay` command."""

import os
from typing import Annotated

import typer

from skillstack.changes.plan import Plan
from skillstack.checks.recall import cases, starter
from skillstack.cli import options, output
from skillstack.cli.commands import profile_setup
from skillstack.cli.commands.usage import show_skipped
from skillstack.cli.consent import Consent
from skillstack.cli.options import AsJson, Days, OneHost, ProjectFolder
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.profile.lessons import storable
from skillstack.setup import focus
from skillstack.setup.profile.edits import Editor
from skillstack.usage.history import History
from skillstack.usage.replay import Miss, Replay
from skillstack.workspace.workspace import Workspace

app = typer.Typer()
SHOWN = 8
_SKIP, _STOP = "Skip it", "Stop here"
_CASE, _LESSON = "Make it a recall case, which tests routing", "Make it a lesson, which changes routing"


@app.command(epilog=options.example("replay --days 30"))
def replay(
    host: OneHost = None,
    days: Days = None,
    project: ProjectFolder = None,
    apply: Annotated[bool, typer.Option("--apply", help="Go through the misses, and choose which to keep.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the hints that this project's past prompts would get now."""
    consent = Consent(apply, as_json=as_json)
    if apply and not consent.may_ask:
        raise SkillstackError("needs_terminal", "Only you can choose which prompts to keep.", "Run it in a terminal.")
    workspace = options.open_workspace(project)
    replayed = Replay(History(workspace, options.hosts_with_history(host), days, here=True), output.transcript_progress)
    output.report(replayed.to_json(), as_json, lambda result: _show(replayed, result, apply))
    if apply and replayed.misses:
        _walk_through(workspace, replayed.misses, consent)


def _show(replayed: Replay, result: Json, apply: bool) -> None:
    if not replayed.prompts:
        output.say("Found no past prompt in this project.")
    else:
        prompts = output.count(replayed.prompts, "prompt")
        output.heading(f"{replayed.hinted:,} of {prompts} would get a hint ({result['hint_share']:.0%}).")
    if result["hints"]:
        rows = ((row["name"], row["hints"], row["never_loaded"]) for row in result["hints"][:SHOWN])
        output.table(["Skill", "Hints", "In conversations that never loaded it"], rows)
    if result["missed"]:
        output.say()
        output.heading("Loaded by the model, where no hint would name them")
        examples = {miss.skill: miss.prompt for miss in replayed.misses}
        rows = (
            (row["name"], row["loads"], _one_line(examples.get(row["name"], ""))) for row in result["missed"][:SHOWN]
        )
        output.table(["Skill", "Loads", "After, for example"], rows)
        if not apply:
            output.say("`skillstack replay --apply` turns those that you pick into lessons or recall cases.")
    if result["ignored"]:
        output.say()
        output.heading("Hints that the model got, and kept ignoring")
        output.table(["Skill", "Hints", "Ignored"], (tuple(row.values()) for row in result["ignored"][:SHOWN]))
    show_skipped(result["skipped"])
    for warning in result["warnings"]:
        output.warn(warning)


def _one_line(prompt: str, limit: int = 100) -> str:
    return output.shortened(" ".join(prompt.split()), limit)


def _walk_through(workspace: Workspace, misses: list[Miss], consent: Consent) -> None:
    """Ask about each miss, and write those that the user keeps as lessons or recall cases."""
    from skillstack.cli.wizard import questions

    plan = Plan()
    profile = profile_setup.draft(workspace, plan)
    new_cases = []
    editor = Editor(workspace, profile)
    output.say()
    output.warn("The text of what you keep goes into files that are committed. You can edit it first.")
    distinct_misses = {(miss.prompt, miss.skill): miss for miss in reversed(misses)}
    for miss in distinct_misses.values():
        output.say()
        output.say(f"> {_one_line(miss.prompt, 600)}", "cyan", hang=2)
        choice = questions.pick(f"The model then loaded {miss.skill}.", [_SKIP, _CASE, _LESSON, _STOP])
        if choice == _STOP:
            break
        if choice == _SKIP:
            continue
        text = questions.edit_text("The text to keep:", storable(miss.prompt))
        if text:
            try:
                if choice == _LESSON:
                    editor.teach(text, miss.skill, wanted=True)
                else:
                    new_cases.append(cases.Case(text, "paraphrase", [editor.spelling(miss.skill)]))
            except SkillstackError as error:
                output.warn(error.message)
    if not workspace.profile:
        # The file of cases belongs to a profile, so start one with the skills of these cases.
        for case in new_cases:
            editor.add(case.expected[0])
    if new_cases and not os.path.exists(cases.cases_path(profile)):
        # Once the file exists, no cases are generated any more, so write the generated ones into it too.
        new_cases += starter.starter_cases(workspace, workspace.pick_host(profile, None), profile)
    if new_cases or profile.lessons:
        editor.note_origins([])
        profile.stage(plan)
        cases.stage_more(plan, profile, new_cases)
        focus.follow(plan, workspace, profile)
    consent.settle(plan, "Write these?")
