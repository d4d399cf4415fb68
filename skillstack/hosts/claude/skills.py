"""Claude Code's skills."""

import os
import re
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path

from skillstack.changes import undo
from skillstack.files import Json, items, table
from skillstack.hosts import base
from skillstack.hosts.base import Keys, Listing, Skills
from skillstack.hosts.claude import plugins, settings
from skillstack.hosts.claude.settings import OVERRIDES
from skillstack.index.skill import Installed, Issue, Record, Root, RootScope, Visibility
from skillstack.project import Project

FRACTION_KEY, DEFAULT_FRACTION = "skillListingBudgetFraction", 0.01
DESCRIPTION_KEY, DESCRIPTION_CHARS = "skillListingMaxDescChars", 1536
BUNDLED_CHARS = 6300  # This is the size of the built-in skills, which are always listed in full.
LARGE_WINDOW_CHARS = 3_000_000
_DECIDING: Keys = [
    ("enabledPlugins",),
    (OVERRIDES,),
    ("permissions", "deny"),
    (settings.PLUGINS_ONLY,),
    ("env", plugins.FOLDER_VARIABLE),
]
_RANKS = {"admin": 0, "user": 1, "project": 2}


class ClaudeSkills(Skills):
    """Claude Code's rules for finding, loading and listing skills."""

    spec = settings.SPEC
    misreads = frozenset(
        {
            "description_cut",
            "invalid_yaml",
            "late_frontmatter",
            "missing_description",
            "no_frontmatter",
            "not_utf8",
            "unclosed_frontmatter",
        }
    )

    def _roots_in(self, folder: Path, origin: RootScope, project: str = "") -> list[Root]:
        """Return the roots in one .claude folder: its skills, its commands, and the plugins among its skills."""
        return [
            Root(str(folder / "skills"), origin, self.spec.name, "children", project=project),
            Root(str(folder / "commands"), origin, self.spec.name, "commands", project=project),
            *plugins.roots_among_skills(folder / "skills", project),
        ]

    def library_roots(self) -> list[Root]:
        admin = self._roots_in(settings.managed_folder() / ".claude", "admin")
        return [*admin, *self._roots_in(settings.home(), "user"), *plugins.roots(None)]

    def project_roots(self, project: Project) -> list[Root]:
        everywhere = {(root.path, root.plugin_id) for root in plugins.roots(None)}
        owner = str(project.root)
        roots = [root for folder in project.ancestors for root in self._roots_in(folder / ".claude", "project", owner)]
        if project.main_checkout:  # A worktree lacks untracked folders, so Claude Code uses the main checkout's.
            skills_root, commands_root, *_ = self._roots_in(project.main_checkout / ".claude", "project", owner)
            for root in (skills_root, commands_root):
                if not os.path.exists(project.root / ".claude" / Path(root.path).name):
                    roots.append(root)
        return roots + [root for root in plugins.roots(project) if (root.path, root.plugin_id) not in everywhere]

    def agent_folders(self, project: Project) -> list[Path]:
        return [*(folder / ".claude" / "agents" for folder in project.ancestors), settings.home() / "agents"]

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        found: dict[Path, Keys] = {
            path: [] for path in [*plugins.registries(), settings.managed_folder() / "managed-settings.d"]
        }
        found |= {path: _DECIDING for _, path in settings.sources(project)}
        if project:
            found[undo.record_path(settings.local_settings(project), base.FOCUS)] = []
        return found

    def faults(self, project: Project) -> list[Issue]:
        return plugins.missing(project)

    def plugin_origin(self, plugin_id: str) -> Json:
        return plugins.origin(plugin_id)

    def plugin_commands(self, plugin_id: str, source: str, ref: str) -> list[list[str]]:
        install = ["claude", "plugin", "install", plugin_id]
        if not source:
            return [install]
        if ref:
            separator = "#" if ":" in source else "@"
            source += separator + ref
        return [["claude", "plugin", "marketplace", "add", source], install]

    def load(self, records: list[Record], project: Project) -> list[Installed]:
        active = {(root.path, root.plugin_id) for root in plugins.roots(project)}
        overrides, hidden = settings.overrides(project)
        denials, ban = _denials(project), settings.managed_ban("skills")
        is_trusted = cache(lambda: settings.trusts(project))
        winners: dict[str, Installed] = {}
        skills = []
        for record in sorted(records, key=_priority):
            skill, root = self.loading(record, _name(record)), record.root
            state, source = ("implicit", None) if record.plugin else overrides.get(skill.name, ("implicit", None))
            if root.plugin_id and (root.path, root.plugin_id) not in active:
                base.refuse(skill, "plugin_off", "Its plugin is off in this project.", "Enable the plugin.")
            elif root.plugin and not root.plugin_id and root.project and not is_trusted():
                message = "Claude Code loads a plugin from a project only if you trust the project."
                base.refuse(skill, "project_untrusted", message, "Start it there and answer that you trust the folder.")
            elif ban and not root.plugin_id and root.origin != "admin":
                message = f"Your administrator allows only skills from plugins (`{ban}`)."
                base.refuse(skill, "disabled", message, "Ask them to allow your own skills.")
            elif skill.loaded and winners.setdefault(skill.name, skill) is not skill:
                message = f"Claude Code uses {winners[skill.name].record.path} instead."
                base.refuse(skill, "shadowed", message, "Rename or remove one.")
            elif record.manual_in_frontmatter and state != "off":
                where = "its frontmatter has `disable-model-invocation`"
                base.switch(skill, "manual-only", where, "Type / and its name to use it.")
            else:
                base.switch(skill, state, f"`{OVERRIDES}` in {source}")
                if record.needs_paths:
                    message = "It loads only once a file in its `paths` is read."
                    base.refuse(skill, "needs_paths", message, "Remove `paths`.")
                elif denier := _denying_file(skill.name, denials):
                    message = f"`permissions.deny` in {denier} keeps the model from loading it."
                    skill.blocker = skill.blocker or Issue("denied", message, "Remove that rule.")
                elif not skill.blocker and not record.plugin and skill.name in hidden:
                    skill.focus_state = hidden[skill.name]
                    skill.by_path = skill.focus_state == "manual-only"  # The Skill tool refuses it.
            skills.append(skill)
        return skills

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        return listing_under(settings.layers(project), skills)


def listing_under(layers: dict[Path, Json], skills: list[Installed]) -> Listing:
    """Estimate the list with the budget that these settings files give it. Later files override earlier ones."""
    merged = {key: value for layer in layers.values() for key, value in layer.items()}
    fraction, longest = merged.get(FRACTION_KEY), merged.get(DESCRIPTION_KEY)
    return estimate(
        [(skill, skill.focus_state or skill.visibility) for skill in skills if skill.is_listed],
        fraction if isinstance(fraction, float | int) and 0 < fraction <= 1 else DEFAULT_FRACTION,
        longest if isinstance(longest, int) else DESCRIPTION_CHARS,
    )


def _priority(record: Record) -> tuple[bool, int]:
    """Return the sort key for name clashes: skills win over commands, then admin over user over project."""
    return record.root.layout == "commands", _RANKS.get(record.root.origin, 3)


def _name(record: Record) -> str:
    """Return the name that Claude Code gives the skill: its folder's name, after the plugin's name if it has one.

    If a plugin's path points directly at one skill, the name in the frontmatter replaces the folder's name.
    """
    if not record.plugin:
        return record.folder
    is_at_root = os.path.dirname(record.path) == record.root.path
    name = record.name if is_at_root else record.folder
    return f"{record.plugin}:{name}"


def _denials(project: Project) -> list[tuple[str, Path]]:
    """Return each skill rule in `permissions.deny` as a name pattern, with its file.

    `Skill(x:*)` and `Skill(x *)` match all names that start with x. `Skill` alone matches every name.
    """
    denials = []
    for path, layer in settings.layers(project).items():
        for rule in items(table(layer, "permissions").get("deny")):
            if found := re.fullmatch(r"Skill(?:\(/?(.+?)([: ]\*)?\))?", str(rule)):
                name, wildcard = found.groups()
                pattern = name or "*"
                if wildcard:
                    pattern += "*"
                denials.append((pattern, path))
    return denials


def _denying_file(name: str, denials: list[tuple[str, Path]]) -> Path | None:
    """Return the first file with a rule that denies this skill, or None."""
    for pattern, path in denials:
        if fnmatchcase(name, pattern):
            return path
    return None


def listed_description(record: Record) -> str:
    """Return the description as Claude Code lists it: with `when_to_use` added and angle brackets escaped."""
    text = " - ".join(part for part in (record.description, record.when_to_use) if part)
    return text.replace("<", "&lt;").replace(">", "&gt;")


def name_line(skill: Installed) -> int:
    """Return the length of the skill's line in the list, without its description."""
    alias = f" ({skill.record.name})" if skill.record.name != skill.record.folder else ""
    return len(f"- {skill.name}{alias}\n")


def estimate(states: list[tuple[Installed, Visibility]], fraction: float, longest: int) -> Listing:
    """Estimate the list for a model with a context of 1M tokens.

    Every name is listed. Descriptions are added in alphabetical order, each only if it fits in the budget.
    """
    shown = [(skill, state) for skill, state in states if state != "manual-only"]
    shown.sort(key=lambda pair: pair[0].name)
    name_chars = sum(name_line(skill) for skill, _ in shown)
    listing = Listing(BUNDLED_CHARS + name_chars, int(fraction * LARGE_WINDOW_CHARS))
    for skill, state in shown:
        length = len(listed_description(skill.record))
        cost = min(length, longest) + len(": ")
        if state == "name-only" or listing.characters + cost > listing.budget:
            listing.name_only.append(skill.name)
            continue
        listing.characters += cost
        if length <= longest:
            listing.whole.append(skill.name)
        else:
            listing.cut.append(skill.name)
    return listing
