"""The list of skills that `disable` switched off. It stops their hints even where a host has no switch."""

import os
from dataclasses import asdict, dataclass, fields

from skillstack import config, files
from skillstack.changes import shell
from skillstack.errors import SkillstackError
from skillstack.index.skill import Installed, Issue, Visibility
from skillstack.project import Project

VERSION = 1


@dataclass(frozen=True)
class Disabled:
    """One skill that is off on one host."""

    host: str
    name: str
    copy: str = ""  # The real path of the one copy that is off, or "" for every copy.
    project: str = ""  # The only project in which it is off, or "" for all.
    file: str = ""  # The host's settings file that holds the switch, or "" if only hints stop.
    key: str = ""  # The text by which that file refers to the skill.
    inside: str = ""  # The project that the file belongs to, or "" for the user's own file.
    reason: str = ""  # This is "unused" if `--unused` chose the skill.
    was: Visibility = "implicit"  # Its state before.

    def covers(self, skill: Installed) -> bool:
        return self.name == skill.name and self.copy in ("", skill.record.real_path)

    def applies_in(self, project: Project) -> bool:
        return self.project in ("", str(project.root))

    @property
    def issue(self) -> Issue:
        """Return the reason to give for not hinting the skill."""
        where = " in this project" if self.project else ""
        fix = shell.run("enable", self.name, here=bool(self.project), apply=True)
        return Issue("disabled", f"It is off: `skillstack disable` switched it off{where}.", fix)


def from_text(text: str | None) -> list[Disabled]:
    """Return the entries in the list's text. Raise an error if it is damaged or has a newer version."""
    if text is None:
        return []
    path = config.disabled_skills()
    stored = files.json_object(text, path)
    files.require_version(stored, "version", VERSION, path)
    names = [field.name for field in fields(Disabled)]
    entries = [files.table(entry) for entry in files.items(stored.get("skills"))]
    if not entries or not all(isinstance(entry.get(name), str) for entry in entries for name in names):
        raise SkillstackError("invalid_disabled_list", f"{path} is damaged.", "Delete it, and run `disable` again.")
    return [Disabled(**{name: entry[name] for name in names}) for entry in entries]


def to_text(entries: list[Disabled]) -> str | None:
    """Return the list's text, or None if there should be no file."""
    return files.to_json({"version": VERSION, "skills": list(map(asdict, entries))}) + "\n" if entries else None


def load() -> list[Disabled]:
    path = config.disabled_skills()
    return from_text(files.read_text(path)) if os.path.exists(path) else []


def block(skills: list[Installed], entries: list[Disabled]) -> None:
    """Stop the hints for each skill that an entry covers. Whether the host lists it is left to its own switch."""
    by_name: dict[str, list[Disabled]] = {}
    for entry in entries:
        by_name.setdefault(entry.name, []).append(entry)
    for skill in skills:
        covering = [entry for entry in by_name.get(skill.name, []) if entry.covers(skill)]
        if covering and skill.loaded:
            skill.blocker = min(covering, key=lambda entry: entry.project).issue
            if not skill.is_native:
                skill.visibility = "off"
