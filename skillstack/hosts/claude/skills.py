"""Claude Code: where it finds skills, which it loads, and how it lists them."""

from pathlib import Path

from skillstack import files
from skillstack.changes import undo
from skillstack.files import table
from skillstack.hosts import base
from skillstack.hosts.base import Keys, Listing, Skills
from skillstack.hosts.claude import settings
from skillstack.hosts.claude.settings import OVERRIDES
from skillstack.index.discovery import plugin_manifest
from skillstack.project import Project
from skillstack.skill import Installed, Issue, Origin, Record, Root, Visibility

FRACTION_KEY, DEFAULT_FRACTION = "skillListingBudgetFraction", 0.01
DESCRIPTION_KEY, DESCRIPTION_CHARS = "skillListingMaxDescChars", 1536
BUNDLED_CHARS = 6000  # Its built-in skills, which always come whole.
LARGE_WINDOW_CHARS = 3_000_000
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

    @property
    def _registries(self) -> list[Path]:
        return [settings.home() / "plugins" / name for name in ("installed_plugins.json", "known_marketplaces.json")]

    def _roots_in(self, folder: Path, origin: Origin, project: str = "") -> list[Root]:
        return [
            Root(str(folder / "skills"), origin, self.spec.name, "children", project=project),
            Root(str(folder / "commands"), origin, self.spec.name, "commands", project=project),
        ]

    def library_roots(self) -> list[Root]:
        return [
            *self._roots_in(base.system_folder() / "claude-code" / ".claude", "admin"),
            *self._roots_in(settings.home(), "user"),
            *self._plugin_roots(None),
        ]

    def project_roots(self, project: Project) -> list[Root]:
        everywhere = {root.path for root in self._plugin_roots(None)}
        return [
            *(
                r
                for folder in project.ancestors
                for r in self._roots_in(folder / ".claude", "project", str(project.root))
            ),
            *(root for root in self._plugin_roots(project) if root.path not in everywhere),
        ]

    def agent_folders(self, project: Project) -> list[Path]:
        return [*(folder / ".claude" / "agents" for folder in project.ancestors), settings.home() / "agents"]

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        found: dict[Path, Keys] = {path: [] for path in self._registries}
        found |= {path: [("enabledPlugins",), (OVERRIDES,)] for _, path in settings.sources(project)}
        return found | ({undo.record_path(settings.local_settings(project), base.FOCUS): []} if project else {})

    def _plugin_roots(self, project: Project | None) -> list[Root]:
        enabled = {
            k: v for layer in settings.layers(project).values() for k, v in table(layer, "enabledPlugins").items()
        }
        roots = []
        for plugin_id in (plugin_id for plugin_id, is_on in enabled.items() if is_on is True):
            if folder := self._active_copy(plugin_id, project):
                manifest = plugin_manifest(folder)
                name = str(manifest.get("name") or plugin_id.partition("@")[0])
                owner = str(project.root) if project else ""
                skills = dict.fromkeys([str(folder / "skills"), *base.plugin_folders(folder, manifest.get("skills"))])
                roots += [Root(path, "plugin", self.spec.name, "children", name, plugin_id, owner) for path in skills]
                roots.append(
                    Root(str(folder / "commands"), "plugin", self.spec.name, "commands", name, plugin_id, owner)
                )
        return roots

    def _active_copy(self, plugin_id: str, project: Project | None) -> Path | None:
        installed, markets = map(files.peek_settings, self._registries)
        name, _, market = plugin_id.partition("@")
        source = table(markets, market, "source")
        if source.get("source") == "directory":
            shop = Path(str(source.get("path")))
            for entry in map(
                table, files.items(files.peek_settings(shop / ".claude-plugin/marketplace.json").get("plugins"))
            ):
                if entry.get("name") == name and (folders := base.plugin_folders(shop, entry.get("source"))):
                    return Path(folders[0])
        here = [str(folder) for folder in project.ancestors] if project else []
        copies = [
            copy
            for copy in map(table, files.items(table(installed, "plugins").get(plugin_id)))
            if copy.get("installPath")
        ]
        copies.sort(key=lambda copy: (copy.get("projectPath") not in here, "projectPath" in copy))
        return Path(str(copies[0]["installPath"])) if copies else None

    def install(self, records: list[Record], project: Project) -> list[Installed]:
        active = {root.path for root in self._plugin_roots(project)}
        overrides, hidden = settings.overrides(project)
        winners: dict[str, Installed] = {}
        skills = []
        for record in sorted(records, key=lambda r: (r.root.layout == "commands", _RANKS.get(r.root.origin, 3))):
            skill = self.loading(record, f"{record.plugin}:{record.folder}" if record.plugin else record.folder)
            state, source = ("implicit", None) if record.plugin else overrides.get(skill.name, ("implicit", None))
            if record.root.plugin_id and record.root.path not in active:
                base.refuse(skill, "plugin_off", "Its plugin is off in this project.", "Enable the plugin.")
            elif skill.loaded and (winner := winners.setdefault(skill.name, skill)) is not skill:
                base.refuse(
                    skill, "shadowed", f"Claude Code uses {winner.record.path} instead.", "Rename or remove one."
                )
            elif record.manual_in_frontmatter and state != "off":
                skill.blocker = skill.blocker or Issue(
                    "manual_only", "Its frontmatter has `disable-model-invocation`.", f"Type /{skill.name} to use it."
                )
                skill.visibility = "manual-only"
            else:
                base.switch(skill, state, f"`{OVERRIDES}` in {source}")
                if record.needs_paths:
                    base.refuse(
                        skill, "needs_paths", "It loads only once a file in its `paths` is read.", "Remove `paths`."
                    )
                elif not skill.blocker and not record.plugin and skill.name in hidden:
                    skill.focus_state = hidden[skill.name]
                    skill.by_path = skill.focus_state == "manual-only"  # The Skill tool refuses it.
            skills.append(skill)
        return skills

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        fraction, longest = settings.setting(project, FRACTION_KEY), settings.setting(project, DESCRIPTION_KEY)
        return estimate(
            [(skill, skill.focus_state or skill.visibility) for skill in skills if skill.is_listed],
            fraction if isinstance(fraction, float | int) else DEFAULT_FRACTION,
            longest if isinstance(longest, int) else DESCRIPTION_CHARS,
        )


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
