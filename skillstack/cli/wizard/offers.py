"""What the wizard can set up together with the profile."""

import copy
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from skillstack.changes.plan import Plan
from skillstack.checks.recall import cases, generated
from skillstack.cli import output
from skillstack.errors import SkillstackError
from skillstack.hosts.base import Host
from skillstack.hosts.registry import installed_hosts
from skillstack.language.typos import unknown
from skillstack.profile.digests import describe
from skillstack.profile.model import Profile
from skillstack.setup import focus, hooks, links
from skillstack.setup.profile import vendoring
from skillstack.workspace.workspace import Workspace

HOOK, FOCUS, OWN_SKILL, CASES, VENDOR = "hook", "focus", "own-skill", "cases", "vendor"
WHEN_NOT_OFFERED = {
    HOOK: "Every agent on this machine has the hook.",
    CASES: "The generated test prompts are up to date.",
    FOCUS: "It needs a working hook and a list that gets shorter; `skillstack focus on` says more.",
    OWN_SKILL: "Every agent on this machine has the skill.",
    VENDOR: "It copies only skills with no known origin, and only into a git repository.",
}
KEYS = tuple(WHEN_NOT_OFFERED)


@dataclass
class Offer:
    """One thing that the user can accept or decline. `stage` adds its changes to a plan."""

    key: str
    title: str
    details: str
    stage: Callable[[Plan], object]
    is_default: bool = False


def offers(workspace: Workspace, host: Host, profile: Profile) -> list[Offer]:
    """Return the offers for what is still missing or out of date."""
    found = [
        _hook(workspace),
        _cases(workspace, host, profile),
        _focus(workspace, profile),
        _own_skill(workspace),
        _vendor(workspace, host, profile),
    ]
    return [offer for offer in found if offer and _has_effect(offer)]


def with_accepted(plan: Plan, accepted: list[Offer]) -> tuple[Plan, dict[Path, str]]:
    """Return a copy of the plan with these offers, and for each file that they add to it the offer's title."""
    whole = copy.deepcopy(plan)
    titles: dict[Path, str] = {}
    for offer in accepted:
        attempt = copy.deepcopy(whole)  # An offer that fails halfway must leave nothing in the plan.
        try:
            offer.stage(attempt)
        except SkillstackError as error:
            whole.warnings.append(f'"{offer.title}" is left out. {error.message} {error.fix}')
            continue
        earlier = {change.path for change in whole.visible}
        titles |= {change.path: offer.title for change in attempt.visible if change.path not in earlier}
        whole = attempt
    return whole, titles


def answers_from_flags(wanted: list[str], unwanted: list[str]) -> dict[str, bool]:
    """Return the answer to each offer that `--with` or `--without` names. A value may name several, with commas."""
    answers: dict[str, bool] = {}
    for values, is_wanted in ((wanted, True), (unwanted, False)):
        for name in ",".join(values).replace(",", " ").split():
            key = name.lower()
            if key not in KEYS:
                raise unknown("offer", name, KEYS, f"Choose from {', '.join(KEYS)}.")
            if answers.setdefault(key, is_wanted) != is_wanted:
                raise SkillstackError("invalid_offer", f"--with and --without both name {key}.", "Remove one.")
    return answers


def _has_effect(offer: Offer) -> bool:
    plan = Plan()
    try:
        offer.stage(plan)
    except SkillstackError:
        return True  # If the user accepts it, the confirmation says why it cannot be done.
    return bool(plan.visible)


def _titles(hosts: list[Host]) -> str:
    return output.some([host.title for host in hosts], len(hosts))


def _hook(workspace: Workspace) -> Offer:
    states = [hooks.HookState(host, workspace.project) for host in installed_hosts() if host.hooks]
    lacking = [state for state in states if any(fault.code == "hook_missing" for fault in state.faults())]

    def stage(plan: Plan) -> None:
        for state in lacking:
            hooks.require_lasting_environment()
            scope = state.handlers[0].scope if state.handlers else "user"
            hooks.plan_install(plan, state.host, scope, workspace.project)

    agents = _titles([state.host for state in lacking])
    details = f"Hints need it. It runs before each prompt, and tells your agent ({agents}) which skill fits."
    return Offer(HOOK, "Install the hook", details, stage, is_default=True)


def _cases(workspace: Workspace, host: Host, profile: Profile) -> Offer:
    def stage(plan: Plan) -> None:
        generated.stage(plan, workspace, host, profile)

    if os.path.exists(profile.path.with_name(cases.FILE_NAME)):
        details = "The test prompts that skillstack generated follow the routes. Those that a person wrote stay."
        return Offer(CASES, "Update the generated test prompts", details, stage, is_default=True)
    details = "`skillstack recall-check` tests that they reach the right skills. Add your own to the file."
    return Offer(CASES, "Start a file of test prompts", details, stage)


def _focus(workspace: Workspace, profile: Profile) -> Offer | None:
    ready = [
        host
        for host in hooks.hosts_in_use(workspace.project)
        if not hooks.HookState(host, workspace.project).faults() and focus.helps(workspace, host, profile)
    ]
    if not ready:
        return None
    details = (
        f"In this project, the list of skills in {_titles(ready)} gets shorter: only the profile's skills keep "
        "their descriptions. `skillstack focus off --apply` undoes it."
    )
    return Offer(FOCUS, "Turn focus on", details, lambda plan: focus.plan_on(plan, workspace, profile, ready, False))


def _own_skill(workspace: Workspace) -> Offer:
    details = "With it, your agent can search your skills and propose profiles."
    hosts = installed_hosts()
    return Offer(
        OWN_SKILL, "Add skillstack's own skill", details, lambda plan: links.plan_bundled(plan, workspace, hosts)
    )


def _vendor(workspace: Workspace, host: Host, profile: Profile) -> Offer | None:
    names = vendoring.without_origin(workspace, host, profile)
    if not names or not workspace.project.git_root:
        return None

    def stage(plan: Plan) -> None:
        plan.notes = [note for note in plan.notes if not note.startswith(vendoring.NO_ORIGIN)]
        for outcome in vendoring.Vendor(plan, workspace, copy.deepcopy(profile), [host]).plan_skills(names):
            if outcome.left_out:
                plan.notes.append(f"Left out of {outcome.name}: {describe(outcome.left_out)}.")
        plan.notes.append(f"Copies: {output.some(names, 3)}. `skillstack show SKILL` says what one can do.")

    details = (
        f"Teammates cannot install {output.some(names, 3)}, as no source is known. "
        "With copies in the repository, a clone has them on every agent."
    )
    return Offer(VENDOR, "Copy skills into the repository", details, stage)
