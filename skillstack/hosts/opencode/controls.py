"""OpenCode's settings for focus, in which the last rule that matches a skill decides."""

from copy import deepcopy
from pathlib import Path

from skillstack.changes import documents
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.files import Json, table
from skillstack.hosts import session_list
from skillstack.hosts.base import Listing
from skillstack.hosts.opencode import config
from skillstack.hosts.opencode.skills import focus_file_of
from skillstack.hosts.shared.hiding_controls import HidingControls
from skillstack.index.skill import Installed
from skillstack.project import Project

SCHEMA = "https://opencode.ai/config.json"  # OpenCode adds this to a config file that lacks it.
# A key keeps the position at which any file first used it. This pattern also means the tool `skill`, and as a new key
# it comes after the user's rules, which can thus stay as they are.
_SKILL_AGAIN = "skil?"


class OpenCodeControls(HidingControls):
    """Controls that hide skills with `deny` rules in `permission`."""

    def focus_file(self, project: Project) -> Path:
        return focus_file_of(project)

    def hide(self, content: Json, project: Project, kept: list[Installed], others: list[Installed]) -> None:
        path = self.focus_file(project)
        names = sorted(skill.name for skill in others)
        layers = _layers_with(project, content)
        # A table of ours would replace an action for all skills, such as `"skill": "ask"`.
        has_one_action = any(isinstance(table(layer.content, "permission").get("skill"), str) for layer in layers)
        trial = deepcopy(content)
        if not has_one_action:
            _deny(trial, path, "skill", names)
        is_overruled = _still_listed(project, trial, others)
        _deny(content, path, _SKILL_AGAIN if has_one_action or is_overruled else "skill", names)

    def plan_focus(
        self, plan: Plan, project: Project, skills: list[Installed], kept: list[Installed], hide: bool
    ) -> Listing:
        path, others = self.focus_file(project), session_list.others_than(kept, skills)
        if _still_listed(project, documents.parsed(plan.read(path), path), others):
            self.plan_unfocus(plan, project)  # Start afresh, so that our rules come after any that were added since.
        listing = super().plan_focus(plan, project, skills, kept, hide)
        if not (staying := _still_listed(project, documents.parsed(plan.read(path), path), others)):
            return listing
        sources = [rule.source for rule in config.skill_rules(config.layers(project)) if rule.action != "deny"]
        cause = f"A rule in {sources[-1] if sources else path} comes after those of focus"
        if len(staying) == len(others):
            fix = "Remove that rule, or move it to `permission` in the project's opencode.json."
            raise SkillstackError("focus_overruled", f"{cause}, so OpenCode would still list every skill.", fix)
        plan.warnings.append(f"{cause}, so OpenCode still lists {', '.join(skill.name for skill in staying)}.")
        listing.characters += sum(map(self.skills.cost, staying))
        return listing


def _deny(content: Json, path: Path, key: str, names: list[str]) -> None:
    """Add a rule for each name under `key`. A `*` rule would also hide the skills that we do not know."""
    content.setdefault("$schema", SCHEMA)
    if isinstance(content.get("permission"), str):  # This is the short form of one rule for everything.
        content["permission"] = {"*": content["permission"]}
    rules = documents.child(documents.child(content, "permission", {}, path), key, {}, path)
    rules.update(dict.fromkeys(names, "deny"))


def _layers_with(project: Project, content: Json) -> list[config.Layer]:
    """Return OpenCode's configuration as it would be with this content in the focus file."""
    source = str(focus_file_of(project))
    return [layer._replace(content=content) if layer.source == source else layer for layer in config.layers(project)]


def _still_listed(project: Project, content: Json, skills: list[Installed]) -> list[Installed]:
    """Return the skills that OpenCode would not deny with this content in the focus file."""
    denied = config.denying(config.skill_rules(_layers_with(project, content)), {skill.name for skill in skills})
    return [skill for skill in skills if skill.name not in denied]
