"""The list of skills that `disable` switched off. It stops their hints even where a host has no switch."""

import os
from contextlib import suppress
from dataclasses import asdict, dataclass, fields, replace
from pathlib import Path

from skillstack import config, files
from skillstack.changes import shell
from skillstack.changes.plan import Plan
from skillstack.errors import SkillstackError
from skillstack.hosts.switches import Switch
from skillstack.index.skill import Installed, Issue, Record, Root, Visibility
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

    def moved(self, old: str, new: Path) -> "Disabled":
        """Return this entry for a project that was moved or copied from `old` to `new`."""

        def follow(path: str) -> str:
            return str(new / Path(path).relative_to(old)) if Path(path).is_relative_to(old) else path

        file = follow(self.file) if self.inside else self.file
        return replace(
            self, copy=follow(self.copy), project=follow(self.project), inside=follow(self.inside), file=file
        )

    @property
    def is_left_over(self) -> bool:
        """Return True if its project is gone, and has no file by which we could recognize it elsewhere."""
        return bool(self.project) and not self.inside and not os.path.isdir(self.project)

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


def in_force(host: str, project: Project) -> list[Disabled]:
    """Return the entries for one host that apply in this project."""
    return [entry for entry in load() if entry.host == host and entry.applies_in(project)]


def undone_by_hand(plan: Plan, switch: Switch, entries: list[Disabled]) -> set[Disabled]:
    """Return the entries whose switch the user has since changed or removed in the host's settings."""
    undone: set[Disabled] = set()
    for file in {entry.file for entry in entries if entry.file}:
        own = [entry for entry in entries if entry.file == file]
        with suppress(SkillstackError):  # A file that cannot be read does not show what the user wants.
            missing = switch.missing(plan.read(Path(file)), Path(file), [entry.key for entry in own])
            undone.update(entry for entry in own if entry.key in missing)
    return undone


def uninstalled(skills: list[Installed], entries: list[Disabled]) -> list[Installed]:
    """Return a stand-in for each skill that an entry names and that is not among `skills`."""
    present = {(skill.name, copy) for skill in skills for copy in ("", skill.record.real_path)}
    stand_ins = {}
    for entry in entries:
        if (entry.name, entry.copy) not in present:
            record = Record(Root("", "user"), entry.copy, entry.copy, entry.name, entry.name)
            stand_ins[entry.name, entry.copy] = Installed(record, entry.name, "off", blocker=entry.issue)
    return list(stand_ins.values())


def block(skills: list[Installed], entries: list[Disabled], switch: Switch | None) -> None:
    """Stop the hints for each skill that an entry covers. Whether the host lists it is left to its own switch."""
    still_on = {skill.name for skill in skills if skill.loaded and skill.visibility != "off"}
    doubtful = [entry for entry in entries if entry.name in still_on]
    undone = undone_by_hand(Plan(), switch, doubtful) if switch else set()
    by_name: dict[str, list[Disabled]] = {}
    for entry in entries:
        if entry not in undone:
            by_name.setdefault(entry.name, []).append(entry)
    for skill in skills:
        covering = [entry for entry in by_name.get(skill.name, []) if entry.covers(skill)]
        if covering and skill.loaded:
            skill.blocker = min(covering, key=lambda entry: entry.project).issue
            if not skill.is_native:
                skill.visibility = "off"
