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
from skillstack.usage.replay import Miss, Replay, excerpt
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
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show the prompts behind the counts.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show the hints that this project's past prompts would get now."""
    consent = Consent(apply, as_json=as_json)
    if apply and not consent.may_ask:
        raise SkillstackError("needs_terminal", "Only you can choose which prompts to keep.", "Run it in a terminal.")
    workspace = options.open_workspace(project)
    history = History(workspace, options.hosts_with_history(host), days, here=True)
    replayed = Replay(history, output.transcript_progress, with_prompts=verbose)
    output.report(replayed.to_json(), as_json, lambda result: _show(replayed, result, apply))
    if apply and replayed.misses:
        _walk_through(workspace, replayed.misses, consent)


def _show(replayed: Replay, result: Json, apply: bool) -> None:
    if not replayed.prompts:
        output.say("Found no past prompt in this project.")
    else:
        prompts = output.count(replayed.prompts, "prompt")
        output.heading(f"{replayed.hinted:,} of {prompts} would get a hint ({result['hint_share']:.0%}).")
    _show_rows(result["hints"], ["Skill", "Hints", "In conversations that never loaded it"])
    if result["missed"]:
        output.say()
        output.heading("Loaded by the model, where no hint would name them")
        if replayed.with_prompts:
            _show_rows(result["missed"], ["Skill", "Loads"])
        else:
            examples = {miss.skill: miss.prompt for miss in replayed.misses}
            rows = [row | {"example": excerpt(examples.get(row["name"], ""), 100)} for row in result["missed"]]
            _show_rows(rows, ["Skill", "Loads", "After, for example"])
        if not apply:
            output.say("`skillstack replay --apply` turns those that you pick into lessons or recall cases.")
    if result["ignored"]:
        output.say()
        output.heading("Hints that the model got, and kept ignoring")
        _show_rows(result["ignored"], ["Skill", "Hints", "Ignored"])
    if result["hints"] and not replayed.with_prompts:
        output.say("--verbose shows every skill, and the prompts behind the counts.", "dim")
    show_skipped(result["skipped"])
    for warning in result["warnings"]:
        output.warn(warning)


def _show_rows(rows: list[Json], columns: list[str]) -> None:
    """Print the first rows as a table. If the rows have prompts, print all rows, and then each skill's prompts."""
    if not rows:
        return
    has_prompts = "prompts" in rows[0]
    shown = rows if has_prompts else rows[:SHOWN]
    output.table(columns, (list(row.values())[: len(columns)] for row in shown))
    if not has_prompts:
        return
    for row in rows:
        output.say()
        output.heading(row["name"])
        for prompt in row["prompts"]:
            output.say(f"> {prompt['text']}{_remarks(prompt)}", indent=2, hang=2)


def _remarks(prompt: Json) -> str:
    """Return how often a prompt was typed, and whether its conversations loaded the skill, where that is of note."""
    times, never_loaded = prompt["times"], prompt.get("never_loaded", 0)
    remarks = [f"{times:,} times"] if times > 1 else []
    if never_loaded:
        remarks.append("never loaded" if never_loaded == times else f"{never_loaded:,} never loaded")
    return f" ({', '.join(remarks)})" if remarks else ""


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
        output.say(f"> {excerpt(miss.prompt, 600)}", "cyan", hang=2)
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
