"""Codex's settings for each skill's state."""

import re
from pathlib import Path
from typing import Any

from skillstack import files
from skillstack.changes import documents
from skillstack.changes.plan import BOM, Plan
from skillstack.errors import SkillstackError
from skillstack.files import safe_yaml
from skillstack.hosts.codex import settings
from skillstack.hosts.codex.focus import CodexFocus
from skillstack.hosts.codex.skills import switch_key
from skillstack.hosts.switches import Switch
from skillstack.index.discovery import POLICY_FILE
from skillstack.index.skill import Installed, Visibility
from skillstack.project import Project


class CodexControls(CodexFocus):
    """Focus, and the settings that give one skill a state in every project."""

    def lacks(self, skill: Installed, state: Visibility) -> str:
        if state == "name-only":
            return "Codex has no name-only state"
        if state == "manual-only" and skill.record.root.origin in ("plugin", "bundled", "admin"):
            return "Codex stores manual-only in the skill's folder, and this folder is not yours to edit"
        return ""

    def plan_visibility(self, plan: Plan, project: Project, skills: list[Installed], state: Visibility) -> None:
        enabled, config = state != "off", settings.user_config()
        changing = [skill for skill in skills if (skill.visibility == "off") == enabled]
        keys = [skill.record.real_path for skill in changing]
        if enabled:
            keys += [skill.name for skill in changing]
        if keys:
            plan.write(config, _with_enabled(plan.read(config), config, keys, enabled))
        for skill in skills:
            record = skill.record
            if state != "off" and record.manual_in_policy != (state == "manual-only"):
                path = Path(record.path).parent / POLICY_FILE
                text = _with_implicit_invocation(plan.read(path), state == "implicit", path)
                plan.write(path, text, inside=Path(record.root.project) if record.root.project else None)


class CodexSwitch(Switch):
    """The entries of `skills.config`. Codex ignores them in a project's config."""

    per_copy = True

    def user_file(self) -> Path:
        return settings.user_config()

    def file(self, skill: Installed, project: Project, here: bool) -> Path | None:
        # The entry names a path, so for a file inside the project it has no effect on other projects.
        is_projects = Path(skill.record.real_path).is_relative_to(project.root)
        return self.user_file() if is_projects or not here else None

    def key(self, skill: Installed) -> str:
        return skill.record.real_path

    def with_off(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        return _with_enabled(text, path, keys, enabled=False)


def _with_enabled(text: str | None, path: Path, keys: list[str], enabled: bool) -> str | None:
    """Return the config's text with the skills switched on or off. To switch off, the keys must be paths."""
    import tomlkit

    def set_entries(config: Any, inline: bool) -> None:
        skills_table = documents.child(config, "skills", tomlkit.table(is_super_table=True), path)
        is_inline = inline or isinstance(skills_table, tomlkit.items.InlineTable)
        entries = documents.child(skills_table, "config", tomlkit.array() if is_inline else tomlkit.aot(), path)
        missing = dict.fromkeys(keys)
        for entry in entries:
            if (key := switch_key(files.table(entry))) in keys:
                entry["enabled"] = enabled
                missing.pop(key, None)
        if not enabled:
            for key in missing:
                entries.append({"path": key, "enabled": False})

    try:
        return documents.edited(text, path, lambda config: set_entries(config, inline=False))
    except SkillstackError:  # If the file uses dotted keys, only an inline list stays in the right table.
        return documents.edited(text, path, lambda config: set_entries(config, inline=True))


def _with_implicit_invocation(original: str | None, allowed: bool, path: Path) -> str:
    """Return the policy file's text with `allow_implicit_invocation` set to `allowed`.

    Only that line is edited, because a YAML writer would lose the comments.
    """
    text = (original or "").removeprefix(BOM).replace("\r\n", "\n")
    before = files.table(safe_yaml.load(text, path))
    value = str(allowed).lower()
    entry = f"allow_implicit_invocation: {value}"
    if "allow_implicit_invocation" in files.table(before, "policy"):
        text = re.sub(r"(?m)^([^#\n]*)allow_implicit_invocation: *\w+", rf"\g<1>{entry}", text)
    elif found := re.search(r"(?m)^policy: *(?:#.*)?\n(?=( *))", text):
        indent = found[1] or "  "
        text = f"{text[: found.end()]}{indent}{entry}\n{text[found.end() :]}"
    else:
        if text and not text.endswith("\n"):
            text += "\n"
        text += f"policy:\n  {entry}\n"
    expected = {**before, "policy": {**files.table(before, "policy"), "allow_implicit_invocation": value}}
    if safe_yaml.load(text, path) != expected:
        raise SkillstackError("invalid_settings", f"Cannot edit {path} safely.", f"Set `policy.{entry}` by hand.")
    return documents.in_style_of(original, text)
