"""Claude Code: where it finds skills, which it loads, how it lists them, and when it runs a hook."""

import os
import shlex
from pathlib import Path

from skillstack import files, places
from skillstack.changes import documents, undo
from skillstack.files import Json, table
from skillstack.hosts import base
from skillstack.hosts.base import Controls, Handler, Host, Listing, Scope
from skillstack.index.discovery import plugin_manifest
from skillstack.project import Project
from skillstack.skill import Installed, Issue, Origin, Record, Root, Visibility

OVERRIDES = "skillOverrides"
STATES: dict[str, Visibility] = {
    "on": "implicit",
    "name-only": "name-only",
    "user-invocable-only": "manual-only",
    "off": "off",
}
FRACTION_KEY, DEFAULT_FRACTION = "skillListingBudgetFraction", 0.01
DESCRIPTION_KEY, DESCRIPTION_CHARS = "skillListingMaxDescChars", 1536
BUNDLED_CHARS = 6000  # Its built-in skills, which always come whole.
LARGE_WINDOW_CHARS = 3_000_000
_RANKS = {"admin": 0, "user": 1, "project": 2}


class Claude(Host):
    name = "claude"
    title = "Claude Code"
    events = (base.PROMPT_EVENT,)
    asks_approval = False
    drops = base.UNLOADABLE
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
    def home(self) -> Path:
        return Path(places.claude_home())

    @property
    def controls(self) -> Controls:
        from skillstack.hosts.claude_controls import ClaudeControls

        return ClaudeControls(self)

    @property
    def user_settings(self) -> Path:
        return self.home / "settings.json"

    @property
    def _registries(self) -> list[Path]:
        return [self.home / "plugins" / name for name in ("installed_plugins.json", "known_marketplaces.json")]

    def local_settings(self, project: Project) -> Path:
        return project.root / ".claude" / "settings.local.json"

    def _roots_in(self, folder: Path, origin: Origin, project: str = "") -> list[Root]:
        return [
            Root(str(folder / "skills"), origin, self.name, "children", project=project),
            Root(str(folder / "commands"), origin, self.name, "commands", project=project),
        ]

    def library_roots(self) -> list[Root]:
        return [
            *self._roots_in(base.system_folder() / "claude-code" / ".claude", "admin"),
            *self._roots_in(self.home, "user"),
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
        return [*(folder / ".claude" / "agents" for folder in project.ancestors), self.home / "agents"]

    def _settings_sources(self, project: Project | None) -> list[tuple[Scope, Path]]:
        folders = [f for f in dict.fromkeys([project.root, project.cwd]) if f in project.ancestors] if project else []
        sources: list[tuple[Scope, Path]] = [("user", self.user_settings)]
        sources += [
            ("project", f / ".claude" / name) for name in ("settings.json", "settings.local.json") for f in folders
        ]
        return [*sources, ("user", base.system_folder() / "claude-code" / "managed-settings.json")]

    def settings_files(self, project: Project | None) -> list[Path]:
        return [*self._registries, *(path for _, path in self._settings_sources(project))]

    def layers(self, project: Project | None) -> dict[Path, Json]:
        layers = {path: files.peek_settings(path) for _, path in self._settings_sources(project)}
        return {path: content for path, content in layers.items() if not self.settings_fault(path, content)}

    def setting(self, project: Project, key: str) -> object:
        return next((layer[key] for layer in reversed(self.layers(project).values()) if key in layer), None)

    def _plugin_roots(self, project: Project | None) -> list[Root]:
        enabled = {k: v for layer in self.layers(project).values() for k, v in table(layer, "enabledPlugins").items()}
        roots = []
        for plugin_id in (plugin_id for plugin_id, is_on in enabled.items() if is_on is True):
            if folder := self._active_copy(plugin_id, project):
                manifest = plugin_manifest(folder)
                name = str(manifest.get("name") or plugin_id.partition("@")[0])
                owner = str(project.root) if project else ""
                skills = dict.fromkeys([str(folder / "skills"), *base.plugin_folders(folder, manifest.get("skills"))])
                roots += [Root(path, "plugin", self.name, "children", name, plugin_id, owner) for path in skills]
                roots.append(Root(str(folder / "commands"), "plugin", self.name, "commands", name, plugin_id, owner))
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
        overrides, hidden = self.overrides(project)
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
            elif record.manual_on_claude and state != "off":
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

    def overrides(self, project: Project) -> tuple[dict[str, tuple[Visibility, Path | None]], dict[str, Visibility]]:
        """The user's own states, each with its file; and those that focus laid over them."""
        layers, local = self.layers(project), self.local_settings(project)
        ours: dict[str, Visibility] = {}
        if local in layers and (record := undo.load(local, base.FOCUS)):
            before, after = (table(documents.parsed(text, local), OVERRIDES) for text in (record.before, record.after))
            now = table(layers[local], OVERRIDES)
            ours = {name: STATES[value] for name, value in now.items() if value == after.get(name) != before.get(name)}
            theirs = {name: before.get(name) if name in ours else value for name, value in now.items()}
            layers[local] = {OVERRIDES: {name: value for name, value in theirs.items() if value in STATES}}
        users = {
            name: (STATES[value], path)
            for path, layer in layers.items()
            for name, value in table(layer, OVERRIDES).items()
        }
        return dict(users), ours

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        fraction, longest = self.setting(project, FRACTION_KEY), self.setting(project, DESCRIPTION_KEY)
        return estimate(
            [(skill, skill.focus_state or skill.visibility) for skill in skills if skill.is_listed],
            fraction if isinstance(fraction, float | int) else DEFAULT_FRACTION,
            longest if isinstance(longest, int) else DESCRIPTION_CHARS,
        )

    def hook_file(self, scope: Scope, project: Project) -> Path:
        if scope == "user":
            return self.user_settings
        project.require_root()
        return self.local_settings(project)

    def hook_sources(self, project: Project) -> list[tuple[Scope, Path]]:
        return self._settings_sources(project)

    def handler_entry(self, argv: list[str]) -> Json:
        if os.name == "nt":  # Its shell there depends on what is installed; `args` uses none.
            return {"type": "command", "command": argv[0], "args": argv[1:]}
        return {"type": "command", "command": shlex.join(argv) + "; exit 0"}

    def settings_fault(self, path: Path, content: Json) -> Issue | None:
        for name, value in table(content, OVERRIDES).items():
            if not isinstance(value, str) or value not in STATES:
                message = f"Claude Code ignores all of {path}, as `{OVERRIDES}` gives {name!r} the value {value!r}."
                return Issue("settings_void", message, f"Use one of: {', '.join(STATES)}.")
        return None

    def hook_obstacle(self, handler: Handler, project: Project) -> Issue | None:
        if self.setting(project, "disableAllHooks") is True:
            return Issue(
                "hooks_off", "Claude Code has hooks switched off.", "Remove `disableAllHooks` from its settings."
            )
        return None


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
