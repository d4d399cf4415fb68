"""The work of `profile` with no subcommand: draft a profile, write it, and say what comes next."""

import copy
import os
from dataclasses import dataclass, field
from pathlib import Path

from skillstack.changes.plan import Plan
from skillstack.checks.recall import cases, generated
from skillstack.cli import options, output
from skillstack.cli.consent import SHORT_DIFF, Consent, has_terminal
from skillstack.cli.wizard import offers
from skillstack.cli.wizard.follow_up import follow_up
from skillstack.cli.wizard.restore import restoring_command
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.registry import HOSTS
from skillstack.profile import confirmed, templates
from skillstack.profile.model import Profile
from skillstack.project import PROFILE
from skillstack.setup import focus, hooks
from skillstack.setup.profile import health, vendoring
from skillstack.setup.profile.edits import Editor
from skillstack.setup.profile.proposals import Adviser, Proposal
from skillstack.setup.profile.whole_profile import propose
from skillstack.usage.history import History
from skillstack.usage.tally import Tally
from skillstack.workspace.workspace import Workspace

# These limits read enough transcripts to show the user's habits, and still keep the command fast.
HISTORY_DAYS, HISTORY_BYTES = 90, 100_000_000


@dataclass
class Wishes:
    """The changes to the profile that the command's flags ask for."""

    name: str | None = None
    skills: list[str] = field(default_factory=list)
    routes: list[str] = field(default_factory=list)
    rewordings: list[str] = field(default_factory=list)
    handoffs: list[str] = field(default_factory=list)
    removals: list[str] = field(default_factory=list)
    route_removals: list[str] = field(default_factory=list)
    goals: list[str] = field(default_factory=list)
    template: str | None = None
    strict: bool | None = None
    replace: bool = False
    start_cases: bool = False
    suggest: bool = False
    accepted: dict[str, bool] = field(default_factory=dict)  # The answer to each of the wizard's offers, by its key.

    @property
    def names_skills(self) -> bool:
        edits = [self.skills, self.routes, self.rewordings, self.handoffs, self.removals, self.route_removals]
        return any([*edits, self.goals, self.template, self.suggest])


def draft(workspace: Workspace, plan: Plan, replace: bool = False) -> Profile:
    """Return a copy of the project's profile to edit, or a new profile. A git worktree gets its own."""
    project = workspace.project
    path = project.profile_path
    if not path or (project.main_checkout and not path.is_relative_to(project.root)):
        path = project.require_root() / PROFILE
    plan.read(path)  # From here on, the plan refuses to write if someone else edits the file.
    if replace or not workspace.profile:
        return Profile.new(path)
    return Profile(path, copy.deepcopy(workspace.profile.data))


def set_up(
    workspace: Workspace, host_name: str | None, wishes: Wishes, consent: Consent, folder: Path | None = None
) -> Json:
    """Edit the profile by flags or with the wizard, write it if the user agrees, and return the result.

    `host_name` and `folder` are the values of --host and --project.
    """
    plan = Plan()
    profile = draft(workspace, plan, wishes.replace)
    host = workspace.pick_host(profile, host_name)
    existed = os.path.exists(profile.path)
    has_small_wish = wishes.start_cases or wishes.strict is not None or wishes.name or wishes.accepted
    is_small_edit = existed and (consent.yes or has_small_wish)
    asks = not wishes.names_skills and not is_small_edit and has_terminal() and not consent.as_json
    if not asks and not wishes.names_skills and not existed:
        fix = "Run it in a terminal, or pass --suggest, --skill NAME or --goal TEXT."
        raise SkillstackError("needs_terminal", "The wizard needs a terminal.", fix)
    change = _ProfileChange(workspace, host, wishes, consent, plan, before=copy.deepcopy(profile))
    suggestions = _edit(workspace, host, profile, wishes, plan)
    if asks:
        return _run_wizard(change, profile, {"replace": wishes.replace, "host": host_name, "project": folder})
    plan = change.plan_for(profile)
    if not wishes.start_cases and offers.CASES not in wishes.accepted:
        _update_cases(plan, change, profile)
    plan = _with_wanted_offers(plan, change, profile)
    if wishes.suggest:
        consent.diff_lines = SHORT_DIFF
    result = consent.settle(plan, "Write this profile?")
    result |= {"profile_path": str(profile.path), "profile": profile.data, "suggestions": suggestions}
    if result["status"] == "applied":
        if not plan.visible:
            result["status"] = "unchanged"
        else:
            result["status"] = "updated" if existed else "created"
    if consent.apply and result["status"] != "declined":
        result |= follow_up(options.open_workspace(workspace.project.cwd), host, consent.as_json, wishes.accepted)
    return result


@dataclass
class _ProfileChange:
    """One run of the command. `first_plan` knows the profile's file as it was when the run began."""

    workspace: Workspace
    host: Host
    wishes: Wishes
    consent: Consent
    first_plan: Plan
    before: Profile

    def plan_for(self, profile: Profile) -> Plan:
        """Return a new plan that writes the profile, with its notes and warnings."""
        workspace, wishes, plan = self.workspace, self.wishes, copy.deepcopy(self.first_plan)
        if not profile.skills and not os.path.exists(profile.path):
            fix = "`skillstack search WORDS` finds skills, and `skillstack doctor` says why one is missing."
            raise SkillstackError("empty_profile", "No skill was chosen, so there is no profile to write.", fix)
        Editor(workspace, profile).note_origins([name for name in wishes.skills if name not in wishes.removals])
        profile.stage(plan)
        if self.consent.yes or self.consent.may_ask:
            _confirm(plan, profile, wishes, [route.intent for route in self.before.routes])
        if wishes.start_cases:
            generated.stage(plan, workspace, self.host, profile)
        focus.follow(plan, workspace, profile)
        for problem in health.grouped(health.problems(workspace, profile, hooks.hosts_in_use(workspace.project))):
            if problem["severity"] != "info":
                plan.warnings.append(f"{problem['message']} {problem['fix']}")
        untraced = vendoring.without_origin(workspace, self.host, profile)
        if added := [name for name in untraced if name not in self.before.skills]:
            note = f"{vendoring.NO_ORIGIN} for {output.some(added, 3)}, so teammates get no install command."
            plan.notes.append(f"{note} `skillstack profile vendor` copies skills into the repository.")
        return plan


def _update_cases(plan: Plan, change: _ProfileChange, profile: Profile) -> None:
    """Plan to update the generated recall cases, if the project has some and its routes or skills change."""
    is_same = (profile.routes, profile.skills) == (change.before.routes, change.before.skills)
    if is_same or not os.path.exists(profile.path.with_name(cases.FILE_NAME)):
        return
    try:
        generated.stage(plan, change.workspace, change.host, profile)
    except SkillstackError as error:
        plan.warnings.append(f"The recall cases are not updated. {error.message}")


def _with_wanted_offers(plan: Plan, change: _ProfileChange, profile: Profile) -> Plan:
    """Return the plan with the offers that `--with` names."""
    wanted = [key for key, is_accepted in change.wishes.accepted.items() if is_accepted]
    if not wanted:
        return plan
    offered = [offer for offer in offers.offers(change.workspace, change.host, profile) if offer.key in wanted]
    for key in wanted:
        if key not in [offer.key for offer in offered]:
            plan.notes.append(f"--with {key} changes nothing. {offers.WHEN_NOT_OFFERED[key]}")
    return offers.with_accepted(plan, offered)[0]


def _run_wizard(change: _ProfileChange, profile: Profile, flags: Json) -> Json:
    """Ask the user, and write what they confirm. If their answers are not written, show how to get them back."""
    from skillstack.cli.wizard.dialogue import Dialogue
    from skillstack.cli.wizard.steps import Wizard

    workspace, host, consent = change.workspace, change.host, change.consent
    if not workspace.inventory(host).candidates:
        fix = "Install some, or add their folder with `skillstack index build --root DIR`."
        raise SkillstackError("no_skills", "Found no skills to choose from.", fix)
    wizard = Wizard(_adviser(workspace, host), profile)
    dialogue = Dialogue(workspace, host, wizard, change.plan_for, consent, dict(change.wishes.accepted))
    status = "declined"
    try:
        plan = dialogue.run()
        if plan is None:
            result = consent.carry_out(Plan(), "declined")
        elif not plan.changes:
            result = consent.carry_out(plan, "unchanged")
        elif consent.yes:
            result = consent.settle(plan)
        else:
            result = consent.carry_out(plan, "applied" if consent.apply else "preview")
        status = result["status"]
    finally:
        has_edits = wizard.draft.answers().data != change.before.data or wizard.draft.open_task
        if status != "applied" and wizard.has_answers and (has_edits or any(dialogue.accepted.values())):
            output.say("Your answers are not lost. This command restores them:")
            output.verbatim(restoring_command(change.before, wizard.draft, dialogue.accepted, flags), "cyan")
    if consent.apply and status != "declined":
        result |= follow_up(options.open_workspace(workspace.project.cwd), host, False, dialogue.accepted)
    return result


def _edit(workspace: Workspace, host: Host, profile: Profile, wishes: Wishes, plan: Plan) -> list[Json]:
    """Make the changes that the flags ask for, and return the skills that skillstack proposed."""
    editor = Editor(workspace, profile)
    proposals: list[Proposal] = []
    if wishes.name and wishes.name.strip():
        profile.data["profile_name"] = wishes.name.strip()
    for name in wishes.skills:
        editor.add(name)
    # A saved route goes first, so that its intent is free again. One that this command proposes can only go last.
    later_removals = []
    for intent in {intent.strip().casefold(): intent.strip() for intent in wishes.route_removals}.values():
        if profile.route_for(intent):
            editor.remove_route(intent)
        else:
            later_removals.append(intent)
    for rewording in wishes.rewordings:
        editor.reword(rewording)
    for route in wishes.routes:
        editor.add_route(route)
    if wishes.template or wishes.goals:
        adviser = Adviser(workspace, host)
        goals = [{"intent": goal.strip()} for goal in wishes.goals]
        routes = templates.load(wishes.template)["routes"] if wishes.template else []
        proposals, unmatched = adviser.for_template({"routes": [*goals, *routes]}, profile)
        plan.notes += [f'{p.skill.name} for "{p.intent}": {p.reason}.' for p in proposals]
        plan.warnings += [f'No installed skill fits "{intent}", so it has no route.' for intent in unmatched]
    if wishes.suggest:
        suggested = propose(_adviser(workspace, host), profile)
        for proposal in suggested:
            proposal.add_to(profile)
        plan.notes += [f'{p.skill.name} for "{p.intent}": {p.reason}.' for p in suggested]
        proposals += suggested
    for handoff in wishes.handoffs:
        editor.add_handoff(handoff)
    for intent in later_removals:
        editor.remove_route(intent)
    for name in wishes.removals:
        editor.remove(name)
    if wishes.strict is not None:
        profile.set_strict(wishes.strict)
    return [{"intent": p.intent, "skill": p.skill.name, "reason": p.reason} for p in proposals]


def _confirm(plan: Plan, profile: Profile, wishes: Wishes, inherited: list[str]) -> None:
    """Plan to record the intents and rules that the user confirms by applying this profile.

    Those that came with the repository are confirmed only by a review, which is a run with no editing flag.
    """
    is_review = wishes == Wishes()
    typed = [*(route.rpartition("=")[0].strip() for route in wishes.routes), *map(str.strip, wishes.goals)]
    unread = confirmed.unconfirmed(intent for intent in inherited if profile.route_for(intent))
    if is_review and unread:
        plan.notes.append("Applying also lets your agent read these intents, which you have not confirmed before:")
        plan.notes += [f'"{intent}"' for intent in unread]
    intents = {route.intent for route in profile.routes}
    rules = []
    if is_review:
        rules = [confirmed.rule_text(rule) for rule in confirmed.unconfirmed_rules(profile.rules)]
    else:
        intents -= set(inherited)
    intents.update(typed)
    if rules:
        plan.notes += ["Applying also lets these rules bring a hint to any prompt that they match:", *rules]
    confirmed.confirm(plan, [*sorted(intents), *rules])


def _adviser(workspace: Workspace, host: Host) -> Adviser:
    """Return an adviser that can also look up how often this project has loaded each skill."""

    def loads() -> dict[str, int]:
        history = History(workspace, list(HOSTS.values()), HISTORY_DAYS, here=True)
        return {name: use.loads.total() for name, use in Tally(history, newest_bytes=HISTORY_BYTES).uses.items()}

    return Adviser(workspace, host, loads)
