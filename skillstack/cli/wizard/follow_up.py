"""The steps after a profile is written: check it, and offer or name whatever is still missing."""

import os
from collections.abc import Callable

from skillstack.changes.plan import Plan
from skillstack.checks.recall import cases, check, starter
from skillstack.cli import options, output
from skillstack.cli.commands.focus import turn_on
from skillstack.cli.commands.recall_check import show_report
from skillstack.cli.consent import Consent, confirm
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.hosts.registry import installed_hosts
from skillstack.project import PROFILE
from skillstack.setup import focus, hooks, links
from skillstack.workspace.workspace import Workspace

CHECKED_CASES = 100  # `recall-check` runs them all.


def follow_up(workspace: Workspace, host: Host, consent: Consent, asks: bool) -> Json:
    """Run a recall check, offer what is missing if `asks` is true, and show the next steps.

    The profile is already written, so a failure here is only a warning.
    """
    profile = workspace.require_profile()
    report = None
    try:
        found = starter.project_cases(workspace, host, profile)
        report = check.run(workspace, host, profile, found[:CHECKED_CASES], allow_missing=True)
        if not consent.as_json:
            output.say()
            if not os.path.exists(cases.cases_path(profile)):
                output.say("A first check, on requests made from the profile itself:")
            show_report(report, brief=True)
            if len(found) > CHECKED_CASES:
                output.say(
                    f"Those are the first of {len(found):,} cases; `skillstack recall-check` runs all.", indent=2
                )
    except SkillstackError as error:
        output.say(f"The recall check did not run. {error.message} {error.fix}", "yellow", stderr=True)
    if asks:
        _make_offers(workspace, host, consent)
    steps = _next_steps(workspace)
    if not consent.as_json:
        output.say()
        output.heading("Next")
        for step in steps:
            output.say(f"- {step}", hang=2)
    return {"recall": report, "next_steps": steps}


def _make_offers(workspace: Workspace, host: Host, consent: Consent) -> None:
    offers: list[Callable[[], None]] = [
        lambda: _offer_hook(workspace, consent),
        lambda: _offer_focus(workspace, consent),
        lambda: _offer_bundled_skill(workspace, consent),
        lambda: _offer_cases(workspace, host, consent),
    ]
    for offer in offers:
        try:
            offer()
        except SkillstackError as error:
            output.warn(f"{error.message} {error.fix}")


def _hook_states(workspace: Workspace) -> list[hooks.HookState]:
    return [hooks.HookState(host, workspace.project) for host in hooks.hosts_in_use(workspace.project)]


def _next_steps(workspace: Workspace) -> list[str]:
    states = _hook_states(workspace)
    steps = [f"{fault.message} {fault.fix}" for state in states for fault in state.faults()]
    if not os.path.exists(cases.cases_path(workspace.require_profile())):
        steps.append("Start a file of test prompts with `skillstack profile --start-cases --apply`.")
    if workspace.project.git_root:
        steps.append(f"Commit {PROFILE.as_posix()}.")
    steps.append('Try a prompt with `skillstack route "..."`.')
    if any(focus.helps(workspace, state.host) for state in states):
        steps.append("With the hook working, `skillstack focus on --apply` shortens your agent's list of skills.")
    return steps


def _titles(hosts: list[Host]) -> str:
    return " and ".join(host.title for host in hosts)


def _offer_hook(workspace: Workspace, consent: Consent) -> None:
    states = (hooks.HookState(host, workspace.project) for host in installed_hosts() if host.hooks)
    lacking = [s.host for s in states if any(fault.code == "hook_missing" for fault in s.faults())]
    if lacking:
        output.say()
        output.heading(f"Hints need the hook, which is not in {_titles(lacking)} yet.")
        hooks.require_lasting_environment()
        plan = Plan()
        for host in lacking:
            own = hooks.HookState(host, workspace.project).handlers
            hooks.plan_install(plan, host, own[0].scope if own else "user", workspace.project)
        consent.settle(plan, "Install the hook?")


def _offer_focus(workspace: Workspace, consent: Consent) -> None:
    ready = [
        state.host for state in _hook_states(workspace) if not state.faults() and focus.helps(workspace, state.host)
    ]
    if ready and confirm(f"Focus would shorten the list of skills in {_titles(ready)}. See how?"):
        turn_on(options.preview_workspace(workspace.project.cwd), ready, hide=False, consent=consent)


def _offer_bundled_skill(workspace: Workspace, consent: Consent) -> None:
    plan = Plan()
    links.plan_bundled(plan, workspace, installed_hosts())
    if plan.visible and confirm("Add skillstack's own skill, with which your agent can search your skills?"):
        consent.settle(plan, "Add it?")


def _offer_cases(workspace: Workspace, host: Host, consent: Consent) -> None:
    from skillstack.cli.wizard.steps import ask_paraphrases

    profile = workspace.require_profile()
    if not os.path.exists(cases.cases_path(profile)) and confirm("Start a file of test prompts beside the profile?"):
        plan = Plan()
        cases.stage_more(plan, profile, [*ask_paraphrases(profile), *starter.starter_cases(workspace, host, profile)])
        consent.settle(plan, "Write these test prompts?")
