"""`profile` with no subcommand: draft a profile from flags or the wizard, write it, and say what comes next."""

import copy
from dataclasses import dataclass, field

from skillstack.changes.plan import Plan
from skillstack.cli import options, output
from skillstack.cli.consent import Consent, confirm, has_terminal
from skillstack.cli.focus import turn_on
from skillstack.cli.recall_check import show_report
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.profile import confirmed, templates
from skillstack.profile.model import Profile
from skillstack.project import PROFILE
from skillstack.recall import cases, check, starter
from skillstack.setup import focus, hooks
from skillstack.suggest import profile_health
from skillstack.suggest.profile_edits import Editor, as_command
from skillstack.suggest.proposals import Adviser, Proposal
from skillstack.workspace.workspace import Workspace

SCOPE_NOTE = (
    "A profile installs nothing and grants nothing: it only says which skills to try first. "
    "Installing a skill in the project itself is the strongest scope control."
)


@dataclass
class Wishes:
    name: str | None = None
    skills: list[str] = field(default_factory=list)
    routes: list[str] = field(default_factory=list)
    handoffs: list[str] = field(default_factory=list)
    removals: list[str] = field(default_factory=list)
    goals: list[str] = field(default_factory=list)
    template: str | None = None
    strict: bool | None = None
    replace: bool = False
    start_cases: bool = False

    @property
    def names_skills(self) -> bool:
        return any([self.skills, self.routes, self.handoffs, self.removals, self.goals, self.template])


def draft(workspace: Workspace, plan: Plan, replace: bool = False) -> Profile:
    """A copy of the project's profile to edit, or a new one. A worktree gets its own."""
    project = workspace.project
    path = project.profile_path
    if not path or (project.main_checkout and not path.is_relative_to(project.root)):
        path = project.require_root() / PROFILE
    plan.read(path)  # From here on, someone else's edit stops the write.
    if replace or not workspace.profile:
        return Profile.new(path)
    return Profile(path, copy.deepcopy(workspace.profile.data))


def set_up(workspace: Workspace, host_name: str | None, wishes: Wishes, consent: Consent) -> Json:
    plan = Plan()
    profile = draft(workspace, plan, wishes.replace)
    host = workspace.pick_host(profile, host_name)
    existed = profile.path.exists()
    is_small_edit = existed and (consent.yes or wishes.start_cases or wishes.strict is not None or wishes.name)
    asks = not wishes.names_skills and not is_small_edit and has_terminal() and not consent.as_json
    if not asks and not wishes.names_skills and not existed:
        fix = "Run it in a terminal, or pass --skill NAME, --goal TEXT or --template NAME."
        raise SkillstackError("needs_terminal", "The wizard needs a terminal.", fix)
    inherited = [route.intent for route in profile.routes]
    suggestions = _edit(workspace, host, profile, wishes, plan)
    if asks:
        _run_wizard(workspace, host, profile)
    if not profile.skills and not existed:
        raise SkillstackError("empty_profile", "No skill was chosen, so there is no profile to write.", _FIND)
    profile.stage(plan)
    if consent.yes or consent.may_ask:
        _confirm_intents(plan, profile, wishes, inherited)
    if wishes.start_cases:
        _stage_cases(plan, profile, starter.starter_cases(profile, workspace.inventory(host)))
    focus.follow(plan, workspace, profile)
    problems = profile_health.problems(workspace, profile, hooks.hosts_in_use(workspace.project))
    plan.warnings += [f"{problem['message']} {problem['fix']}" for problem in problems if problem["severity"] != "info"]
    plan.notes.append(SCOPE_NOTE)
    result = consent.settle(plan, "Write this profile?")
    result |= {"profile_path": str(profile.path), "profile": profile.data, "suggestions": suggestions}
    if asks and result["status"] in ("preview", "declined"):
        output.say("To get these answers back without the wizard:", "dim")
        output.verbatim(f"  {as_command(profile)}", "dim")
    if result["status"] == "applied":
        result["status"] = "unchanged" if not plan.visible else "updated" if existed else "created"
    if consent.apply and result["status"] != "declined":
        result |= _follow_up(options.open_workspace(workspace.project.cwd), host, consent, asks and consent.may_ask)
    return result


_FIND = "`skillstack search WORDS` finds skills, and `skillstack doctor` says why one is missing."


def _edit(workspace: Workspace, host: Host, profile: Profile, wishes: Wishes, plan: Plan) -> list[Json]:
    editor = Editor(workspace, profile)
    proposals: list[Proposal] = []
    if wishes.name and wishes.name.strip():
        profile.data["profile_name"] = wishes.name.strip()
    for name in wishes.skills:
        editor.add(name)
    for route in wishes.routes:
        editor.add_route(route)
    if wishes.template or wishes.goals:
        adviser = Adviser(workspace, host)
        goals = [{"intent": goal.strip()} for goal in wishes.goals]
        routes = templates.load(wishes.template)["routes"] if wishes.template else []
        proposals, unmatched = adviser.for_template({"routes": [*goals, *routes]}, profile)
        plan.notes += [f'{p.skill.name} for "{p.intent}": {p.reason}.' for p in proposals]
        plan.warnings += [f'No installed skill fits "{intent}", so it has no route.' for intent in unmatched]
    for handoff in wishes.handoffs:
        editor.add_handoff(handoff)
    for name in wishes.removals:
        editor.remove(name)
    if wishes.strict is not None:
        profile.set_strict(wishes.strict)
    return [{"intent": p.intent, "skill": p.skill.name, "reason": p.reason} for p in proposals]


def _confirm_intents(plan: Plan, profile: Profile, wishes: Wishes, inherited: list[str]) -> None:
    """A run that only edits one thing vouches for no intent that came with the repository."""
    is_review = wishes == Wishes()
    typed = [*(route.partition("=")[0].strip() for route in wishes.routes), *map(str.strip, wishes.goals)]
    unread = confirmed.unconfirmed(intent for intent in inherited if profile.route_for(intent))
    if is_review and unread:
        plan.notes.append("Applying also lets your agent read these intents, which you have not confirmed before:")
        plan.notes += [f'"{intent}"' for intent in unread]
    own = set(typed) | ({route.intent for route in profile.routes} - set(() if is_review else inherited))
    confirmed.confirm(plan, sorted(own))


def _run_wizard(workspace: Workspace, host: Host, profile: Profile) -> None:
    from skillstack.cli.wizard import Wizard

    if not workspace.inventory(host).candidates:
        fix = "Install some, or add their folder with `skillstack index build --root DIR`."
        raise SkillstackError("no_skills", "Found no skills to choose from.", fix)
    Wizard(Adviser(workspace, host), profile).run()


def _stage_cases(plan: Plan, profile: Profile, started: list[cases.Case]) -> None:
    if plan.read(path := cases.cases_path(profile)) is None:
        plan.write(path, cases.to_text(started), inside=profile.folder)


def _follow_up(workspace: Workspace, host: Host, consent: Consent, asks: bool) -> Json:
    """The profile is written by now, so nothing here fails the command."""
    profile, report = workspace.require_profile(), None
    try:
        if asks and not cases.cases_path(profile).exists():
            _offer_cases(workspace, host, profile, consent)
        report = check.run(workspace, host, profile, starter.project_cases(profile, workspace.inventory(host)))
    except SkillstackError as error:
        output.say(f"The recall check did not run. {error.message} {error.fix}", "yellow", stderr=True)
    states = [hooks.HookState(each, workspace.project) for each in hooks.hosts_in_use(workspace.project)]
    unfocused = [s.host for s in states if focus.helps(workspace, s.host)]
    ready = [state.host for state in states if not state.faults() and state.host in unfocused] if asks else []
    steps = [f"{fault.message} {fault.fix}" for state in states for fault in state.faults()]
    if not cases.cases_path(profile).exists():
        steps.append("Start a file of test prompts with `skillstack profile --start-cases --apply`.")
    if workspace.project.git_root:
        steps.append(f"Commit {PROFILE.as_posix()}.")
    steps.append('Try a prompt with `skillstack route "..."`.')
    if unfocused and not ready:
        steps.append("With the hook working, `skillstack focus on --apply` shortens its list of skills.")
    if not consent.as_json:
        output.say()
        if report:
            show_report(report, brief=True)
        output.say()
        output.heading("Next")
        for step in steps:
            output.say(f"- {step}", hang=2)
    if ready and confirm("Last, focus: describe only these skills here, and list the others by name?"):
        try:
            turn_on(workspace, ready, hide=False, consent=consent)
        except SkillstackError as error:
            output.warn(f"{error.message} {error.fix}")
    return {"recall": report, "next_steps": steps}


def _offer_cases(workspace: Workspace, host: Host, profile: Profile, consent: Consent) -> None:
    from skillstack.cli.wizard import ask_paraphrases

    if confirm("Start a file of test prompts beside it?", default=True):
        plan = Plan()
        _stage_cases(
            plan, profile, [*ask_paraphrases(profile), *starter.starter_cases(profile, workspace.inventory(host))]
        )
        consent.settle(plan, "Write these test prompts?")
