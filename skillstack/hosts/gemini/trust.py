"""Whether Gemini CLI trusts a folder. In one that it distrusts, it loads no project skills and runs no hooks."""

import os
from pathlib import Path

from skillstack.host_specs import SPECS
from skillstack.hosts.shared import settings_json, trusted_folders
from skillstack.index.skill import Issue
from skillstack.project import Project

SPEC = SPECS["gemini"]


def decisions_file() -> Path:
    return trusted_folders.file(SPEC, "GEMINI_CLI_TRUSTED_FOLDERS_PATH")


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
    if settings_json.setting(SPEC, None, "security", "folderTrust", "enabled") is False:
        return ""
    answers = trusted_folders.answers_for(project, decisions_file())
    longest = max(answers, key=lambda answer: len(answer.path), default=None)
    return str(decisions_file()) if longest and not longest.is_trusted else ""
