"""Copilot CLI's parts. It has no controls: its switch for one project has no effect on what the model is sent."""

import os
from collections.abc import Iterator
from pathlib import Path

from skillstack import files, limits, locations
from skillstack.changes import documents
from skillstack.files import Json, items, table
from skillstack.host_specs import SPECS
from skillstack.hosts import base
from skillstack.hosts.base import Handler, Hooks, Host, Keys, Listing, Scope, is_ours, powershell, usual_events
from skillstack.hosts.shared.folder_skills import NEEDS_STRICT_YAML, NEVER_LOADS, FolderSkills
from skillstack.index.skill import Installed, Issue, Record
from skillstack.project import Project

SPEC = SPECS["copilot"]
_DESCRIBED_CHARS, _NAME_CHARS = 15_000, 5_000
_LONGEST_DESCRIPTION = 1024


def _own(name: str) -> Path:
    return Path(locations.host_home(SPEC), name)


class CopilotSkills(FolderSkills):
    spec = SPEC
    user_folders = ("~/skills", ".agents/skills")
    project_skill_folders = (".github/skills", ".agents/skills", ".claude/skills")
    drops = NEVER_LOADS | NEEDS_STRICT_YAML | {
        "no_frontmatter", "late_frontmatter", "unclosed_frontmatter", "name_too_long"
    }  # fmt: skip
    entry_chars, fixed_chars = 90, 900

    def loading(self, record: Record, name: str) -> Installed:
        skill = super().loading(record, name.replace(" ", "-"))
        if len(record.description) > _LONGEST_DESCRIPTION:
            base.refuse(
                skill, "dropped", "Copilot CLI does not load so long a description.", "Keep it to 1,024 characters."
            )
        return skill

    def deciding_files(self, project: Project | None) -> dict[Path, Keys]:
        return {_own("settings.json"): [("disabledSkills",)]}

    def switched_off(self, project: Project, skills: list[Installed]) -> dict[str, Path]:
        path = _own("settings.json")
        return dict.fromkeys(map(str, items(files.peek_settings(path).get("disabledSkills"))), path)

    def listing(self, skills: list[Installed], project: Project) -> Listing:
        """Descriptions in alphabetical order until one budget is spent, then bare names until another is."""
        listing, names = Listing(budget=_DESCRIBED_CHARS + _NAME_CHARS), 0
        for skill in sorted((skill for skill in skills if skill.is_listed), key=lambda skill: skill.name):
            cost = self.cost(skill) - len(skill.record.path)
            if not names and listing.characters + cost <= _DESCRIBED_CHARS:
                listing.characters += cost
                listing.whole.append(skill.name)
            else:
                names += len(skill.name) + 2
                (listing.name_only if names <= _NAME_CHARS else listing.dropped).append(skill.name)
        listing.characters += min(names, _NAME_CHARS) if names else self.fixed_chars
        return listing


class CopilotHooks(Hooks):
    """It reads every file in a folder, so ours is one of its own."""

    spec = SPEC
    events = usual_events(SPEC)

    def file(self, scope: Scope, project: Project) -> Path:
        return (_own("hooks") if scope == "user" else project.require_root() / ".github" / "hooks") / "skillstack.json"

    def sources(self, project: Project) -> list[tuple[Scope, Path]]:
        scopes: list[Scope] = ["user", "project"] if project.root in project.ancestors else ["user"]
        own = [(scope, self.file(scope, project)) for scope in scopes]
        return [(scope, path) for scope, ours in own for path in sorted({ours, *files.matching(ours.parent, "*.json")})]

    def handlers(self, project: Project) -> Iterator[Handler]:
        for scope, path in self.sources(project):
            events = table(files.peek_settings(path), "hooks")
            for event in self.events:
                entries = enumerate(map(table, items(events.get(event))))
                yield from (Handler(path, scope, event, number, 0, entry) for number, entry in entries)

    def with_ours(self, text: str | None, path: Path, argv: list[str]) -> str | None:
        def add(content: Json) -> None:
            content.setdefault("version", 1)
            for event in self.events:
                command = base.shell_command(SPEC, event, argv)
                entry = {"type": "command", "command": command, "timeoutSec": limits.HOST_TIMEOUT_SECONDS}
                if os.name == "nt":
                    entry["powershell"] = powershell(argv)
                entries = documents.child(documents.child(content, "hooks", {}, path), event, [], path)
                entries[:] = [*(other for other in entries if not is_ours(table(other))), entry]

        return documents.edited(text, path, add)

    def without_ours(self, text: str | None, path: Path) -> str | None:
        def remove(content: Json) -> None:
            for entries in map(items, table(content, "hooks").values()):
                entries[:] = [entry for entry in entries if not is_ours(table(entry))]

        return documents.edited(text, path, remove)

    def obstacle(self, handler: Handler, project: Project) -> Issue | None:
        if files.peek_settings(_own("settings.json")).get("disableAllHooks") is True:
            return Issue(
                "hooks_off", "Copilot CLI has hooks switched off.", "Remove `disableAllHooks` from its settings."
            )
        trusted = map(str, items(files.peek_settings(_own("config.json")).get("trustedFolders")))
        if handler.scope == "project" and not any(map(project.cwd.is_relative_to, trusted)):
            message = f"Copilot CLI does not trust {project.root}, so it ignores the project's hooks."
            return Issue("project_untrusted", message, "Start it in the project and answer that you trust the folder.")
        return None


HOST = Host(CopilotSkills(), CopilotHooks())
