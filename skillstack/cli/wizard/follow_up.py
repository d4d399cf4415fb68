"""The steps after a profile is written: check it, and name whatever is still missing."""

import os
from dataclasses import replace

from skillstack.changes import shell
from skillstack.checks.recall import cases, check, starter
from skillstack.cli import output
from skillstack.cli.commands.recall_check import show_report
from skillstack.cli.wizard.offers import CASES, FOCUS, HOOK, VENDOR
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.project import PROFILE
from skillstack.setup import focus, hooks
from skillstack.workspace.workspace import Workspace

CHECKED_CASES = 100  # `recall-check` runs them all.


def follow_up(workspace: Workspace, host: Host, as_json: bool, accepted: dict[str, bool]) -> Json:
    """Run a recall check, and show the next steps except for the offers that were declined.

    The profile is already written, so a failure here is only a warning.
    """
    profile = workspace.require_profile()
    report = None
    try:
        if as_json:
            found = starter.project_cases(workspace, host, profile)
            report = check.run(workspace, host, profile, found[:CHECKED_CASES], allow_missing=True)
        else:
            _check_written_cases(workspace, host)
    except SkillstackError as error:
        output.say(f"The recall check did not run. {error.message} {error.fix}", "yellow", stderr=True)
    steps = _next_steps(workspace, accepted)
    if not as_json:
        output.say()
        output.heading("Next")
        for step in steps:
            output.say(f"- {step}", hang=2)
    return {"recall": report, "next_steps": steps}


def _check_written_cases(workspace: Workspace, host: Host) -> None:
    """Show how the cases that people wrote do. Generated cases would only test the profile against itself."""
    profile = workspace.require_profile()
    path = cases.cases_path(profile)
    written = [case for case in cases.load(path) if not case.is_generated] if os.path.exists(path) else []
    if written:
        # A case without the mark of a generated one can still be a copy of one.
        own = starter.starter_cases(workspace, host, profile)
        written = [case for case in written if replace(case, is_generated=True) not in own]
    if not written:
        return
    output.say()
    show_report(check.run(workspace, host, profile, written[:CHECKED_CASES], allow_missing=True), brief=True)
    if len(written) > CHECKED_CASES:
        output.say(f"Those are the first of {len(written):,} cases; `skillstack recall-check` runs all.", indent=2)


def _next_steps(workspace: Workspace, accepted: dict[str, bool]) -> list[str]:
    declined = [key for key, is_accepted in accepted.items() if not is_accepted]
    states = [hooks.HookState(host, workspace.project) for host in hooks.hosts_in_use(workspace.project)]
    faults = [fault for state in states for fault in state.faults()]
    if HOOK in declined:
        faults = [fault for fault in faults if fault.code != "hook_missing"]
    steps = [f"{fault.message} {fault.fix}" for fault in faults]
    if CASES not in declined and not os.path.exists(cases.cases_path(workspace.require_profile())):
        steps.append("Start a file of test prompts with `skillstack profile --start-cases --apply`.")
    if workspace.project.git_root:
        written = [PROFILE.as_posix()]
        if accepted.get(CASES):
            written.append(PROFILE.with_name(cases.FILE_NAME).as_posix())
        if accepted.get(VENDOR):
            written.append("the copied skills")
        steps.append(f"Commit {' and '.join(written)}.")
    steps.append('Try a prompt with `skillstack route "..."`.')
    wants_focus = HOOK not in declined and FOCUS not in declined
    for state in states:
        if wants_focus and focus.helps(workspace, state.host):
            command = shell.ours("focus on", host=state.host.name, apply=True)
            steps.append(f"With the hook working, `{command}` shortens {state.host.title}'s list of skills.")
    return steps
