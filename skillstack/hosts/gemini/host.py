"""Gemini CLI's hooks and controls."""

from skillstack import limits
from skillstack.changes import documents
from skillstack.changes.plan import Plan
from skillstack.files import Json, items
from skillstack.hosts import session_list
from skillstack.hosts.base import Handler, Host, Listing, outside_folders, usual_events
from skillstack.hosts.gemini import folder_tree, trust
from skillstack.hosts.gemini.skills import SPEC, GeminiSkills
from skillstack.hosts.hook_events import DELEGATING_TOOL, TOOL_EVENT
from skillstack.hosts.shared import settings_json
from skillstack.hosts.shared.settings_json import SettingsControls, SettingsHooks, SettingsSwitch
from skillstack.index.skill import Installed, Issue
from skillstack.project import Project


class GeminiHooks(SettingsHooks):
    """Gemini CLI's hook settings. Its timeouts are in milliseconds."""

    spec = SPEC
    optional_events = (TOOL_EVENT,)
    events = (*usual_events(SPEC), *optional_events)

    def group(self, event: str, handler: Json) -> Json:
        matcher = {"matcher": f"^{DELEGATING_TOOL}$"} if event == TOOL_EVENT else {}
        return matcher | super().group(event, handler)

    def options(self, event: str) -> Json:
        return {"name": "skillstack", "timeout": 1000 * limits.HOST_TIMEOUT_SECONDS}

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        if distrust := trust.distrust(project):
            return distrust
        disabled = items(settings_json.setting(SPEC, project, "hooksConfig", "disabled"))
        is_off = settings_json.setting(SPEC, project, "hooksConfig", "enabled") is False
        if is_off or handler.entry.get("name", handler.command) in disabled:
            return Issue("hooks_off", "Gemini CLI has the hook switched off.", "See `hooksConfig` in its settings.")
        return super().obstacle(handler, project)


class GeminiControls(SettingsControls):
    """Controls that hide skills and let Gemini CLI still read their files."""

    def plan_focus(
        self, plan: Plan, project: Project, skills: list[Installed], kept: list[Installed], hide: bool
    ) -> Listing:
        listing = super().plan_focus(plan, project, skills, kept, hide)
        if settings_json.setting(SPEC, project, "context", "includeDirectoryTree") is not False:
            opened = outside_folders(session_list.others_than(kept, skills))
            listing.characters += sum(map(folder_tree.characters, opened))
        return listing

    def hide(self, content: Json, project: Project, kept: list[Installed], others: list[Installed]) -> None:
        super().hide(content, project, kept, others)
        path = self.focus_file(project)
        # Gemini CLI reads a file outside the project only if its folder is in `includeDirectories`.
        if folders := outside_folders(others):
            included = documents.child(documents.child(content, "context", {}, path), "includeDirectories", [], path)
            included += [str(folder) for folder in folders if str(folder) not in included]


_SKILLS = GeminiSkills()
HOST = Host(_SKILLS, GeminiHooks(), GeminiControls(_SKILLS), switch=SettingsSwitch(SPEC))
