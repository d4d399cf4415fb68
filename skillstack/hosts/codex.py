"""Codex: where it finds skills, which it loads, how it lists them, and when it runs a hook."""

import hashlib
import json
import os
import re
import shlex
from collections import Counter
from pathlib import Path

from skillstack import files, places
from skillstack.files import Json, table
from skillstack.hosts import base
from skillstack.hosts.base import Controls, Handler, Host, Listing, Scope
from skillstack.index.discovery import plugin_manifest
from skillstack.project import Project
from skillstack.skill import Installed, Issue, Record, Root

DESCRIPTION_CHARS = 1024
_LIST_TOKENS = 5440  # 2% of the default 272k window.
_MAX_LIST_TOKENS = 10_000
_BYTES_PER_TOKEN = 4
_PREAMBLE_CHARS = 460
_EVENT_KEYS = {base.PROMPT_EVENT: "user_prompt_submit", base.SESSION_EVENT: "session_start"}


class Codex(Host):
    name = "codex"
    title = "Codex"
    events = (base.PROMPT_EVENT, base.SESSION_EVENT)
    asks_approval = True
    drops = base.UNLOADABLE | {
        "bom",
        "duplicate_key",
        "invalid_yaml",
        "late_frontmatter",
        "linked_file",
        "missing_description",
        "name_too_long",
        "no_frontmatter",
        "not_utf8",
        "unclosed_frontmatter",
        "yaml_too_complex",
    }
    misreads = frozenset({"description_cut"})

    @property
    def home(self) -> Path:
        return Path(places.codex_home())

    @property
    def controls(self) -> Controls:
        from skillstack.hosts.codex_controls import CodexControls

        return CodexControls(self)

    @property
    def user_config(self) -> Path:
        return self.home / "config.toml"

    def library_roots(self) -> list[Root]:
        return [
            Root(os.path.join(places.home(), ".agents", "skills"), "user", self.name, "nested"),
            Root(str(self.home / "skills"), "user", self.name, "nested"),
            Root(str(base.system_folder() / "codex" / "skills"), "admin", self.name, "nested"),
            Root(str(self.home / "skills" / ".system"), "bundled", self.name, "nested"),
            *(root for plugin in self._plugins(None) for root in self._plugin_roots(plugin, "")),
        ]

    def project_roots(self, project: Project) -> list[Root]:
        everywhere = self._plugins(None)
        only_here = [plugin for plugin in self._plugins(project) if plugin not in everywhere]
        return [
            *(
                Root(str(folder / name / "skills"), "project", self.name, "nested", project=str(project.root))
                for folder in project.folders
                for name in (".agents", ".codex")
            ),
            *(root for plugin in only_here for root in self._plugin_roots(plugin, str(project.root))),
        ]

    def agent_folders(self, project: Project) -> list[Path]:
        return [*(folder / ".codex" / "agents" for folder in project.folders), self.home / "agents"]

    def settings_files(self, project: Project | None) -> list[Path]:
        folders = reversed(project.folders) if project else ()
        return [self.user_config, *(folder / ".codex" / "config.toml" for folder in folders)]

    def trusts(self, project: Project) -> bool:
        projects = table(files.peek_settings(self.user_config), "projects")
        levels = (table(projects, str(folder)).get("trust_level") for folder in (project.root, project.main_checkout))
        return next(filter(None, levels), None) == "trusted"

    def _layers(self, project: Project | None) -> list[Json]:
        """An untrusted project's config is ignored."""
        return list(
            map(files.peek_settings, self.settings_files(project if project and self.trusts(project) else None))
        )

    def setting(self, project: Project, *keys: str) -> object:
        values = (table(layer, *keys[:-1]).get(keys[-1]) for layer in reversed(self._layers(project)))
        return next((value for value in values if value is not None), None)

    def _plugins(self, project: Project | None) -> list[str]:
        enabled = {
            plugin: table(entry).get("enabled", True)
            for layer in self._layers(project)
            for plugin, entry in table(layer, "plugins").items()
        }
        return [plugin for plugin, is_on in enabled.items() if is_on is True]

    def _plugin_roots(self, plugin_id: str, project: str) -> list[Root]:
        name, _, market = plugin_id.partition("@")
        if not re.fullmatch(r"[\w-][\w.-]*@[\w-][\w.-]*", plugin_id):
            return []
        copies = [copy for copy in (self.home / "plugins" / "cache" / market / name).glob("*") if copy.is_dir()]
        if not copies:
            return []
        active = max(copies, key=lambda copy: _version_order(copy.name))
        manifest = plugin_manifest(active)
        folders = base.plugin_folders(active, manifest.get("skills")) or [str(active / "skills")]
        prefix = str(manifest.get("name") or name)
        return [Root(folder, "plugin", self.name, "nested", prefix, plugin_id, project) for folder in folders]

    def install(self, records: list[Record], project: Project) -> list[Installed]:
        plugins = self._plugins(project)
        has_bundled = self.setting(project, "skills", "bundled", "enabled") is not False
        # Only the user's config can switch a skill off; a project's entries are ignored.
        entries = map(table, files.items(table(files.peek_settings(self.user_config), "skills").get("config")))
        switches = {switch_key(entry): (order, entry.get("enabled")) for order, entry in enumerate(entries)}
        skills = []
        for record in sorted(records, key=lambda record: record.root.origin != "project"):
            skill = self.loading(record, f"{record.plugin}:{record.name}" if record.plugin else record.name)
            if record.root.plugin_id and record.root.plugin_id not in plugins:
                base.refuse(skill, "plugin_off", "Its plugin is off in this project.", "Enable the plugin.")
            elif record.root.origin == "bundled" and not has_bundled:
                base.refuse(skill, "disabled", "Bundled skills are off.", "Remove `skills.bundled.enabled`.")
            elif max(switches.get(key, (-1, True)) for key in (record.real_path, skill.name))[1] is False:
                base.switch(skill, "off", f"`skills.config` in {self.user_config}")
            elif record.manual_on_codex:
                base.switch(skill, "manual-only", "`allow_implicit_invocation` in its agents/openai.yaml")
            skills.append(skill)
        callable_copies = {(s.name, s.record.real_path) for s in skills if s.loaded and s.visibility != "off"}
        copies = Counter(name for name, _ in callable_copies)
        for skill in skills:
            skill.by_path = copies[skill.name] > 1  # `$name` then loads none of them.
        return skills

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        tokens = self.setting(project, "skills", "max_context_tokens")
        budget = _BYTES_PER_TOKEN * (min(tokens, _MAX_LIST_TOKENS) if isinstance(tokens, int) else _LIST_TOKENS)
        listing = Listing(_PREAMBLE_CHARS, budget)
        shown = []
        for skill in (skill for skill in skills if skill.is_listed):
            line = len(f"- {skill.name}: (file: r0/{skill.record.folder}/SKILL.md)\n")
            if line <= budget:
                budget -= line
                listing.characters += line
                shown.append(skill)
            else:
                listing.dropped.append(skill.name)
        lengths = [min(len(skill.record.description), DESCRIPTION_CHARS) + 1 for skill in shown]
        share = even_share(lengths, budget)
        for skill, length in zip(shown, lengths, strict=True):
            is_whole = len(skill.record.description) < min(share, DESCRIPTION_CHARS + 1)
            (listing.whole if is_whole else listing.cut if share > 1 else listing.name_only).append(skill.name)
            listing.characters += min(length, share)
        return listing

    def hook_file(self, scope: Scope, project: Project) -> Path:
        return (self.home if scope == "user" else project.require_root() / ".codex") / "hooks.json"

    def hook_sources(self, project: Project) -> list[tuple[Scope, Path]]:
        folders: list[tuple[Scope, Path]] = [("user", self.home)]
        folders += [("project", folder / ".codex") for folder in project.folders]
        return [(scope, folder / name) for scope, folder in folders for name in ("hooks.json", "config.toml")]

    def handler_entry(self, argv: list[str]) -> Json:
        entry = {"type": "command", "command": shlex.join(argv) + "; exit 0"}
        if os.name == "nt":
            quoted = " ".join("'" + part.replace("'", "''") + "'" for part in argv)
            entry["commandWindows"] = f"& {quoted}; exit 0"
        return entry

    def settings_fault(self, path: Path, content: Json) -> Issue | None:
        if path.name != "hooks.json":
            return None
        if unknown := sorted(set(content) - {"description", "hooks"}):
            return Issue("settings_void", f"Codex ignores {path}, as it has the key {unknown[0]!r}.", "Remove the key.")
        groups = [table(group) for groups in table(content, "hooks").values() for group in files.items(groups)]
        if any(table(entry).get("type") == "http" for group in groups for entry in files.items(group.get("hooks"))):
            return Issue("settings_void", f"Codex ignores {path}, as it has an http handler.", "Remove that handler.")
        return None

    def hook_obstacle(self, handler: Handler, project: Project) -> Issue | None:
        if self.setting(project, "features", "hooks") is False:
            return Issue(
                "hooks_off", "Codex has hooks switched off.", "Remove `features.hooks = false` from its config."
            )
        if handler.scope == "project" and not self.trusts(project):
            return untrusted(project)
        states = table(files.peek_settings(self.user_config), "hooks", "state")
        place = f"{_EVENT_KEYS[handler.event]}:{handler.group}:{handler.position}"
        state = table(states, f"{handler.path}:{place}") or table(
            states, f"{handler.path.parent.resolve() / handler.path.name}:{place}"
        )
        if state.get("enabled") is False:
            return Issue("hooks_off", f"The {handler.event} hook is switched off.", "Switch it on in Codex's /hooks.")
        if state.get("trusted_hash") != approval_hash(handler):
            message = f"Codex has not approved the {handler.event} hook as it now stands, and skips it silently."
            return Issue("hook_untrusted", message, "Start Codex, type /hooks, and approve skillstack's entries.")
        return None


def untrusted(project: Project) -> Issue:
    message = f"Codex does not trust {project.root}, so it ignores the project's config and hooks."
    return Issue("project_untrusted", message, "Start Codex in the project and answer that you trust it.")


def approval_hash(handler: Handler) -> str:
    """The fingerprint that Codex stores when the user approves a handler. We only ever compare it."""
    entry = {"timeout": 600, "async": False, **handler.entry}
    if windows_command := entry.pop("commandWindows", None):
        entry["command"] = windows_command if os.name == "nt" else entry["command"]
    identity = {"event_name": _EVENT_KEYS[handler.event], "hooks": [entry]}
    if handler.matcher is not None and handler.event == base.SESSION_EVENT:
        identity["matcher"] = handler.matcher
    canonical = json.dumps(identity, sort_keys=True, separators=(",", ":"), ensure_ascii=False, default=str)
    return "sha256:" + hashlib.sha256(canonical.encode(errors="replace")).hexdigest()


def switch_key(entry: Json) -> str:
    path = entry.get("path")
    return os.path.realpath(os.path.expanduser(path)) if isinstance(path, str) else str(entry.get("name"))


def even_share(lengths: list[int], budget: int) -> int:
    """The largest cap under which all of them fit."""
    for taken, length in enumerate(sorted(lengths)):
        if length * (len(lengths) - taken) > budget:
            return max(0, budget // (len(lengths) - taken))
        budget -= length
    return max(lengths, default=0)


def _version_order(name: str) -> tuple[bool, list[tuple[bool, int, str]]]:
    """`local` first; then numbers compare as numbers, and text beats them."""
    parts = re.split(r"[.+-]", name)
    return name == "local", [(False, int(part), "") if part.isdecimal() else (True, 0, part) for part in parts]
