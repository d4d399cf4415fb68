"""The upkeep of the generated cases in a project's case file. A case that a person wrote or edited is left alone."""

from contextlib import suppress

from skillstack.changes import documents
from skillstack.changes.plan import Plan
from skillstack.checks.recall import cases
from skillstack.checks.recall.starter import starter_cases
from skillstack.errors import SkillstackError
from skillstack.files import Json
from skillstack.hosts.base import Host
from skillstack.profile.model import Profile
from skillstack.workspace.workspace import Workspace


def stage(plan: Plan, workspace: Workspace, host: Host, profile: Profile) -> None:
    """Plan to create the case file, or to make its generated cases follow the profile that is about to be written."""
    path = cases.cases_path(profile)
    text = plan.read(path)
    if text is None:
        cases.stage_more(plan, profile, starter_cases(workspace, host, profile))
        return
    stored = cases.load(path)
    if not any(case.is_generated for case in stored):
        return
    fresh = starter_cases(workspace, host, profile)
    outdated = [case for case in stored if case.is_generated and case not in fresh]
    kept_prompts = {case.prompt for case in stored if case not in outdated}
    added = [case for case in fresh if case.prompt not in kept_prompts]
    saved = None
    with suppress(SkillstackError):  # `--replace` also works on a profile that cannot be read.
        saved = workspace.profile
    if saved and added:
        # A case that the saved profile also generates is missing because someone deleted it, so it stays out.
        # That is not known if the profile was edited by hand, which leaves cases that it does not generate.
        earlier = starter_cases(workspace, host, saved)
        if all(case in earlier for case in outdated):
            added = [case for case in added if case not in earlier]
    if not outdated and not added:
        return

    def update(content: Json) -> None:
        kept = [row for row, case in zip(content["cases"], stored, strict=True) if case not in outdated]
        content["cases"] = [*kept, *(case.to_json() for case in added)]

    if text == cases.to_text(stored):  # Keep the layout of one case to a line.
        updated: str | None = cases.to_text([*(case for case in stored if case not in outdated), *added])
    else:
        updated = documents.edited(text, path, update)
    plan.write(path, updated, inside=profile.folder)
