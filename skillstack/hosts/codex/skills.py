"""Codex's skills."""

import os
from collections import Counter
from pathlib import Path

from skillstack import files, locations
from skillstack.changes import undo
from skillstack.files import Json, table
from skillstack.hosts import base
from skillstack.hosts.base import Keys, Listing, Skills
from skillstack.hosts.codex import plugins, settings
from skillstack.hosts.codex.listing import ListSettings, estimate
from skillstack.index.skill import Installed, Issue, Record, Root
from skillstack.project import Project


class CodexSkills(Skills):
    """Codex's rules for finding, loading and listing skills."""

    spec = settings.SPEC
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

    def library_roots(self) -> list[Root]:
        return [
            Root(os.path.join(locations.home(), ".agents", "skills"), "user", self.spec.name, "nested"),
            Root(str(settings.home() / "skills"), "user", self.spec.name, "nested"),
            Root(str(base.system_folder() / "codex" / "skills"), "admin", self.spec.name, "nested"),
            Root(str(settings.home() / "skills" / ".system"), "bundled", self.spec.name, "nested"),
            *(root for plugin in plugins.possibly_on(None) for root in plugins.roots(plugin, "")),
        ]

    def project_roots(self, project: Project) -> list[Root]:
        everywhere = plugins.possibly_on(None)
        only_here = [plugin for plugin in plugins.possibly_on(project) if plugin not in everywhere]
        return [
            *(
                Root(str(folder / name / "skills"), "project", self.spec.name, "nested", project=str(project.root))
                for folder in project.folders
                for name in (".agents", ".codex")
            ),
            *(root for plugin in only_here for root in plugins.roots(plugin, str(project.root))),
        ]

    def agent_folders(self, project: Project) -> list[Path]:
        return [*(folder / ".codex" / "agents" for folder in project.folders), settings.home() / "agents"]

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        keys = [("plugins",), ("skills",), *(settings.trust_keys(project) if project else ())]
        whole: dict[Path, Keys] = {folder: [] for folder in plugins.cache_folders()}
        return whole | dict.fromkeys(settings.config_files(project), keys)

    def faults(self, project: Project) -> list[Issue]:
        paths = [folder / ".codex" / "config.toml" for folder in project.folders]
        return [
            Issue(
                "list_off",
                f"{path} switches Codex's list of skills off, and you did not turn focus on here.",
                "Remove `include_instructions` from it, or run `skillstack focus on --apply`.",
            )
            for path in paths
            if table(files.peek_settings(path), "skills").get("include_instructions") is False
            and not undo.load(path, base.FOCUS)
        ]

    def plugin_origin(self, plugin_id: str) -> Json:
        market = table(files.peek_settings(settings.user_config()), "marketplaces", plugin_id.partition("@")[2])
        source = market.get("source") if market.get("source_type") == "git" else None
        return {"installer": "codex-plugin", "plugin": plugin_id, "source": source, "ref": market.get("ref")}

    def plugin_commands(self, plugin_id: str, source: str, ref: str) -> list[list[str]]:
        install = ["codex", "plugin", "add", plugin_id]
        if not source:
            return [install]
        add_marketplace = ["codex", "plugin", "marketplace", "add", source]
        if ref:
            add_marketplace += ["--ref", ref]
        return [add_marketplace, install]

    def load(self, records: list[Record], project: Project) -> list[Installed]:
        possibly_on, configured = plugins.possibly_on(project), plugins.switches(project)
        has_bundled = settings.value(settings.layers(project), "skills", "bundled", "enabled") is not False
        switches = _user_switches()
        skills = []
        for record in sorted(records, key=lambda record: record.root.origin != "project"):
            skill = self.loading(record, f"{record.plugin}:{record.name}" if record.plugin else record.name)
            if record.root.plugin_id and record.root.plugin_id not in possibly_on:
                base.refuse(skill, "plugin_off", "Its plugin is off in this project.", "Enable the plugin.")
            elif record.root.origin == "bundled" and not has_bundled:
                base.refuse(skill, "disabled", "Bundled skills are off.", "Remove `skills.bundled.enabled`.")
            elif _is_switched_off(skill, switches):
                base.switch(skill, "off", f"`skills.config` in {settings.user_config()}")
            elif record.manual_in_policy:
                base.switch(skill, "manual-only", "`allow_implicit_invocation` in its agents/openai.yaml")
            elif record.root.plugin_id and record.root.plugin_id not in configured:
                skill.blocker = skill.blocker or _from_account(record.root.plugin_id)
            skills.append(skill)
        callable_copies = {(s.name, s.record.real_path) for s in skills if s.loaded and s.visibility != "off"}
        copies = Counter(name for name, _ in callable_copies)
        for skill in skills:
            skill.is_out_of_reach = skill.record.is_found_late
            # If several copies share a name, `$name` loads none of them.
            skill.by_path = skill.is_out_of_reach or copies[skill.name] > 1
        return skills

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        chosen = ListSettings.of(settings.layers(project))
        if not chosen.is_on:
            return Listing(dropped=[skill.name for skill in skills if skill.is_listed])
        return estimate(skills, chosen)


def _from_account(plugin_id: str) -> Issue:
    """Return why a skill of a plugin that the user's account installed gets no hints."""
    return Issue(
        plugins.FROM_ACCOUNT,
        "Your account installed its plugin, and no file says whether that is on.",
        f'If it is on, add `[plugins."{plugin_id}"]` and `enabled = true` to {settings.user_config()}.',
    )


def _user_switches() -> dict[str, tuple[int, object]]:
    """Map each path or name in `skills.config` to its entry's position and `enabled` value.

    Only the user's config can switch a skill off. Codex ignores a project's entries.
    """
    config = files.peek_settings(settings.user_config())
    entries = map(table, files.items(table(config, "skills").get("config")))
    return {switch_key(entry): (position, entry.get("enabled")) for position, entry in enumerate(entries)}


def _is_switched_off(skill: Installed, switches: dict[str, tuple[int, object]]) -> bool:
    """Return True if the last entry that matches the skill's path or name switches it off."""
    matching = [switches[key] for key in (skill.record.real_path, skill.name) if key in switches]
    if not matching:
        return False
    _, enabled = max(matching)
    return enabled is False


def switch_key(entry: Json) -> str:
    """Return the real path that a `skills.config` entry refers to, or its name if it has no path."""
    path = entry.get("path")
    return os.path.realpath(os.path.expanduser(path)) if isinstance(path, str) else str(entry.get("name"))
