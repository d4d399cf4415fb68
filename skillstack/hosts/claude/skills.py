"""Claude Code: where it finds skills, which it loads, and how it lists them."""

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
BUNDLED_CHARS = 6300  # Its built-in skills, which always come whole.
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
        return [
            Root(str(folder / "skills"), origin, self.spec.name, "children", project=project),
            Root(str(folder / "commands"), origin, self.spec.name, "commands", project=project),
            *plugins.roots_among_skills(folder / "skills", project),
        ]

    def library_roots(self) -> list[Root]:
        admin = self._roots_in(settings.managed_folder() / ".claude", "admin")
        return [*admin, *self._roots_in(settings.home(), "user"), *plugins.roots(None)]

    def project_roots(self, project: Project) -> list[Root]:
        everywhere, owner = {(root.path, root.plugin_id) for root in plugins.roots(None)}, str(project.root)
        roots = [root for folder in project.ancestors for root in self._roots_in(folder / ".claude", "project", owner)]
        if project.main_checkout:  # A worktree lacks untracked folders, and Claude Code falls back on these.
            for root in self._roots_in(project.main_checkout / ".claude", "project", owner)[:2]:
                roots += [root] * (not os.path.exists(project.root / ".claude" / Path(root.path).name))
        return roots + [root for root in plugins.roots(project) if (root.path, root.plugin_id) not in everywhere]

    def agent_folders(self, project: Project) -> list[Path]:
        return [*(folder / ".claude" / "agents" for folder in project.ancestors), settings.home() / "agents"]

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        found: dict[Path, Keys] = {
            path: [] for path in [*plugins.registries(), settings.managed_folder() / "managed-settings.d"]
        }
        found |= {path: _DECIDING for _, path in settings.sources(project)}
        return found | ({undo.record_path(settings.local_settings(project), base.FOCUS): []} if project else {})

    def faults(self, project: Project) -> list[Issue]:
        return plugins.missing(project)

    def plugin_origin(self, plugin_id: str) -> Json:
        return plugins.origin(plugin_id)

    def plugin_commands(self, plugin_id: str, source: str, ref: str) -> list[list[str]]:
        pinned = source + ("#" if ":" in source else "@") + ref if ref else source
        add = [["claude", "plugin", "marketplace", "add", pinned]] if source else []
        return [*add, ["claude", "plugin", "install", plugin_id]]

    def load(self, records: list[Record], project: Project) -> list[Installed]:
        active = {(root.path, root.plugin_id) for root in plugins.roots(project)}
        overrides, hidden = settings.overrides(project)
        denials, ban = _denials(project), settings.managed_ban("skills")
        is_trusted = cache(lambda: settings.trusts(project))
        winners: dict[str, Installed] = {}
        skills = []
        for record in sorted(records, key=lambda r: (r.root.layout == "commands", _RANKS.get(r.root.origin, 3))):
            skill, root = self.loading(record, _name(record)), record.root
            state, source = ("implicit", None) if record.plugin else overrides.get(skill.name, ("implicit", None))
            if root.plugin_id and (root.path, root.plugin_id) not in active:
                base.refuse(skill, "plugin_off", "Its plugin is off in this project.", "Enable the plugin.")
            elif root.plugin and not root.plugin_id and root.project and not is_trusted():
                message = "Claude Code loads a plugin from a project only once you trust that."
                base.refuse(skill, "project_untrusted", message, "Start it there and answer that you do.")
            elif ban and not root.plugin_id and root.origin != "admin":
                base.refuse(
                    skill, "disabled", f"Your administrator allows only plugins' skills (`{ban}`).", "Ask them."
                )
            elif skill.loaded and (winner := winners.setdefault(skill.name, skill)) is not skill:
                message = f"Claude Code uses {winner.record.path} instead."
                base.refuse(skill, "shadowed", message, "Rename or remove one.")
            elif record.manual_in_frontmatter and state != "off":
                where = "its frontmatter has `disable-model-invocation`"
                base.switch(skill, "manual-only", where, "Type / and its name to use it.")
            else:
                base.switch(skill, state, f"`{OVERRIDES}` in {source}")
                if record.needs_paths:
                    message = "It loads only once a file in its `paths` is read."
                    base.refuse(skill, "needs_paths", message, "Remove `paths`.")
                elif denier := next((path for rule, path in denials if fnmatchcase(skill.name, rule)), None):
                    message = f"`permissions.deny` in {denier} keeps the model from loading it."
                    skill.blocker = skill.blocker or Issue("denied", message, "Remove that rule.")
                elif not skill.blocker and not record.plugin and skill.name in hidden:
                    skill.focus_state = hidden[skill.name]
                    skill.by_path = skill.focus_state == "manual-only"  # The Skill tool refuses it.
            skills.append(skill)
        return skills

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        fraction, longest = settings.setting(project, FRACTION_KEY), settings.setting(project, DESCRIPTION_KEY)
        return estimate(
            [(skill, skill.focus_state or skill.visibility) for skill in skills if skill.is_listed],
            fraction if isinstance(fraction, float | int) and 0 < fraction <= 1 else DEFAULT_FRACTION,
            longest if isinstance(longest, int) else DESCRIPTION_CHARS,
        )


def _name(record: Record) -> str:
    """Its folder's; but a plugin's path that leads straight to one skill gives the frontmatter's."""
    if not record.plugin:
        return record.folder
    return f"{record.plugin}:{record.name if os.path.dirname(record.path) == record.root.path else record.folder}"


def _denials(project: Project) -> list[tuple[str, Path]]:
    """As patterns for a name. `Skill(x:*)` and `Skill(x *)` are about all names that start so."""
    rules = (
        (str(rule), path)
        for path, held in settings.layers(project).items()
        for rule in items(table(held, "permissions").get("deny"))
    )
    named = ((re.fullmatch(r"Skill(?:\(/?(.+?)([: ]\*)?\))?", rule), path) for rule, path in rules)
    return [((found[1] or "*") + "*" * bool(found[2]), path) for found, path in named if found]


def listed_description(record: Record) -> str:
    return " - ".join(filter(None, [record.description, record.when_to_use])).replace("<", "&lt;").replace(">", "&gt;")


def name_line(skill: Installed) -> int:
    alias = f" ({skill.record.name})" if skill.record.name != skill.record.folder else ""
    return len(f"- {skill.name}{alias}\n")


def estimate(states: list[tuple[Installed, Visibility]], fraction: float, longest: int) -> Listing:
    """On a 1M-token model. Every name stays, and descriptions are kept whole in alphabetical order."""
    shown = sorted((pair for pair in states if pair[1] != "manual-only"), key=lambda pair: pair[0].name)
    listing = Listing(BUNDLED_CHARS + sum(name_line(skill) for skill, _ in shown), int(fraction * LARGE_WINDOW_CHARS))
    for skill, state in shown:
        length = len(listed_description(skill.record))
        if state == "name-only" or listing.characters + min(length, longest) + 2 > listing.budget:
            listing.name_only.append(skill.name)
        else:
            listing.characters += min(length, longest) + 2
            (listing.whole if length <= longest else listing.cut).append(skill.name)
    return listing
