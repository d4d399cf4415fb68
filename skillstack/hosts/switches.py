"""A host's own switch for one skill, which `disable` sets."""

from abc import ABC, abstractmethod
from pathlib import Path

from skillstack.changes import documents
from skillstack.files import Json, items, table
from skillstack.index.skill import Installed
from skillstack.project import Project


class Switch(ABC):
    """Where a host stores that a skill is off, and in which form."""

    per_copy = False  # True if one copy can be off while another with the same name stays on.

    @abstractmethod
    def file(self, skill: Installed, project: Project, here: bool) -> Path | None:
        """Return the settings file that switches the skill off, or None if the host has no such switch.

        With `here`, the skill must stay on in all other projects.
        """

    @abstractmethod
    def user_file(self) -> Path:
        """Return the user's settings file. Any other file belongs to the project."""

    def key(self, skill: Installed) -> str:
        """Return the text by which the settings refer to the skill."""
        return skill.name

    @abstractmethod
    def with_off(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        """Return the file's text with these skills switched off."""

    def missing(self, text: str | None, path: Path, keys: list[str]) -> list[str]:
        """Return those of the keys that the file's text does not switch off."""
        # Compare with an empty edit, because any edit may also add an empty table or a `$schema`.
        unchanged = documents.parsed(self.with_off(text, path, []), path)

        def search(some: list[str]) -> list[str]:
            if documents.parsed(self.with_off(text, path, some), path) == unchanged:
                return []
            half = len(some) // 2  # Each edit parses the whole file, so try many keys at once.
            return search(some[:half]) + search(some[half:]) if half else some

        return search(keys)

    def with_on(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        """Return the file's text without the user's own entries for these skills.

        A host whose `Controls` set the visibility does not need this.
        """
        return text


class ListSwitch(Switch):
    """A switch that is a list of skills in a JSON file."""

    list_at: tuple[str, ...]  # The keys that lead to the list.

    def with_off(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        def add(content: Json) -> None:
            for name in self.list_at[:-1]:
                content = documents.child(content, name, {}, path)
            listed = documents.child(content, self.list_at[-1], [], path)
            listed += [key for key in keys if key not in listed]

        return documents.edited(text, path, add)

    def with_on(self, text: str | None, path: Path, keys: list[str]) -> str | None:
        unwanted = {key.lower() for key in keys}

        def remove(content: Json) -> None:
            listed = items(table(content, *self.list_at[:-1]).get(self.list_at[-1]))
            listed[:] = [entry for entry in listed if str(entry).lower() not in unwanted]

        return documents.edited(text, path, remove)
