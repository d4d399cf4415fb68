"""Whether Gemini CLI trusts a folder. In one that it distrusts, it loads no project skills and runs no hooks."""

import os
from pathlib import Path

from skillstack import files, locations
from skillstack.host_specs import SPECS
from skillstack.hosts.shared import settings_json
from skillstack.hosts.shared.added_folders import is_inside, paths_in
from skillstack.index.skill import Issue
from skillstack.project import Project

SPEC = SPECS["gemini"]


def decisions_file() -> Path:
    default = os.path.join(locations.host_home(SPEC), "trustedFolders.json")
    return Path(locations.folder_from("GEMINI_CLI_TRUSTED_FOLDERS_PATH", default))


def distrust(project: Project) -> Issue | None:
    """Return an issue if the user has refused to trust the folder. Without a decision, Gemini CLI asks at its start."""
    source = _refused_in(project)
    if not source:
        return None
    message = f"Gemini CLI does not trust {project.cwd}, so it runs no hooks there and ignores the project's skills."
    return Issue("project_untrusted", message, f"Type /permissions in Gemini CLI, or change {source}.")


def _refused_in(project: Project) -> str:
    """Return the variable or the file that refuses trust, or an empty string."""
    if os.environ.get("GEMINI_RESTRICTED_MODE") == "true":
        return "GEMINI_RESTRICTED_MODE"
    if (forced := os.environ.get("GEMINI_CLI_TRUST_WORKSPACE")) in ("true", "false"):
        return "GEMINI_CLI_TRUST_WORKSPACE" if forced == "false" else ""
    settings = files.peek_settings(settings_json.user_file(SPEC))
    if files.table(settings, "security", "folderTrust").get("enabled") is False:
        return ""
    decisions = files.peek_settings(decisions_file())
    for path in sorted(paths_in(list(decisions)), key=len, reverse=True):  # The longest path that matches decides.
        decision = decisions.get(path)
        if is_inside(project.cwd, os.path.dirname(path) if decision == "TRUST_PARENT" else path):
            return str(decisions_file()) if decision == "DO_NOT_TRUST" else ""
    return ""
