"""Whether Qwen Code trusts a folder. In one that it distrusts, it loads the project's skills but not its settings."""

from pathlib import Path

from skillstack.host_specs import SPECS
from skillstack.hosts.shared import settings_json, trusted_folders
from skillstack.index.skill import Issue
from skillstack.project import Project

SPEC = SPECS["qwen"]


def decisions_file() -> Path:
    return trusted_folders.file(SPEC, "QWEN_CODE_TRUSTED_FOLDERS_PATH")


def distrust(project: Project) -> Issue | None:
    """Return an issue if the user has turned folder trust on, and has not trusted this folder."""
    if settings_json.setting(SPEC, None, "security", "folderTrust", "enabled") is not True:
        return None
    answers = trusted_folders.answers_for(project, decisions_file())
    # The nearest folder decides. Of two answers for one folder, the refusal does.
    nearest = max(answers, key=lambda answer: (len(answer.folder), not answer.is_trusted), default=None)
    if nearest and nearest.is_trusted:
        return None
    message = f"Qwen Code does not trust {project.cwd}, so it ignores the project's settings and hooks."
    return Issue("project_untrusted", message, f"Trust the folder in Qwen Code, or change {decisions_file()}.")
