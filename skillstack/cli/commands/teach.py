"""The commands `profile teach` and `profile lessons`."""

import copy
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
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS, named_or_all
from skillstack.profile import personal
from skillstack.profile.lessons import require_subject, storable
from skillstack.profile.model import Profile
from skillstack.setup import focus
from skillstack.setup.profile.edits import Editor
from skillstack.usage.history import History
from skillstack.usage.last_prompt import last_prompt
from skillstack.usage.replay import excerpt
from skillstack.workspace.workspace import Workspace

TEACH_EXAMPLE = options.example('profile teach "the page is slow" sql-tuning --apply')
LESSONS_EXAMPLE = options.example("profile lessons --forget 2 --apply")


def teach(
    prompt: Annotated[str | None, typer.Argument(help="A request, as you would type it.", metavar="[PROMPT]")] = None,
    skill: Annotated[str | None, typer.Argument(help="The skill that it should reach.", metavar="[SKILL]")] = None,
    last: Annotated[bool, typer.Option("--last", help="Use your last prompt in this project as PROMPT.")] = False,
    unwanted: Annotated[
        bool, typer.Option("--not", help="It should not reach this skill. With --last, the default is the hinted one.")
    ] = False,
    is_personal: Annotated[
        bool, typer.Option("--personal", help="For you alone, in every project. It is never committed.")
    ] = False,
    forget: Annotated[bool, typer.Option("--forget", help="Remove this lesson.")] = False,
    host: OneHost = None,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """Teach which skill a prompt should or should not reach."""
    if last and skill is not None:
        raise typer.BadParameter("--last takes the place of PROMPT, so give only SKILL.")
    if last and prompt is None and not unwanted:
        raise typer.BadParameter("Name the SKILL that your last prompt should reach, or add --not.")
    if not last and skill is None:
        raise typer.BadParameter("Give a PROMPT and a SKILL, or --last and a SKILL.")
    consent, workspace, plan = Consent(apply, yes, dry_run, as_json), options.preview_workspace(project), Plan()
    if last:
        prompt, skill, host = _from_transcript(workspace, host, prompt, plan)
    assert prompt is not None and skill is not None
    if forget:
        _forget_typed(workspace, plan, prompt, skill, is_personal)
        return consent.finish(plan)
    prompt = storable(prompt)
    stage = _stage_personal if is_personal else _stage_in_profile
    name, broken = stage(workspace, plan, prompt, skill, not unwanted, host)
    if plan.changes:
        plan.warnings += [f'This would break the case "{task}".' for task in broken]
        if workspace.profile and not broken:
            plan.notes.append("No other case breaks.")
        if is_personal:
            where = f"{personal.path()}, which only you can read. It applies in every project"
        else:
            where = "the profile, which is committed"
        plan.notes.append(f"The prompt's text goes into {where}. Credentials are masked.")
    result = consent.settle(plan, "Teach this?")
    if as_json:
        output.print_json(result | {"prompt": prompt, "skill": name, "broken_cases": broken})
    elif result["status"] == "applied":
        output.say("To see which other wordings the lesson covers, try them with `skillstack route`.")


def _from_transcript(workspace: Workspace, host: str | None, skill: str | None, plan: Plan) -> tuple[str, str, str]:
    """Return the last prompt, the given or else the hinted skill, and the host's name. Note the prompt in the plan."""
    found = last_prompt(History(workspace, named_or_all(host), here=True))
    shown = f'Your last prompt in {found.host.title}: "{excerpt(found.text, 600)}"'
    if not skill and not found.hinted:
        raise SkillstackError("no_last_hint", f"{shown} It got no hint.", "Name the skill that it should not reach.")
    plan.notes.append(shown)
    if not skill and len(found.hinted) > 1:
        plan.notes.append(f"Its hint also named {output.some(found.hinted[1:])}. Give a SKILL to teach against that.")
    return found.text, skill or found.hinted[0], found.host.name


def _stage_in_profile(
    workspace: Workspace, plan: Plan, prompt: str, skill: str, wanted: bool, host_name: str | None
) -> tuple[str, list[str]]:
    """Plan a lesson in the profile. Return the skill's name, and the prompts of the recall cases that would break."""
    changed = profile_setup.draft(workspace, plan)
    editor = Editor(workspace, changed)
    name = editor.teach(prompt, skill, wanted=wanted)
    editor.note_origins([])
    changed.stage(plan)
    focus.follow(plan, workspace, changed)
    return name, _try_out(workspace, workspace, changed, _case(prompt, name, wanted), host_name)


def _stage_personal(
    workspace: Workspace, plan: Plan, prompt: str, skill: str, wanted: bool, host_name: str | None
) -> tuple[str, list[str]]:
    """Plan a personal lesson. Return the skill's name, and the prompts of the recall cases that would break."""
    require_subject(prompt)
    name = next(iter(workspace.copies(skill).values())).name
    plan.read(personal.path())  # From here on, the plan refuses to write if someone else edits the file.
    changed = copy.copy(workspace)
    changed.personal = copy.deepcopy(workspace.personal)
    changed.personal.teach(prompt, name, wanted=wanted)
    if changed.personal != workspace.personal:
        changed.personal.stage(plan)
        plan.notes.append(f'Personal lesson: {name} is {"for" if wanted else "not for"} "{prompt}"')
    return name, _try_out(workspace, changed, workspace.profile, _case(prompt, name, wanted), host_name)


def _case(prompt: str, name: str, wanted: bool) -> Case:
    """Return the recall case that passes if the lesson works."""
    if wanted:
        return Case(prompt, expected=[name], forbidden=[], allows_others=True)
    return Case(prompt, expected=[], forbidden=[name], allows_others=True)


def _try_out(
    before: Workspace, after: Workspace, profile: Profile | None, lesson: Case, host_name: str | None
) -> list[str]:
    """Return the prompts of the recall cases that pass `before`, and would fail in `after` with this profile.

    Raise an error if the lesson would have no effect.
    """
    host = _host_with(before, profile, [*lesson.expected, *lesson.forbidden][0], host_name)
    for row in check.run(after, host, profile, [lesson])["rows"]:
        if row["faults"]:
            why = next(iter(row["faults"].values()))
            raise SkillstackError("lesson_without_effect", f"The lesson would have no effect. {why}", "Fix that first.")
    if not before.profile:
        return []
    known = starter.project_cases(before, host, before.profile)
    rows_after = check.run(after, host, profile, known)["rows"]
    failing = [case for case, row in zip(known, rows_after, strict=True) if not row["passed"]]
    rows_before = check.run(before, host, before.profile, failing)["rows"]
    return list(baseline.compare(rows_before, rows_after)["regressions"])


def _host_with(workspace: Workspace, profile: Profile | None, skill: str, host_name: str | None) -> Host:
    """Return the named host, or else the usual one if it has the skill, or else one that has it."""
    host = workspace.pick_host(profile, host_name)
    if host_name:
        return host
    copies = workspace.copies(skill)
    return host if host.name in copies else HOSTS[next(iter(copies))]


def _forget_typed(workspace: Workspace, plan: Plan, prompt: str, skill: str, is_personal: bool) -> None:
    """Plan to remove the lesson with this prompt and skill. Raise an error if there is none."""

    def is_meant(row: Json) -> bool:
        if row["personal"] != is_personal or row["prompt"] not in (prompt, storable(prompt)):
            return False
        if row["skill"] == skill:
            return True
        return any(workspace.inventory(HOSTS[h]).find(row["skill"]) is s for h, s in workspace.copies(skill).items())

    meant = list(filter(is_meant, _rows(workspace)))
    if not meant:
        message = f"{'You have' if is_personal else 'The profile has'} no such lesson for {skill}."
        raise SkillstackError("unknown_lesson", message, "`skillstack profile lessons` lists them.")
    _stage_forgetting(workspace, plan, meant)


def lessons(
    forget: Annotated[
        list[int] | None, typer.Option(metavar="N", help="Remove the lesson with this number. Repeatable.")
    ] = None,
    project: ProjectFolder = None,
    apply: Apply = False,
    yes: Yes = False,
    dry_run: DryRun = False,
    as_json: AsJson = False,
) -> None:
    """List or forget your personal lessons and the profile's."""
    consent, workspace, plan = Consent(apply, yes, dry_run, as_json), options.preview_workspace(project), Plan()
    rows = _rows(workspace)
    if not forget:
        return output.report({"lessons": rows, "personal_path": str(personal.path())}, as_json, _show)
    for number in forget:
        if not 1 <= number <= len(rows):
            message = f"There is no lesson {number}."
            raise SkillstackError("unknown_lesson", message, "`skillstack profile lessons` lists them.")
    _stage_forgetting(workspace, plan, [row for row in rows if row["number"] in forget])
    consent.finish(plan)


def _rows(workspace: Workspace) -> list[Json]:
    """Return a numbered row for each taught prompt, the personal ones first."""
    rows: list[Json] = []
    in_profile = workspace.profile.lessons if workspace.profile else []
    for is_personal, found in ((True, workspace.personal.lessons), (False, in_profile)):
        for lesson in found:
            for wanted, prompts in ((True, lesson.examples), (False, lesson.not_for)):
                common = {"personal": is_personal, "skill": lesson.skill, "wanted": wanted}
                rows += [common | {"prompt": prompt} for prompt in prompts]
    return [{"number": number, **row} for number, row in enumerate(rows, 1)]


def _summary(row: Json) -> str:
    return f'{row["skill"]} is {"for" if row["wanted"] else "not for"} "{excerpt(row["prompt"], 300)}"'


def _show(result: Json) -> None:
    for is_personal, title in ((True, f"Personal ({result['personal_path']})"), (False, "In this project's profile")):
        rows = [row for row in result["lessons"] if row["personal"] == is_personal]
        if rows:
            output.heading(title)
        for row in rows:
            output.say(f"{row['number']}. {_summary(row)}", indent=2, hang=3)
    if result["lessons"]:
        output.say("`skillstack profile lessons --forget N --apply` removes one.", "dim")
    else:
        output.say("No lesson yet. `skillstack profile teach --last SKILL` teaches your last prompt.")


def _stage_forgetting(workspace: Workspace, plan: Plan, rows: list[Json]) -> None:
    """Plan to remove the lessons in these rows."""
    plan.notes += [f"This forgets that {_summary(row)}" for row in rows]
    if own := [row for row in rows if row["personal"]]:
        for row in own:
            workspace.personal.forget(row["prompt"], row["skill"])
        workspace.personal.stage(plan)
    if shared := [row for row in rows if not row["personal"]]:
        profile = profile_setup.draft(workspace, plan)
        for row in shared:
            profile.forget(row["prompt"], row["skill"])
        profile.stage(plan)
