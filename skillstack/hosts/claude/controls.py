"""Claude Code's settings for focus: `skillOverrides`, the list's budget, and permission to read hidden skills."""

import math
import re
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import documents, git_exclude, undo
from skillstack.changes.plan import Plan
from skillstack.files import Json
from skillstack.hosts.base import FOCUS, Controls, Listing, Skills, outside_folders
from skillstack.hosts.claude import settings
from skillstack.hosts.claude import skills as claude
from skillstack.hosts.claude.settings import OVERRIDES
from skillstack.hosts.switches import Switch
from skillstack.index import subagents
from skillstack.index.skill import Installed, Visibility
from skillstack.project import Project

_VALUES = {state: value for value, state in settings.STATES.items()}
_SMALL_WINDOW_CHARS = 600_000  # This is 200k tokens at the lowest characters-per-token rate of any model.
_HEADROOM = 1.1


class ClaudeControls(Controls):
    """Controls that set each skill's state in `skillOverrides`."""

    def focus_file(self, project: Project) -> Path:
        return settings.local_settings(project)

    def focus_mode(self, project: Project) -> str | None:
        path = self.focus_file(project)
        if not (record := undo.load(path, FOCUS)):
            return None
        before = files.table(documents.parsed(record.before, path), OVERRIDES)
        after = files.table(documents.parsed(record.after, path), OVERRIDES)
        hidden = _VALUES["manual-only"]
        hides = any(value == hidden and before.get(name) != hidden for name, value in after.items())
        return "hide" if hides else "name-only"

    def without_focus(self, rules: Skills, skills: list[Installed], project: Project) -> Listing:
        path = self.focus_file(project)
        original = documents.parsed(undo.without(Plan(), path, FOCUS), path)  # Focus may have raised the budget.
        return claude.listing_under(settings.layers(project) | {path: original}, skills)

    def plan_focus(
        self, plan: Plan, project: Project, skills: list[Installed], kept: list[Installed], hide: bool
    ) -> Listing:
        path = self.focus_file(project)
        kept_names = {skill.name for skill in kept}
        listed = [skill for skill in skills if skill.is_listed]
        preloaded = _preloaded(project) if hide else {}
        states: list[tuple[Installed, Visibility]] = []
        for skill in listed:
            subagent = next((preloaded[name] for name in skill.spellings if name in preloaded), "")
            if skill.name in kept_names or skill.record.plugin:
                states.append((skill, "implicit"))
            elif subagent:  # Claude Code does not preload a manual-only skill, and does not say so.
                states.append((skill, "name-only"))
                plan.notes.append(f"The name of {skill.name} stays listed, as the subagent {subagent} preloads it.")
            else:
                states.append((skill, "manual-only" if hide else "name-only"))
        changing = [(skill, state) for skill, state in states if state != skill.visibility]
        description_lengths = [len(claude.listed_description(skill.record)) for skill in kept]
        longest = max([claude.DESCRIPTION_CHARS, *description_lengths])
        needed = claude.estimate(states, 1, longest).characters * _HEADROOM
        fraction = min(1.0, math.ceil(1000 * needed / _SMALL_WINDOW_CHARS) / 1000)
        newly_hidden = [skill for skill, state in changing if state == "manual-only"]
        rules = [f"Read({_rule_path(folder)}/**)" for folder in outside_folders(newly_hidden)]
        inherited = [layer for source, layer in settings.layers(project).items() if source != path]

        def raise_to(content: Json, key: str, value: float, default: float) -> None:
            """Set `key` to `value`, unless the setting that applies is already a finite number at least as large."""
            layers = (content, *reversed(inherited))
            current = next((layer[key] for layer in layers if key in layer), default)
            if not isinstance(current, int | float) or not value <= current < math.inf:
                content[key] = value

        def edit(content: Json) -> None:
            overrides = documents.child(content, OVERRIDES, {}, path)
            overrides.update({skill.name: _VALUES[state] for skill, state in changing})
            raise_to(content, claude.FRACTION_KEY, fraction, claude.DEFAULT_FRACTION)
            raise_to(content, claude.DESCRIPTION_KEY, longest, claude.DESCRIPTION_CHARS)
            if rules:
                allowed = documents.child(documents.child(content, "permissions", {}, path), "allow", [], path)
                allowed += [rule for rule in rules if rule not in allowed]

        undo.edit(plan, path, FOCUS, edit, project.root)
        if rules:
            plan.notes.append(f"Hints send the model to a hidden skill's file, so it may read: {', '.join(rules)}")
        if not hide and fraction > claude.DEFAULT_FRACTION:
            plan.notes.append(
                "A model with a 200k context, such as Haiku, sees only names without focus. "
                "For it, the added descriptions can make the list longer; --hide avoids that."
            )
        plugins = sorted({skill.record.plugin for skill in listed if skill.name not in kept_names} - {""})
        if plugins:
            plan.warnings.append(
                f"Claude Code cannot hide a plugin's skills, so these plugins stay listed: {', '.join(plugins)}. "
                "`enabledPlugins` can switch a whole plugin off in this project."
            )
        return claude.estimate(states, max(fraction, claude.DEFAULT_FRACTION), longest)

    def lacks(self, skill: Installed, state: Visibility) -> str:
        if skill.record.plugin:
            return "Claude Code has no switch for one skill of a plugin"
        if skill.record.manual_in_frontmatter and state in ("implicit", "name-only"):
            return "its frontmatter has `disable-model-invocation`, which no setting overrides"
        if skill.focus_state == state and skill.record.root.project:
            return "focus wrote the same entry and would remove it later; turn focus off first"
        return ""

    def plan_visibility(self, plan: Plan, project: Project, skills: list[Installed], state: Visibility) -> None:
        local = settings.local_settings(project)
        names: dict[Path, list[str]] = {}
        for skill in skills:
            names.setdefault(_deciding_file(skill, project), []).append(skill.name)
        for path, keys in names.items():
            if path == local:
                git_exclude.keep_out_of_git(plan, project, path)
            text = _with_overrides(plan.read(path), path, dict.fromkeys(keys, _VALUES[state]))
            plan.write(path, text, inside=project.root if path == local else None)


class ClaudeSwitch(Switch):
    """The value `off` in `skillOverrides`. It has no effect on a plugin's skill."""

    def user_file(self) -> Path:
        return settings.user_settings()

    def file(self, skill: Installed, project: Project, here: bool) -> Path | None:
        if skill.record.plugin:
            return None
        if here:
            return settings.local_settings(project)
        if skill.visibility == "off" and not skill.record.root.project:  # It is off here, and must now be everywhere.
            return self.user_file()
        return _deciding_file(skill, project)

    def with_off(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        return _with_overrides(text, path, dict.fromkeys(keys, _VALUES["off"]))


def _preloaded(project: Project) -> dict[str, str]:
    """Map each skill that a subagent preloads to the name of that subagent's file."""
    found: dict[str, str] = {}
    for folder in claude.ClaudeSkills().agent_folders(project):
        repository = str(project.root) if folder.parent.parent in project.ancestors else ""
        for subagent in subagents.in_folder(folder, repository):
            found |= dict.fromkeys(subagent.preloads, Path(subagent.path).stem)
    return found


def _deciding_file(skill: Installed, project: Project) -> Path:
    """Return the user's settings, or the project's local ones if the project owns the skill or sets its state."""
    overrides, _ = settings.overrides(project)
    decided_in = overrides.get(skill.name, (None, None))[1]
    is_local = skill.record.root.project or decided_in not in (None, settings.user_settings())
    return settings.local_settings(project) if is_local else settings.user_settings()


def _with_overrides(text: str | None, path: Path, values: dict[str, str]) -> str | None:
    """Return the settings text with `values` added to `skillOverrides`."""
    return documents.edited(text, path, lambda content: documents.child(content, OVERRIDES, {}, path).update(values))


def _rule_path(folder: Path) -> str:
    """Return the folder as a permission rule spells it: `~/path` or `//path`, with glob characters escaped."""
    home = Path(locations.home())
    path = f"~/{folder.relative_to(home).as_posix()}" if folder.is_relative_to(home) else f"/{folder.as_posix()}"
    return re.sub(r"([*?\[\]])", r"\\\1", path)
